"""The interactions that ComPPI offers for download."""

from pathlib import Path

import numpy as np

from cellwiring.engine.interactome import Interactome
from cellwiring.loader.edges import edge_reading
from cellwiring.loader.reading import Reading
from cellwiring.loader.table import naming, read_table

_COLUMNS = {
    "a": ("proteina", "interactora"),
    "b": ("proteinb", "interactorb"),
    "score": ("interactionscore",),
    "evidence": ("interactionexperimentalsystemtype",),
}


def read_comppi_interactions(path: Path) -> Reading[Interactome]:
    """Undirected edges weighted by the interaction score. Those that score 0 are kept, for filters to see."""
    table = read_table(path, naming(_COLUMNS, "a", "b"))
    places = table.locate(_COLUMNS)
    if "score" not in places:
        raise table.header_error(
            "this is not ComPPI's interactions download, whose header names Protein A, Protein B and "
            "Interaction Score. Use that file, with its header."
        )
    table.refuse_short_rows()
    ends = table.names(places["a"], "Protein A"), table.names(places["b"], "Protein B")
    score = table.probabilities(places["score"], "interaction score")
    evidence = table.texts(places["evidence"]) if "evidence" in places else None
    return edge_reading(table, ends, score, np.zeros(len(table), np.bool_), evidence, [])
