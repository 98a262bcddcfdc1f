"""What pictures and exports need beside a run's own tables."""

from cellwiring.queries.training_tables import MODELS

FIRST_MODELS = MODELS + "LIMIT $rows"

LOCALIZATION = """
// The scores of a run's proteins in the localization that it used. A retired dataset has none left.
MATCH (run:Cellwiring {id: $run})-[:USED]->(dataset:Dataset {kind: 'localization'})
MATCH (run)-[:RANKS]->(protein)-[located:LOCATED_IN]->(compartment)
WHERE located.dataset = dataset.id AND 0 <= located.score <= 1
WITH protein.id AS protein, compartment.name AS compartment, max(located.score) AS score
ORDER BY protein, compartment
RETURN collect([protein, compartment, score]) AS scores
"""

DATASETS = """
MATCH (:Cellwiring {id: $run})-[:USED]->(dataset:Dataset)
RETURN dataset.kind AS kind, dataset.name AS name, dataset.file AS file, dataset.sha256 AS sha256,
       coalesce(dataset.illustrative, false) AS illustrative
ORDER BY kind, name
"""

ROLES = """
// The readouts of a training, and its distinct combinations of stimuli and of inhibitors.
MATCH (:Cellwiring {id: $run})-[:FOUND]->(:Model {rank: 1})-[fit:PREDICTS]->(readout)
RETURN collect(DISTINCT fit.stimuli) AS stimuli, collect(DISTINCT fit.inhibitors) AS inhibitors,
       collect(DISTINCT readout.name) AS readouts
"""
