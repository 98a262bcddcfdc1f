from dataclasses import dataclass
from typing import Annotated

import numpy as np

from cellwiring.engine.data.table import Findings, Table
from cellwiring.engine.logic.model import ModelKind
from cellwiring.engine.options import Option


@dataclass(frozen=True, kw_only=True)
class ToyDoses(ModelKind):
    """Each readout is linear in the dose of each stimulus."""

    ridge: Annotated[float, Option("The penalty.", least=0)] = 0.0

    def fit(self, data, progress):
        experiment = data.experiment
        doses = experiment.stimulated.astype(float)
        slopes = np.linalg.solve(
            doses.T @ doses + self.ridge * np.eye(doses.shape[1]), doses.T @ experiment.values[-1]
        )
        stimulus, readout = np.meshgrid(experiment.stimuli, experiment.readouts, indexing="ij")
        columns = {"stimulus": stimulus.ravel(), "readout": readout.ravel(), "slope": slopes.ravel()}
        return Findings([Table("slopes", "Slope", columns, species=("stimulus", "readout"))])
