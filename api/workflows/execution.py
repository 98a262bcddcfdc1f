"""One request's way: its options are checked, then it is prepared, computed and stored."""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from cellwiring import engine, queries
from cellwiring.api.output import reports
from cellwiring.api.results.stored import Damaged, Dataset, Run, Stored
from cellwiring.api.workflows.help import as_function
from cellwiring.engine.errors import InputError, NoRouteError
from cellwiring.engine.options import (
    REQUIRED,
    Declared,
    NewName,
    Options,
    Replace,
    built,
    check_choice,
    declared,
)
from cellwiring.engine.progress import Progress
from cellwiring.engine.registry import Registry
from cellwiring.queries.progress import log, progress


class Task(NamedTuple):
    """`compute` and `data` pickle and hold no graph, so that a batch can send them to another machine."""

    compute: Callable[[Any, Progress], Any]
    data: Any
    properties: Mapping[str, Any]
    """What the run records: its `method`, and every parameter."""
    used: Iterable["queries.Entry"] = ()
    notices: Sequence[str] = ()
    doing: str = "Computing"
    total: int | None = None
    """How much `compute` will report as done."""
    diagnose: Callable[[], object] = lambda: None
    """Called when `compute` finds no route. It has the graph, and may raise an error that tells more."""
    once: Callable[[Any, Progress], Any] | None = None
    """What a resample runs, where `compute` does more than that needs."""

    @contextmanager
    def diagnosed(self) -> Iterator[None]:
        try:
            yield
        except NoRouteError:
            self.diagnose()
            raise


@dataclass(frozen=True, kw_only=True)
class RunKind(Options):
    """One request for a kind of run. Its fields are the command's options, and its docstring the help.

    Every `--help` imports these modules, so they leave slow libraries to their methods.
    """

    command: ClassVar[str] = ""
    path: ClassVar[str | None] = None
    """Its HTTP route, where that is not its job with an s."""
    batched: ClassVar[bool] = True
    items: ClassVar[str | None] = None
    """What resamples give a stability, `edges` or `gates`, if the kind has `chosen`."""
    threads: ClassVar[bool] = True
    """Whether its work releases the GIL. Otherwise a batch uses processes."""

    name: NewName
    replace: Replace = False
    asked: Sequence[str] = ()
    """The options that were given, each as NAME=JSON, from which the command that repeats the run is made."""

    @classmethod
    def options(cls) -> Sequence[Declared]:
        return sorted(declared(cls), key=lambda option: not option.option.positional)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """The request that flat keywords make."""
        return built(cls, given)

    @classmethod
    def request(cls, given: Mapping[str, Any]) -> Self:
        """The same, with a record of the keywords."""
        given = {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()}
        request = cls.of(given)
        kept = [
            o for o in cls.options() if o.name not in ("name", "replace", "workers") and not o.option.writes
        ]
        values = {o.name: _as_asked(o, given.get(o.name)) for o in kept}
        asked = [f"{name}={json.dumps(value)}" for name, value in values.items() if value is not None]
        return replace(request, asked=asked)

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        """The class that a stored run with these properties is given to the user as."""
        return Run

    def prepare(self, graph: "queries.Graph") -> Task:
        raise TypeError(f"{type(self).__name__} must define `prepare`.")

    def store(self, draft: "queries.Draft", result: Any) -> None:
        """By default the result is `Findings`. Any result has `notices`."""
        queries.store_tables(draft, result.tables)
        draft.properties.update(result.summary)

    def sampler(self, data: Any, noise: float) -> Callable[[Any], Any]:
        """What makes a resample of a task's data from a random generator. It must pickle."""
        return engine.sampler(data, noise)

    @staticmethod
    def chosen(result: Any) -> set[tuple[str, ...]]:
        """The `items` that a result holds."""
        return set()

    def perform(self) -> Run:
        graph = queries.open_graph()
        queries.check_name(graph, "run", self.name, replace=self.replace)
        task = self.prepare(graph)
        with task.diagnosed(), progress(task.doing, task.total) as show:
            result = task.compute(task.data, show)
        return announced(self.publish(graph, task, result))

    def publish(self, graph: "queries.Graph", task: Task, result: Any, *, rehearsal: bool = False) -> Run:
        job = type(self).__module__.rpartition(".")[2]
        properties = {"job": job, "method": self.command, "version": release(), **task.properties}
        properties["asked"] = list(self.asked) or None
        properties["notices"] = list(dict.fromkeys([*task.notices, *result.notices]))
        used = {dataset.id: dataset for dataset in task.used}.values()

        def content(draft: "queries.Draft") -> None:
            self.store(draft, result)

        entry = queries.store(
            graph, "run", self.name, properties, content, replace=self.replace, used=used, rehearsal=rehearsal
        )
        return stored_run(graph, entry)


RUN_KINDS: Registry[RunKind] = Registry("cellwiring.api.workflows.runs", RunKind)


def _as_asked(option: Declared, value: Any) -> Any:
    """As plain data, and a file by its name. None for a default, and for the method, which any run has."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if option.option.plugins or (isinstance(value, str | float | int | None) and value == option.default):
        return None
    if option.takes_file and isinstance(value, str | PurePath):
        return PurePath(value).name
    if option.takes_names and isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return ",".join(sorted(map(str, value))) or None
    return json.loads(json.dumps(value, default=str))


def run_function(kind: type[RunKind]) -> Callable[..., Any]:
    description = inspect.getdoc(kind) or ""
    return as_function(kind.command, description, kind.options(), lambda given: kind.request(given).perform())


def by_choice(choices: Mapping[str, Iterable[Declared]]) -> list[Declared]:
    """The options of several methods as one list. Those that share a name must share a type."""
    merged: dict[str, Declared] = {}
    for choice, options in choices.items():
        for option in options:
            first = merged.get(option.name, option)
            if first.types != option.types:
                log.warning(
                    "`%s` of %r has another type than that of %r.", option.name, choice, min(first.only)
                )
            only = {**first.only, choice: option.default}
            shared = option.default if all(d == option.default for d in only.values()) else None
            default = None if shared is REQUIRED else shared
            kind = first.type | None if default is None else first.type
            merged[option.name] = replace(first, type=kind, default=default, only=only)
    return list(merged.values())


def chosen_plugin(
    option: str, name: str, registry: Registry[Any], given: Mapping[str, Any], options: Iterable[Declared]
) -> Any:
    """The class of this name. An option that it lacks is refused, unless that is left at its default."""
    check_choice(option, name, list(registry.all()))
    for other in options:
        value = given.get(other.name)
        usual = value is None or (isinstance(value, str | float | int) and value in other.only.values())
        if other.only and name not in other.only and not usual:
            raise InputError(f"`{other.name}` has no effect without `{option}` {' or '.join(other.only)}.")
    return registry.get(name)


def stored_run(graph: "queries.Graph", entry: "queries.Entry") -> Run:
    """A run whose kind is gone still opens, with its tables."""
    view = (RUN_KINDS.get(entry.properties["job"].replace("_", "-")) or RunKind).view(entry.properties)
    return view(graph, entry, _notebook_view)


def _notebook_view(run: Run) -> str:
    return reports.notebook_view(run)


def stored(graph: "queries.Graph", entry: "queries.Entry") -> Stored:
    if entry.edited:
        return Damaged(graph, entry)
    return stored_run(graph, entry) if entry.kind == "run" else Dataset(graph, entry)


@cache
def release() -> str:
    from importlib.metadata import version  # slow to import

    return version("cellwiring")


Result = TypeVar("Result", bound=Stored)


def announced(result: Result, about: str = "") -> Result:
    """Log a new result's notices. They wait until now so that a failure gives its one message alone."""
    for notice in result.summary["notices"]:
        log.warning("%s%s", about, notice)
    return result
