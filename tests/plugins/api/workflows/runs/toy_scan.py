from dataclasses import dataclass
from typing import Annotated

from cellwiring import queries
from cellwiring.api.workflows.execution import RunKind, Task
from cellwiring.engine.data.table import Findings, Table
from cellwiring.engine.options import Option


def cut_edges(network, progress):
    ends = network.proteins[network.tail], network.proteins[network.head]
    return Findings(
        [Table("cuts", "Cut", dict(zip(("lost", "orphan"), ends, strict=True)), ("lost", "orphan"))]
    )


@dataclass(frozen=True, kw_only=True)
class ToyScan(RunKind):
    """List what the loss of each protein cuts off."""

    command = "scan"

    interactome: Annotated[str, Option("A loaded interactome.", names="interactome")]

    def prepare(self, graph):
        dataset = queries.find(graph, "interactome", self.interactome)
        network = queries.extract_subgraph(graph, dataset, queries.Cut())
        return Task(cut_edges, network, {"interactome": self.interactome}, [dataset])
