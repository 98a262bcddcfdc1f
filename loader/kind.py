"""What a kind of dataset is: how it is read, stored, and handed to a method."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from cellwiring import loader, queries
from cellwiring.engine.options import Names, NewName, Option, Options, Replace
from cellwiring.engine.registry import Registry

Organism = Annotated[str | None, Option("Keep one organism: an NCBI taxon, or human, mouse and so on.")]


@dataclass(frozen=True, kw_only=True)
class DatasetKind(Options):
    """One request to load. Its fields are the options of `load KIND`, and its docstring the help."""

    source: ClassVar[tuple[str, str]] = "file", "The file, plain or compressed."
    """The name and the help of the argument that it reads."""
    rows: ClassVar[str] = "See `load` for their columns."
    """What `add_KIND` takes, for its help."""
    Part: ClassVar[type[Options] | None] = None
    """The options that come with it when a method `Uses` it, such as a sample. `extract` gets them."""

    name: NewName
    sheet: Annotated[str | None, Option("The sheet of a workbook; the first, if left out.")] = None
    columns: Annotated[
        Names | None, Option("Say which column is which, by name or number, as in tail=Bait,head=2.")
    ] = None
    dry_run: Annotated[bool, Option("Show what is understood of the file, and store nothing.")] = False
    replace: Replace = False

    def read(self, source: "loader.Source") -> "loader.Reading[Any]":
        """Read and check all of it. The graph is not yet touched."""
        raise TypeError(f"{type(self).__name__} must define `read`.")

    @classmethod
    def table_of(cls, data: Any) -> Any:
        """A script's data as the rows that `read` expects."""
        return data

    def store(self, draft: "queries.Draft", reading: "loader.Reading[Any]") -> None:
        """By default the content is `Findings`."""
        queries.store_tables(draft, reading.content.tables)
        draft.properties.update(reading.content.summary)

    @classmethod
    def extract(cls, graph: "queries.Graph", entry: "queries.Entry", part: Any = None) -> Any:
        """What a method gets: by default its first table. If that has `renamed`, its ids are matched."""
        return queries.read_table(graph, entry, entry.tables[0])


DATASET_KINDS: Registry[DatasetKind] = Registry("cellwiring.loader.datasets", DatasetKind)
