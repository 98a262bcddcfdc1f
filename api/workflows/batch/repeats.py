"""Running a method, and then repeating it under noise and for shuffled inputs."""

from dataclasses import dataclass
from typing import Annotated, Any

from cellwiring import engine
from cellwiring.engine.errors import InputError
from cellwiring.engine.options import Option, Options
from cellwiring.engine.progress import Progress

USUAL_REPEATS, MAX_REPEATS = 100, 10_000
MOST_EDGES, MOST_GIVEN = 1_000_000, 2_000
"""Up to here the usual repeats take seconds. A clock would make results differ by machine."""


@dataclass(frozen=True, kw_only=True)
class Repetition(Options):
    repeats: Annotated[
        int | None,
        Option(
            "For robustness and specificity, repeat it this often under noise, and as often for "
            "shuffled inputs. "
            f"By default {USUAL_REPEATS} for steiner, signed and walk, and otherwise 0.",
            0,
            MAX_REPEATS,
        ),
    ] = None
    seed: Annotated[int, Option("The seed of whatever is random.", 0, 2**63 - 1, advanced=True)] = 0
    workers: Annotated[
        int | None,
        Option("How many local cores repeat it. By default, all.", 1, 1024, advanced=True, local=True),
    ] = None
    cluster: Annotated[
        str | None, Option("The address of a Dask scheduler to use instead.", advanced=True, local=True)
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.workers is not None and self.cluster is not None:
            raise InputError("`workers` counts local cores, and cannot go with `cluster`.")

    def count(self, method: "engine.Method", data: Any, notices: list[str]) -> int:
        if self.repeats is not None or not method.repeats_by_default:
            return self.repeats or 0
        values = engine.part_of(data, engine.ProteinValues)
        samples = len(values.samples) if values and method.joint_samples else 1
        edges, given = len(engine.network_of(data).tail), len(engine.given_proteins(data))
        if edges * samples**2 <= MOST_EDGES // (2 if samples > 1 else 1) and given <= MOST_GIVEN:
            return USUAL_REPEATS
        notices.append(
            "Robustness and specificity would take more than seconds here. To get them, pass "
            f"`repeats` {USUAL_REPEATS}."
        )
        return 0


@dataclass(frozen=True)
class Repeated:
    """A task's `compute`. The result gains the measured values, and the confidence that its repeats give."""

    method: "engine.Method"
    repeats: int = 0
    seed: int = 0
    workers: int | None = None
    cluster: str | None = None

    def __call__(self, data: Any, progress: Progress) -> "engine.Reconstruction":
        if not self.repeats:
            return engine.with_values(self.method.run(data, progress), data)
        from cellwiring.api.workflows.batch.workers import local, on_cluster  # slow to import

        with on_cluster(self.cluster) if self.cluster else local(self.workers, threads=True) as workers:
            result = engine.with_values(self.method.run(data, lambda _: progress(0)), data)
            done = 0

            def advance(count: int) -> None:
                nonlocal done
                progress(done := done + count)

            counts = workers.tally(engine.Repeats(self.method, data, self.seed), 2 * self.repeats, advance)
        return engine.with_confidence(result, data, counts)
