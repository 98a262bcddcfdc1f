"""Models trained on perturbation data."""
