"""From a PKN and inferred links to the gates that a search may select."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from cellwiring.engine.arrays import Flags, Floats
from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.engine.logic.boolean.settings import Settings
from cellwiring.engine.logic.candidates.compression import compress
from cellwiring.engine.logic.candidates.expansion import expand
from cellwiring.engine.logic.candidates.integration import integrate
from cellwiring.engine.logic.candidates.physical import Physical
from cellwiring.engine.logic.candidates.pin_weights import PinWeights
from cellwiring.engine.logic.candidates.pruning import Pruning, prune
from cellwiring.engine.logic.inference.infer import Inference, infer, own_network
from cellwiring.engine.logic.search.problem import Problem
from cellwiring.engine.name_lists import readings, split_names


@dataclass(frozen=True, eq=False)
class Candidates:
    """The gates on offer, and where they came from."""

    network: LogicNetwork
    pruning: Pruning
    bypassed: frozenset[str]
    """The species that compression removed."""
    origins: Mapping[Gate, str]
    """'pkn' if curated; 'compressed' if it stands for a longer route or lost a non-controllable input;
    'expanded' if it is another combination of its output's inputs; 'added' if the PKN does not offer it."""
    inferences: Sequence[Inference]
    inferred: Mapping[Gate, list[str]]
    """The links that integration added, before expansion, each with the methods that call for it."""
    pin_factors: Mapping[Gate, float]
    notices: Sequence[str]

    @cached_property
    def added(self) -> Flags:
        return np.array([self.origins[gate] == "added" for gate in self.network.gates], np.bool_)

    def methods(self, gate: Gate) -> list[str]:
        """The methods that call for a gate, or else for any of its inputs."""
        sharing = (
            methods
            for link, methods in self.inferred.items()
            if link.output == gate.output and not set(link.inputs).isdisjoint(gate.inputs)
        )
        return self.inferred.get(gate) or sorted({method for methods in sharing for method in methods})

    def weighted(self, problem: Problem) -> "WeightedProblem":
        """A problem over these candidates, with the added gates' penalties times their PIN factors."""
        factors = np.array([self.pin_factors.get(gate, 1.0) for gate in self.network.gates])
        return WeightedProblem(replace(problem, penalties=problem.penalties * factors), self.added)


@dataclass(frozen=True, eq=False)
class WeightedProblem:
    """A problem for each beta, the multiple of its penalty that an added gate costs."""

    problem: Problem
    """At beta 1."""
    added: Flags

    def at(self, beta: float) -> Problem:
        penalties: Floats = self.problem.penalties.copy()
        with np.errstate(over="ignore"):  # a penalty too large for a float is a ban
            penalties[self.added] = math.inf if beta == math.inf else beta * penalties[self.added]
        return replace(self.problem, penalties=penalties)


class Preparation:
    """The part of the way to the candidates that reads no measured value, and so serves every fold."""

    def __init__(
        self,
        pkn: LogicNetwork,
        design: Experiment,
        time: float,
        settings: Settings,
        own: LogicNetwork | None = None,
        pin: Physical | None = None,
    ) -> None:
        self._pkn, self._time, self._settings = pkn, time, settings
        readouts = set(design.readouts)
        self._pruning = prune(pkn, design.cues, readouts)
        self._compressed = compress(self._pruning.network, design.cues, readouts)
        self._curated = expand(self._compressed, settings.max_gate_inputs)
        self._own = [] if own is None else [own_network(own, self._compressed, design)]
        self._factor, self._unmapped = None, []
        if pin is not None:
            self._factor = cache(PinWeights(pin, pkn, set(self._compressed.species), design).factor)
            self._unmapped = [name for name, proteins in pin.of_species(pkn).items() if not proteins]

    def candidates(self, experiment: Experiment) -> Candidates:
        """Integrate the links that these values call for, expand to AND gates, and weigh the added ones."""
        pkn, settings, compressed, curated = self._pkn, self._settings, self._compressed, self._curated
        methods = sorted(set(settings.infer))
        inferences = [infer(method, pkn, experiment, self._time, settings) for method in methods] + self._own
        inferred: dict[Gate, list[str]] = {}
        for inference in inferences:
            for link in integrate(
                curated, inference.claims, experiment, hidden_endpoints=settings.hidden_endpoints
            ):
                inferred.setdefault(link, []).append(inference.method)
        offered = curated
        if inferred:
            integrated = LogicNetwork.of((*compressed.gates, *inferred), compressed.species)
            offered = expand(integrated, settings.max_gate_inputs)

        origins = dict.fromkeys(offered.gates, "added") | dict.fromkeys(curated.gates, "expanded")
        origins |= dict.fromkeys(compressed.gates, "compressed")
        origins |= dict.fromkeys(set(pkn.gates).intersection(curated.gates), "pkn")
        notices = [*_pruning_notices(self._pruning), *(text for each in inferences for text in each.notices)]
        if inferences and not inferred:
            notices.append("Inference found no link that the PKN lacks.")

        factors: dict[Gate, float] = {}
        if self._factor is not None:
            factors = {gate: self._factor(gate) for gate in offered.gates if origins[gate] == "added"}
            if self._unmapped:
                notices.append(f"The PIN has no protein for these species: {listing(self._unmapped)}.")
            if unsupported := [link.rule for link in sorted(inferred) if factors[link] == math.inf]:
                notices.append(f"Links with no path in the PIN cannot be selected: {listing(unsupported)}.")

        usable = [gate for gate in offered.gates if factors.get(gate) != math.inf]
        for inputs, output in map(_parts, settings.ban):
            usable = [g for g in usable if g.output != output or not inputs <= _parts(g.rule)[0]]
        return Candidates(
            LogicNetwork.of(usable, offered.species),
            self._pruning,
            frozenset(self._pruning.network.species) - set(compressed.species),
            origins,
            inferences,
            dict(sorted(inferred.items())),
            factors,
            notices,
        )


def prepare(
    pkn: LogicNetwork,
    experiment: Experiment,
    time: float,
    settings: Settings,
    own: LogicNetwork | None = None,
    pin: Physical | None = None,
) -> Candidates:
    """Prune and compress the PKN, integrate inferred links, expand to AND gates, and weigh the added ones."""
    return Preparation(pkn, experiment, time, settings, own, pin).candidates(experiment)


def split_bans(texts: Iterable[str], species: Iterable[str]) -> tuple[str, ...]:
    """The rules in these texts. Commas separate rules, unless they are part of a species' name."""
    inputs = {sign + name for name in species for sign in ("", "!")}

    def rules(text: str) -> list[str]:
        parts = {rule: _parts(rule) for rule in readings(text)}
        return split_names(text, {rule for rule, (ins, out) in parts.items() if inputs >= {*ins, out}})

    return tuple(rule for text in texts for rule in rules(text))


def check_bans(rules: Iterable[str], offer: Candidates) -> None:
    """Each rule must spell a candidate, with its inputs in any order."""
    for rule in rules:
        if _parts(rule) not in {_parts(gate.rule) for gate in offer.origins}:
            near = suggestion(rule, (gate.rule for gate in offer.origins))
            raise InputError(f"`ban` names {rule}, which is no candidate gate. Write one like A+!B=C.{near}")


def _parts(rule: str) -> tuple[frozenset[str], str]:
    inputs, _, output = rule.rpartition("=")
    return frozenset(inputs.split("+")), output


def _pruning_notices(pruning: Pruning) -> list[str]:
    if not pruning.altered:
        return []
    return [
        f"Species that no cue reaches were removed: {listing(pruning.non_controllable)}. These gates lost "
        f"such an input, which can change their output: {listing(gate.rule for gate in pruning.altered)}."
    ]
