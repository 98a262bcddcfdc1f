"""Models trained on an experiment, of any kind."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Self

from cellwiring import engine, queries
from cellwiring.api.results.continuous import ContinuousRun
from cellwiring.api.results.stored import Run
from cellwiring.api.results.training import TrainingRun
from cellwiring.api.workflows.execution import RunKind, Task, by_choice, chosen_plugin
from cellwiring.api.workflows.inputs.selection import Sources
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.options import Declared, Option, built, declared

LEAST_SIGNAL = 0.01
"""For its stability, a continuous model holds the links that carry this much."""


@dataclass(frozen=True, kw_only=True)
class Train(RunKind):
    """Find and store the model that best fits an experiment, and the links that the PKN lacks."""

    command, items, threads = "train", "gates", False

    pkn: Annotated[str, Option("A loaded prior-knowledge network.", names="pkn")]
    experiment: Annotated[
        str,
        Option("A loaded experiment; or several, like HT29,SW620, for their cell lines.", names="experiment"),
    ]
    model: Annotated[str, Option("The kind of model.", plugins=lambda: engine.MODELS)] = "boolean"
    network: Annotated[
        str | None, Option("Your own inferred network, loaded as a PKN.", names="pkn", advanced=True)
    ] = None
    database: Annotated[
        str | None,
        Option(
            "A signed database, loaded as a PKN, whose links a continuous model may add.",
            names="pkn",
            advanced=True,
        ),
    ] = None
    pin: Annotated[
        str | None,
        Option("A loaded PIN, to weigh the added links and explain them.", names="pin", advanced=True),
    ] = None
    interactome: Annotated[
        str | None,
        Option(
            "A loaded interactome to explain added links, in place of the PIN.",
            names="interactome",
            advanced=True,
        ),
    ] = None
    localization: Annotated[
        str | None,
        Option(
            "Scores for mechanisms. Not needed while there is one set.", names="localization", advanced=True
        ),
    ] = None
    chosen_model: "engine.ModelKind"

    @classmethod
    @cache
    def options(cls) -> Sequence[Declared]:
        return [
            *declared(cls),
            *by_choice({name: kind.options() for name, kind in engine.MODELS.all().items()}),
        ]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        kind = chosen_plugin("model", given.get("model") or cls.model, engine.MODELS, given, cls.options())
        request = built(cls, given, chosen_model=kind.of(given))
        if request.localization is not None and request.pin is None and request.interactome is None:
            raise InputError("`localization` concerns mechanisms. Add `pin` or `interactome`.")
        return request

    @classmethod
    def view(cls, properties: Mapping[str, Any]) -> type[Run]:
        return TrainingRun if "gates" in properties else ContinuousRun if "strengths" in properties else Run

    def prepare(self, graph: "queries.Graph") -> Task:
        sources = Sources(graph)
        pkn = queries.find(graph, "pkn", self.pkn)
        prior = sources.take(pkn)
        experiment = take_experiments(sources, self.experiment)
        database, aliases = None, dict[str, set[str]]()
        if self.database is not None:
            signed = queries.find(graph, "pkn", self.database)
            database = sources.take(signed, role="database")
            for proteins, maps in (queries.extract_proteins(graph, each) for each in (pkn, signed)):
                aliases |= proteins
                sources.used += maps
        own = (
            None
            if self.network is None
            else sources.take(queries.find(graph, "pkn", self.network), role="network")
        )
        named = {"pin": self.pin, "interactome": self.interactome}
        networks = [queries.find(graph, kind, name) for kind, name in named.items() if name is not None]
        physical = {n.kind: self._physical(sources, n, pkn, prior.species) for n in networks}
        properties = {
            "model": self.model,
            "method": self.model,
            **self.chosen_model.parameters,
            **sources.parameters,
        }
        data = engine.TrainingData(prior, experiment, own, database=database, aliases=aliases, **physical)
        return Task(
            self.chosen_model.fit,
            data,
            properties,
            sources.used,
            sources.notices,
            "Searching for the best model",
            self.chosen_model.total,
        )

    def _physical(
        self, sources: Sources, dataset: "queries.Entry", pkn: "queries.Entry", species: Collection[str]
    ) -> "engine.Physical":
        """A PIN or an interactome, with the proteins in it that stand for the species."""
        graph = sources.graph
        if dataset.properties.get("costs"):
            raise InputError(f"The weights of {dataset.name!r} are costs, and mechanisms need probabilities.")
        proteins, maps = queries.extract_proteins(graph, pkn)
        mapped = {name.casefold() for name in proteins}
        if named := queries.namesakes(graph, dataset, [s for s in species if s.casefold() not in mapped]):
            pairs = listing(f"{name} as {protein}" for name, protein in sorted(named.items()))
            sources.notices.append(f"Found {len(named)} species in {dataset.name!r} by name: {pairs}.")
            maps += queries.entries(graph, "identifiers")
        sources.used += maps
        network, located = sources.take(dataset), None
        if scores := queries.find_or_only(graph, "localization", self.localization):
            matcher = queries.Matcher(graph, dataset, network.proteins, sources.notices, sources.used)
            located = matcher.in_own_ids(scores, sources.take(scores))
        return engine.Physical(network, proteins | {s: {p} for s, p in named.items()}, located, dataset.id)

    def store(self, draft: "queries.Draft", result: Any) -> None:
        if isinstance(result, engine.Training):
            queries.store_training(draft, result)
        else:
            super().store(draft, result)
            queries.store_strengths(draft, getattr(result, "strengths", ()))

    def sampler(self, data: Any, noise: float) -> Callable[[Any], Any]:
        return engine.sampler(data, noise, log2=self.chosen_model.parameters.get("normalise") == "log2")

    @staticmethod
    def chosen(result: Any) -> set[tuple[str, ...]]:
        if isinstance(result, engine.Training):
            return {(gate.rule,) for gate in result.model.gates}
        return {
            (row["rule"],) for row in getattr(result, "strengths", ()) if row.get("signal", 1) >= LEAST_SIGNAL
        }


def take_experiments(sources: Sources, named: str) -> "engine.Experiment":
    """The one experiment of that name, or those of the names between its commas, joined."""
    found = queries.find_experiments(sources.graph, named)
    parts = {dataset.name: sources.take(dataset) for dataset in found}
    sources.parameters["experiment"] = ",".join(parts)
    experiment: engine.Experiment = parts[found[0].name]
    if len(parts) > 1:
        experiment = engine.Experiment.joining(parts)
        lines = sorted(set(experiment.cell_lines))
        sources.notices.append(
            f"Joined {len(parts)} experiments, with these cell lines: {listing(lines, 50)}."
        )
    return experiment
