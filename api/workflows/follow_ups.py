"""Runs that are about stored reconstructions."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from cellwiring import queries
from cellwiring.api.results.stored import Run
from cellwiring.api.workflows.execution import RunKind
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Option


@dataclass(frozen=True, kw_only=True)
class FollowUp(RunKind):
    name: Annotated[
        str,
        Option(
            "The name to store it under. Without one, it replaces the last of its kind for the same runs."
        ),
    ] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.name in self.about:
            raise InputError(
                f"It cannot take the name of {self.name!r}, which it is about. Choose another `name`."
            )

    @property
    def about(self) -> tuple[str, ...]:
        """The names of the runs."""
        return ()

    def perform(self) -> Run:
        if self.name:
            return super().perform()
        graph = queries.open_graph()
        name = "-".join([self.command, *(find_reconstruction(graph, run).name[:90] for run in self.about)])
        own = {key: value for key, value in vars(self).items() if key in ("run", "first", "second")}
        earlier = [entry.properties for entry in queries.entries(graph, "run", name)]
        again = all(old["job"] == self.command and own.items() <= old.items() for old in earlier)
        return replace(self, name=name, replace=self.replace or again).perform()


def find_reconstruction(graph: "queries.Graph", name: str) -> "queries.Entry":
    run = queries.find(graph, "run", name)
    if (job := run.properties["job"]) != "reconstruction":
        raise InputError(f"{name!r} is a run of the kind {job}. Name one that `reconstruct` made.")
    return run


def request_of(run: "queries.Entry", options: list[str]) -> dict[str, Any]:
    """The options that give the run's inputs and method again. What it read from files, it has recorded."""
    held = run.properties
    given = {name: held[name] for name in options if held.get(name) is not None}
    for name in ("receptors", "regulators", "proteins", "receptor_list", "regulator_list"):
        given.pop(name, None)
    if "receptor_list" in held or {"pathway", "genes", "objective"}.isdisjoint(held):
        given.pop("genes", None)
        given |= {role: held[role] for role in ("receptors", "regulators") if held.get(role)}
    return given | {
        "proteins": held.get("kept_proteins"),
        "computed_filter": held.get("comppi_filter") == "computed",
        "repeats": 0,
    }
