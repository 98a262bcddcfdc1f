"""Values that were measured for genes or proteins."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from cellwiring import loader, queries
from cellwiring.engine.errors import NotFoundError, listing, suggestion
from cellwiring.engine.name_lists import in_order
from cellwiring.engine.options import File, Names, Option, Options
from cellwiring.loader.kind import DatasetKind

if TYPE_CHECKING:
    from cellwiring.engine.data.protein_values import ProteinValues

ALL = "all"


@dataclass(frozen=True, kw_only=True)
class Samples(Options):
    sample: Annotated[Names | None, Option(f"The samples of the measurements to use, or `{ALL}`.")] = None

    def of(self, measured: "ProteinValues", name: str) -> "ProteinValues":
        asked = in_order(self.sample or (), measured.samples)
        if not asked or (asked == [ALL] and ALL not in measured.samples):
            return measured
        if unknown := [sample for sample in asked if sample not in measured.samples]:
            raise NotFoundError(
                f"{name!r} has no sample {unknown[0]!r}.{suggestion(unknown[0], measured.samples)} "
                f"Its samples are {listing(measured.samples)}."
            )
        columns = [place for place, sample in enumerate(measured.samples) if sample in asked]
        samples = tuple(measured.samples[place] for place in columns)
        return replace(measured, values=measured.values[:, columns], samples=samples).measured()


@dataclass(frozen=True, kw_only=True)
class Measurements(DatasetKind):
    """Load values of genes or proteins: two columns, samples, or a table of limma, DESeq2 or edgeR."""

    rows = "A column or an index of proteins, and columns of values; or a Series, or a dictionary."
    Part = Samples

    column: Annotated[
        Names | None, Option("The column of the values, by name or number; or several, which are samples.")
    ] = None
    mapping: Annotated[
        File | None, Option("A table of two columns: each row's peptide or probe, and its protein.")
    ] = None
    p_values: Annotated[
        bool | None,
        Option("The values are p-values: store -log10 of each. By default their column's name tells."),
    ] = None
    transposed: Annotated[
        bool | None,
        Option("Each row is a sample, and each column a protein. By default the shape tells.", advanced=True),
    ] = None

    @classmethod
    def table_of(cls, data: Any) -> Any:
        """An index that has a name, or holds text, names the rows."""
        import pandas as pd

        if isinstance(data, Mapping) and all(map(pd.api.types.is_scalar, data.values())):
            data = pd.Series(data)
        if isinstance(data, pd.Series):
            return pd.DataFrame({"protein": data.index, str(data.name or "value"): data.to_numpy()})
        if isinstance(data, pd.DataFrame) and (
            data.index.name or not pd.api.types.is_integer_dtype(data.index)
        ):
            named = data.index.nlevels > 1 or (data.index.name and data.index.name not in data)
            return data.reset_index(names=None if named else "").rename(columns=str)
        return data

    def read(self, source: "loader.Source") -> "loader.Reading[Any]":
        mapping: Any = self.mapping
        return loader.read_measurements(
            source,
            columns=in_order(self.column or ()),
            mapping=mapping,
            p_values=self.p_values,
            transposed=self.transposed,
        )

    def store(self, draft: "queries.Draft", reading: "loader.Reading[Any]") -> None:
        queries.store_measurements(draft, reading.content)

    @classmethod
    def extract(cls, graph: "queries.Graph", entry: "queries.Entry", part: Any = None) -> "ProteinValues":
        return (part or Samples()).of(queries.extract_measurements(graph, entry), entry.name)
