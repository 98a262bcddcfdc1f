"""Time pcst_fast as Omics Integrator calls it. Arguments: ARRAYS TREE_COST REPEATS NOISE."""

import json
import statistics
import sys
import time

import numpy as np
from pcst_fast import pcst_fast

assert np.__version__ < "2", "under NumPy 2, pcst_fast's results are wrong"
arrays, tree_cost, repeats, noise = np.load(sys.argv[1]), *map(float, sys.argv[2:])
root, prized = len(arrays["prize"]), np.flatnonzero(arrays["prize"])
edges = np.vstack([arrays["edges"], np.column_stack([np.full(len(prized), root), prized])]).astype(np.int64)
prize, cost = np.append(arrays["prize"], 0.0), arrays["cost"]


def solve(cost):
    costs, start = np.append(cost, np.full(len(prized), tree_cost)), time.perf_counter()
    nodes, chosen = pcst_fast(edges, prize, costs, root, 1, "strong", 0)
    return time.perf_counter() - start, costs[chosen].sum() + prize.sum() - prize[nodes].sum()


random, runs = np.random.default_rng(0), [solve(cost) for _ in range(3)]
noisy = sum(solve(random.normal(cost, noise).clip(1e-4))[0] for _ in range(int(repeats)))
seconds = statistics.median(seconds for seconds, _ in runs)
print(json.dumps({"seconds": seconds, "objective": runs[0][1], "repeats_seconds": noisy}))
