"""Training a Boolean model on an experiment."""

import math
from collections.abc import Collection
from dataclasses import asdict
from typing import Annotated, Any, TypedDict, Unpack

from cellwiring import engine, queries
from cellwiring.api.options import Help, Names, NewName, Replace, names
from cellwiring.api.results.stored import announced, run_properties
from cellwiring.api.results.training import TrainingRun
from cellwiring.api.workflows.batch.delegation import computed
from cellwiring.engine.errors import InputError, listing, suggestion
from cellwiring.engine.logic.boolean.settings import Mode, Normalisation, Objective, Search, Settings
from cellwiring.queries.kinds import Kind
from cellwiring.queries.progress import progress

PknName = Annotated[str, Help("A loaded prior-knowledge network.")]
ExperimentName = Annotated[str, Help("A loaded experiment.")]


class Normalising(TypedDict, total=False):
    """The options that turn raw values into values from 0 to 1."""

    normalise: Annotated[
        Mode | None, Help("Normalise raw data: against the baseline, against controls, or as they stand.")
    ]
    ec50: Annotated[float | None, Help("Normalising: the relative change that gives 0.5. By default 0.5.")]
    hill: Annotated[float | None, Help("Normalising: the steepness of the response. By default 2.")]
    noise: Annotated[
        float | None, Help("Normalising: the share of a readout's maximum at which a value counts half.")
    ]
    detection: Annotated[float | None, Help("Normalising: lower values are missing. By default 0.")]
    saturation: Annotated[float | None, Help("Normalising: higher values are missing.")]
    min_change: Annotated[float | None, Help("Normalising: a change of at most this much is none.")]


def train(
    *,
    pkn: PknName,
    experiment: ExperimentName,
    name: NewName,
    infer: Annotated[
        Names | None, Help("Infer missing links by feed, aracne, clr or bayesian, or several.")
    ] = None,
    network: Annotated[str | None, Help("Your own inferred network, loaded as a PKN.")] = None,
    pin: Annotated[str | None, Help("A loaded PIN, to weigh the added links and explain them.")] = None,
    interactome: Annotated[
        str | None, Help("A loaded interactome to explain added links, in place of the PIN.")
    ] = None,
    localization: Annotated[
        str | None, Help("Scores for mechanisms. Not needed while there is one set.")
    ] = None,
    alpha: Annotated[float, Help("The cost of each gate input, in units of squared error.")] = Settings.alpha,
    beta: Annotated[
        float | None, Help("How many times more an added gate costs. By default, cross-validated.")
    ] = None,
    beta_path: Annotated[bool, Help("Trace the optimum over every beta, though a beta is given.")] = False,
    folds: Annotated[int, Help("The folds of conditions in cross-validation.")] = Settings.folds,
    max_gate_inputs: Annotated[
        int, Help("The most inputs that an added AND gate may have.")
    ] = Settings.max_gate_inputs,
    ban: Annotated[
        Names | None, Help("Gates, like A=B, that may not be selected, even within an AND.")
    ] = None,
    time: Annotated[float | None, Help("The time to fit. By default, the first after the baseline.")] = None,
    later_times: Annotated[bool, Help("Fit each later time too, in stages, to find late feedback.")] = False,
    family: Annotated[
        bool, Help("List all models within the tolerances, and predict untried conditions.")
    ] = False,
    fit_tolerance: Annotated[float, Help("The family: how much higher the MSE may be; 0.1 is 10%.")] = 0.0,
    size_tolerance: Annotated[int, Help("The family: how many more inputs a model may have.")] = 0,
    max_models: Annotated[int, Help("The family: the most models to list.")] = Settings.max_models,
    mechanisms: Annotated[
        int, Help("How many protein paths to find for each added link.")
    ] = Settings.mechanisms,
    hidden_endpoints: Annotated[bool, Help("Let inferred links start and end at hidden species.")] = False,
    feed_k: Annotated[float, Help("FEED: the standard deviations that make an effect.")] = Settings.feed_k,
    feed_error: Annotated[float, Help("FEED: the standard deviation of any value.")] = Settings.feed_error,
    feed_relative_error: Annotated[float, Help("FEED: a further one, as a share of the value.")] = 0.0,
    search: Annotated[Search, Help("The genetic algorithm proves nothing.")] = "exact",
    objective: Annotated[Objective, Help("cellnoptr scores the baseline too, and scales alpha.")] = "mse",
    seed: Annotated[int, Help("For the genetic algorithm and the folds.")] = 0,
    time_limit: Annotated[
        float, Help("Seconds for each step, after which its best so far is taken; or inf.")
    ] = 60.0,
    replace: Replace = False,
    **normalising: Unpack[Normalising],
) -> TrainingRun:
    """Find and store the Boolean model that best fits an experiment, and the links that the PKN lacks."""
    settings = Settings(
        normalisation=_normalisation(normalising),
        time=time,
        later_times=later_times,
        infer=tuple(names(infer or ())),
        feed_k=feed_k,
        feed_error=feed_error,
        feed_relative_error=feed_relative_error,
        hidden_endpoints=hidden_endpoints,
        max_gate_inputs=max_gate_inputs,
        ban=tuple(names(ban or ())),
        alpha=alpha,
        beta=beta,
        beta_path=beta_path,
        folds=folds,
        objective=objective,
        search=search,
        seed=seed,
        time_limit=time_limit,
        family=family,
        fit_tolerance=fit_tolerance,
        size_tolerance=size_tolerance,
        max_models=max_models,
        mechanisms=mechanisms,
    )
    for_added = {"--pin": pin, "--interactome": interactome, "--beta": beta, "--beta-path": beta_path or None}
    for_added["--hidden-endpoints"] = hidden_endpoints or None
    if (
        not settings.infer
        and network is None
        and (idle := [o for o, v in for_added.items() if v is not None])
    ):
        raise InputError(f"{idle[0]} concerns added links. Add --infer feed, or another source of them.")
    if localization is not None and pin is None and interactome is None:
        raise InputError("--localization concerns mechanisms. Add --pin or --interactome.")
    notices = _idle(settings, physical=pin is not None or interactome is not None, own=network is not None)

    graph = queries.open_graph()
    wanted: dict[str, tuple[Kind, str | None]] = {
        "pkn": ("pkn", pkn),
        "experiment": ("experiment", experiment),
        "network": ("pkn", network),
        "pin": ("pin", pin),
        "interactome": ("interactome", interactome),
    }
    used = {
        role: queries.find(graph, kind, given) for role, (kind, given) in wanted.items() if given is not None
    }
    queries.check_name(graph, "run", name, replace=replace)
    interactions = used.get("interactome") or used.get("pin")
    if interactions and interactions.properties.get("costs"):
        raise InputError(
            f"The weights of {interactions.name!r} are costs, and mechanisms need probabilities."
        )

    prior, data = (
        queries.extract_pkn(graph, used["pkn"]),
        queries.extract_experiment(graph, used["experiment"]),
    )
    physical, maps = _physical(graph, used, localization, prior.species, notices)
    own = None if network is None else queries.extract_pkn(graph, used["network"])
    with progress("Searching for the best model"):
        result = computed(engine.train, prior, data, settings, own=own, **physical)

    properties = run_properties("training", search, [*notices, *result.notices]) | _recorded(settings)
    properties |= {role: dataset.name for role, dataset in used.items()}
    datasets = {dataset.id: dataset for dataset in (*used.values(), *maps)}.values()

    def content(draft: "queries.Draft") -> None:
        queries.store_training(draft, result, interactions.id if interactions else None)

    entry = queries.store(graph, "run", name, properties, content, replace=replace, used=datasets)
    return announced(TrainingRun(graph, entry))


def _normalisation(options: Normalising) -> Normalisation | None:
    if unknown := sorted(set(options) - Normalising.__optional_keys__):
        raise TypeError(
            f"There is no option {unknown[0]!r}.{suggestion(unknown[0], Normalising.__optional_keys__)}"
        )
    given: dict[str, Any] = {option: value for option, value in options.items() if value is not None}
    if "normalise" in given:
        return Normalisation(given.pop("normalise"), **given)
    if given:
        raise InputError(
            f"--{min(given).replace('_', '-')} concerns raw data. Add --normalise time, ctrl or raw."
        )
    return None


def _idle(settings: Settings, *, physical: bool, own: bool) -> list[str]:
    """A notice for each setting that was changed and has no effect. A batch may vary what it depends on."""
    validated = (own or bool(settings.infer)) and (settings.beta is None or settings.beta_path)
    needs = {
        **dict.fromkeys(
            ("feed_k", "feed_error", "feed_relative_error"), ("feed" in settings.infer, "--infer feed")
        ),
        "folds": (validated, "a beta path"),
        "max_models": (settings.family, "--family"),
        "mechanisms": (physical, "--pin or --interactome"),
    }
    return [
        f"--{field.replace('_', '-')} has no effect without {needed}."
        for field, (met, needed) in needs.items()
        if not met and getattr(settings, field) != getattr(Settings, field)
    ]


def _physical(
    graph: "queries.Graph",
    used: dict[str, "queries.Entry"],
    localization: str | None,
    species: Collection[str],
    notices: list[str],
) -> tuple[dict[str, "engine.Physical"], list["queries.Entry"]]:
    """The PIN and the interactome, where named, and the maps of species. Adds to `used` and `notices`."""
    roles = [role for role in ("pin", "interactome") if role in used]
    if not roles:
        return {}, []
    scores = None
    if dataset := queries.find_or_only(graph, "localization", localization):
        used["localization"], scores = dataset, queries.extract_localization(graph, dataset)
    proteins, maps = queries.extract_proteins(graph, used["pkn"])
    mapped = {name.casefold() for name in proteins}
    physical: dict[str, engine.Physical] = {}
    for role in roles:
        named = queries.namesakes(graph, used[role], [s for s in species if s.casefold() not in mapped])
        if named:
            pairs = listing(f"{name} as {protein}" for name, protein in sorted(named.items()))
            notices.append(f"Found {len(named)} species in {used[role].name!r} by name: {pairs}.")
            maps += queries.entries(graph, "identifiers")
        network = queries.extract_subgraph(graph, used[role], queries.Cut())
        matcher = queries.Matcher(graph, used[role], network.proteins, notices, maps)
        located = None if dataset is None or scores is None else matcher.in_own_ids(dataset, scores)
        physical[role] = engine.Physical(network, proteins | {s: {p} for s, p in named.items()}, located)
    return physical, maps


def _recorded(settings: Settings) -> dict[str, Any]:
    """The settings as properties of the run, under the names of their options."""
    fields = asdict(settings)
    how = fields.pop("normalisation") or {}
    fields |= {"normalise": how.pop("mode", None), **how, "objective_name": fields.pop("objective")}
    del fields["search"]  # the run has it as its method
    return {
        k: list(v) if isinstance(v, tuple) else v for k, v in fields.items() if v not in (math.inf, -math.inf)
    }
