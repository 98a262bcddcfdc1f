"""The compiled loops of the path search."""
