"""A continuous model in SBML Level 3 core, for any simulator of ODEs."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import libsbml

from cellwiring.api.results.continuous import ContinuousRun
from cellwiring.engine.data.experiment import Condition
from cellwiring.engine.logic.continuous.circuit import Circuit
from cellwiring.engine.logic.continuous.kernels.operations import BLEND, LOG, LOGISTIC

_NAMED = ("strength", "basal", "potency", "log rate", "n", "k", "tau")
"""The kinds of parameter that a user may want to change. The others are written as numbers."""


def as_ode_sbml(run: ContinuousRun, cell_line: str) -> str:
    """Each species is the average of the fits, as `predict` gives it. Doses are parameters, at 0."""
    model, writer = run.model, _Writer(run.name)
    equations, clamps = model.fits.equations, model.mutations.get(cell_line, {})
    circuit = equations.circuit([Condition(clamps=clamps)])
    species = {name: writer.species(name) for name in model.species}
    inputs = {}
    for (kind, name), register in circuit.inputs.items():
        if (kind, name) in equations.top_doses:
            dose, top = writer.parameter(f"{kind} {name}", 0), equations.top_doses[kind, name]
            inputs[register] = f"min({dose} / {float(top)!r}, 1)"
        else:
            inputs[register] = "1" if kind in ("active", "knock-out") else "0"

    parameters, shown = model.fits.parameters(circuit, cell_line), circuit.activities | circuit.readouts
    fits = [
        writer.fit(circuit, dict(inputs), values.tolist(), f" fit {number}" * (len(model.fits) > 1))
        for number, values in enumerate(parameters.T, 1)
    ]
    for name, id in species.items():
        mean = f"({' + '.join(terms[shown[name]] for terms in fits)}) / {len(fits)}"
        writer.rule(
            writer.model.createAssignmentRule(), id, f"max(0, min({mean}, 1))" if model.bounded else mean
        )
    return str(libsbml.writeSBMLToString(writer.document))


class _Writer:
    def __init__(self, name: str) -> None:
        self.document = libsbml.SBMLDocument(3, 2)
        self.model = self.document.createModel()
        self.model.setName(name)
        self._taken = {
            "time",
            "pi",
            "true",
            "false",
            "inf",
            "infinity",
            "nan",
            "notanumber",
            "avogadro",
            "exponentiale",
        }
        cell = self.model.createCompartment()
        self._cell = self._identify(cell, "cell")
        cell.setSize(1)
        cell.setConstant(True)

    def _identify(self, element: Any, name: str) -> str:
        """An identifier as near to the name as SBML allows. Its formulas reserve some words in any case."""
        id = re.sub(r"^(?=\d)|\W", "_", name.replace("!", "not "), flags=re.ASCII)
        while id.casefold() in self._taken:
            id += "_"
        self._taken.add(id.casefold())
        element.setId(id)
        element.setName(name)
        return id

    def species(self, name: str) -> str:
        species = self.model.createSpecies()
        species.setCompartment(self._cell)
        species.setHasOnlySubstanceUnits(False)
        species.setBoundaryCondition(False)
        species.setConstant(False)
        return self._identify(species, name)

    def parameter(self, name: str, value: float | None = None) -> str:
        """Without a value, it is a variable."""
        parameter = self.model.createParameter()
        parameter.setConstant(value is not None)
        if value is not None:
            parameter.setValue(value)
        return self._identify(parameter, name)

    def rule(self, rule: Any, variable: str, formula: str) -> None:
        (rule.setSymbol if isinstance(rule, libsbml.InitialAssignment) else rule.setVariable)(variable)
        rule.setMath(libsbml.parseL3Formula(formula))

    def fit(
        self, circuit: Circuit, terms: dict[int, str], values: list[float], suffix: str
    ) -> dict[int, str]:
        """Write one fit's equations, and give the formula of each register."""
        terms |= {register: f"({value:g})" for value, register in circuit.constants.items()}
        for ((kind, of), register), value in zip(circuit.parameters.items(), values, strict=True):
            terms[register] = (
                self.parameter(f"{kind} {of}{suffix}", value) if kind in _NAMED and of else f"({value!r})"
            )
        for name, state in circuit.states.items():
            terms[state.register] = self.parameter(f"state {name or 'bypass'}{suffix}")
        called = {register: f"activity {name}" for name, register in circuit.activities.items()}
        uses = Counter(register for operation in circuit.operations for register in operation[1:])
        for register, formula in _formulas(circuit, terms):
            if register in called or (uses[register] > 1 and len(formula) > 40):
                terms[register] = self.parameter(called.get(register, f"term {register}") + suffix)
                self.rule(self.model.createAssignmentRule(), terms[register], formula)
            else:
                terms[register] = f"({formula})"
        for state in circuit.states.values():
            self.rule(self.model.createInitialAssignment(), terms[state.register], terms[state.initial])
            self.rule(self.model.createRateRule(), terms[state.register], terms[state.slope])
        return terms


def _formulas(circuit: Circuit, terms: dict[int, str]) -> Iterator[tuple[int, str]]:
    """In order, so the caller can enter each result in `terms` before it is read."""
    for (kind, *operands), register in circuit.operations.items():
        a, b, c, d = (terms[each] for each in operands)
        if kind == BLEND:
            product = f"{b} * {c}" if d == "(0)" else f"{b} * ({c} - {d})"
            yield register, a if b == "(0.0)" else product if a == "(0)" else f"{a} + {product}"
        elif kind == LOGISTIC:
            yield register, f"1 / (1 + exp(-{a}))"
        else:
            yield register, f"ln(min(max({a}, {b}), {c}))" if kind == LOG else f"exp({a})"
