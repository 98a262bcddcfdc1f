"""Writing a training back to the graph. A run has one `Gate` node for each rule that it speaks of."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate
from cellwiring.engine.logic.boolean.result import Training
from cellwiring.engine.logic.candidates.mapping_back import map_back
from cellwiring.queries.database.connection import Row
from cellwiring.queries.database.writing import BATCH, OWNER, Draft
from cellwiring.queries.datasets.pkn import CREATE_GATES, gate_rows

STORE_GATES = (
    OWNER + "WITH owner AS holder" + CREATE_GATES + "RETURN DISTINCT row.number AS number, id(gate) AS node"
)

STORE_FINDINGS = (
    OWNER
    + """
UNWIND $rows AS row
CREATE (owner)-[:FOUND]->(finding:<label>:Cellwiring) SET finding = row.properties
RETURN collect(id(finding)) AS nodes
"""
)

STORE_RELATIONS = """
UNWIND $rows AS row
MATCH (tail) WHERE id(tail) = row[0]
MATCH (head) WHERE id(head) = row[1]
CREATE (tail)-[relation:<type>]->(head) SET relation = row[2]
"""

Relation = tuple[int, int, Row]
"""The nodes at its two ends, and its properties."""


@dataclass(frozen=True)
class _Writer:
    draft: Draft
    species: Mapping[str, int]
    gates: Mapping[Gate, int]

    def findings(self, label: str, rows: Sequence[Row]) -> list[int]:
        """Create a node that the run `FOUND` for each row of properties."""
        statement, nodes = STORE_FINDINGS.replace("<label>", label), []
        for start in range(0, len(rows), BATCH):
            part = [{"properties": row} for row in rows[start : start + BATCH]]
            nodes += self.draft.write(statement, rows=part)[0]["nodes"]
        return nodes

    def relate(self, kind: str, relations: Sequence[Relation]) -> None:
        """One batch after another, as they all meet at the same few gates or species."""
        for start in range(0, len(relations), BATCH):
            rows = [list(relation) for relation in relations[start : start + BATCH]]
            self.draft.write(STORE_RELATIONS.replace("<type>", kind), rows=rows)


def store_training(draft: Draft, result: Training) -> None:
    described = _gate_properties(result)
    species = draft.species_nodes(
        [*(name for g in described for name in g.species), *result.experiment.readouts]
    )
    rows = [{"number": number, **row} for number, row in enumerate(gate_rows(described, species))]
    stored = {row["number"]: row["node"] for row in draft.write(STORE_GATES, gates=rows)}
    writer = _Writer(draft, species, {gate: stored[number] for number, gate in enumerate(described)})
    for store in _store_model, _store_inferences, _store_path, _store_family, _store_mechanisms:
        store(writer, result)
    draft.properties.update(_summary(result))


def _summary(result: Training) -> Row:
    offer, family, held = result.offer, result.family, result.validation
    return {
        "mse": result.mse,
        "size": result.size,
        "objective": result.objective,
        "time": result.time,
        "fitted_times": [stage.time for stage in result.stages],
        "proved_optimal": result.proved_optimal,
        "lower_bound": result.lower_bound,
        "gap": result.gap,
        "beta": result.beta,
        "unproved_time": result.unproved_time,
        **result.errors(),
        "held_out_proved": held and held.model.proved,
        "pkn_held_out_proved": held and held.pkn.proved,
        "beats_mean": result.beats_mean,
        "residual_mse": result.stages[0].problem.residual_error / result.stages[0].problem.measured,
        "candidate_gates": len(result.candidates.gates),
        "gates": [gate.rule for gate in result.model.gates],
        "inferred_links": [gate.rule for gate in offer.inferred],
        "added_links": [gate.rule for gate in result.added_links],
        "non_observable": list(offer.pruning.non_observable),
        "non_controllable": list(offer.pruning.non_controllable),
        "compressed": sorted(offer.bypassed),
        "family_models": family and len(family.mse),
        "family_partial": family and family.partial,
        "untried_cues": result.predictions and result.predictions.most_cues,
    }


def _gate_properties(result: Training) -> dict[Gate, Row]:
    offer, frequencies = result.offer, {}
    if result.family is not None:
        shares = zip(result.candidates.gates, result.family.frequencies.tolist(), strict=True)
        frequencies = {gate: share for gate, share in shares if share}
    inferred = {gate for inference in offer.inferences for gate in inference.links}
    gates = sorted({*result.model.gates, *offer.inferred, *result.max_betas, *frequencies, *inferred})
    routes = map_back(filter(offer.origins.__contains__, gates), result.pkn, offer.bypassed)
    return {
        gate: {
            "origin": offer.origins.get(gate, "inferred"),
            "pkn_links": [link.rule for link in routes.get(gate, ())],
            "methods": offer.methods(gate) if offer.origins.get(gate) == "added" else None,
            "pin_factor": _finite(offer.pin_factors.get(gate)),
            "max_beta": result.max_betas.get(gate),
            "ban_loss": result.ban_losses.get(gate),
            "frequency": frequencies.get(gate),
        }
        for gate in gates
    }


def _store_model(writer: _Writer, result: Training) -> None:
    experiment, stages = result.experiment, result.stages
    (model,) = writer.findings(
        "Model", [{"rank": 1, "mse": result.mse, "size": result.size, "objective": result.objective}]
    )
    writer.relate(
        "SELECTS", [(model, writer.gates[gate], {"time": s.time}) for s in stages for gate in s.gates]
    )

    # The fit repeats each condition's cues and values, so it stays whole when the experiment is replaced.
    def fit() -> Iterator[Relation]:
        cues = [{"condition": c + 1, **_cues(experiment, c)} for c in range(len(experiment.stimulated))]
        for stage, predicted in zip(stages, result.fitted, strict=True):
            for (c, r), value in np.ndenumerate(stage.problem.values):
                values = {"predicted": int(predicted[c, r]), "measured": _finite(value)}
                yield model, writer.species[experiment.readouts[r]], {**cues[c], "time": stage.time, **values}

    writer.relate("PREDICTS", list(fit()))
    readouts = enumerate(experiment.readouts)
    writer.relate("SCORES", [(model, writer.species[name], result.errors(r)) for r, name in readouts])


def _store_inferences(writer: _Writer, result: Training) -> None:
    for inference in result.offer.inferences:
        (node,) = writer.findings("Inference", [{"method": inference.method}])
        writer.relate("INFERS", [(node, writer.gates[g], {"score": s}) for g, s in inference.links.items()])
        writer.findings("Effect", [{"rank": n, **e._asdict()} for n, e in enumerate(inference.effects, 1)])


def _store_path(writer: _Writer, result: Training) -> None:
    problem = result.stages[0].problem
    rows = [
        {
            "beta_from": segment.beta_from,
            "beta_to": _finite(segment.beta_to),
            "mse": problem.mse(segment.solution.predicted),
            "size": problem.model(segment.solution.selection).size,
            "held_out_mse": segment.held_out_mse,
            "proved": segment.proved,
        }
        for segment in result.path
    ]
    nodes = zip(writer.findings("BetaRange", rows), result.path, strict=True)
    writer.relate(
        "ADDS", [(node, writer.gates[g], {}) for node, segment in nodes for g in result.added_in(segment)]
    )


def _store_family(writer: _Writer, result: Training) -> None:
    family, predictions, gates = result.family, result.predictions, result.candidates.gates
    if family is None or predictions is None:
        return
    others = family.selections[1:]
    widths = np.array([len(gate.inputs) for gate in gates], np.int64)
    sizes = [int(widths[selection].sum()) for selection in others]
    fits = zip(family.mse[1:].tolist(), sizes, family.objective[1:].tolist(), strict=True)
    rows = [
        {"rank": n, "mse": mse, "size": size, "objective": cost}
        for n, (mse, size, cost) in enumerate(fits, 2)
    ]
    models, when = writer.findings("Model", rows), {"time": result.time}
    writer.relate(
        "SELECTS", [(models[m], writer.gates[gates[g]], when) for m, g in np.argwhere(others).tolist()]
    )

    untried = predictions.conditions
    columns = np.column_stack([predictions.gain, predictions.information, predictions.unsettled]).tolist()
    rows = [
        {"rank": c + 1, **_cues(untried, c), "gain": gain, "information": information, "unsettled": unsettled}
        for c, (gain, information, unsettled) in enumerate(columns)
    ]
    nodes, readouts = writer.findings("Untried", rows), [writer.species[name] for name in untried.readouts]
    shares = np.ndenumerate(predictions.share_on)
    writer.relate(
        "EXPECTS", [(nodes[c], readouts[r], {"share_on": float(share)}) for (c, r), share in shares]
    )


def _store_mechanisms(writer: _Writer, result: Training) -> None:
    paths = {found[:3]: found for explained in result.mechanisms.values() for found in explained}
    rows = [
        {k: v for k, v in path._asdict().items() if k not in ("proteins", "compartments")}
        for path in paths.values()
    ]
    nodes = dict(zip(paths, writer.findings("Mechanism", rows), strict=True))
    ids = sorted({protein for path in paths.values() for protein in path.proteins})
    proteins = dict(zip(ids, writer.draft.protein_nodes(ids).tolist(), strict=True))
    steps = [
        (
            nodes[key],
            proteins[protein],
            {"position": at + 1, "compartments": path.compartments and path.compartments[at]},
        )
        for key, path in paths.items()
        for at, protein in enumerate(path.proteins)
    ]
    writer.relate("STEP", steps)
    explained = result.mechanisms.items()
    writer.relate(
        "EXPLAINED_BY", [(writer.gates[g], nodes[path[:3]], {}) for g, found in explained for path in found]
    )


def _cues(experiment: Experiment, condition: int) -> Row:
    return {
        "stimuli": list(compress(experiment.stimuli, experiment.stimulated[condition])),
        "inhibitors": list(compress(experiment.inhibitors, experiment.inhibited[condition])),
    }


def _finite(value: float | None) -> float | None:
    """JSON has neither infinity nor NaN, so they are not stored."""
    return float(value) if value is not None and math.isfinite(value) else None
