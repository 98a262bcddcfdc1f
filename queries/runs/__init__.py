"""Storing and reading each kind of run."""
