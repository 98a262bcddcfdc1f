"""From rows of edges, of any format, to networks."""
