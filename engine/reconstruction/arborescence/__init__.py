"""One exact solver, for the prize-collecting arborescence, and the problems that reduce to it."""
