"""A curated signalling pathway."""

from collections.abc import Mapping
from dataclasses import dataclass

from cellwiring.engine.data.interactome import Interactome


@dataclass(frozen=True, eq=False)
class Pathway:
    """Ids are distinct and ascending. `members` includes the receptors and the regulators."""

    members: tuple[str, ...]
    receptors: tuple[str, ...]
    regulators: tuple[str, ...]
    symbols: Mapping[str, str]
    edges: Interactome | None = None
