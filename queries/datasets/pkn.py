"""Storing prior-knowledge networks and experiments, and reading them back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cellwiring.engine.data.experiment import Condition, Experiment
from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import InputError
from cellwiring.queries.database.catalogue import Entry, check_current
from cellwiring.queries.database.connection import Graph, Row
from cellwiring.queries.database.writing import OWNER, Draft

STORE_LINKS = """
UNWIND $gates AS gate
MATCH (source) WHERE id(source) = gate.inputs[0][0]
MATCH (target) WHERE id(target) = gate.output
CREATE (source)-[:REGULATES {dataset: $owner, sign: gate.inputs[0][1]}]->(target)
"""

CREATE_GATES = """
UNWIND $gates AS row
MATCH (output) WHERE id(output) = row.output
CREATE (holder)-[:HAS_GATE]->(gate:Gate:Cellwiring)-[:OUTPUT]->(output) SET gate = row.properties
WITH gate, row UNWIND row.inputs AS input
MATCH (species) WHERE id(species) = input[0]
CREATE (species)-[:INPUT {sign: input[1]}]->(gate)
"""
"""The end of a statement that has matched the PKN or run that holds the gates as `holder`."""

STORE_CONDITIONS = (
    OWNER
    + """
UNWIND $conditions AS row
CREATE (owner)-[:HAS_CONDITION]->(condition:Condition:Cellwiring {
  number: row.number, label: row.label, cell_line: row.cell_line
})
WITH condition, row
CALL (condition, row) {
  UNWIND row.stimuli AS cue
  MATCH (species) WHERE id(species) = cue[0] CREATE (condition)-[:STIMULATES {dose: cue[1]}]->(species)
}
CALL (condition, row) {
  UNWIND row.inhibitors AS cue
  MATCH (species) WHERE id(species) = cue[0] CREATE (condition)-[:INHIBITS {dose: cue[1]}]->(species)
}
UNWIND row.measured AS measured
MATCH (species) WHERE id(species) = measured[0]
CREATE (condition)-[:MEASURED {time: measured[1], value: measured[2], replicate: measured[3]}]->(species)
"""
)

PKN = """
MATCH (pkn:Cellwiring {id: $dataset})
RETURN [(pkn)-[:MEMBER]->(species) | species.name] AS species,
  COLLECT {
    MATCH (source)-[link:REGULATES {dataset: $dataset}]->(target)
    RETURN {output: target.name, inputs: [[source.name, link.sign]]}
  } + COLLECT {
    MATCH (pkn)-[:HAS_GATE]->(gate)-[:OUTPUT]->(target)
    RETURN {output: target.name, inputs: [(source)-[input:INPUT]->(gate) | [source.name, input.sign]]}
  } AS gates
"""

EXPERIMENT = """
MATCH (experiment:Cellwiring {id: $dataset})
RETURN [(experiment)-[:STIMULUS]->(species) | species.name] AS stimuli,
  [(experiment)-[:INHIBITOR]->(species) | species.name] AS inhibitors,
  [(experiment)-[:READOUT]->(species) | species.name] AS readouts,
  [(experiment)-[:HAS_CONDITION]->(condition) | {
    cell_line: coalesce(condition.cell_line, ''),
    stimuli: [(condition)-[cue:STIMULATES]->(species) | [species.name, coalesce(cue.dose, 1)]],
    inhibitors: [(condition)-[cue:INHIBITS]->(species) | [species.name, coalesce(cue.dose, 1)]],
    measured: [(condition)-[m:MEASURED]->(species) WHERE m.value IS NOT NULL
               | [species.name, m.time, m.value]]
  }] AS conditions
"""

PROTEINS = """
MATCH (dataset:Dataset:Cellwiring {retired: false}) WHERE dataset.kind = 'identifiers' OR dataset.id = $pkn
WITH dataset, COLLECT {
  MATCH (species:Species:Cellwiring)-[:MAPS_TO {dataset: dataset.id}]->(protein)
  RETURN [species.name, protein.id]
} AS pairs
WHERE size(pairs) > 0
RETURN properties(dataset) AS dataset, pairs
"""


def gate_rows(described: Mapping[Gate, Row], nodes: Mapping[str, int]) -> list[Row]:
    return [
        {
            "properties": {"rule": gate.rule, **properties},
            "output": nodes[gate.output],
            "inputs": [[nodes[name], sign] for name, sign in gate.inputs],
        }
        for gate, properties in described.items()
    ]


def store_pkn(draft: Draft, pkn: LogicNetwork) -> None:
    nodes = draft.species_nodes(pkn.species)
    draft.link("MEMBER", nodes.values())
    rows = gate_rows({gate: {"origin": "pkn"} for gate in pkn.gates}, nodes)
    links, gates = (
        [row for row in rows if len(row["inputs"]) == 1],
        [row for row in rows if len(row["inputs"]) > 1],
    )
    draft.write_batches("Storing links", STORE_LINKS, len(links), lambda part: {"gates": links[part]})
    draft.write(OWNER + "WITH owner AS holder" + CREATE_GATES, gates=gates)
    draft.properties.update(species=len(nodes), links=len(links), and_gates=len(gates))


def store_experiment(draft: Draft, experiment: Experiment) -> None:
    roles = {
        "STIMULUS": experiment.stimuli,
        "INHIBITOR": experiment.inhibitors,
        "READOUT": experiment.readouts,
    }
    nodes = draft.species_nodes(name for names in roles.values() for name in names)
    for role, names in roles.items():
        draft.link(role, [nodes[name] for name in names])
    replicates = experiment.values[None] if experiment.replicates is None else experiment.replicates

    def condition(index: int) -> Row:
        given, values = experiment.conditions[index], replicates[:, :, index]
        return {
            "number": index + 1,
            "label": given.label,
            "cell_line": given.cell_line or None,
            "stimuli": [[nodes[name], dose] for name, dose in given.stimuli.items()],
            "inhibitors": [[nodes[name], dose] for name, dose in given.inhibitors.items()],
            "measured": [
                [nodes[experiment.readouts[r]], float(experiment.times[t]), float(values[n, t, r]), n + 1]
                for n, t, r in np.argwhere(~np.isnan(values)).tolist()
            ],
        }

    def batch(part: slice) -> Row:
        return {"conditions": [condition(index) for index in range(part.start, part.stop)]}

    count = len(experiment.stimulated)
    draft.write_batches(f"Storing {count:,} conditions", STORE_CONDITIONS, count, batch, size=200)
    draft.properties.update(
        stimuli=list(experiment.stimuli),
        inhibitors=list(experiment.inhibitors),
        readouts=list(experiment.readouts),
        times=[float(time) for time in experiment.times],
        conditions=count,
        cell_lines=sorted(set(experiment.cell_lines)) or None,
    )


def extract_pkn(graph: Graph, dataset: Entry) -> LogicNetwork:
    rows = graph.read(PKN, dataset=dataset.id)
    check_current(graph, dataset)
    gates = []
    for gate in rows[0]["gates"]:
        if not gate["inputs"] or any(sign not in (1, -1) for _, sign in gate["inputs"]):
            raise InputError(
                f"In the PKN {dataset.name!r}, a gate into {gate['output']} has no input, or a sign other "
                "than 1 and -1. Mend it in Cypher, or load the file again."
            )
        gates.append(Gate.of((Input(name, int(sign)) for name, sign in gate["inputs"]), gate["output"]))
    return LogicNetwork.of(gates, rows[0]["species"])


def extract_proteins(graph: Graph, pkn: Entry) -> tuple[dict[str, set[str]], list[Entry]]:
    """The proteins that each species maps to, by the PKN or by identifiers, and the datasets that say so."""
    proteins: dict[str, set[str]] = {}
    rows = graph.read(PROTEINS, pkn=pkn.id)
    for name, protein in (pair for row in rows for pair in row["pairs"]):
        proteins.setdefault(name, set()).add(protein)
    return proteins, [Entry(row["dataset"]) for row in rows]


def extract_experiment(graph: Graph, dataset: Entry) -> Experiment:
    """Conditions and measurements that an edit has made alike are replicates."""
    rows = graph.read(EXPERIMENT, dataset=dataset.id)
    check_current(graph, dataset)
    stored, conditions = rows[0], rows[0]["conditions"]
    cells: list[Any] = [
        (index, *cell) for index, condition in enumerate(conditions) for cell in condition["measured"]
    ]
    if bad := [name for _, name, *numbers in cells if not all(type(x) in (int, float) for x in numbers)]:
        raise InputError(
            f"In the experiment {dataset.name!r}, a time or value of {bad[0]} is not a number. "
            "Mend it in Cypher, or load the file again."
        )
    doses = [cue for condition in conditions for role in ("stimuli", "inhibitors") for cue in condition[role]]
    if bad := [name for name, dose in doses if type(dose) not in (int, float) or not 0 < dose < np.inf]:
        raise InputError(
            f"In the experiment {dataset.name!r}, a dose of {bad[0]} is not a number above 0. "
            "Mend it in Cypher, or load the file again."
        )
    readouts = sorted({*stored["readouts"], *(name for _, name, _, _ in cells)})
    times = sorted({*dataset.properties["times"], *(float(time) for _, _, time, _ in cells)})
    column, row = ({each: place for place, each in enumerate(listed)} for listed in (readouts, times))
    time, condition, readout = (
        np.array([(row[t], c, column[n]) for c, n, t, _ in cells], np.int64).reshape(-1, 3).T
    )
    return Experiment.of(
        [
            Condition(dict(c["stimuli"]), dict(c["inhibitors"]), cell_line=str(c["cell_line"]))
            for c in conditions
        ],
        readouts,
        times,
        (time, condition, readout),
        np.array([value for *_, value in cells], float),
        [("stimulus", name) for name in stored["stimuli"]]
        + [("inhibitor", name) for name in stored["inhibitors"]],
    )
