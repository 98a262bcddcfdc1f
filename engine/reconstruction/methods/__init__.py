"""Each module here is one `method` of `reconstruct`, named after its file."""
