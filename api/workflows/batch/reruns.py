"""Which of a batch's runs are stored already, from these very options and data."""

import hashlib
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from cellwiring import queries
from cellwiring.api.workflows.batch.grid import Member, fingerprint
from cellwiring.api.workflows.batch.options import BatchOptions
from cellwiring.engine.errors import CellwiringError, InputError, NameInUseError, NoRouteError, NotFoundError
from cellwiring.queries.progress import hidden, log, progress


@dataclass
class PlannedRun:
    """What is still to do for one member."""

    member: Member
    run: "queries.Entry | None"
    """Its run, once that is finished."""
    stability: bool
    failure: CellwiringError | None = None

    @property
    def pending(self) -> bool:
        return self.run is None or self.stability


def stability_key(member: Member, asked: BatchOptions) -> str:
    return fingerprint([member.key, asked.resamples, float(asked.resample_noise), asked.resample_seed])


def plan(members: list[Member], asked: BatchOptions) -> list[PlannedRun]:
    """A run is finished if it has these options, and the engine would now get the data that it got then."""
    graph = queries.open_graph()
    runs = {entry.name: entry for entry in queries.entries(graph, "run")}

    def finished(name: str, key: str, data: str | None) -> "queries.Entry | None":
        if (run := runs.get(name)) is None:
            return queries.check_name(graph, "run", name, replace=True)
        if not asked.fresh and not queries.is_whole(graph, run):
            fault = "was damaged by an edit in Cypher"
        elif run.properties.get("batch_key") != key:
            fault = "has other options"
        elif asked.fresh:
            return None
        elif data is None or run.properties.get("batch_data") != data or _retired(graph, run):
            fault = "was made from data that have changed since"
        else:
            return run
        if not asked.replace:
            raise NameInUseError(f"The run {name!r} {fault}. Choose another name, or pass `replace`.")
        return None

    found = []
    with progress("Checking stored runs", len(members)) as show, hidden():
        for member in members:
            stored = not asked.fresh and {member.name, member.stability_name} & runs.keys()
            data = _present_data(graph, member) if stored else None
            run = finished(member.name, member.key, data)
            stable = asked.resamples and finished(member.stability_name, stability_key(member, asked), data)
            found.append(PlannedRun(member, run, asked.resamples > 0 and not (run and stable)))
            show(len(found))
    for one in found:
        if one.run is None and not one.stability and one.member.stability_name in runs:
            log.warning("%r is of the earlier run. Renew it with `resamples`.", one.member.stability_name)
    return found


def _retired(graph: "queries.Graph", run: "queries.Entry") -> bool:
    with suppress(queries.DamagedRunError):
        return any(dataset.properties["retired"] for dataset in queries.used_by(graph, run))
    return True


def _present_data(graph: "queries.Graph", member: Member) -> str | None:
    """None if the command no longer takes these options."""
    with suppress(InputError, NotFoundError, NoRouteError):
        return data_sum(member.request().prepare(graph).data)
    return None


def data_sum(data: Any) -> str:
    """A sum of all that a task computes from. An edit changes it, whichever client made it."""
    digest = hashlib.sha256()
    for part in _parts(data):
        digest.update(part)
    return digest.hexdigest()


def _parts(value: Any) -> Iterator[bytes]:
    """Unlike a pickle, these depend neither on the order of a set nor on which objects are shared."""
    if is_dataclass(value):
        yield from _parts({field.name: getattr(value, field.name) for field in fields(value)})
    elif isinstance(value, np.ndarray):
        yield repr(value.shape).encode()
        yield value.tobytes() if value.dtype.kind in "biuf" else repr(value.tolist()).encode()
    elif isinstance(value, Mapping):
        yield from _parts([(key, value[key]) for key in sorted(value, key=repr)])
    elif isinstance(value, Set | list | tuple):
        yield f"[{len(value)}:".encode()
        for item in sorted(value, key=repr) if isinstance(value, Set) else value:
            yield from _parts(item)
    else:
        yield f"{value!r},".encode()
