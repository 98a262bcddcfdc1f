"""What pictures and exports need beside a run's own tables."""

from cellwiring.queries.runs.boolean_read import MODELS

FIRST_MODELS = MODELS + "LIMIT $rows"

ROLES = """
// The readouts of a training, and its distinct combinations of stimuli and of inhibitors.
MATCH (:Cellwiring {id: $run})-[:FOUND]->(:Model {rank: 1})-[fit:PREDICTS]->(readout)
RETURN collect(DISTINCT fit.stimuli) AS stimuli, collect(DISTINCT fit.inhibitors) AS inhibitors,
       collect(DISTINCT readout.name) AS readouts
"""
