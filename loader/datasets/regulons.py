"""The targets of transcription factors."""

from dataclasses import dataclass
from typing import Annotated, Any

from cellwiring import loader, queries
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import Names, Option
from cellwiring.loader.kind import DatasetKind


@dataclass(frozen=True, kw_only=True)
class Regulons(DatasetKind):
    """Load the targets of transcription factors: DoRothEA, CollecTRI, TRRUST or a plain table."""

    rows = "`tf`, `target` and perhaps `weight`, whose sign tells activation from repression."

    confidence: Annotated[Names | None, Option("Keep these of DoRothEA's levels, such as A,B,C.")] = None

    def read(self, source: "loader.Source") -> "loader.Reading[Any]":
        return loader.read_regulons(source, confidence=names(self.confidence or ()))

    def store(self, draft: "queries.Draft", reading: "loader.Reading[Any]") -> None:
        queries.store_regulons(draft, reading.content)

    @classmethod
    def extract(cls, graph: "queries.Graph", entry: "queries.Entry", part: Any = None) -> Any:
        return queries.extract_signed(graph, entry)
