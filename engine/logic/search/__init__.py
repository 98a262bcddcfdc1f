"""Finding the best selection of gates."""
