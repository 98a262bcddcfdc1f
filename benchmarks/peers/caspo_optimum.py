"""Time caspo up to its proved optimum, without its enumeration after that. Arguments: SIF MIDAS TIME."""

import json
import sys
import time

from caspo import core, learn

sif, midas, when = sys.argv[1:]
graph, data = core.Graph.read_sif(sif), core.Dataset(midas, int(when))
marks = [time.perf_counter()]
learner = learn.Learner(graph.compress(data.setup), data, 0, "round", 100)
# caspo calls this before each of its two solver runs: the first optimises, and the second enumerates.
learner.learn(0, 0, lambda *_: marks.append(time.perf_counter()))
print(json.dumps({"seconds": marks[2] - marks[0], "mse": learner.stats["optimum_mse"]}))
