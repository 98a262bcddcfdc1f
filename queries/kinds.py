"""The kinds of things that users name. Each kind has its own names. This module is quick to import."""

from typing import Literal

Kind = Literal[
    "interactome", "localization", "comppi", "pin", "identifiers", "pathway", "pkn", "experiment", "run"
]
Direction = Literal["both", "downstream", "upstream"]
