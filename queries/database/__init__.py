"""Connecting, finding things by name, and writing them whole."""
