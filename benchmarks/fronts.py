"""Doing one step of work as a command, as a Python call or over HTTP, with its time and peak memory."""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import cellwiring.api as cw
from benchmarks.harness import PROGRAM
from cellwiring.engine.options import declared
from tests.serving import Service, served

# A small go-between, so that the command does not inherit our own peak.
_PEAK = """import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(done.stderr if done.returncode else 0)"""


@dataclass(frozen=True)
class Step:
    title: str
    command: str | None
    """As typed. The Python function has the same name, but for `list` and `queries`."""
    options: dict[str, Any] = field(default_factory=dict)
    route: str | None = None
    """A method and a path, whose `{fields}` take the options of those names. The rest are sent."""
    call: Callable[[], object] | None = None
    """For work that only Python offers."""
    once: bool = False
    """Whether only the command does it, as it is long and the fronts add nothing to it."""

    @property
    def workflow(self) -> Callable[..., Any]:
        name = {"list": "list_stored", "queries": "named_queries"}.get(self.command, self.command)
        return getattr(cw, name.replace(" ", "_").replace("-", "_"))

    def options_for(self, front: str) -> dict[str, Any]:
        """Each front stores under a name of its own, which is the plain one for the command."""
        mark = "" if front == "command" else f"-{front}"
        return {k: v.replace("*", mark) if k == "name" else v for k, v in self.options.items()}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@contextmanager
def fronts() -> Iterator[Callable[[Step], dict[str, Cost]]]:
    """Yields what measures a step in each front that has it. Python and HTTP start with libraries loaded."""
    with ExitStack() as stack:
        python = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), _import_libraries))
        service = stack.enter_context(served("--workers", 1))

        def measure(step: Step) -> dict[str, Cost]:
            costs = {"command": _by_command(step)} if step.command else {}
            if (step.command or step.call) and not step.once:
                costs["Python"] = _steadied(step, lambda: python.submit(_by_python, step).result())
            if step.route:
                costs["HTTP"] = _steadied(step, partial(_by_http, service, step))
            return costs

        yield measure


def _steadied(step: Step, measure: Callable[[], Cost]) -> Cost:
    """A short step that stores nothing is repeated, as its first time is mostly Neo4j's planning."""
    first = measure()
    if first.seconds > 1.5 or step.call or "name" in step.options:
        return first
    return sorted(measure() for _ in range(3))[1]


def _by_command(step: Step) -> Cost:
    line, options = [PROGRAM, *step.command.split()], step.options_for("command")
    for option in declared(step.workflow):
        if (value := options.get(option.name)) is None:
            continue
        flag = (option.option.flags or "--" + option.name.replace("_", "-")).split()[0]
        if isinstance(value, dict):
            line += [part for name, item in value.items() for part in (flag, f"{name}={item}")]
        elif option.option.positional:
            line += value if isinstance(value, list) else [value]
        else:
            line += [flag] if value is True else [flag, ",".join(value) if isinstance(value, list) else value]
    start = time.perf_counter()
    kilobytes = subprocess.check_output([sys.executable, "-c", _PEAK, *map(str, line)])
    return Cost(time.perf_counter() - start, int(kilobytes) / 1000)


def _import_libraries() -> None:
    for name in ("neo4j", "numba", "pandas", "pyarrow", "scipy.sparse", "networkx", "matplotlib.figure"):
        importlib.import_module(name)


def _by_python(step: Step) -> Cost:
    return _watched(psutil.Process(), step.call or partial(step.workflow, **step.options_for("Python")))


def _by_http(service: Service, step: Step) -> Cost:
    (method, path), options = step.route.split(), step.options_for("HTTP")
    sent = {name: value for name, value in options.items() if f"{{{name}}}" not in path}
    request: dict[str, Any]
    if method != "POST":
        request = {"params": sent.get("parameters", {k: v for k, v in sent.items() if k != "file"})}
    elif path.startswith(("/datasets/", "/builds/")) or path.endswith("with-files"):
        files = {
            name: (file.name, file.read_bytes()) for name, file in sent.items() if isinstance(file, Path)
        }
        form = {
            name: ",".join(v) if isinstance(v, list) else v for name, v in sent.items() if name not in files
        }
        request = {
            "params": {"wait": 600},
            "data": form,
            "files": files or {"name": (None, form.pop("name"))},
        }
    else:
        request = {"json": sent, "params": {"wait": 600} if "name" in sent else {}}

    def ask() -> None:
        response = service.client.request(method, path.format_map(options), timeout=700, **request)
        assert response.status_code in (200, 201), response.text

    return _watched(psutil.Process(service.process.pid), ask)


def _watched(process: psutil.Process, work: Callable[[], object]) -> Cost:
    """The memory is the highest peak of the process and its workers, which Linux lets us reset."""

    def folders() -> list[Path]:
        return [Path(f"/proc/{p.pid}") for p in (process, *process.children()) if p.name() != "java"]

    for folder in folders():
        (folder / "clear_refs").write_text("5")
    start = time.perf_counter()
    work()
    elapsed = time.perf_counter() - start
    states = ((folder / "status").read_text().partition("VmHWM:")[2].split() for folder in folders())
    return Cost(elapsed, max(int(words[0]) for words in states if words) / 1000)
