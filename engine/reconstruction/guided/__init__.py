"""What `guided` is made of: the odds of proteins and of edges, and routes through the likeliest edges."""
