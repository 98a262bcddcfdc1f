"""Finding an experiment's cues and readouts among the species of a PKN."""

from collections import Counter

from cellwiring.engine.data.experiment import Condition, Experiment
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing, suggestion

MOST_NAMED = 8


def match(experiment: Experiment, pkn: LogicNetwork, called: str = "PKN") -> tuple[Experiment, list[str]]:
    """The experiment with its names spelled as in the PKN, and notices of what was changed.

    A name matches the species spelled the same, or else the only one that differs in letter case. MIDAS marks
    an inhibitor by a final i, so a stimulus `Gli` arrives as an inhibitor of `Gl`; the PKN tells which it is.
    """
    names = _Names(pkn, called)
    notices = []
    cues = [("stimulus", names.find(name, "stimulus")) for name in experiment.stimuli]
    for name in experiment.inhibitors:
        whole = name + "i"
        if not names.spellings(name) and len(names.spellings(whole)) == 1:
            notices.append(f"{whole} is taken as a stimulus, not as an inhibitor: the PKN has no {name}.")
            cues.append(("stimulus", names.find(whole, "stimulus")))
            continue
        if whole in pkn.species:
            notices.append(
                f"{whole} is taken as an inhibitor of {name}, though the PKN also has a species {whole}. "
                f"If it is a stimulus, name the roles in the MIDAS header, as in TR:{whole}:Stimuli."
            )
        cues.append(("inhibitor", names.find(name, "inhibited species")))
    stimuli, inhibitors = ([name for of, name in cues if of == role] for role in ("stimulus", "inhibitor"))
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
        notices.append(f"Names are matched to the {called} regardless of letter case: {changes}.")

    renamed = dict(zip(experiment.roles, cues, strict=True))
    conditions = [
        Condition.of({renamed[cue]: dose for cue, dose in each.doses.items()}, each.cell_line)
        for each in experiment.conditions
    ]
    matched = Experiment.of(conditions, readouts, experiment.times, *experiment.single_values(), cues)
    return matched, notices


class _Names:
    """Looks names up in a PKN, and remembers those that it respelled or could not find."""

    def __init__(self, pkn: LogicNetwork, called: str) -> None:
        self._species, self._called = pkn.species, called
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
            self.lacking.append(f"The {self._called} lacks the {role} {name}.{hint}")
            return name
        if spellings[0] != name:
            self.respelled[name] = spellings[0]
        return spellings[0]
