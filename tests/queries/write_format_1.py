"""How `format_1.cypher` and `format_1.json` were made. Run it with release 0.1.0 on an empty graph:

CELLWIRING_HOME=$(mktemp -d) python write_format_1.py FOLDER
"""

import json
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import cellwiring.api as cw
from cellwiring import queries
from cellwiring.api.output.exports.formats import export_document, export_formats

FILES = {
    "net.txt": "tail head weight directed;P1 P2 0.7 True;P2 P4 0.7 True;P1 P3 0.6 False;P3 P4 0.6 True;"
    "P1 P4 0.2 True;P2 P3 0.5 False;P2 P2 0.5 True",
    "old.txt": "tail head weight;P1 P3 0.7;P3 P4 0.7;P1 GONE 0.5;GONE P4 0.5",
    "costs.txt": "tail head weight;P1 P2 3;P2 P4 2;P1 P3 1;P3 P4 7",
    "screen.txt": "tail head evidence;P1 P2 assay;P2 P4 assay;P3 P5 assay;P4 P5 other;"
    "P5 P6 other;P6 P7 other",
    "genes.txt": "P1;P2;P4",
    "loc.txt": "#Node ExtMem Cytosol Nucleus Mitochondria;P1 0.9 0.3 0 0;P2 0.8 0.8 0 0;P3 0 0.6 0.4 0.2;"
    "P4 0 0.7 0.9 0",
    "comppi.txt": "Protein_A Protein_B Interaction_Score;"
    "P1 P2 0.9;P2 P4 0.8;P1 P3 0.5;P3 P4 0.6;P1 P4 0.3;P2 P3 0.4",
    "pin.txt": "tail head evidence;P1 P2 2;P2 P4 1",
    "names.txt": "uniprot symbol synonym species;P1 REC OLD1 A;P4 REG OLD4 Z",
    "nodes.txt": "#node node_type;P1 receptor;P2 none;P4 tf",
    "other-nodes.txt": "#node node_type;P1 receptor;P3 none;P4 tf",
    "edges.txt": "#tail head;P1 P2;P2 P4",
    "other-edges.txt": "#tail head;P1 P3;P3 P4",
    "pkn.sif": "A 1 and1;B -1 and1;and1 1 Y;B 1 H;H 1 W;Y 1 W;B 1 Z",
    "signed.sif": "P1 1 P2;P2 -1 P4;A 1 Y;B 1 Z;Y 1 W",
    "data.txt": "TR:cells:CellLine TR:A TR:B TR:Yi DA:ALL DV:Y DV:Z DV:W;1 0 0 0 0 0 0 0;"
    "1 0 0 0 10 0 0.1 0;1 1 0 0 10 0.9 0.9 0.8;1 0 1 0 10 0.1 0 0.9;1 1 1 0 10 0.1 1 0.9;"
    "1 1 0 1 10 0 0.9 0.1;"
    "1 0 1 1 10 0 0.1 NA;1 0 0 0 30 0 0 0;1 1 0 0 30 0.9 0.9 0.1;1 0 1 0 30 0 0.9 0.9;1 1 1 0 30 0.1 1 0.9;"
    "1 1 0 1 30 0 0.9 0;1 0 1 1 30 0 0.8 0.9",
    "raw.txt": "TR:cells:CellLine TR:A TR:B DA:ALL DV:Y DV:W DV:Z;1 0 0 0 100 200 50;1 0 0 10 110 190 50;"
    "1 1 0 10 900 800 60;1 0 1 10 120 950 300;1 1 1 10 100 990 310",
}


def store():
    for name, text in FILES.items():
        Path(name).write_text("".join("\t".join(line.split()) + "\n" for line in text.split(";")))
    ends = {"receptors": "P1", "regulators": "P4"}
    cw.load_interactome("old.txt", name="net")
    cw.reconstruct(interactome="net", **ends, method="pathlinker", name="before")
    cw.load_interactome("net.txt", name="net", replace=True)
    cw.load_interactome("costs.txt", name="costs", costs=True)
    cw.load_interactome("screen.txt", name="screen")
    cw.build_interactome(sources=["screen"], genes="genes.txt", name="weighted")
    cw.load_localization("loc.txt")
    cw.load_comppi("comppi.txt")
    cw.load_pin("pin.txt", name="pin")
    cw.load_identifiers("names.txt", name="names")
    cw.load_pathway("nodes.txt", edges="edges.txt", name="way")
    cw.load_pathway("other-nodes.txt", edges="other-edges.txt", name="other way")
    cw.load_pkn("pkn.sif", name="prior")
    cw.load_pkn("signed.sif", name="signed")
    cw.load_experiment("data.txt", name="data")
    cw.load_experiment("raw.txt", name="raw")

    way = {"interactome": "net", "pathway": "way"}
    for method in ("locpl", "guided", "color-coding"):
        cw.reconstruct(**way, method=method, k=3, name=method)
    cw.reconstruct(**way, method="guided", k=3, top_edges=2, name="few edges")
    cw.reconstruct(**way, method="pathlinker", k=2, include_ties=True, pagerank=True, name="pagerank")
    cw.reconstruct(interactome="costs", **ends, method="pathlinker", additive=True, name="additive")
    cw.evaluate(["locpl", "guided"], name="judged")
    cw.compare(interactome="net", methods=["pathlinker", "locpl"], k=2, name="compared")
    cw.batch_reconstruct(**way, method="pathlinker", vary=["k=1,2"], resamples=3, workers=1, name="grid")
    cw.build_pkn(database="signed", run="locpl", name="from run")
    cw.build_pkn(database="signed", experiment="data", name="from data")

    data = {"pkn": "prior", "experiment": "data"}
    cw.train(
        **data,
        infer="feed,clr",
        pin="pin",
        folds=2,
        family=True,
        fit_tolerance=30,
        max_models=4,
        name="model",
    )
    cw.train(**data, infer="feed", interactome="net", beta=1, name="explained")
    cw.train(**data, later_times=True, name="time course")
    cw.train(**data, search="genetic", objective="cellnoptr", name="genetic")
    cw.train(pkn="prior", experiment="raw", normalise="time", name="normalised")
    cw.batch_train(**data, resamples=3, workers=1, name="noisy")


def literal(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {literal(item)}" for key, item in sorted(value.items())) + "}"
    return f"datetime('{value.iso_format()}')" if hasattr(value, "iso_format") else json.dumps(value)


def as_cypher():
    graph = queries.open_graph()
    nodes = graph.read(
        "MATCH (n) WHERE NOT n:CellwiringFormat RETURN id(n) AS id, labels(n) AS labels, "
        "properties(n) AS values"
    )
    links = graph.read(
        "MATCH (a)-[r]->(b) RETURN id(a) AS a, type(r) AS type, properties(r) AS values, id(b) AS b"
    )
    lines = [f"(n{n['id']}:{':'.join(sorted(n['labels']))} {literal(n['values'])})" for n in nodes]
    lines += [f"(n{r['a']})-[:{r['type']} {literal(r['values'])}]->(n{r['b']})" for r in links]
    return (
        "// What release 0.1.0 stored for write_format_1.py. "
        "Every later release must open it, so never edit it.\n"
        "MERGE (format:CellwiringFormat {key: 'graph'}) SET format:Cellwiring, format.version = 1\nCREATE\n"
        + ",\n".join(lines)
        + "\n"
    )


def given():
    """The summary and every export of each run, and the summary and skipped rows of each dataset."""
    found = {}
    for item in cw.list_stored().itertuples():
        if item.kind == "run":
            run = cw.run(item.name)
            exports = {format: export_document(run, format).text for format in export_formats(run)}
        else:
            exports = {"skipped": cw.skipped(item.name, kind=item.kind).to_csv(sep="\t", index=False)}
        properties = queries.plain(queries.find(queries.open_graph(), item.kind, item.name).properties)
        found[f"{item.kind} {item.name}"] = {"properties": properties, "exports": exports}
    return found


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch, chdir(scratch):
        store()
    (folder / "format_1.cypher").write_text(as_cypher())
    (folder / "format_1.json").write_text(json.dumps(given(), indent=1, sort_keys=True) + "\n")
