"""Time SageMath's PNC on PathLinker's graph; building the graph is not timed. Arguments: NETWORK NODES K."""

import gzip
import itertools
import json
import math
import sys
import time
from pathlib import Path

from sage.all__sagemath_graphs import DiGraph

network, nodes, k = sys.argv[1:]
types = [line.split("\t")[:2] for line in Path(nodes).read_text().splitlines()]
receptors, regulators = ({node for node, kind in types if kind == role} for role in ("receptor", "tf"))
costs = {("source", node): 0.0 for node in receptors} | {(node, "sink"): 0.0 for node in regulators}
with gzip.open(network, "rt") as lines:
    for tail, head, weight, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
        if head not in receptors and tail not in regulators:
            costs[tail, head] = -math.log(min(max(float(weight), 1e-9), 0.75))
graph = DiGraph([(tail, head, cost) for (tail, head), cost in costs.items()], weighted=True)

start = time.perf_counter()
search = graph.shortest_simple_paths("source", "sink", by_weight=True, algorithm="PNC")
paths = list(itertools.islice(search, int(k)))
seconds = time.perf_counter() - start
last_score = math.exp(-sum(costs[edge] for edge in itertools.pairwise(paths[-1])))
print(json.dumps({"seconds": seconds, "last_score": last_score}))
