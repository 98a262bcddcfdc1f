"""A stored training as a plain Boolean network, for the formats that hold one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

from cellwiring.api.results.training import TrainingRun
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import listing
from cellwiring.queries.progress import log

# Words that BoolNet, PyBoolNet or AEON would not take for a species.
_RESERVED = re.compile(r"true|false|targets|factors|all|any|maj|(sum|time)(is|gt|lt)", re.IGNORECASE)


@dataclass(frozen=True)
class BooleanModel:
    """A stimulus is a free input. Any other species is the OR of its gates, and so 0 if it has none."""

    network: LogicNetwork
    stimuli: Sequence[str]

    @cached_property
    def gates(self) -> dict[str, list[Gate]]:
        gates: dict[str, list[Gate]] = {name: [] for name in self.network.species}
        for gate in self.network.gates:
            gates[gate.output].append(gate)
        return gates

    @cached_property
    def identifiers(self) -> dict[str, str]:
        """Distinct names of letters, digits and underscores. A name that is already such a one stays."""
        wished = {name: _identifier(name) for name in self.network.species}
        given = {name: name for name, wish in wished.items() if wish == name}
        taken = set(given)
        for name, wish in wished.items():
            if name not in given:
                options = (f"{wish}_{number}" if number > 1 else wish for number in count(1))
                given[name] = next(option for option in options if option not in taken)
                taken.add(given[name])
        return given


def _identifier(name: str) -> str:
    plain = re.sub(r"\W", "_", name, flags=re.ASCII)
    return plain if plain[0].isalpha() and not _RESERVED.fullmatch(plain) else f"s_{plain}"


def boolean_model(run: TrainingRun) -> BooleanModel:
    """The model of the first trained time. A later gate freezes its output, which no plain rule can say."""
    gates: list[Gate] = []
    later: list[Gate] = []
    first = run.summary["time"]
    for row in run.gates.to_dict("records"):
        gate = Gate.of(map(Input, row["inputs"], row["signs"]), row["output"])
        (later if row["time"] > first else gates).append(gate)
    if later:
        rules = listing(gate.rule for gate in later)
        log.warning("This is the model of time %g. Gates of later times are left out: %s.", first, rules)
    species = run.roles
    return BooleanModel(LogicNetwork.of(gates, list(chain(*species))), species.stimuli)
