"""Boolean networks in BoolNet's and PyBoolNet's form: `target, formula` with `!`, `&` and `|`."""

import ast
import re
from pathlib import Path

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.loader.files.text import read_lines
from cellwiring.loader.formats.formulas import FALSE, TRUE, FormulaError, Rules, Terms, combined, literal
from cellwiring.loader.messages import file_error, shown
from cellwiring.loader.reading import Reading
from cellwiring.loader.tables.ids import MAX_ID, complaint, odd_name_notices

_NAME = r"\w[\w.]*"
_OPERATORS = {"!": "not", "&": "and", "|": "or", "(": "(", ")": ")"}
_CONSTANTS = {"0": FALSE, "false": FALSE, "1": TRUE, "true": TRUE}
_SYNTAX = "cannot be read. Join names by & and |, with ! and brackets, as in: Raf, Ras & !Akt"


def read_bnet(path: Path) -> Reading[LogicNetwork]:
    rules, lines, named, notices = Rules(), dict[str, int](), set[str](), list[str]()
    names: dict[str, str] = {}
    for line, whole in enumerate(read_lines(path, notices), 1):
        if renamed := re.fullmatch(rf"# ({_NAME}) stands for (.+)", whole):  # as our export says it
            names[renamed[1]] = renamed[2]
        text = re.sub(r"\s*[,;\t]\s*", ", ", whole.partition("#")[0].replace('"', "").strip(" \t;,"), count=1)
        if not text or re.fullmatch(r"(?i)targets?\s*,\s*(?:factors?|functions?)", text):
            continue
        target, comma, formula = (part.strip() for part in text.partition(","))
        words = re.findall(rf"{_NAME}|\S", formula)
        try:
            if not comma or not re.fullmatch(_NAME, target):
                raise FormulaError("is not a name, a comma and a rule, like: Raf, Ras & !Akt")
            if (first := lines.setdefault(target, line)) != line:
                raise FormulaError(f"is a second rule for {target}, after line {first}. Join the two by |.")
            for word in (word for word in (target, *words) if len(word) > MAX_ID):
                raise file_error(path, line, complaint(word))
            rules.add(target, _terms(words))
        except FormulaError as error:
            raise file_error(path, line, f"{shown(text)} {error}") from None
        named.update(word for word in words if word not in _OPERATORS and word.lower() not in _CONSTANTS)
    if not lines:
        raise file_error(path, None, "the file has no rules. One reads like: Raf, Ras & !Akt")
    true = {name: names.get(name, name)[:MAX_ID] for name in named.union(lines)}
    gates = (
        Gate.of((Input(true[name], sign) for name, sign in g.inputs), true[g.output]) for g in rules.gates
    )
    network = LogicNetwork.of(gates, true.values())
    return Reading(
        network, len(lines), (*notices, *rules.notices, *odd_name_notices(network.species)), format="bnet"
    )


def _terms(words: list[str]) -> Terms:
    """Python's parser knows the precedence. It sees only operators and numbered names, and runs nothing."""
    if not all(word in _OPERATORS or re.fullmatch(_NAME, word) for word in words):
        raise FormulaError(_SYNTAX)

    def terms(node: ast.expr, positive: bool) -> Terms:
        match node:
            case ast.Name(id=name):
                if (value := _CONSTANTS.get((word := words[int(name[1:])]).lower())) is None:
                    return literal(word, positive)
                return value if positive else TRUE - value
            case ast.UnaryOp(operand=operand):
                return terms(operand, not positive)
            case ast.BoolOp(op=operator, values=values):
                return combined(
                    [terms(v, positive) for v in values], isinstance(operator, ast.And) == positive
                )
        raise FormulaError(_SYNTAX)

    try:
        code = " ".join(_OPERATORS.get(word, f"w{place}") for place, word in enumerate(words))
        return terms(ast.parse(code, mode="eval").body, True)
    except (SyntaxError, RecursionError, MemoryError):
        raise FormulaError(_SYNTAX) from None
