"""Networks that explain some proteins, by any method."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Self

from cellwiring import engine, queries
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.stored import Run
from cellwiring.api.workflows import inputs
from cellwiring.api.workflows.batch.repeats import Repeated, Repetition
from cellwiring.api.workflows.execution import RunKind, Task, by_choice, chosen_plugin
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Declared, Option, built, declared
from cellwiring.engine.progress import unwatched
from cellwiring.queries.progress import progress

_FOR_GENES = ("steiner", "pathlinker")
_EVIDENCE = "evidence_from"
"""Tells `store` where the edges' evidence lies. It is not kept."""


@dataclass(frozen=True, kw_only=True)
class Reconstruct(RunKind):
    """Find the network that joins receptors to regulators, or that explains measurements, and store it."""

    command, items = "reconstruct", "edges"

    method: Annotated[
        str,
        Option(
            "How to find it. For a plain list of genes the default is steiner.",
            plugins=lambda: engine.METHODS,
        ),
    ] = "locpl"
    chosen_method: "engine.Method"
    repetition: Repetition
    given: Mapping[str, Any]
    """These name its inputs."""

    @classmethod
    @cache
    def options(cls) -> Sequence[Declared]:
        methods = engine.METHODS.all().items()
        each = {name: [*inputs.input_options(method.Inputs), *declared(method)] for name, method in methods}
        shared = [*declared(inputs.Context), *declared(Repetition)]
        own = [option for option in by_choice(each) if option.name not in {other.name for other in shared}]
        return [*declared(cls), *own, *shared]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        connecting = built(inputs.Genes, given).plain
        name = given.get("method") or (cls._connecting(given) if connecting else cls.method)
        method = chosen_plugin("method", name, engine.METHODS, given, cls.options())
        inputs.check_inputs(method.Inputs, given)
        if given.get("within_hops") is not None and (
            connecting or given.get("inner_receptors") or given.get("inner_regulators")
        ):
            raise InputError(
                "`within_hops` cuts the routes through inner receptors and regulators. Use `max_hops`."
            )
        parts = {"chosen_method": built(method, given), "repetition": built(Repetition, given)}
        return built(cls, given, method=name, given=given, **parts)

    @classmethod
    def _connecting(cls, given: Mapping[str, Any]) -> str:
        """The method for a plain list of genes. An option of paths, such as `k`, asks for paths."""
        asked = [option for option in cls.options() if given.get(option.name) not in (None, option.default)]
        fitting = (name for name in _FOR_GENES if all(name in o.only for o in asked if o.only))
        return next(fitting, _FOR_GENES[0])

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        return ReconstructionRun

    def prepare(self, graph: "queries.Graph") -> Task:
        gathering = inputs.Gathering(graph, self.chosen_method, self.given)
        with progress("Extracting"):
            data = gathering.data()
        method, sources = self.chosen_method.settled(data), gathering.sources

        asked = self.repetition
        repeats = asked.count(method, data, sources.notices)
        properties = {"method": self.method, **sources.parameters, **method.parameters}
        if repeats:
            properties |= {"repeats": repeats, "seed": asked.seed}
        elif self.given.get("repeats") is None and asked.cluster is not None:
            raise InputError("`cluster` has no effect without `repeats`.")
        if gathering.selection:
            properties[_EVIDENCE] = gathering.selection.relationships
        quick: Any = replace(method, **{"k": 1} if "k" in method.parameters else {})
        return Task(
            Repeated(method, repeats, asked),
            data,
            properties,
            sources.used,
            sources.notices,
            "Reconstructing",
            2 * repeats or method.parameters.get("k"),
            lambda: gathering.blame(lambda other: quick.run(other, unwatched)),
            method.run,
        )

    def store(self, draft: "queries.Draft", result: "engine.Reconstruction") -> None:
        queries.store_reconstruction(draft, result, draft.properties.pop(_EVIDENCE, None))
        super().store(draft, result)
        draft.properties["notices"] = _with_symbols(draft.graph, draft.properties["notices"])

    def sampler(self, data: Any, noise: float) -> Callable[[Any], Any]:
        return engine.sampler(data, noise, additive=bool(self.given.get("additive")))

    @staticmethod
    def chosen(result: "engine.Reconstruction") -> set[tuple[str, ...]]:
        pairs = zip(result.edges.tail, result.edges.head, strict=True)
        return {pair if result.directed else tuple(sorted(pair)) for pair in pairs}


def _with_symbols(graph: "queries.Graph", notices: list[str]) -> list[str]:
    """Few people know a protein by its accession."""
    from cellwiring.engine.data.identifiers import ACCESSION  # this imports numpy

    listed = re.compile(rf"(?<=[:,] ){ACCESSION}(?=[,.]| and )")
    ids = {protein for notice in notices for protein in listed.findall(notice)}
    named = {p: f"{p} ({symbol})" for p, symbol in queries.symbols_of(graph, ids).items()} if ids else {}
    return [listed.sub(lambda found: named.get(found[0], found[0]), notice) for notice in notices]
