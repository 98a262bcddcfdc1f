"""From a PKN and inferred links to the gates that a search may select."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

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


def prepare(
    pkn: LogicNetwork,
    experiment: Experiment,
    time: float,
    settings: Settings,
    own: LogicNetwork | None = None,
    pin: Physical | None = None,
) -> Candidates:
    """Prune and compress the PKN, integrate inferred links, expand to AND gates, and weigh the added ones."""
    readouts = set(experiment.readouts)
    pruning = prune(pkn, experiment.cues, readouts)
    compressed = compress(pruning.network, experiment.cues, readouts)
    curated = expand(compressed, settings.max_gate_inputs)

    inferences = [infer(method, pkn, experiment, time, settings) for method in sorted(set(settings.infer))]
    if own is not None:
        inferences.append(own_network(own, compressed, experiment))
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
    notices = [*_pruning_notices(pruning), *(text for inference in inferences for text in inference.notices)]
    if inferences and not inferred:
        notices.append("Inference found no link that the PKN lacks.")

    factors: dict[Gate, float] = {}
    if pin is not None:
        weights = PinWeights(pin, pkn, set(compressed.species), experiment)
        factors = {gate: weights.factor(gate) for gate in offered.gates if origins[gate] == "added"}
        if unmapped := [name for name, proteins in pin.of_species(pkn).items() if not proteins]:
            notices.append(f"The PIN has no protein for these species: {listing(unmapped)}.")
        if unsupported := [link.rule for link in sorted(inferred) if factors[link] == math.inf]:
            notices.append(f"Links with no path in the PIN cannot be selected: {listing(unsupported)}.")

    banned = _banned(settings.ban, offered.gates)
    usable = [g for g in offered.gates if factors.get(g) != math.inf and not any(map(g.includes, banned))]
    return Candidates(
        LogicNetwork.of(usable, offered.species),
        pruning,
        frozenset(pruning.network.species) - set(compressed.species),
        origins,
        inferences,
        dict(sorted(inferred.items())),
        factors,
        notices,
    )


def _banned(rules: Iterable[str], gates: Sequence[Gate]) -> list[Gate]:
    """The candidates that these rules spell, with their inputs in any order."""

    def parts(rule: str) -> tuple[frozenset[str], str]:
        inputs, _, output = rule.rpartition("=")
        return frozenset(inputs.split("+")), output

    spelled = {parts(gate.rule): gate for gate in gates}
    for rule in rules:
        if parts(rule) not in spelled:
            near = suggestion(rule, (gate.rule for gate in gates))
            raise InputError(f"--ban names {rule}, which is no candidate gate. Write one like A+!B=C.{near}")
    return [spelled[parts(rule)] for rule in rules]


def _pruning_notices(pruning: Pruning) -> list[str]:
    if not pruning.altered:
        return []
    return [
        f"Species that no cue reaches were removed: {listing(pruning.non_controllable)}. These gates lost "
        f"such an input, which can change their output: {listing(gate.rule for gate in pruning.altered)}."
    ]
