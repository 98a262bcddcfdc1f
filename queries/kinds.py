"""The kinds of things that users name. Each kind has its own names. This module is quick to import."""

from typing import Literal

Direction = Literal["both", "downstream", "upstream"]

OWNED_RELATIONSHIPS = {
    "INTERACTS": "dataset",
    "LOCATED_IN": "dataset",
    "REGULATES": "dataset",
    "MAPS_TO": "dataset",
    "RANKED": "run",
    "DIRECT": "run",
    "INFLUENCES": "run",
}
"""The relationships between shared nodes, each with the property that holds its owner's id."""
