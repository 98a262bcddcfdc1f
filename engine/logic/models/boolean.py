"""Boolean models, as CellNOptR and CNORfeeder train them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import Normalisation, Settings
from cellwiring.engine.logic.model import ModelKind, TrainingData
from cellwiring.engine.name_lists import gate_rules, names
from cellwiring.engine.options import Declared, built, declared
from cellwiring.engine.progress import Progress

if TYPE_CHECKING:
    from cellwiring.engine.logic.boolean.result import Training


@dataclass(frozen=True, kw_only=True)
class Boolean(Settings, ModelKind):
    """Each species is on or off. The best model is found exactly, with a proof."""

    @classmethod
    def options(cls) -> Sequence[Declared]:
        mode, *others = declared(Normalisation)
        return [*declared(cls), replace(mode, name="normalise", type=mode.type | None, default=None), *others]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        infer, normalisation = tuple(names(given.get("infer") or ())), None
        if given.get("normalise") is not None:
            normalisation = built(Normalisation, given, mode=given["normalise"])
        elif raw := [option.name for option in declared(Normalisation) if given.get(option.name) is not None]:
            raise InputError(f"`{min(raw)}` concerns raw data. Add `normalise` time, ctrl, raw or log2.")
        if given.get("database") is not None:
            raise InputError(
                "`database` has no effect without `model` continuous. Use `network` for your own links."
            )
        for_added = ("pin", "interactome", "beta", "beta_path", "hidden_endpoints")
        idle = [name for name in for_added if given.get(name) is not None and given[name] is not False]
        if idle and not infer and given.get("network") is None:
            raise InputError(
                f"`{idle[0]}` concerns added links. Add `infer` feed, or another source of them."
            )
        return built(
            cls,
            given,
            normalisation=normalisation,
            infer=infer,
            ban=tuple(gate_rules(given.get("ban") or ())),
        )

    @property
    def parameters(self) -> dict[str, Any]:
        fields = asdict(self)
        how = fields.pop("normalisation") or {}
        fields |= {"normalise": how.pop("mode", None), **how}
        fields |= {"objective_name": fields.pop("objective"), "method": fields.pop("search")}
        return {
            k: list(v) if isinstance(v, tuple) else v
            for k, v in fields.items()
            if v not in (math.inf, -math.inf)
        }

    def fit(self, data: TrainingData, progress: Progress) -> "Training":
        from cellwiring.engine.logic.boolean.training import train  # clingo is slow to import

        result = train(
            data.pkn, data.experiment, self, own=data.own, pin=data.pin, interactome=data.interactome
        )
        return replace(result, notices=(*self._idle(data), *result.notices, *result.verdicts))

    def _idle(self, data: TrainingData) -> list[str]:
        """A notice for each changed setting that has no effect. A batch may vary what it depends on."""
        needs = {
            **dict.fromkeys(
                ("feed_k", "feed_error", "feed_relative_error"), ("feed" in self.infer, "`infer` feed")
            ),
            "max_models": (self.family, "`family`"),
            "mechanisms": (bool(data.pin or data.interactome), "`pin` or `interactome`"),
        }
        return [
            f"`{field}` has no effect without {needed}."
            for field, (met, needed) in needs.items()
            if not met and getattr(self, field) != getattr(Settings, field)
        ]
