"""Boolean models trained on perturbation data."""
