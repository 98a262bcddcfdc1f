"""Training a Boolean model on an experiment."""

import math
from typing import Annotated

from cellwiring import engine, queries
from cellwiring.api.options import Help, NewName, Replace
from cellwiring.api.results import announced, run_properties
from cellwiring.api.training_run import TrainingRun
from cellwiring.queries.reporting import progress


def train(
    *,
    pkn: Annotated[str, Help("A loaded prior-knowledge network.")],
    experiment: Annotated[str, Help("A loaded experiment, with values from 0 to 1.")],
    name: NewName,
    alpha: Annotated[float, Help("The cost of each gate input, in units of squared error.")] = 0.001,
    max_gate_inputs: Annotated[int, Help("The most inputs that an added AND gate may have.")] = 2,
    time: Annotated[float | None, Help("The time to fit. By default, the first after the baseline.")] = None,
    time_limit: Annotated[float, Help("Seconds after which the best model so far is taken, or inf.")] = 60.0,
    replace: Replace = False,
) -> TrainingRun:
    """Find the Boolean model that best fits an experiment, and store it."""
    graph = queries.open_graph()
    used = queries.find(graph, "pkn", pkn), queries.find(graph, "experiment", experiment)
    queries.check_name(graph, "run", name, replace=replace)

    prior, data = queries.extract_pkn(graph, used[0]), queries.extract_experiment(graph, used[1])
    with progress("Searching for the best model"):
        result = engine.train(
            prior, data, alpha=alpha, max_gate_inputs=max_gate_inputs, time=time, time_limit=time_limit
        )
    properties = run_properties("training", "exact", result.notices)
    properties |= {"pkn": pkn, "experiment": experiment, "alpha": alpha, "max_gate_inputs": max_gate_inputs}
    properties["time_limit"] = None if time_limit == math.inf else time_limit
    with queries.new_entry(graph, "run", name, properties, replace=replace, used=used) as draft:
        queries.store_training(draft, result)
    return announced(TrainingRun(graph, queries.Entry(draft.properties)))
