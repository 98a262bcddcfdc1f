"""Which species a training stimulated, inhibited and measured."""

from itertools import chain
from typing import NamedTuple

from cellwiring.api.results.training import TrainingRun
from cellwiring.queries.runs.figures import ROLES


class Roles(NamedTuple):
    stimuli: list[str]
    inhibitors: list[str]
    readouts: list[str]


def roles(run: TrainingRun) -> Roles:
    """Each is sorted. The fit has them too, but has a row for each readout in each condition."""
    stimuli, inhibitors, readouts = run._table(ROLES).iloc[0]
    return Roles(sorted({*chain(*stimuli)}), sorted({*chain(*inhibitors)}), sorted(readouts))
