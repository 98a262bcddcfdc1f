"""The text of a client's statement: its words, and a bound on the lists that it builds.

Neo4j looks at neither its time limit nor its memory limit while it works out one expression. A loop over a
long enough list fills the heap, and ends everybody's work. So each loop, and each range that is not just
unwound, is rewritten to look at its list's size first.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cellwiring.engine.errors import InputError

MAX_DEPTH = 30
"""Of brackets. No time limit stops Neo4j's parser, which deep nesting keeps busy."""
MAX_ITEMS = 1_000_000
"""Of a list that an expression builds or loops over. The lists of nested loops multiply."""
TOO_MANY_ITEMS = "cellwiring: too many items"
"""In the message with which Neo4j then ends the statement."""

_TOKEN = re.compile(
    r"""(?P<space>[ \t\r\n]++|//[^\r\n]*+|/\*.*?\*/)
    |(?<![\w$'"])(?P<text>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    |(?P<name>(?:`[^`]*+`)++)
    |\w++|[][(){}.,:;|&!=<>+*/%^$~?-]""",
    re.DOTALL | re.VERBOSE,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_LOOPS = {"ALL", "ANY", "NONE", "SINGLE", "REDUCE"}


class UnknownSyntaxError(InputError):
    """Not Cypher 5 as we know it. Later versions have kinds of string that hold code."""


@dataclass
class _Part:
    """A token with the space before it, or a pair of brackets with all that they hold."""

    space: str
    text: str
    inside: list["_Part"] = field(default_factory=list)
    closing: str = ""

    @property
    def word(self) -> str:
        return self.text.strip("`").upper()


def _tokens(statement: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(statement):
        if (token := _TOKEN.match(statement, position)) is None:
            raise UnknownSyntaxError(statement[max(0, position - 10) : position + 10])
        position = token.end()
        yield token


def code_of(statement: str) -> str:
    """The statement without its comments, and with 0 for each string and each name in backticks."""
    return "".join(
        " " if token["space"] else " 0 " if token.lastgroup else token[0] for token in _tokens(statement)
    )


def parsed(statement: str) -> list[_Part]:
    """Brackets that do not match are left for Neo4j to complain of."""
    open_parts, space = [_Part("", "")], ""
    for token in _tokens(statement):
        if token["space"]:
            space += token[0]
            continue
        if token[0] == _CLOSING.get(open_parts[-1].text):
            open_parts.pop().closing = space + token[0]
        else:
            open_parts[-1].inside.append(part := _Part(space, token[0]))
            if token[0] in _CLOSING:
                open_parts.append(part)
        if len(open_parts) > MAX_DEPTH + 1:
            raise InputError(f"The statement nests brackets more than {MAX_DEPTH} deep. Simplify it.")
        space = ""
    return open_parts[0].inside


def bounded(parts: list[_Part]) -> str:
    """A valid statement that gives the same rows, or fails where a list has more than MAX_ITEMS."""

    def checked(name: str, source: str, times: str, use: str) -> str:
        # Cypher has no way to raise an error. This one quotes our text, and cannot be worked out beforehand.
        failure = f"date('{TOO_MANY_ITEMS} ' + toString({_size(name)})) IS NULL"
        test = f"CASE WHEN {times}{_size(name)} > {MAX_ITEMS} THEN {failure} ELSE true END"
        return f" head([{name} IN [{source}] WHERE {test} | {use}])"

    def spelled(parts: list[_Part], times: str) -> str:
        pieces: list[str] = []
        name = f"cellwiring_list_{times.count('*')}"  # the same wherever ORDER BY repeats an expression
        for at, part in enumerate(parts):
            before = [other.word for other in parts[max(0, at - 2) : at]]
            function = before[-1] if part.text == "(" and before and before[-2:-1] != ["."] else ""
            loop = _list_of(part.inside) if part.text == "[" or function in _LOOPS else None
            if loop:
                inside = part.inside
                start = (pieces.pop() if function else "") + part.space + part.text
                start += spelled(inside[: loop.start], times)
                body = spelled(inside[loop.stop :], f"{times}{_size(name)} * ")
                use = f"{start} {name} {body}{part.closing}"
                pieces.append(checked(name, spelled(inside[loop], times), times, use))
                continue
            whole = part.space + part.text + spelled(part.inside, times) + part.closing
            unwound = before[:1] == ["UNWIND"] and [other.word for other in parts[at + 1 : at + 2]] == ["AS"]
            if function == "RANGE" and not unwound and any(other.text == "," for other in part.inside):
                whole = checked(name, pieces.pop() + whole, times, name)
            pieces.append(whole)
        return "".join(pieces)

    return spelled(parts, "")


def _size(name: str) -> str:
    return f"size([] + {name})"  # a loop takes any other value as a list of one


def _list_of(inside: list[_Part]) -> slice | None:
    """Where the list stands in `x IN list WHERE ...` or `x IN list | ...`, which may follow `total = 0,`."""
    words = [part.text.upper() for part in inside]
    start = words.index(",") + 3 if words[1:2] == ["="] and "," in words else 2
    if words[start - 1 : start] != ["IN"]:
        return None
    ends = (at for at in range(start + 1, len(words)) if words[at] in ("WHERE", "|") and words[at - 1] != ".")
    return slice(start, stop) if (stop := next(ends, None)) else None
