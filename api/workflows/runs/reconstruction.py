"""Networks that explain some proteins, by any method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Self

from cellwiring import engine, queries
from cellwiring.api.results.reconstruction import ReconstructionRun
from cellwiring.api.results.stored import Run
from cellwiring.api.workflows import inputs
from cellwiring.api.workflows.execution import RunKind, Task, by_choice, chosen_plugin
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Declared, Option, built, declared
from cellwiring.engine.progress import unwatched
from cellwiring.queries.progress import progress


@dataclass(frozen=True, kw_only=True)
class Reconstruct(RunKind):
    """Find the network that joins receptors to regulators, or that explains measurements, and store it."""

    command, items = "reconstruct", "edges"

    method: Annotated[
        str,
        Option(
            "How to find it. For a plain list of genes the default is pathlinker.",
            plugins=lambda: engine.METHODS,
        ),
    ] = "locpl"
    chosen_method: "engine.Method"
    given: Mapping[str, Any]
    """These name its inputs."""

    @classmethod
    @cache
    def options(cls) -> Sequence[Declared]:
        methods = engine.METHODS.all().items()
        each = {name: [*inputs.input_options(method.Inputs), *declared(method)] for name, method in methods}
        return [*declared(cls), *by_choice(each)]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        connecting = built(inputs.Genes, given).plain
        name = given.get("method") or ("pathlinker" if connecting else cls.method)
        method = chosen_plugin("method", name, engine.METHODS, given, cls.options())
        inputs.check_inputs(method.Inputs, given)
        if given.get("within_hops") is not None and (
            connecting or given.get("inner_receptors") or given.get("inner_regulators")
        ):
            raise InputError(
                "`within_hops` cuts the routes through inner receptors and regulators. Use `max_hops`."
            )
        return built(cls, given, method=name, chosen_method=built(method, given), given=given)

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        return ReconstructionRun

    def prepare(self, graph: "queries.Graph") -> Task:
        gathering = inputs.Gathering(graph, self.chosen_method.Inputs, self.given)
        with progress("Extracting"):
            data = gathering.data()
        method, sources = self.chosen_method.settled(data), gathering.sources

        def search(network: "engine.Interactome") -> None:
            quick: Any = replace(method, **{"k": 1} if "k" in method.parameters else {})
            quick.run(gathering.data(network), unwatched)

        return Task(
            method.run,
            data,
            {"method": self.method, **sources.parameters, **method.parameters},
            sources.used,
            sources.notices,
            "Reconstructing",
            method.parameters.get("k"),
            lambda: gathering.selection.blame_cuts(search) if gathering.selection else None,
        )

    def store(self, draft: "queries.Draft", result: "engine.Reconstruction") -> None:
        queries.store_reconstruction(draft, result)
        super().store(draft, result)

    def sampler(self, data: Any, noise: float) -> Callable[[Any], Any]:
        return engine.sampler(data, noise, additive=bool(self.given.get("additive")))

    @staticmethod
    def chosen(result: "engine.Reconstruction") -> set[tuple[str, ...]]:
        return set(zip(result.edges.tail, result.edges.head, strict=True))
