"""A loader for a new database. Run it on kinases.json, whose ratings and assays are made up."""

import json
import sys
from pathlib import Path

import cellwiring.api as cw


def rows(path):
    for kinase in json.loads(Path(path).read_text()):
        for substrate in kinase["substrates"]:
            yield {
                "tail": kinase["accession"],
                "head": substrate.get("accession"),
                "tail_symbol": kinase["gene"],
                "head_symbol": substrate.get("gene"),
                "weight": substrate["stars"] / 5,
                "evidence": substrate["assays"],
                "skip": None if "accession" in substrate else "a synthetic peptide",
            }


dataset = cw.add_interactome(rows(sys.argv[1]), name="kinases", directed=True, replace=True)
print(dataset, dataset.account, dataset.skipped, sep="\n")
