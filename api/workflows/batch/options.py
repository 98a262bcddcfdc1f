"""The options of a batch, and of any work that is shared out."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Option, Options

if TYPE_CHECKING:
    from cellwiring.api.workflows.batch.workers import Workers


@dataclass(frozen=True, kw_only=True)
class Machines(Options):
    workers: Annotated[
        int | None,
        Option("How many local cores to use. By default, all.", 1, 1024, advanced=True, local=True),
    ] = None
    cluster: Annotated[
        str | None, Option("The address of a Dask scheduler to use instead.", advanced=True, local=True)
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.workers is not None and self.cluster is not None:
            raise InputError("`workers` counts local cores, and cannot go with `cluster`.")

    def started(self, *, threads: bool) -> AbstractContextManager["Workers"]:
        from cellwiring.api.workflows.batch.workers import local, on_cluster  # slow to import

        return on_cluster(self.cluster) if self.cluster else local(self.workers, threads=threads)


@dataclass(frozen=True, kw_only=True)
class BatchOptions(Machines):
    name: Annotated[str, Option("How the runs' names start.")]
    vary: Annotated[
        list[str] | None,
        Option("OPTION=A,B: make a run for each value. Repeat it for a grid. * means all that are loaded."),
    ] = None
    resamples: Annotated[
        int, Option("Resample this often, to give each run's edges or gates a stability.", 0, 100_000)
    ] = 0
    resample_noise: Annotated[float, Option("The standard deviation of the resampling's noise.", 0, 10)] = 0.1
    resample_seed: Annotated[int, Option("The seed of that noise.", 0, 2**53)] = 0
    replace: Annotated[bool, Option("Replace runs of these names that have other options or data.")] = False
    fresh: Annotated[bool, Option("Compute finished runs again, though nothing has changed.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.resamples and (self.resample_noise, self.resample_seed) != (0.1, 0):
            raise InputError("`resample_noise` and `resample_seed` need `resamples`.")
