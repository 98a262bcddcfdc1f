"""Boolean models in SBML-qual."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import libsbml
from bs4.dammit import UnicodeDammit

from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.loader.files.text import cleaned
from cellwiring.loader.files.xml import Document
from cellwiring.loader.formats.formulas import FALSE, TRUE, FormulaError, Rules, Terms, combined, literal
from cellwiring.loader.messages import file_error, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.ids import MAX_ID, complaint, odd_name_notices

_COMPARISONS = {
    libsbml.AST_RELATIONAL_EQ: operator.eq,
    libsbml.AST_RELATIONAL_NEQ: operator.ne,
    libsbml.AST_RELATIONAL_GEQ: operator.ge,
    libsbml.AST_RELATIONAL_GT: operator.gt,
    libsbml.AST_RELATIONAL_LEQ: operator.le,
    libsbml.AST_RELATIONAL_LT: operator.lt,
}
_SIGNS = {
    libsbml.INPUT_SIGN_POSITIVE: (1,),
    libsbml.INPUT_SIGN_NEGATIVE: (-1,),
    libsbml.INPUT_SIGN_DUAL: (1, -1),
}
_BOOLEAN = "Only Boolean models are read; convert this one with bioLQM's booleanization."


def sbml_model(xml: Document) -> Reading[LogicNetwork]:
    """A species goes by its name, or by its id if it has none or shares it. Each transition is a row."""
    path, text = xml.path, UnicodeDammit(xml.content).unicode_markup
    document = libsbml.readSBMLFromString(_with_version(cleaned(text or ""), xml.root.attributes))
    for error in map(document.getError, range(document.getNumErrors())):
        if error.isXML() and not error.isWarning():
            message = f"the XML is damaged ({error.getShortMessage()}). Export it again."
            raise file_error(path, error.getLine() or None, message)
    model = document.getModel() and document.getModel().getPlugin("qual")
    if not model or not model.getNumQualitativeSpecies():
        raise file_error(path, None, "this is no SBML-qual model. Export the model with the qual package.")
    species = list(model.getListOfQualitativeSpecies())
    shared = Counter(text for one in species for text in {one.getName(), one.getId()})
    names = {
        s.getId(): s.getName() if s.getName() and shared[s.getName()] == 1 else s.getId() for s in species
    }
    for one in species:
        if len(name := names[one.getId()]) > MAX_ID:
            raise file_error(path, one.getLine(), complaint(name))
        if one.isSetMaxLevel() and one.getMaxLevel() > 1:
            raise file_error(path, one.getLine(), f"{shown(one.getId())} has over two levels. {_BOOLEAN}")
    rules, lines = Rules(), dict[str, int]()
    for transition in model.getListOfTransitions():
        try:
            for output in transition.getListOfOutputs():
                target = _name(names, output.getQualitativeSpecies())
                if target in lines:
                    raise FormulaError(f"sets {target}, as that on line {lines[target]} does. Keep one.")
                lines[target] = transition.getLine()
                rules.add(target, _function(transition, names))
        except FormulaError as error:
            raise file_error(path, transition.getLine(), f"the transition {error}") from None
    network = LogicNetwork.of(rules.gates, names.values())
    return Reading(
        network,
        model.getNumTransitions(),
        (*rules.notices, *odd_name_notices(network.species)),
        format="sbml",
    )


def _with_version(text: str, root: dict[str, str]) -> str:
    """libSBML needs the level and the version, which some tools give only in the namespace."""
    stated = re.search(r"/level(?P<level>\d)/version(?P<version>\d)", root.get("xmlns", ""))
    lacking = {key: value for key, value in (stated.groupdict() if stated else {}).items() if key not in root}
    return text.replace("<sbml", "<sbml" + "".join(f' {key}="{value}"' for key, value in lacking.items()), 1)


def _name(names: dict[str, str], species: str) -> str:
    if species not in names:
        raise FormulaError(f"uses {shown(species)}, which is no species of the model. Declare it.")
    return names[species]


def _function(transition: Any, names: dict[str, str]) -> Terms:
    inputs, functions = list(transition.getListOfInputs()), list(transition.getListOfFunctionTerms())
    default = transition.getDefaultTerm()
    if not functions and default is None:  # a bare regulatory graph
        if any(one.getSign() not in _SIGNS for one in inputs):
            raise FormulaError("has no function, and an input without a sign. Give it either.")
        signed = ((_name(names, i.getQualitativeSpecies()), s) for i in inputs for s in _SIGNS[i.getSign()])
        return combined((literal(name, sign > 0) for name, sign in signed), False)
    if any(term.getResultLevel() > 1 for term in functions):
        raise FormulaError(f"has over two levels. {_BOOLEAN}")
    thresholds = {one.getId(): one.getThresholdLevel() for one in inputs if one.isSetThresholdLevel()}
    # With a default of 1, the target is on where none of the functions for 0 holds.
    off = default is None or default.getResultLevel() == 0
    deciding = (term.getMath() for term in functions if term.getResultLevel() == off)
    known: dict[tuple[int, bool], Terms] = {}

    def terms(node: Any, positive: bool) -> Terms:
        """Remembered, as an xor needs its operands both ways round."""
        if node is None:
            raise FormulaError("has a function without MathML. Export the model again.")
        if (key := (int(node.this), positive)) not in known:
            known[key] = _terms(node, positive, terms, names, thresholds)
        return known[key]

    return combined([terms(math, off) for math in deciding], not off)


def _terms(
    node: Any,
    positive: bool,
    of: Callable[[Any, bool], Terms],
    names: dict[str, str],
    thresholds: dict[str, int],
) -> Terms:
    """The terms of a node or of its negation. `of` gives those of its children."""
    kind, children = node.getType(), [node.getChild(place) for place in range(node.getNumChildren())]
    if kind in (libsbml.AST_LOGICAL_AND, libsbml.AST_LOGICAL_OR):
        return combined([of(c, positive) for c in children], (kind == libsbml.AST_LOGICAL_AND) == positive)
    if kind == libsbml.AST_LOGICAL_NOT and len(children) == 1:
        return of(children[0], not positive)
    if kind == libsbml.AST_LOGICAL_XOR and len(children) == 2:
        cases = [[of(children[0], first), of(children[1], first != positive)] for first in (True, False)]
        return combined([combined(case, True) for case in cases], False)
    if kind in (libsbml.AST_CONSTANT_TRUE, libsbml.AST_CONSTANT_FALSE):
        return TRUE if (kind == libsbml.AST_CONSTANT_TRUE) == positive else FALSE
    if kind not in _COMPARISONS or [c.isName() or c.isNumber() for c in children] != [True, True]:
        formula = shown(libsbml.formulaToL3String(node))
        raise FormulaError(f"uses {formula}. Only and, or, not, xor and comparisons of levels are read.")
    sides: list[Any] = [
        c.getValue() if c.isNumber() else thresholds.get(c.getName(), c.getName()) for c in children
    ]
    species = sorted({side for side in sides if isinstance(side, str)})
    levels: Iterator[dict[Any, Any]] = (
        dict(zip(species, bits, strict=True)) for bits in product((0, 1), repeat=len(species))
    )
    holding = [on for on in levels if _COMPARISONS[kind](*(on.get(side, side) for side in sides)) == positive]
    if len(holding) == 2 ** len(species):
        return TRUE
    cases = [[literal(_name(names, one), bool(level)) for one, level in on.items()] for on in holding]
    return combined([combined(case, True) for case in cases], False)
