"""Time CORNETO's CarnivalILP with HiGHS, from its graph to the proof. Argument: NETWORK, beside its case."""

import json
import sys
import time
from pathlib import Path

import corneto
import pandas as pd
from corneto.methods import CarnivalILP

file = Path(sys.argv[1])
edges = pd.read_csv(file, sep="," if file.suffix == ".csv" else "\t")[["source", "interaction", "target"]]
edges = edges[edges["source"] != edges["target"]].drop_duplicates()
case = pd.read_csv(file.with_name("derived_case.tsv"), sep="\t")
case = case[case["node"].isin([*edges["source"], *edges["target"]])]
graph = corneto.Graph.from_tuples(edges.itertuples(index=False, name=None))
data = corneto.Data.from_cdict(
    {"sample": {node: {"role": role, "value": value} for node, role, value in case.itertuples(index=False)}}
)

start = time.perf_counter()
problem = CarnivalILP(beta_weight=0.2).build_from_data(graph, data)
result = problem.solve(solver="HIGHS", threads=1)
seconds = time.perf_counter() - start
assert result.status == "optimal"
print(json.dumps({"seconds": seconds, "objective": float(result.value)}))
