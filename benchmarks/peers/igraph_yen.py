"""Time igraph's k shortest paths on PathLinker's graph, built untimed. Arguments: NETWORK NODES K."""

import json
import sys
import time

import igraph
import numpy as np
import pandas as pd

network, nodes, k = sys.argv[1:]
edges = pd.read_csv(network, sep="\t", usecols=range(3), header=0, names=["tail", "head", "weight"])
roles = pd.read_csv(nodes, sep="\t", usecols=range(2), header=0, names=["node", "role"])
receptors, regulators = (roles["node"][roles["role"] == role] for role in ("receptor", "tf"))
edges = pd.concat(
    [
        edges[~edges["head"].isin(receptors) & ~edges["tail"].isin(regulators)].assign(
            weight=lambda kept: kept["weight"].clip(1e-9, 0.75)
        ),
        pd.DataFrame({"tail": "source", "head": receptors, "weight": 1.0}),
        pd.DataFrame({"tail": regulators, "head": "sink", "weight": 1.0}),
    ]
)
graph = igraph.Graph.TupleList(edges[["tail", "head"]].itertuples(index=False), directed=True)
costs = -np.log(edges["weight"].to_numpy()) + 0.0

start = time.perf_counter()
paths = graph.get_k_shortest_paths("source", "sink", k=int(k), weights=costs.tolist(), output="epath")
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "last_score": float(np.exp(-costs[paths[-1]].sum()))}))
