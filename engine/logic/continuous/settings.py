"""The options of a continuous training. This module is quick to import."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.boolean.settings import LARGEST, Inference, Method
from cellwiring.engine.options import Names, Option, Options, check_choice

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
class ContinuousSettings(CnorodeOptions, Inference):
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
