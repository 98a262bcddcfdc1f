"""Running a client's Cypher, but only if it is a plain read.

Every user of Neo4j Community is an administrator, and a READ transaction lets through LOAD CSV, procedures,
SHOW and TERMINATE. So the server's own plan must consist of known read operators. A subquery within an
expression can be missing from that plan, so the words are checked too.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import neo4j
from neo4j import exceptions

from cellwiring.engine.errors import InputError
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.frames import plain, sent

MAX_BYTES = 16_000_000
"""Of the rows as JSON."""
MAX_DEPTH = 30
"""Of brackets. No time limit stops Neo4j's parser, which deep nesting keeps busy."""

_LEAVES = r"\w*(?:Scan|Seek|SeekByRange|CountFromCountStore)|Argument|EmptyRow"
_READ_OPERATOR = re.compile(
    _LEAVES
    + r"""|\w*Expand|\w*ShortestPath|Repeat|BidirectionalRepeat|NullifyMetadata|ProjectEndpoints|Triadic\w+
    |(?:Let)?(?:SelectOr)?(?:Anti)?SemiApply|(?:RollUp|(?:Anti)?Conditional)?Apply|Anti|ArgumentTracker
    |\w+HashJoin|CartesianProduct|AssertSame(?:Node|Relationship)|(?:Ordered)?(?:Union|Distinct)
    |(?:Eager|Ordered)Aggregation|(?:Partial)?(?:Sort|Top|Top1WithTies)|(?:Exhaustive)?Limit|Skip|PreserveOrder
    |Filter|Optional|Projection|Unwind|CacheProperties|Eager|EmptyResult|ProduceResults""",
    re.VERBOSE,
)
_NOT_CODE = re.compile(
    r"""(?P<comment>//[^\r\n]*+|/\*.*?\*/)|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`""", re.DOTALL
)
_REFUSED_WORDS = {
    r"\A\W*+(?:CYPHER|EXPLAIN|PROFILE|USE)\b": "starts with an option, or with USE",
    r"(?<![a-z_])LOAD\W++CSV": "has LOAD CSV",
    r"(?<![a-z_])CALL(?![a-z0-9_])\s*+(?![({])": "calls a procedure (put a name `call` in backticks)",
    r"(?<![a-z_])(?:SHOW|TERMINATE)\W++(?:TRANSACTION|SETTING)": "is an administration command",
}

PLUGIN_FUNCTIONS = "SHOW USER DEFINED FUNCTIONS YIELD name"


class NotAReadError(InputError):
    """A statement might do more than read the graph."""


class TooSlowError(InputError):
    """A statement reached its time limit."""


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[Row]
    truncated: bool
    """Whether more rows were left out, at the cap on rows or on bytes."""


def guarded_read(
    graph: Graph, statement: str, parameters: Mapping[str, Any], *, seconds: float, most_rows: int
) -> Answer:
    """Run a plain read in a transaction that is rolled back, and refuse anything else without running it."""
    # Neo4j replaces these escapes before it parses, so they could spell a keyword or end a string.
    if re.search(r"\\u", statement, re.IGNORECASE):
        raise _refusal(r"has a \u escape (pass such text as a parameter)")
    _check_words(statement)
    with graph.session(read_only=True) as session:
        try:
            with session.begin_transaction(timeout=seconds) as transaction:
                _check_plan(sent(transaction, "EXPLAIN " + statement, parameters).consume())
                check_functions(statement, transaction.run(PLUGIN_FUNCTIONS).value())
                transaction.rollback()
            with session.begin_transaction(timeout=seconds) as transaction:
                answer = _first(sent(transaction, statement, parameters), most_rows)
                transaction.rollback()
                return answer
        except exceptions.BrokenRecordError as error:
            raise InputError("A value is out of Python's range. Return it with toString().") from error
        except exceptions.Neo4jError as error:
            code = error.code or ""
            if "TransactionTimedOut" in code:
                raise too_slow(seconds) from error
            if "AccessMode" in code or "ForbiddenDueToTransactionType" in code:
                raise _refusal("writes") from error
            if ".Statement." in code or "OutOfMemory" in code or ".ClientError.Database." in code:
                raise InputError(f"Neo4j says: {error.message}") from error
            raise


def too_slow(seconds: float) -> TooSlowError:
    return TooSlowError(f"The statement took more than {seconds:g} s. Narrow it, or add a LIMIT.")


def _refusal(reason: str) -> NotAReadError:
    return NotAReadError(f"Only plain reads run here, and this statement {reason}. Use `cellwiring query`.")


def _check_words(statement: str) -> None:
    code = _NOT_CODE.sub(lambda match: " " if match["comment"] else " 0 ", statement)
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[][(){}]", code))
    if max(depths, default=0) > MAX_DEPTH:
        raise InputError(f"The statement nests brackets more than {MAX_DEPTH} deep. Simplify it.")
    for pattern, reason in _REFUSED_WORDS.items():
        if re.search(pattern, code, re.IGNORECASE):
            raise _refusal(reason)


def check_functions(statement: str, plugged_in: Iterable[str]) -> None:
    """A plugin's function can do anything. However its name is quoted or spaced, its parts must appear."""
    words = set(re.findall(r"\w+", statement.casefold()))
    for name in plugged_in:
        if words.issuperset(re.findall(r"\w+", name.casefold())):
            raise _refusal(f"may call the plugin's function {name}")


def _check_plan(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r" or summary.plan is None or summary.database == "system":
        raise _refusal("writes" if "w" in (summary.query_type or "") else "is an administration command")
    for operator in _operators(summary.plan):
        if not _READ_OPERATOR.fullmatch(operator):
            raise _refusal(f"needs the operator {operator}")


def _operators(plan: Mapping[str, Any]) -> Iterator[str]:
    """A plan spells them like `Expand(All)@neo4j`."""
    pending = [plan]
    while pending:
        step = pending.pop()
        yield re.split(r"[(@]", step["operatorType"])[0]
        pending += step.get("children", [])


def _first(result: neo4j.Result, most: int) -> Answer:
    columns, size = list(result.keys()), 0
    rows: list[Row] = []
    for record in result:
        row = dict(zip(columns, map(plain, record), strict=True))
        size += len(json.dumps(row))
        if len(rows) == most or size > MAX_BYTES:
            return Answer(columns, rows, truncated=True)
        rows.append(row)
    return Answer(columns, rows, truncated=False)
