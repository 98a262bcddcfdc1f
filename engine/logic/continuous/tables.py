"""A trained continuous model as tables, and the model again from those tables."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork, distances
from cellwiring.engine.data.table import Table
from cellwiring.engine.logic.candidates.added_links import Offer
from cellwiring.engine.logic.candidates.mechanisms import Mechanism
from cellwiring.engine.logic.continuous.circuit import Name
from cellwiring.engine.logic.continuous.ensemble import Ensemble
from cellwiring.engine.logic.continuous.equations import Equations
from cellwiring.engine.logic.continuous.model import ContinuousModel, interval
from cellwiring.engine.logic.continuous.training import BETTER, ContinuousTraining, mse

Rows = Sequence[Mapping[str, Any]]
_ERRORS = ("held_out_mse", "network_held_out_mse", "mean_held_out_mse", "ridge_held_out_mse")
_OF_READOUTS = ("baseline", "held-out mse")


class ContinuousFindings(NamedTuple):
    """`Findings`, and the strengths, which go on edges."""

    tables: Sequence[Table]
    summary: Mapping[str, Any]
    notices: Sequence[str]
    strengths: Rows


def findings(
    trained: ContinuousTraining,
    pkn: LogicNetwork,
    offers: Mapping[Gate, Offer],
    paths: Sequence[Mechanism],
    inhibitions: Iterable[Any],
    notices: Sequence[str],
) -> ContinuousFindings:
    model, equations = trained.model, trained.model.fits.equations
    apart = sorted(trained.differences, key=lambda each: (not each.differs, -abs(each.difference)))
    links = [
        {"rule": link.rule, "selected": link in trained.gains, "held_out_gain": trained.gains.get(link)}
        | {
            "methods": offer.methods,
            "via": offer.via,
            "pin_factor": offer.pin_factor if offer.cost < math.inf else None,
        }
        for link, offer in sorted(offers.items(), key=lambda item: -trained.gains.get(item[0], -math.inf))
    ]
    penalties = [
        {"noise": each.noise, "bypass": each.bypass, "off_target": each.off_target}
        | {"differences": each.differences if apart else None, "fits": trained.penalties.count(each)}
        for each in sorted(set(trained.penalties))
    ]
    cues = [
        {"role": cue[0], "species": cue[1], "top_dose": top, "graded": cue in equations.graded}
        for cue, top in equations.top_doses.items()
    ]
    rows: dict[tuple[str, str], Rows] = {
        ("errors", "ReadoutError"): _errors(trained),
        ("unseen_inhibitors", "UnseenInhibitor"): [each._asdict() for each in trained.unseen],
        ("differences", "Difference"): [
            {"rule": each.gate.rule, **each._asdict(), "differs": each.differs} for each in apart
        ],
        ("inhibitions", "Inhibition"): [each._asdict() for each in inhibitions],
        ("links", "OfferedLink"): links,
        ("mechanisms", "Route"): [_route(path) for path in paths],
        ("fit", "FittedValue"): _fit(trained),
        ("cues", "Cue"): cues,
        ("penalties", "Penalty"): penalties,
        ("samples", "Parameter"): _parameters(model),
    }
    tables = [
        Table(name, label, {key: [row[key] for row in held] for key in held[0] if key != "gate"})
        for (name, label), held in rows.items()
        if held
    ]
    errors = dict(zip(_ERRORS, map(trained.mse, trained.held_out), strict=True))
    summary: dict[str, Any] = {key: value for key, value in errors.items() if not math.isnan(value)}
    if summary:
        summary |= {
            f"beats_{name}": errors[_ERRORS[0]] < BETTER * errors[f"{name}_held_out_mse"]
            for name in ("mean", "ridge")
        }
    summary |= {
        "mse": trained.mse(trained.fitted),
        "strengths": len(trained.strengths),
        "added_links": [link.rule for link in trained.gains],
        "differing_links": sorted({each.gate.rule for each in apart if each.differs}),
        "baseline_time": model.times[0],
        "fitted_times": list(model.times[1:]),
        "cell_lines": list(model.fits.cell_lines),
        "readouts": list(model.readouts),
        "model_species": list(model.species),
        "idle_species": sorted(
            set(pkn.species) - set(model.species) - set(distances(model.readouts, pkn.sources()))
        ),
        "integration_step": equations.step,
        "bounded": model.bounded,
    }
    clamps = [(line, *clamp) for line, clamps in model.mutations.items() for clamp in clamps.items()]
    for key, column in zip(("lines", "species", "levels"), zip(*clamps, strict=True), strict=False):
        summary[f"clamped_{key}"] = list(column)
    strengths = [
        {
            **{key: value for key, value in each._asdict().items() if key != "gate" and value == value},
            "rule": each.gate.rule,
            "output": each.gate.output,
            "inputs": each.gate.inputs,
            "origin": "added"
            if each.gate in trained.gains
            else "pkn"
            if each.gate in pkn.gates
            else "compressed",
        }
        for each in trained.strengths
    ]
    return ContinuousFindings(tables, summary, notices, strengths)


def _route(path: Mechanism) -> dict[str, Any]:
    places = [">".join(each) for each in path.compartments] if path.compartments else None
    named = {key: getattr(path, key) for key in ("source", "target", "rank", "score", "signaling_score")}
    return named | {"path": path.proteins, "compartments": places}


def _errors(trained: ContinuousTraining) -> Rows:
    return [
        {"readout": name}
        | {
            key: mse(predicted[:, :, column], trained.data.values[:, :, column])
            for key, predicted in zip(("mse", *_ERRORS), (trained.fitted, *trained.held_out), strict=True)
        }
        for column, name in enumerate(trained.model.readouts)
        if name in trained.measured
    ]


def _fit(trained: ContinuousTraining) -> Rows:
    data, model, rows = trained.data, trained.model, []
    for time, index, column in np.argwhere(~np.isnan(data.values)).tolist():
        condition, at = data.conditions[index], (time, index, column)
        rows.append(
            {
                "cell_line": condition.cell_line or None,
                "condition": index + 1,
                "stimuli": list(condition.stimuli),
                "inhibitors": list(condition.inhibitors),
                "doses": [
                    *map(float, condition.stimuli.values()),
                    *map(float, condition.inhibitors.values()),
                ],
                "time": model.times[time - len(data.times)],
                "readout": model.readouts[column],
                "measured": data.values[at],
                "predicted": trained.fitted[at],
                "held_out": trained.held_out.predicted[at],
                "held_out_network": trained.held_out.network[at],
                "held_out_ridge": trained.held_out.ridge[at],
            }
        )
    return rows


def _parameters(model: ContinuousModel) -> Rows:
    rows: list[tuple[Any, ...]] = []
    for index, line in enumerate(model.fits.cell_lines):
        fits, resamples = model.fits.values[index], model.resamples.values[index]
        values = fits.mean(axis=1)
        numbers = zip(values, *interval(resamples, values), fits, resamples, strict=True)
        rows += [(*name, line, *each) for name, each in zip(model.fits.names, numbers, strict=True)]
        for kind, table in zip(_OF_READOUTS, (model.baselines, model.errors), strict=True):
            rows += [
                (kind, name, line, value, *[None] * 4)
                for name, value in zip(model.readouts, table[index], strict=True)
            ]
    keys = "kind", "of", "cell_line", "value", "low", "high", "fits", "resamples"
    return [dict(zip(keys, row, strict=True)) for row in rows]


def restore(summary: Mapping[str, Any], strengths: Rows, cues: Rows, samples: Rows) -> ContinuousModel:
    """From the properties of a run, and three of its tables."""
    gates = [Gate.of(map(Input, row["inputs"], row["signs"]), row["output"]) for row in strengths]
    lines, readouts = tuple(summary["cell_lines"]), tuple(summary["readouts"])
    fitted = [row for row in samples if row["kind"] not in _OF_READOUTS]
    names = tuple(dict.fromkeys(Name(row["kind"], row["of"]) for row in fitted))
    equations = Equations(
        LogicNetwork.of(gates, summary["model_species"]),
        {(row["role"], row["species"]): row["top_dose"] for row in cues},
        readouts,
        frozenset(of for kind, of in names if kind == "loading"),
        frozenset((row["role"], row["species"]) for row in cues if row["graded"]),
        summary.get("integration_step"),
        "sigmoid" if summary["equations"] == "sigmoid" else summary["transfer"],
        summary["absent_stimulus"],
    )
    fits, resamples = (
        Ensemble(
            equations,
            lines,
            names,
            np.array([row[key] for row in fitted]).reshape(len(lines), len(names), -1),
        )
        for key in ("fits", "resamples")
    )
    baselines, errors = (
        np.array([row["value"] for row in samples if row["kind"] == kind], float).reshape(len(lines), -1)
        for kind in _OF_READOUTS
    )
    mutations: dict[str, dict[str, int]] = {}
    clamped = (summary.get(f"clamped_{key}", ()) for key in ("lines", "species", "levels"))
    for line, species, level in zip(*clamped, strict=True):
        mutations.setdefault(line, {})[species] = level
    times = (summary["baseline_time"], *summary["fitted_times"])
    return ContinuousModel(fits, resamples, summary["bounded"], times, baselines, errors, mutations)
