"""Storing and extracting each kind of dataset."""
