"""Time caspo's listing of the models within a tolerance on fit. Arguments: SIF MIDAS TIME TOLERANCE."""

import json
import sys
import time

from caspo import core, learn

sif, midas, when, tolerance = sys.argv[1:]
graph, data = core.Graph.read_sif(sif), core.Dataset(midas, int(when))
start = time.perf_counter()
learner = learn.Learner(graph.compress(data.setup), data, 0, "round", 100)
learner.learn(float(tolerance), 0)
print(json.dumps({"seconds": time.perf_counter() - start, "models": len(learner.networks)}))
