"""A network for one kind of cell: without some proteins, or only with those it expresses.

A complex such as `FOS_JUN` needs all its members. Receptors, regulators, and measured and perturbed proteins
count as expressed.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any

from cellwiring import engine, queries
from cellwiring.api.workflows.inputs.measured import find_values, matches_in, take_values
from cellwiring.api.workflows.inputs.selection import Selection, Sources
from cellwiring.engine.errors import InputError, NotFoundError, listing, suggestion
from cellwiring.engine.name_lists import in_order, names
from cellwiring.engine.options import Names, Option, Options
from cellwiring.loader.datasets.measurements import Samples


@dataclass(frozen=True, kw_only=True)
class Context(Options):
    exclude: Annotated[
        Names | None, Option("Leave out these proteins, such as UBC.", names="protein", advanced=True)
    ] = None
    expressed: Annotated[
        str | None,
        Option(
            "Keep to the proteins that these loaded measurements show are expressed.",
            names="measurements",
            advanced=True,
        ),
    ] = None
    expressed_in: Annotated[
        Names | None, Option("The samples that may show it. By default, any.", advanced=True)
    ] = None
    min_expression: Annotated[
        float | None,
        Option("The least value that counts as expressed. By default, any above 0.", advanced=True),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.expressed is None and (self.expressed_in is not None or self.min_expression is not None):
            raise InputError("`expressed_in` and `min_expression` need `expressed`.")

    @property
    def given(self) -> str:
        """The options that remove something, for messages."""
        return " and ".join(
            f"`{name}`" for name in ("exclude", "expressed") if getattr(self, name) is not None
        )

    def applied(self, sources: Sources, network: "queries.Entry", data: Any, named: Collection[str]) -> Any:
        if self.exclude is not None:
            typed = (
                sources.typed(self.exclude)
                if isinstance(sources, Selection)
                else _species(sources, network, self.exclude)
            )
            sources.parameters["exclude"] = typed
            data = engine.without(data, typed)
        if self.expressed is not None:
            data = engine.without(data, self._silent(sources, network, data, self.expressed, named))
        return data

    def _silent(
        self, sources: Sources, network: "queries.Entry", data: Any, name: str, named: Collection[str]
    ) -> set[str]:
        """The proteins that are not expressed. Those that the method is given stay."""
        entry = find_values(sources.graph, name)
        values = take_values(sources, entry, Samples(sample=self.expressed_in), "expressed")
        if self.min_expression is None and (values.values < 0).any():
            raise InputError(
                f"{name!r} has values below 0, so it holds changes or logarithms. Give `min_expression`, the "
                "least value that counts as expressed."
            )
        high = values.values > 0 if self.min_expression is None else values.values >= self.min_expression
        ids = matches_in(sources, network, values, name).ids
        expressed = {ids[protein] for protein in values.proteins[high.any(axis=1)] if protein in ids}
        if not expressed:
            raise InputError(f"By {name!r}, no protein of the network is expressed. Lower `min_expression`.")
        proteins, given = engine.network_of(data).proteins, engine.given_proteins(data).union(named)
        # A complex, such as FOS_JUN, is there if its members are.
        silent = {p for p in proteins if p not in expressed and not expressed.issuperset(p.split("_"))}
        spared = sorted(silent & given)
        sources.notices.append(
            f"{name!r} shows {len(proteins) - len(silent):,} of the network's {len(proteins):,} "
            "proteins as expressed."
            + (f" These are kept too, as they were given: {listing(spared, 5)}." if spared else "")
        )
        sources.parameters["min_expression"] = self.min_expression
        sources.parameters["expressed_in"] = in_order(self.expressed_in or (), values.samples) or None
        return silent - given


def _species(sources: Sources, network: "queries.Entry", given: Names) -> list[str]:
    matches = queries.match_names(sources.graph, network, typed := names(given), groups=False)
    for name in (name for name in typed if name not in matches.ids):
        if options := matches.ambiguous.get(name):
            raise InputError(f"{name!r} may be {' or '.join(options)}. Name the one you mean.")
        hint = suggestion(name, queries.names_in(sources.graph, network))
        raise NotFoundError(f"{queries.title(network)} has no protein {name!r}.{hint}")
    return sorted(set(matches.ids.values()))
