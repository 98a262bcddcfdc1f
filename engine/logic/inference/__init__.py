"""Links inferred from the data alone."""
