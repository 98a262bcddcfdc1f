"""The compiled loops of the search for Boolean models."""
