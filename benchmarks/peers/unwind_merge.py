"""Time the usual loading script on the pure-Python driver. Arguments: NETWORK URI PASSWORD_FILE."""

import csv
import gzip
import itertools
import json
import sys
import time
from pathlib import Path

import neo4j

LOAD = """
UNWIND $rows AS row
MERGE (tail:Plain {id: row.tail})
MERGE (head:Plain {id: row.head})
MERGE (tail)-[edge:PLAIN]->(head)
SET edge.weight = row.weight, edge.directed = row.directed, edge.evidence = row.evidence
"""

network, uri, password_file = sys.argv[1:]
with neo4j.GraphDatabase.driver(uri, auth=("neo4j", Path(password_file).read_text().strip())) as driver:
    driver.execute_query("CREATE CONSTRAINT IF NOT EXISTS FOR (p:Plain) REQUIRE p.id IS UNIQUE")
    start = time.perf_counter()
    with gzip.open(network, "rt") as lines:
        rows = (
            {"tail": t, "head": h, "weight": min(float(w), 0.75), "directed": d == "True", "evidence": e}
            for t, h, w, d, e in itertools.islice(csv.reader(lines, delimiter="\t"), 1, None)
        )
        while batch := list(itertools.islice(rows, 10_000)):
            driver.execute_query(LOAD, rows=batch)
    seconds = time.perf_counter() - start
    edges = driver.execute_query("MATCH ()-[edge:PLAIN]->() RETURN count(edge)").records[0][0]
print(json.dumps({"seconds": seconds, "edges": edges}))
