"""The downloads of public databases."""
