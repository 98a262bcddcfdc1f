"""Continuous logic models: steady states for one time, and logic ODEs for a time course."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import LARGEST, Inference, Method
from cellwiring.engine.logic.model import ModelKind, TrainingData
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import Names, Option, Options, built, check_choice
from cellwiring.engine.progress import Progress

if TYPE_CHECKING:
    from cellwiring.engine.logic.continuous.tables import ContinuousFindings

Transfer = Literal["linear", "hill", "normhill", "eduati"]


@dataclass(frozen=True, kw_only=True)
class CnorodeOptions(Options):
    equations: Annotated[
        Literal["sigmoid", "cnorode"], Option("cnorode fits CNORode's own equations.", advanced=True)
    ] = "sigmoid"
    transfer: Annotated[Transfer, Option("CNORode's transfer function, 1 to 4.", advanced=True)] = "normhill"
    absent_stimulus: Annotated[
        float, Option("CNORode: the level of a stimulus that is not given.", 0, 1, advanced=True)
    ] = 0.0


@dataclass(frozen=True, kw_only=True)
class Continuous(CnorodeOptions, Inference, ModelKind):
    """Each species has a level, and each link a strength. It predicts doses, time courses and cell lines."""

    time: Annotated[float | None, Option("The one time to fit, as a steady state.", advanced=True)] = None
    goal: Annotated[
        Names,
        Option("Rank the experiment's drugs and pairs for this, like ERK=0. By default, all readouts low."),
    ] = ()
    mutations: Annotated[
        Names, Option("Species that are lost or always active, like PTEN=0 or HT29:BRAF=1.", advanced=True)
    ] = ()
    bypass: Annotated[
        bool,
        Option(
            "Let cues act outside the network where that predicts better.",
            flags="--bypass/--no-bypass",
            advanced=True,
        ),
    ] = True
    compress: Annotated[bool, Option("Bypass hidden species that only pass a signal on.", advanced=True)] = (
        False
    )
    folds: Annotated[
        int, Option("The folds of conditions in cross-validation; 0 for none.", 0, LARGEST, advanced=True)
    ] = 5
    seed: Annotated[int, Option("The seed of whatever is random.", 0, 2**63 - 1, advanced=True)] = 0

    def __post_init__(self) -> None:
        Options.__post_init__(self)
        for method in self.infer:
            check_choice("infer", method, (*get_args(Method), "all"))
        if self.folds == 1:
            raise InputError("`folds` is 1. Give 2 or more, or 0 for no cross-validation.")
        for name in ("transfer", "absent_stimulus") if self.equations == "sigmoid" else ():
            if getattr(self, name) != getattr(CnorodeOptions, name):
                raise InputError(f"`{name}` has no effect without `equations` cnorode.")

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
            name: tuple(names(given.get(name) or ())) for name in ("infer", "goal", "mutations")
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
