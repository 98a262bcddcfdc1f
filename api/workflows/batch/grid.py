"""The runs that a batch consists of: every combination of the values of the options that it varies."""

import hashlib
import itertools
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from cellwiring import queries
from cellwiring.api.workflows.execution import RunKind
from cellwiring.engine.errors import InputError, NotFoundError, suggestion
from cellwiring.engine.name_lists import assignments, names
from cellwiring.engine.options import Declared

MAX_RUNS = 10_000

Vary = Mapping[str, Iterable[Any]] | Iterable[str]


@dataclass(frozen=True)
class Member:
    kind: type[RunKind]
    name: str
    varied: dict[str, Any]
    options: dict[str, Any]
    key: str
    """A sum of the options that differ from their defaults, and of the files that they name."""

    @property
    def stability_name(self) -> str:
        return f"{self.name}.stability"

    def request(self) -> RunKind:
        """The batch's own workers are busy, so a run that could use more cores takes one."""
        return self.kind.request({**self.options, "workers": 1, "name": self.name, "replace": True})


def members(kind: type[RunKind], name: str, vary: Vary, fixed: Mapping[str, Any]) -> list[Member]:
    declared = {o.name: o for o in kind.options() if o.name not in ("name", "replace") and not o.option.local}
    fixed = {
        key: _settled(_option(declared, key), value) for key, value in fixed.items() if value is not None
    }
    axes: dict[str, list[Any]] = {}
    for key, values in _axes(vary):
        option = _option(declared, key)
        if option.name in axes or fixed.get(option.name, option.default) != option.default:
            raise InputError(f"{key} is given twice. Give all its values in one `vary`.")
        axes[option.name] = _values(option, values)
    if (count := math.prod(map(len, axes.values()))) > MAX_RUNS:
        raise InputError(f"The batch has {count:,} runs, and the limit is {MAX_RUNS:,}. Vary less.")
    found = []
    for combination in itertools.product(*(axes[key] for key in sorted(axes))):
        varied = dict(zip(sorted(axes), combination, strict=True))
        title = ".".join([name, *(f"{key}={_label(value)}" for key, value in varied.items())])
        options = {**fixed, **varied}
        telling = {k: _content(declared[k], v) for k, v in options.items() if v != declared[k].default}
        found.append(Member(kind, title, varied, options, fingerprint([kind.command, telling])))
    if len({member.name for member in found}) < len(found):
        raise InputError("Two runs of the batch would have one name. Give each value once.")
    try:
        found[0].request()
    except InputError:  # a mistake in all runs is the batch's, and one in some fails only those
        if not any(map(_possible, found[1:])):
            raise
    return found


def _possible(member: Member) -> bool:
    with suppress(InputError):
        return bool(member.request())
    return False


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def _option(declared: Mapping[str, Declared], key: str) -> Declared:
    if (name := key.lstrip("-").replace("-", "_")) not in declared:
        raise InputError(f"A batch has no option {key!r}.{suggestion(name, declared)}")
    return declared[name]


def _axes(vary: Vary) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(vary, Mapping):
        pairs = list(vary.items())
    else:
        pairs = [text.partition("=")[::2] for text in ([vary] if isinstance(vary, str) else vary)]
    for key, values in pairs:
        items = [part.strip() for part in values.split(",")] if isinstance(values, str) else values
        yield key.strip(), list(items) if isinstance(items, Iterable) else [items]


def _values(option: Declared, values: list[Any]) -> list[Any]:
    if values == ["*"] and option.option.names not in (None, "protein"):
        loaded = queries.entries(queries.open_graph(), option.option.names)
        if not (values := [entry.name for entry in loaded if not entry.properties.get("illustrative")]):
            raise NotFoundError(f"No {option.name} is loaded.")
    if not values or "" in values:
        raise InputError(f"`vary` {option.name} lacks a value. Write it as {option.name}=A,B.")
    return [_settled(option, value) for value in values]


def _settled(option: Declared, value: Any) -> Any:
    """One form for a value, whether it was typed or passed in Python."""
    if option.takes_file:
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    if option.takes_names:
        return value if value is None or isinstance(value, str | Mapping) else names(value)
    try:
        return TypeAdapter(option.type).validate_python(value)
    except ValidationError as error:
        raise InputError(f"{option.name} cannot be {value!r}. {error.errors()[0]['msg']}.") from error


def _label(value: Any) -> str:
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)


def _content(option: Declared, value: Any) -> Any:
    if option.takes_file and isinstance(value, str) and (path := Path(value).expanduser()).is_file():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    return assignments(value) if option.takes_names and value is not None else value
