"""The options of figures and reports. This module loads no library."""

from typing import Literal

Palette = Literal["paper", "colourblind"]
Image = Literal["svg", "png", "pdf"]

FIGURE_PATHS = 100
"""How many paths a picture shows by default, as in the LocPL paper."""
MOST_FIGURE_PATHS = 2_000
MOST_REPORT_PATHS = 20_000
