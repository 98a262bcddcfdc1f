"""The equations of a continuous model, written into a circuit.

    target = logistic(basal + sum over gates of strength x (gate's value - its value in untreated cells))
    dx/dt = rate x (target - x)
    activity = x (1 - potency x dose)
    readout = level + gain x (x - logistic(basal)) + bypass

Strengths are never negative. The bypass has a term for each cue and readout, one that all readouts share, and
an inhibitor's effect on measured species other than its target. With feedback, the steady state is the one
that is reached from the untreated state.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np

from cellwiring.engine.arrays import Floats
from cellwiring.engine.data.experiment import Condition, Cue
from cellwiring.engine.data.logic_network import Gate, LogicNetwork, distances
from cellwiring.engine.logic.continuous.circuit import TINY, Circuit, Name
from cellwiring.engine.logic.continuous.kernels.operations import ONE, ZERO

Form = Literal["sigmoid", "linear", "hill", "normhill", "eduati"]
"""Ours, and CNORode's transfer functions 1 to 4."""

UNTRIED = ""
"""In place of a species: the potency of any inhibitor that the experiment lacked."""
BYPASSING = ("bypass", "common bypass", "off target")
"""The kinds of parameter by which a cue acts outside the network: on a readout, on all of them, and on a
measured species, from where it spreads."""


@dataclass(frozen=True, eq=False)
class Equations:
    """All that defines a model, but for the values of its parameters."""

    network: LogicNetwork
    top_doses: Mapping[Cue, float]
    """The experiment's cues. Each acts in full at its highest dose."""
    readouts: tuple[str, ...]
    bypassed: frozenset[str] = frozenset()
    """The readouts that cues may move outside the network."""
    graded: frozenset[Cue] = frozenset()
    """The cues that were given at several doses, and so have a curve of their own."""
    step: float | None = None
    """The longest step of integration in a fit. A model of steady states has none."""
    form: Form = "sigmoid"
    absent: float = 0.0
    """In CNORode's equations, the level of a stimulus that is not given."""

    def circuit(self, conditions: Iterable[Condition] = ()) -> Circuit:
        """With an input for each of the experiment's cues, and for whatever else these conditions do."""
        acting = {Name(*cue) for cue in self.top_doses}
        for condition in conditions:
            acting |= {Name(*cue) for cue in condition.doses}
            acting |= {Name("active" if on else "knock-out", name) for name, on in condition.clamps.items()}
        return (_Sigmoids if self.form == "sigmoid" else _Cnorode)(self, acting).circuit

    def inputs(
        self, circuit: Circuit, conditions: Sequence[Condition], start: Floats | None = None
    ) -> Floats:
        """Shape (conditions, inputs). `start` (conditions, readouts) is for CNORode's equations."""
        table = np.zeros((len(conditions), len(circuit.inputs)))
        column = {name: place for place, name in enumerate(circuit.inputs)}
        for row, condition in zip(table, conditions, strict=True):
            levels = {
                Name(*cue): min(dose / self.top_doses.get(cue, 1), 1) for cue, dose in condition.doses.items()
            } | {Name("active" if on else "knock-out", name): 1 for name, on in condition.clamps.items()}
            for given in levels.keys() & column.keys():
                row[column[given]] = levels[given]
        if start is not None and self.form != "sigmoid":
            for name, values in zip(self.readouts, start.T, strict=True):
                if Name("baseline", name) in column:
                    table[:, column[Name("baseline", name)]] = np.nan_to_num(values)
                    table[:, column[Name("has baseline", name)]] = ~np.isnan(values)
        return table

    @cached_property
    def gates_into(self) -> dict[str, list[Gate]]:
        into: dict[str, list[Gate]] = {name: [] for name in self.network.species}
        for gate in self.network.gates:
            into[gate.output].append(gate)
        return into

    @cached_property
    def order(self) -> list[str]:
        """The species, each after its sources but for links that close a loop (depth-first search)."""
        targets = self.network.targets()
        depth = distances(sorted(name for role, name in self.top_doses if role == "stimulus"), targets)
        nearest_last = sorted(targets, key=lambda name: (depth.get(name, len(targets)), name), reverse=True)
        finished: list[str] = []
        seen: set[str] = set()
        stack = [(name, False) for name in nearest_last]
        while stack:
            name, done = stack.pop()
            if done:
                finished.append(name)
            elif name not in seen:
                seen.add(name)
                stack += [(name, True), *((near, False) for near in sorted(targets[name] - seen))]
        return finished[::-1]


class _Writer:
    def __init__(self, equations: Equations, acting: set[Name]) -> None:
        self.equations, self.acting, self.circuit = equations, acting, Circuit()

    def given(self, kind: str, species: str) -> int:
        return self.circuit.input(kind, species) if Name(kind, species) in self.acting else ZERO

    def mutated(self, species: str, level: int) -> int:
        level = self.circuit.choose(self.given("active", species), ONE, level)
        return self.circuit.choose(self.given("knock-out", species), ZERO, level)


class _Sigmoids(_Writer):
    """x = logistic(basal + sum over gates of strength x (the gate's value - its value in untreated cells)).

    So untreated cells rest at logistic(basal), whatever the strengths. A gate's value is the product of its
    inputs' activities, each taken from 1 if negated. An inhibitor scales its target's activity, not its x.
    """

    def __init__(self, equations: Equations, acting: set[Name]) -> None:
        super().__init__(equations, acting)
        c, timed = self.circuit, equations.step is not None
        c.parameter("potency", UNTRIED)
        levels = {}
        for name in equations.order:
            level = self.basal(name)
            if equations.gates_into[name]:
                level = target = self.target(name)
                if timed:
                    start = c.logistic(c.blend(c.parameter("basal", name), ONE, c.parameter("start", name)))
                    c.follow(name, start, target, c.exp(c.parameter("log rate", name)))
                    level = c.state(name)
                elif name in c.states:
                    c.follow(name, self.basal(name), target, ONE)
            levels[name] = self.level(name, level)
            c.activities[name] = self.activity(name, levels[name])

        onset = ONE
        if timed:
            c.follow(UNTRIED, ZERO, ONE, c.exp(c.parameter("log rate", UNTRIED)))
            onset = c.state(UNTRIED)
        cues = {f"{role} {name}": self.effect(role, name) for role, name in sorted(equations.top_doses)}
        common = self.sum((c.parameter("common bypass", cue), effect) for cue, effect in cues.items())
        for name in equations.readouts:
            shown = levels[name]
            if Name("inhibitor", name) in acting:
                known = ("inhibitor", name) in equations.top_doses
                visible = c.parameter("visible", name) if known else c.constant(0.5)
                shown = c.choose(visible, c.activities[name], shown)
            through = c.blend(c.parameter("level", name), c.parameter("gain", name), shown, self.basal(name))
            c.readouts[name] = through
            if name not in equations.bypassed:
                continue
            own = ((c.parameter("bypass", f"{cue}>{name}"), effect) for cue, effect in cues.items())
            bypass = self.sum([(c.parameter("loading", name), common), *own])
            c.readouts[name] = c.blend(through, c.choose(self.given("knock-out", name), ZERO, onset), bypass)

    def sum(self, products: Iterable[tuple[int, int]]) -> int:
        total = ZERO
        for factor, other in products:
            total = self.circuit.blend(total, factor, other)
        return total

    def basal(self, species: str) -> int:
        if ("stimulus", species) in self.equations.top_doses and not self.equations.gates_into[species]:
            return ZERO
        return self.circuit.logistic(self.circuit.parameter("basal", species))

    def effect(self, role: str, species: str) -> int:
        """From 0 to 1 at the top dose: a normalised Hill curve if doses were graded, else in proportion."""
        c, dose, cue = self.circuit, self.given(role, species), f"{role} {species}"
        if (role, species) not in self.equations.graded:
            return dose
        return c.hill(dose, c.parameter("steepness", cue), c.parameter("log half dose", cue), normalised=True)

    def level(self, species: str, unperturbed: int) -> int:
        return self.mutated(species, self.circuit.choose(self.effect("stimulus", species), ONE, unperturbed))

    def activity(self, species: str, level: int) -> int:
        c = self.circuit
        if Name("inhibitor", species) not in self.acting:
            return level
        potency = c.parameter(
            "potency", species if ("inhibitor", species) in self.equations.top_doses else UNTRIED
        )
        return c.choose(c.times(potency, self.effect("inhibitor", species)), ZERO, level)

    def read(self, species: str) -> int:
        """A species that comes later in the order is read from a state, which closes the loop."""
        c = self.circuit
        if species in c.activities:
            return c.activities[species]
        return self.activity(species, self.level(species, c.state(species)))

    def target(self, species: str) -> int:
        c = self.circuit
        total = c.parameter("basal", species)
        for gate in self.equations.gates_into[species]:
            now, untreated = ONE, ONE
            if len(gate.inputs) == 1:
                ((name, sign),) = gate.inputs
                now, untreated = (self.read(name), self.basal(name))[::sign]
            else:
                for name, sign in gate.inputs:
                    now = c.choose(self.read(name), *(now, ZERO)[::sign])
                    untreated = c.choose(self.basal(name), *(untreated, ZERO)[::sign])
            total = c.blend(total, c.parameter("strength", gate.rule), now, untreated)
        for role, name in sorted(self.equations.top_doses) if species in self.equations.bypassed else ():
            if role == "inhibitor":
                total = c.blend(
                    total, c.parameter("off target", f"{role} {name}>{species}"), self.effect(role, name)
                )
        return c.logistic(total)


class _Cnorode(_Writer):
    """dx/dt = tau (B(h_1, ..., h_m) - x) (1 - u), with B the multilinear interpolation of the truth table.

    An inhibitor u only slows its target, and a hidden species starts at 0.5 (Terfve et al. 2012).
    """

    def __init__(self, equations: Equations, acting: set[Name]) -> None:
        super().__init__(equations, acting)
        c = self.circuit
        self.interpolated = cache(self.interpolate)
        stimuli = {name for role, name in equations.top_doses if role == "stimulus"}
        for name in equations.network.species:
            level = c.constant(equations.absent) if name in stimuli else c.state(name)
            c.activities[name] = self.mutated(name, c.choose(self.given("stimulus", name), ONE, level))
        for name in list(c.states):
            start = c.constant(0.5)
            if name in equations.readouts:
                usual = c.parameter("usual baseline", name)
                start = c.choose(c.input("has baseline", name), c.input("baseline", name), usual)
            gates = equations.gates_into[name]
            rate = c.choose(self.given("inhibitor", name), ZERO, c.parameter("tau", name)) if gates else ZERO
            c.follow(
                name,
                start,
                self.interpolated(name, frozenset(frozenset(gate.inputs) for gate in gates)),
                rate,
            )
        c.readouts = {name: c.activities[name] for name in equations.readouts}

    def interpolate(self, output: str, gates: frozenset[frozenset[tuple[str, int]]]) -> int:
        """By Shannon's expansion, which for gates that share no input grows only with their number."""
        if not gates or frozenset() in gates:
            return ONE if gates else ZERO
        name = min(min(sorted(gate) for gate in gates))[0]
        on, off = (
            frozenset(gate - {(name, sign)} for gate in gates if (name, -sign) not in gate)
            for sign in (1, -1)
        )
        return self.circuit.choose(
            self.transfer(name, output), *(self.interpolated(output, each) for each in (on, off))
        )

    def transfer(self, source: str, output: str) -> int:
        c, form, x = self.circuit, self.equations.form, self.circuit.activities[source]
        if form == "linear":
            return x
        n, k = (c.parameter(kind, f"{source}={output}") for kind in "nk")
        # With k = 0 the curve is 1 even at x = 0, so k's floor lies far below that of x.
        log_k = c.log(k, least=TINY**2)
        if form == "eduati":
            return c.choose(c.hill(c.choose(x, ZERO, ONE), n, log_k, normalised=True), ZERO, ONE)
        return c.hill(x, n, log_k, normalised=form == "normhill")
