"""The kinds of things that users name. Each kind has its own names. This module is quick to import."""

from typing import Literal

Direction = Literal["both", "downstream", "upstream"]
