"""Where summaries and pictures draw the line. This module loads no library."""

SPECIFIC = 0.05
"""The highest adjusted p-value that counts."""
ROBUST = 0.5
"""The least share of repeats that counts."""
