"""The compiled loops of the arborescence solver."""
