"""Continuous logic models: steady states and logic ODEs."""
