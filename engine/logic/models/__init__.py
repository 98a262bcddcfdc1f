"""Each module here is one `model` of `train`, named after its file."""
