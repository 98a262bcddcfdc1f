"""A model in SBML Level 3 with the qualitative models package (Chaouiya et al. 2013)."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cellwiring.api.output.exports.boolean import boolean_model
from cellwiring.api.results.training import TrainingRun
from cellwiring.engine.data.logic_network import Gate, Input

_HEADER = {
    "xmlns": "http://www.sbml.org/sbml/level3/version1/core",
    "xmlns:qual": "http://www.sbml.org/sbml/level3/version1/qual/version1",
    "level": "3",
    "version": "1",
    "qual:required": "true",
}
_MATHML = "http://www.w3.org/1998/Math/MathML"
_CELL = "_cell"  # no species' identifier starts with an underscore

Term = TypeVar("Term")


def as_sbml(run: TrainingRun) -> str:
    """A stimulus is a constant species without a level, which is how the format marks an input."""
    model = boolean_model(run)
    ids = model.identifiers
    root = Element("sbml", _HEADER)
    body = SubElement(root, "model", id="_model", name=run.name)
    SubElement(SubElement(body, "listOfCompartments"), "compartment", id=_CELL, constant="true")
    species, transitions = _qual(body, "listOfQualitativeSpecies"), _qual(body, "listOfTransitions")
    for name, gates in model.gates.items():
        given = {"id": ids[name], "name": name, "compartment": _CELL, "maxLevel": "1"}
        if name in model.stimuli:
            _qual(species, "qualitativeSpecies", **given, constant="true")
        else:
            _qual(species, "qualitativeSpecies", **given, constant="false", initialLevel="0")
            _transition(transitions, ids[name], gates, ids)
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _qual(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, f"qual:{tag}", {f"qual:{key}": value for key, value in attributes.items()})


def _transition(parent: Element, output: str, gates: Sequence[Gate], ids: Mapping[str, str]) -> None:
    transition = _qual(parent, "transition", id=f"_to_{output}")
    signs: dict[str, str] = {}
    for name, sign in sorted({literal for gate in gates for literal in gate.inputs}):
        signs[name] = "dual" if name in signs else "positive" if sign > 0 else "negative"
    if signs:
        inputs = _qual(transition, "listOfInputs")
        for name, word in signs.items():
            _qual(inputs, "input", qualitativeSpecies=ids[name], transitionEffect="none", sign=word)
    outputs = _qual(transition, "listOfOutputs")
    _qual(outputs, "output", qualitativeSpecies=output, transitionEffect="assignmentLevel")
    terms = _qual(transition, "listOfFunctionTerms")
    _qual(terms, "defaultTerm", resultLevel="0")

    def literal(parent: Element, literal: Input) -> None:
        test = _apply(parent, "eq")
        SubElement(test, "ci").text = ids[literal.species]
        SubElement(test, "cn", type="integer").text = "1" if literal.sign > 0 else "0"

    if gates:
        math = SubElement(_qual(terms, "functionTerm", resultLevel="1"), "math", xmlns=_MATHML)
        _join(math, "or", gates, lambda parent, gate: _join(parent, "and", gate.inputs, literal))


def _apply(parent: Element, operator: str) -> Element:
    applied = SubElement(parent, "apply")
    SubElement(applied, operator)
    return applied


def _join(
    parent: Element, operator: str, terms: Sequence[Term], write: Callable[[Element, Term], None]
) -> None:
    holder = _apply(parent, operator) if len(terms) > 1 else parent
    for term in terms:
        write(holder, term)
