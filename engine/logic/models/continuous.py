"""Continuous logic models: steady states for one time, and logic ODEs for a time course."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.continuous.settings import ContinuousSettings
from cellwiring.engine.logic.model import ModelKind, TrainingData
from cellwiring.engine.name_lists import assignments
from cellwiring.engine.options import built
from cellwiring.engine.progress import Progress

if TYPE_CHECKING:
    from cellwiring.engine.logic.continuous.tables import ContinuousFindings


@dataclass(frozen=True, kw_only=True)
class Continuous(ContinuousSettings, ModelKind):
    """Each species has a level, and each link a strength. It predicts doses, time courses and cell lines."""

    total = 100

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        sources = [name for name in ("infer", "network", "database") if given.get(name)]
        if sources and given.get("equations") == "cnorode":
            raise InputError(
                f"CNORode's equations take no added links. Leave out `{sources[0]}` or `equations`."
            )
        if not sources and (
            idle := [name for name in ("pin", "interactome", "hidden_endpoints") if given.get(name)]
        ):
            raise InputError(f"`{idle[0]}` concerns added links. Add `infer` all, or another source of them.")
        lists: dict[str, Any] = {
            name: tuple(assignments(given.get(name) or ())) for name in ("infer", "goal", "mutations")
        }
        return built(cls, given, **lists)

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self).items()
        }

    def fit(self, data: TrainingData, progress: Progress) -> "ContinuousFindings":
        from cellwiring.engine.logic.continuous.study import study  # numba is slow to import

        return study(data, self, progress)
