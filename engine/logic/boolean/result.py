"""What a training returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork
from cellwiring.engine.logic.boolean.beta_path import Segment
from cellwiring.engine.logic.boolean.family import Family
from cellwiring.engine.logic.boolean.mechanisms import Mechanism
from cellwiring.engine.logic.boolean.new_conditions import Predictions
from cellwiring.engine.logic.boolean.stages import Stage, pooled_mse
from cellwiring.engine.logic.candidates.gates import Candidates


@dataclass(frozen=True, eq=False)
class Training:
    """A trained model, with its fit, the evidence for its added links, and what was done to the PKN."""

    pkn: LogicNetwork
    offer: Candidates
    stages: Sequence[Stage]
    objective: float
    """Of the first stage."""
    lower_bound: float
    """No valid model has a smaller objective."""
    proved_optimal: bool
    notices: Sequence[str]
    beta: float | None = None
    """None where no gate could be added."""
    path: Sequence[Segment] = ()
    held_out_mse: float | None = None
    ban_losses: Mapping[Gate, float] = field(default_factory=dict)
    family: Family | None = None
    predictions: Predictions | None = None
    mechanisms: Mapping[Gate, Sequence[Mechanism]] = field(default_factory=dict)

    @property
    def candidates(self) -> LogicNetwork:
        return self.stages[0].problem.candidates

    @property
    def experiment(self) -> Experiment:
        """Normalised, and with its names spelled as in the PKN."""
        return self.stages[0].problem.experiment

    @property
    def time(self) -> float:
        """That of the first stage."""
        return self.stages[0].time

    @property
    def predicted(self) -> Flags:
        """At the first stage, in shape (conditions, readouts)."""
        return self.stages[0].predicted

    @cached_property
    def model(self) -> LogicNetwork:
        """The gates of all stages, over all species of the candidates."""
        return LogicNetwork.of(
            (gate for stage in self.stages for gate in stage.gates), self.candidates.species
        )

    @property
    def mse(self) -> float:
        """Over the values of all stages."""
        return pooled_mse(self.stages)

    @property
    def size(self) -> int:
        """The number of inputs of the selected gates."""
        return self.model.size

    @property
    def gap(self) -> float:
        """By how much the objective may exceed the optimum; 0 when that is proved."""
        return self.objective - self.lower_bound

    @property
    def added_links(self) -> list[Gate]:
        """The selected gates that the PKN alone does not offer."""
        return [gate for gate in self.model.gates if self.offer.origins[gate] == "added"]

    def added_in(self, segment: Segment) -> tuple[Gate, ...]:
        return self.stages[0].problem.model(segment.solution.selection & self.offer.added).gates

    @cached_property
    def max_betas(self) -> dict[Gate, float]:
        """For each added gate on the beta path, the highest beta at which it is selected."""
        return {gate: s.beta_to for s in self.path if s.beta_to < math.inf for gate in self.added_in(s)}
