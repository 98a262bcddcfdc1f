"""Compiled loops that run a circuit, forwards and backwards."""
