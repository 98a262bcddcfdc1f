"""The gates that a search may select."""
