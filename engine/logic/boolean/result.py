"""What a training returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork
from cellwiring.engine.logic.boolean.beta_path import Segment
from cellwiring.engine.logic.boolean.cross_validation import Validation, mse
from cellwiring.engine.logic.boolean.family import Family
from cellwiring.engine.logic.boolean.fitting import readout_means
from cellwiring.engine.logic.boolean.new_conditions import Predictions
from cellwiring.engine.logic.boolean.stages import Stage, pooled_mse, replay
from cellwiring.engine.logic.candidates.gates import Candidates
from cellwiring.engine.logic.candidates.mechanisms import Mechanism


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
    validation: Validation | None = None
    """None if no condition was held out."""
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
    def gap(self) -> float | None:
        """By how much the objective may exceed the optimum; 0 when that is proved. A later stage has none."""
        gap = self.objective - self.lower_bound
        return gap if gap or self.unproved_time is None else None

    @property
    def unproved_time(self) -> float | None:
        """That of the first later stage that is not proved."""
        return next((stage.time for stage in self.stages if stage.doubt), None)

    @cached_property
    def fitted(self) -> list[Flags]:
        """Each stage's predictions, in which an inhibited readout that is not scored follows its inputs."""
        states = replay([stage.gates for stage in self.stages], self.experiment)
        pairs = zip(self.stages, states, strict=True)
        return [np.where(np.isnan(s.problem.values), state.predicted, s.predicted) for s, state in pairs]

    @cached_property
    def _errors(self) -> dict[str, Floats]:
        values = np.array([stage.problem.values for stage in self.stages])
        errors = {"mse": (np.array([s.predicted for s in self.stages]) - values) ** 2}
        errors["mean_mse"] = (readout_means(values) - values) ** 2
        if (held := self.validation) is not None:
            outcomes = {"": held.model, "mean_": held.mean, "pkn_": held.pkn}
            errors |= {f"{of}held_out_mse": each.errors[: len(values)] for of, each in outcomes.items()}
        return errors

    def errors(self, readout: int | None = None) -> dict[str, float | None]:
        """The MSE of the model and of each readout's mean, fitted and held out; of one readout, or of all."""
        columns = slice(None) if readout is None else readout
        return {name: mse(errors[:, :, columns]) for name, errors in self._errors.items()}

    @property
    def held_out_mse(self) -> float | None:
        return self.errors().get("held_out_mse")

    @property
    def beats_mean(self) -> bool | None:
        """Whether held-out conditions are predicted better than by each readout's mean."""
        own, mean = self.held_out_mse, self.errors().get("mean_held_out_mse")
        return None if own is None or mean is None else own < mean

    @property
    def verdicts(self) -> list[str]:
        """Whatever simpler predicts held-out conditions better."""
        errors = {name: round(error, 12) for name, error in self.errors().items() if error is not None}
        own = errors.get("held_out_mse", 0)
        rivals = {"each readout's mean": errors.get("mean_held_out_mse", math.inf)}
        if self.added_links:
            rivals["the PKN alone"] = errors.get("pkn_held_out_mse", math.inf)
        return [
            f"This training predicts held-out conditions worse than {rival} does: "
            f"MSE {own:.4f} against {error:.4f}."
            for rival, error in rivals.items()
            if error < own
        ]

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
