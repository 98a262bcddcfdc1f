"""The types that datasets are held in."""
