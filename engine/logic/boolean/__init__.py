"""Training a Boolean model, and judging it."""
