"""Each module here is one kind of dataset, which gives `load KIND` and `add_KIND`."""
