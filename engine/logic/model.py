"""What a `model` of `train` is: options, and one function from the data to a fitted model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from cellwiring.engine.options import Declared, Options, built, declared
from cellwiring.engine.progress import Progress
from cellwiring.engine.registry import Registry

if TYPE_CHECKING:  # every command imports this module, and most need no numpy
    from cellwiring.engine.data.experiment import Experiment
    from cellwiring.engine.data.logic_network import LogicNetwork
    from cellwiring.engine.logic.candidates.physical import Physical


@dataclass(frozen=True, eq=False)
class TrainingData:
    pkn: LogicNetwork
    experiment: Experiment
    own: LogicNetwork | None = None
    """The user's own inferred network."""
    pin: Physical | None = None
    interactome: Physical | None = None
    database: LogicNetwork | None = None
    """Signed links, from which those between the PKN's species may be added."""
    aliases: Mapping[str, Set[str]] = field(default_factory=dict)
    """The proteins that the species of the PKN and the database stand for."""


@dataclass(frozen=True, kw_only=True)
class ModelKind(Options):
    """A subclass's fields are its options, and its docstring's first line is its help. It sees no graph."""

    total: ClassVar[int | None] = None
    """How much `fit` will report as done."""

    @classmethod
    def options(cls) -> Sequence[Declared]:
        return declared(cls)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """From all the keywords of `train`, which include the names of the datasets."""
        return built(cls, given)

    @property
    def parameters(self) -> dict[str, Any]:
        """What the run records."""
        return {option.name: getattr(self, option.name) for option in declared(type(self))}

    def fit(self, data: TrainingData, progress: Progress) -> Any:
        """The result has the `tables`, `summary` and `notices` of `Findings`."""
        raise TypeError(f"{type(self).__name__} must define `fit`.")


MODELS: Registry[ModelKind] = Registry("cellwiring.engine.logic.models", ModelKind, "cellwiring.models")
