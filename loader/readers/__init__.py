"""One reader for each kind of dataset, whatever its format."""
