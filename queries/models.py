"""Writing trained models back to the graph, and reading them again."""

import math
from itertools import compress

from cellwiring.engine.logic.training import Training
from cellwiring.queries.connection import Row
from cellwiring.queries.species import CREATE_GATES, gate_rows, species_nodes
from cellwiring.queries.writing import OWNER, Draft

STORE_MODEL = (
    OWNER
    + """
CREATE (owner)-[:FOUND]->(holder:Model:Cellwiring {rank: 1, mse: $mse, size: $size, objective: $objective})
WITH holder"""
    + CREATE_GATES.format(holds="SELECTS")
)

STORE_FIT = (
    OWNER
    + """
// The fit repeats each condition's cues and values, so it stays whole when the experiment is replaced.
MATCH (owner)-[:FOUND]->(model:Model {rank: 1})
UNWIND $conditions AS row
UNWIND range(0, size($readouts) - 1) AS i
MATCH (readout) WHERE id(readout) = $readouts[i]
CREATE (model)-[:PREDICTS {
  condition: row.number, stimuli: row.stimuli, inhibitors: row.inhibitors, time: $time,
  predicted: row.predicted[i], measured: row.measured[i]
}]->(readout)
"""
)

GATES = """
MATCH (:Cellwiring {id: $run})-[:FOUND]->(:Model {rank: 1})-[:SELECTS]->(gate)-[:OUTPUT]->(output)
CALL (gate) {
  MATCH (species)-[input:INPUT]->(gate)
  WITH species, input ORDER BY species.name, input.sign
  RETURN collect(species.name) AS inputs, collect(input.sign) AS signs
}
RETURN gate.rule AS rule, output.name AS output, inputs, signs, gate.origin AS origin
ORDER BY output, rule
"""

FIT = """
MATCH (:Cellwiring {id: $run})-[:FOUND]->(:Model {rank: 1})-[fit:PREDICTS]->(readout)
RETURN fit.condition AS condition, fit.stimuli AS stimuli, fit.inhibitors AS inhibitors, fit.time AS time,
       readout.name AS readout, fit.predicted AS predicted, fit.measured AS measured
ORDER BY condition, readout
"""


def store_training(draft: Draft, result: Training) -> None:
    gates, experiment = result.model.gates, result.experiment
    named = [name for gate in gates for name in (gate.output, *(input.species for input in gate.inputs))]
    nodes = species_nodes(draft, [*named, *experiment.readouts])
    fit = {"mse": result.mse, "size": result.size, "objective": result.objective}
    draft.write(STORE_MODEL, gates=gate_rows({gate: result.origins[gate] for gate in gates}, nodes), **fit)
    measured = experiment.values[experiment.times.index(result.time)].tolist()

    def batch(part: slice) -> Row:
        conditions = [
            {
                "number": index + 1,
                "stimuli": list(compress(experiment.stimuli, experiment.stimulated[index])),
                "inhibitors": list(compress(experiment.inhibitors, experiment.inhibited[index])),
                "predicted": result.predicted[index].astype(int).tolist(),
                "measured": [None if math.isnan(value) else value for value in measured[index]],
            }
            for index in range(part.start, part.stop)
        ]
        return {
            "conditions": conditions,
            "readouts": [nodes[r] for r in experiment.readouts],
            "time": result.time,
        }

    draft.write_batches("Storing the fit", STORE_FIT, len(measured), batch, size=500)
    draft.properties.update(
        fit,
        time=result.time,
        proved_optimal=result.proved_optimal,
        lower_bound=result.lower_bound,
        gap=result.gap,
        candidate_gates=len(result.candidates.gates),
        gates=[gate.rule for gate in gates],
        inferred_links=[],
        added_links=[],
        non_observable=list(result.non_observable),
        non_controllable=list(result.non_controllable),
        compressed=list(result.compressed),
    )
