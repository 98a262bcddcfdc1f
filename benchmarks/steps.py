"""Every command, Python call, route and named query, as steps of one study.

Each front puts its own mark for a `*` in a name.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import cellwiring.api as cw
from benchmarks.fronts import Step
from benchmarks.harness import ON_PATHS_AND_MODELS
from benchmarks.synthetic import Size

NETWORK = {"interactome": "net", "pathway": "pathway", "localization": "places"}
SEARCH = {**NETWORK, "computed_filter": True}
LOGIC = {"pkn": "prior", "experiment": "screen"}
HUB = "P0"


def steps(files: Path, size: Size) -> Iterator[Step]:
    yield from _loading(files)
    yield from _computing(files, size)
    yield from _reading(files, size)
    yield from _queries()
    yield from _removing(files)


def _loading(files: Path) -> Iterator[Step]:
    whole = {"file": files / "interactome.txt", "name": "net"}
    yield Step("`load interactome`", "load interactome", whole, once=True)
    for kind, options in {
        "interactome": {"file": files / "download.txt", "name": "download*"},
        "localization": {"file": files / "localization.txt", "name": "places*"},
        "comppi": {"file": files / "comppi.txt", "name": "comppi", "replace": True},
        "pathway": {"nodes": files / "nodes.txt", "edges": files / "known.txt", "name": "pathway*"},
        "identifiers": {"file": files / "identifiers.txt", "name": "names*"},
        "pin": {"file": files / "pin.txt", "name": "pin*"},
        "pkn": {"file": files / "pkn.sif", "name": "prior*"},
        "experiment": {"file": files / "experiment.txt", "name": "screen*"},
    }.items():
        title = f"`load {kind}`" + ", a tenth of the edges" * (kind in ("interactome", "comppi", "pin"))
        yield Step(title, f"load {kind}", options, f"POST /datasets/{kind}")
        if kind not in ("comppi", "experiment"):
            file = options.get("file") or options["nodes"]
            yield Step(title.replace("load ", "add_"), None, call=partial(_add, kind, file))
    merging = {"sources": ["download"], "genes": files / "genes.txt", "name": "built*"}
    yield Step("`build interactome` from that", "build interactome", merging, "POST /builds/interactome")
    joining = {"database": "prior", "experiment": "screen", "name": "joined*"}
    yield Step("`build pkn`", "build pkn", joining, "POST /builds/pkn")


def _computing(files: Path, size: Size) -> Iterator[Step]:
    few, start = max(size.paths // 100, 5), "POST /reconstructions"
    first = {**SEARCH, "k": few, "name": "first"}
    yield Step("`reconstruct`, a hundredth of the paths, not yet cached", "reconstruct", first, once=True)
    yield Step("`reconstruct`", "reconstruct", {**SEARCH, "k": size.paths, "name": "paths*"}, start)
    for method in ("pathlinker", "guided", "color-coding"):
        options = {**NETWORK, "method": method, "k": few, "name": f"{method}*"}
        yield Step(f"`reconstruct --method {method}`, a hundredth", "reconstruct", options, start)
    tissue = {**SEARCH, "proteins_file": files / "tissue.txt", "k": few, "name": "tissue*"}
    yield Step("`reconstruct --proteins-file`, a hundredth", "reconstruct", tissue, f"{start}/with-files")
    yield Step("`evaluate`", "evaluate", {"runs": ["paths"], "name": "judged*"}, "POST /evaluations")
    methods = {"pathways": ["pathway"], "methods": ["pathlinker", "locpl"], "k": few, "name": "compared*"}
    yield Step(
        "`compare`, a hundredth", "compare", {"interactome": "net", "localization": "places", **methods}
    )
    resampled = {**SEARCH, "k": few, "resamples": 4, "name": "resampled*"}
    yield Step("`batch reconstruct`, a hundredth, 4 resamples", "batch reconstruct", resampled)
    yield Step(
        "`train --infer aracne`", "train", {**LOGIC, "infer": ["aracne"], "name": "model*"}, "POST /trainings"
    )
    yield Step("`batch train`, 4 resamples", "batch train", {**LOGIC, "resamples": 4, "name": "retrained*"})
    original = {"network": files / "interactome.txt", "node_types": files / "nodes.txt", "k": size.paths}
    original |= {"prefix": str(files / "out-"), "write_paths": True}
    yield Step("`pathlinker`", "pathlinker", original)
    yield Step("`locpl`", "locpl", original | {"com_ppi": "-", "node_loc_scores": files / "localization.txt"})


def _reading(files: Path, size: Size) -> Iterator[Step]:
    around = {"interactome": "net", "around": [f"P{size.proteins // 2}"]}
    yield Step("`extract --around`", "extract", around, "POST /neighbourhoods")
    yield Step(
        "`extract`, a tenth of the edges", "extract", {"interactome": "download"}, "POST /neighbourhoods"
    )
    for run, formats in {
        "paths": ("paths", "edges", "proteins", "spras", "graphml", "cx2", "sif"),
        "model": ("gates", "fit", "bnet", "sbml", "midas"),
    }.items():
        for format in formats:
            options = {"run": run, "format": format}
            yield Step(f"`export --format {format}`", "export", options, "GET /runs/{run}/exports/{format}")
    for run, figure in (("paths", "network"), ("model", "fit")):
        for command, suffix, route in (("report", "html", "report"), ("figure", "svg", "figures/{show}")):
            options = {"run": run, "file": files / f"{run}.{suffix}"}
            options |= {"show": figure} if command == "figure" else {}
            yield Step(f"`{command}` of the {run}", command, options, f"GET /runs/{{run}}/{route}")
    yield Step("`to_networkx`", None, call=_to_networkx)
    yield Step("`to_py2neo` and back", None, call=_through_py2neo)
    for table, offset in (("paths", 0), ("paths", size.paths - 10), ("edges", 0)):
        title = f"The {'last' if offset else 'first'} page of `{table}`"
        yield Step(title, None, {"offset": offset}, f"GET /runs/paths/tables/{table}")


def _queries() -> Iterator[Step]:
    yield Step("`list`", "list", route="GET /datasets")
    yield Step("`skipped`", "skipped", {"name": "net"}, "GET /datasets/interactome/{name}/skipped")
    yield Step("`queries`", "queries", route="GET /queries")
    yield Step("`db status`", "db status", route="GET /health")
    for path in ("runs", "runs/paths", "datasets/interactome/net", "proteins", f"proteins/{HUB}", "jobs"):
        yield Step(f"`GET /{path}`", None, route=f"GET /{path}")
    cypher = "MATCH (:Run {name: 'paths'})-[r:RANKS]->(p) RETURN p.id ORDER BY r.paths DESC LIMIT 10"
    yield Step("`query CYPHER`", "query", {"cypher": cypher}, "POST /query")
    names = {"reconstruction": "paths", "run": "paths", "training": "model", "dataset": "net"}
    for recipe in ON_PATHS_AND_MODELS:
        given = {n: (names | NETWORK | {"protein": HUB}).get(p.names) for n, p in recipe.parameters.items()}
        given = {name: value for name, value in given.items() if value}
        options = {"cypher": recipe.name, "parameters": given}
        yield Step(f"`query {recipe.name}`", "query", options, "GET /queries/{cypher}")


def _removing(files: Path) -> Iterator[Step]:
    yield Step("`delete` of the paths", "delete", {"name": "paths*"}, "DELETE /runs/{name}")
    smaller = {"name": "download*"}
    yield Step("`delete`, a tenth of the edges", "delete", smaller, "DELETE /datasets/interactome/{name}")
    yield Step("`delete` of the interactome", "delete", {"name": "net"}, once=True)
    yield Step("`db stop`", "db stop", once=True)
    yield Step("`db backup`", "db backup", {"file": files / "graph.dump"}, once=True)
    yield Step("`db start`", "db start", once=True)
    yield Step("`db restore`", "db restore", {"file": files / "graph.dump", "replace": True}, once=True)


def _add(kind: str, file: Path) -> None:
    table = pd.read_csv(file, sep="\t", names=["source", "sign", "target"] if kind == "pkn" else None)
    getattr(cw, f"add_{kind}")(table.rename(columns=lambda name: name.lstrip("#")), name="added")


def _to_networkx() -> None:
    cw.run("paths").to_networkx()


def _through_py2neo() -> None:
    cw.from_py2neo(cw.to_py2neo(cw.run("guided")))
