"""Storing measurements and regulons, which name genes as their files do, and matching them to networks."""

from collections.abc import Collection
from typing import Any

import numpy as np

from cellwiring.engine.data.identifiers import Identifiers
from cellwiring.engine.data.protein_values import ProteinValues
from cellwiring.engine.data.signed_network import SignedNetwork
from cellwiring.engine.errors import InputError
from cellwiring.engine.measurements.matching import Matches, coverage, match, signal_share
from cellwiring.queries.database.cache import cached
from cellwiring.queries.database.catalogue import Entry, check_current, entries
from cellwiring.queries.database.connection import Graph
from cellwiring.queries.database.declared_tables import read_table
from cellwiring.queries.database.writing import BATCH, OWNER, Draft
from cellwiring.queries.datasets.identifiers import known_names
from cellwiring.queries.datasets.pkn import extract_proteins

_MOST_COMPARED = 4
"""A load is compared with this many networks, the newest first."""

STORE_VALUES = (
    OWNER
    + """
UNWIND range(0, size($name) - 1) AS i
CREATE (owner)-[:FOUND]->(:Measurement:Cellwiring {name: $name[i], values: $values[i]})
"""
)

STORE_REGULONS = """
UNWIND range(0, size($tf) - 1) AS i
MATCH (tf) WHERE id(tf) = $tf[i]
MATCH (target) WHERE id(target) = $target[i]
CREATE (tf)-[:REGULATES {dataset: $owner, sign: $sign[i], weight: $weight[i]}]->(target)
"""

VALUES = """
MATCH (:Cellwiring {id: $dataset})-[:FOUND]->(row:Measurement)
RETURN collect(coalesce(toString(row.name), '')) AS names, collect(coalesce(row.values, [])) AS values
"""

LINKS = """
// Each input of a PKN's AND gate counts as a link.
CALL () {
  MATCH (tf)-[link:REGULATES {dataset: $dataset}]->(target) RETURN tf, link, target
  UNION ALL
  MATCH (:Cellwiring {id: $dataset})-[:HAS_GATE]->(gate)-[:OUTPUT]->(target), (tf)-[link:INPUT]->(gate)
  RETURN tf, link, target
}
RETURN collect(toString(tf.name)) AS tf, collect(toString(target.name)) AS target,
       collect(coalesce(toFloatOrNull(link.sign) * toFloatOrNull(coalesce(link.weight, 1)), 0.0)) AS effect
"""

NAMES_IN = {
    "interactome": """
MATCH (protein:Protein:Cellwiring)
WHERE EXISTS { (protein)-[edge:INTERACTS]-() WHERE [edge.dataset] = [$dataset] }
RETURN collect(toString(protein.id)) AS names""",
    "pkn": "MATCH (:Cellwiring {id: $dataset})-[:MEMBER]->(species) RETURN collect(species.name) AS names",
    "regulons": """
MATCH ()-[:REGULATES {dataset: $dataset}]-(gene) RETURN collect(DISTINCT gene.name) AS names""",
}


def store_measurements(draft: Draft, measured: ProteinValues) -> None:
    """The dataset's node says how much of the signal each of the newest networks has."""
    step = max(1, min(BATCH, 40 * BATCH // len(measured.samples)))
    for start in range(0, len(measured.proteins), step):  # one at a time, as all meet at the dataset's node
        rows = slice(start, start + step)
        draft.write(
            STORE_VALUES, name=measured.proteins[rows].tolist(), values=measured.values[rows].tolist()
        )
    loaded = [e for e in entries(draft.graph) if e.kind in NAMES_IN and not e.properties.get("illustrative")]
    networks = sorted(loaded, key=lambda entry: entry.properties["loaded_at"], reverse=True)[:_MOST_COMPARED]
    found = [match_names(draft.graph, network, measured.proteins) for network in networks]
    shares = [signal_share(measured, matches.ids) for matches in found]
    best = {networks[i].kind: i for i in np.argsort(shares, kind="stable")}
    said = [coverage(measured, found[i], title(networks[i])) for i in sorted(best.values())]
    draft.properties.update(
        proteins=len(measured.proteins),
        samples=list(measured.samples),
        signed=measured.signed,
        matched_in=[network.name for network in networks],
        matched_proteins=[len(matches.ids) for matches in found],
        matched_signal=shares,
        notices=[
            *draft.properties["notices"],
            *(
                said
                or ["No network is loaded yet. Each run will say how much of the signal its network has."]
            ),
        ],
    )


def title(network: Entry) -> str:
    kind = {"pkn": "PKN", "regulons": "set of regulons"}.get(network.kind, network.kind)
    return f"The {kind} {network.name!r}"


def names_in(graph: Graph, network: Entry) -> list[str]:
    return list(graph.read(NAMES_IN[network.kind], dataset=network.id)[0]["names"])


def match_names(graph: Graph, network: Entry, names: Collection[str], *, groups: bool = True) -> Matches:
    """A PKN's species also go by the proteins that they map to."""
    present, known = names_in(graph, network), known_names(graph)
    if network.kind == "pkn":
        maps = extract_proteins(graph, network)[0]
        pairs = [(protein, "symbol", species) for species in maps for protein in maps[species]]
        known = Identifiers.joined([known, Identifiers.of([list(zip(*pairs, strict=True))] if pairs else [])])
    return match(names, present, known, groups=groups)


def extract_measurements(graph: Graph, dataset: Entry) -> ProteinValues:
    def extract() -> ProteinValues:
        (row,) = graph.read(VALUES, dataset=dataset.id)
        check_current(graph, dataset)
        samples = dataset.properties["samples"]
        for name, values in zip(row["names"], row["values"], strict=True):
            if not _are_values(values, len(samples)):
                raise InputError(
                    f"In the measurements {dataset.name!r}, the `values` of {name} are not a "
                    "list with a number "
                    "for each sample. Set them in Cypher, or load the file again."
                )
        proteins, place = np.unique(np.array(row["names"], dtype=object), return_inverse=True)
        table = np.array(row["values"], np.float64).reshape(-1, len(samples))
        return ProteinValues.among(
            proteins, place.astype(np.int32), table, samples, signed=dataset.properties["signed"]
        )

    return cached(graph, dataset, extract)


def _are_values(values: Any, count: int) -> bool:
    return isinstance(values, list) and len(values) == count and type(values[0]) in (int, float)


def store_regulons(draft: Draft, regulons: SignedNetwork) -> None:
    found = draft.species_nodes(regulons.proteins.tolist())
    nodes = np.array([found[name] for name in regulons.proteins])
    columns = {"tf": nodes[regulons.tail], "target": nodes[regulons.head], "sign": regulons.sign}
    draft.write_columns("Storing regulons", STORE_REGULONS, columns | {"weight": regulons.weight})
    draft.properties.update(regulators=len(np.unique(regulons.tail)), links=len(regulons.tail))


def extract_signed(graph: Graph, dataset: Entry) -> SignedNetwork:
    """Regulons, or a PKN."""

    def extract() -> SignedNetwork:
        (row,) = graph.read(LINKS, dataset=dataset.id)
        check_current(graph, dataset)
        if 0 in row["effect"]:
            tf, target = (row[end][row["effect"].index(0)] for end in ("tf", "target"))
            raise InputError(
                f"In {dataset.name!r}, {tf} -> {target} has no `sign` or `weight` other than 0. "
                "Set it in Cypher, or load the file again."
            )
        return SignedNetwork.of(row["tf"], row["target"], row["effect"])

    return cached(graph, dataset, extract, "signed")


def extract_activities(graph: Graph, run: Entry) -> ProteinValues:
    """The scores of a run of `activity`."""
    table = read_table(graph, run, "activities").pivot(index="tf", columns="sample", values="score")
    table = table.reindex(index=sorted(table.index), columns=run.properties["samples"])
    values = table.to_numpy(np.float64, na_value=np.nan)
    return ProteinValues(table.index.to_numpy(object), values, tuple(table.columns), run.properties["signed"])
