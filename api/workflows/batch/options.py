"""Many reconstructions or trainings at once. A batch takes every option of the workflow that it repeats."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from cellwiring.api.options import Help, check_range
from cellwiring.api.signatures import options_of
from cellwiring.api.workflows.runs.reconstruction import reconstruct
from cellwiring.api.workflows.runs.training import train
from cellwiring.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_RESAMPLES = 100_000


def _batch_of(workflow: Callable[..., Any], items: str, *, threads: bool) -> Callable[..., "pd.DataFrame"]:
    def batch(
        *,
        name: Annotated[str, Help("How the runs' names start.")],
        vary: Annotated[
            list[str] | None,
            Help("OPTION=A,B: make a run for each value. Repeat it for a grid. * means all that are loaded."),
        ] = None,
        resamples: Annotated[int, Help(f"Resample this often, to give each run's {items} a stability.")] = 0,
        resample_noise: Annotated[float, Help("The standard deviation of the resampling's noise.")] = 0.1,
        resample_seed: Annotated[int, Help("The seed of that noise.")] = 0,
        workers: Annotated[int | None, Help("How many local cores to use. By default, all.")] = None,
        cluster: Annotated[str | None, Help("The address of a Dask scheduler to use instead.")] = None,
        replace: Annotated[
            bool, Help("Replace runs of these names that have other options or data.")
        ] = False,
        fresh: Annotated[bool, Help("Compute finished runs again, though nothing has changed.")] = False,
        **options: Any,
    ) -> "pd.DataFrame":
        check_range("--resamples", resamples, 0, MAX_RESAMPLES)
        check_range("--resample-noise", resample_noise, 0, 10)
        check_range("--resample-seed", resample_seed, 0, 2**53)
        check_range("--workers", workers, 1, 1024)
        if workers is not None and cluster is not None:
            raise InputError("--workers counts local cores, and cannot go with --cluster.")
        if not resamples and (resample_noise, resample_seed) != (0.1, 0):
            raise InputError("--resample-noise and --resample-seed need --resamples.")
        import pandas as pd

        from cellwiring.api.workflows.batch import grid, reruns, running
        from cellwiring.api.workflows.batch.workers import local, on_cluster

        sampling = reruns.Resampling(resamples, resample_noise, resample_seed)
        members = grid.members(workflow, name, vary or [], options)
        duties = reruns.duties(workflow, members, sampling, replace=replace, fresh=fresh)
        skipped = [not duty.pending for duty in duties]
        if pending := [duty for duty in duties if duty.pending]:
            with local(workers, threads=threads) if cluster is None else on_cluster(cluster) as pool:
                running.Batch(workflow, items, name, sampling, pool).run(pending)
        return pd.DataFrame(running.account(duties, skipped, sampling))

    own = {n: p for n, p in inspect.signature(batch).parameters.items() if p.kind is p.KEYWORD_ONLY}
    inherited = [
        inspect.Parameter(
            option.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None if option.required else option.default,  # a required one may be varied instead
            annotation=Annotated[option.type | None if option.required else option.type, option.help],
        )
        for option in options_of(workflow)
        if option.name not in ("name", "replace")
    ]
    batch.__signature__ = inspect.Signature([*own.values(), *inherited])  # type: ignore[attr-defined]
    batch.__name__ = batch.__qualname__ = f"batch_{workflow.__name__}"
    batch.__doc__ = (
        f"Run `{workflow.__name__}` over a grid of options, or with resamples. Skips finished runs."
    )
    return batch


batch_reconstruct = _batch_of(reconstruct, "edges", threads=True)
batch_train = _batch_of(train, "gates", threads=False)
