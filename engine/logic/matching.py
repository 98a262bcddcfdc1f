"""Finding an experiment's cues and readouts among the species of a PKN."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cellwiring.engine.arrays import Flags
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing, suggestion

MOST_NAMED = 8


def match(experiment: Experiment, pkn: LogicNetwork) -> tuple[Experiment, list[str]]:
    """The experiment with its names spelled as in the PKN, and notices of what was changed.

    A name matches the species spelled the same, or else the only one that differs in letter case. MIDAS marks
    an inhibitor by a final i, so a stimulus `Gli` arrives as an inhibitor of `Gl`; the PKN tells which it is.
    """
    names = _Names(pkn)
    notices = []
    stimuli = [names.find(name, "stimulus") for name in experiment.stimuli]
    stimulated = list(experiment.stimulated.T)
    inhibitors, inhibited = [], []
    for name, column in zip(experiment.inhibitors, experiment.inhibited.T, strict=True):
        whole = name + "i"
        if not names.spellings(name) and len(names.spellings(whole)) == 1:
            notices.append(f"{whole} is taken as a stimulus, not as an inhibitor: the PKN has no {name}.")
            stimuli.append(names.find(whole, "stimulus"))
            stimulated.append(column)
            continue
        if whole in pkn.species:
            notices.append(
                f"{whole} is taken as an inhibitor of {name}, though the PKN also has a species {whole}. "
                f"If it is a stimulus, name the roles in the MIDAS header, as in TR:{whole}:Stimuli."
            )
        inhibitors.append(names.find(name, "inhibited species"))
        inhibited.append(column)
    readouts = [names.find(name, "readout") for name in experiment.readouts]

    if names.lacking:
        more = len(names.lacking) - MOST_NAMED
        raise InputError(
            " ".join(names.lacking[:MOST_NAMED])
            + (f" It lacks {more:,} more." if more > 0 else "")
            + " Spell each name the same in both files, or remove its columns from the experiment."
        )
    for role, found in ("stimuli", stimuli), ("inhibitors", inhibitors), ("readouts", readouts):
        if twice := [name for name, count in Counter(found).items() if count > 1]:
            raise InputError(
                f"Several {role} of the experiment match the PKN's {listing(twice)}. Rename or merge them."
            )
    if names.respelled:
        changes = listing(f"{old} as {new}" for old, new in sorted(names.respelled.items()))
        notices.append(f"Names are matched to the PKN regardless of letter case: {changes}.")

    conditions = len(experiment.stimulated)
    by_stimulus, by_inhibitor = (
        _by_name(stimuli, stimulated, conditions),
        _by_name(inhibitors, inhibited, conditions),
    )
    treatments = np.hstack([by_stimulus, by_inhibitor]).tolist()
    order = sorted(range(conditions), key=treatments.__getitem__)
    matched = Experiment(
        stimuli=tuple(sorted(stimuli)),
        inhibitors=tuple(sorted(inhibitors)),
        readouts=tuple(sorted(readouts)),
        times=experiment.times,
        stimulated=by_stimulus[order],
        inhibited=by_inhibitor[order],
        values=experiment.values[:, order][:, :, _order(readouts)],
    )
    return matched, notices


class _Names:
    """Looks names up in a PKN, and remembers those that it respelled or could not find."""

    def __init__(self, pkn: LogicNetwork) -> None:
        self._species = pkn.species
        self.respelled: dict[str, str] = {}
        self.lacking: list[str] = []

    def spellings(self, name: str) -> list[str]:
        if name in self._species:
            return [name]
        return [species for species in self._species if species.casefold() == name.casefold()]

    def find(self, name: str, role: str) -> str:
        spellings = self.spellings(name)
        if len(spellings) != 1:
            hint = (
                f" Did you mean {' or '.join(spellings)}?" if spellings else suggestion(name, self._species)
            )
            self.lacking.append(f"The PKN lacks the {role} {name}.{hint}")
            return name
        if spellings[0] != name:
            self.respelled[name] = spellings[0]
        return spellings[0]


def _order(names: Sequence[str]) -> list[int]:
    return sorted(range(len(names)), key=names.__getitem__)


def _by_name(names: Sequence[str], columns: Sequence[Flags], conditions: int) -> Flags:
    """The columns side by side, in order of their names."""
    return np.array([columns[i] for i in _order(names)], np.bool_).reshape(len(names), conditions).T
