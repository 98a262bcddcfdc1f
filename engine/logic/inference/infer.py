"""Running the chosen methods of inference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cellwiring.engine.data.experiment import Experiment
from cellwiring.engine.data.logic_network import Gate, LogicNetwork
from cellwiring.engine.errors import InputError, listing
from cellwiring.engine.logic.boolean.checks import without_links_into_stimuli
from cellwiring.engine.logic.boolean.settings import Settings
from cellwiring.engine.logic.candidates.integration import Claim
from cellwiring.engine.logic.inference import bayesian
from cellwiring.engine.logic.inference.feed import Effect, feed
from cellwiring.engine.logic.inference.observations import Observations


@dataclass(frozen=True)
class Inference:
    """A data-driven network."""

    method: str
    claims: Sequence[Claim]
    effects: Sequence[Effect] = ()
    """FEED's ranking."""
    notices: Sequence[str] = ()

    @property
    def links(self) -> dict[Gate, float | None]:
        """Each link with its highest score."""
        ascending = sorted(self.claims, key=lambda claim: (claim.gate, claim.score or 0))
        return {claim.gate: None if claim.score is None else float(claim.score) for claim in ascending}


def infer(
    method: str, pkn: LogicNetwork, experiment: Experiment, time: float, settings: Settings
) -> Inference:
    """FEED reads every time. The other methods read `time`, and with `later_times` each later one too."""
    if method == "feed":
        tables = feed(experiment, settings.feed_k, settings.feed_error, settings.feed_relative_error)
        claims = [claim for claim in tables.claims() if _is_usable(claim.gate, experiment)]
        return Inference(method, claims, tables.ranking())

    times = [t for t in experiment.times if t == time or (settings.later_times and t > time)]
    observations = [Observations.of(experiment, t) for t in times]
    claims = [claim for observed in observations for claim in _statistical(method, observed, pkn)]
    notices = []
    if method == "bayesian" and len(experiment.readouts) > bayesian.MAX_EXACT:
        notices.append(
            f"With more than {bayesian.MAX_EXACT} readouts, the Bayesian network comes from a local search."
        )
    return Inference(method, claims, notices=notices)


def own_network(network: LogicNetwork, kept: LogicNetwork, experiment: Experiment) -> Inference:
    """A user's network in the place of an inferred one. `kept` is the compressed PKN."""
    named = {name for gate in network.gates for name in gate.species}
    if unknown := sorted(named - set(kept.species)):
        raise InputError(
            f"The compressed PKN lacks these species of your network: {listing(unknown)}. "
            f"Keep to its species: {listing(kept.species, 60)}."
        )
    network, notices = without_links_into_stimuli(network, experiment, "your network")
    if unusable := [gate.rule for gate in network.gates if not _is_usable(gate, experiment)]:
        raise InputError(f"Your network has self-loops: {listing(unusable)}. Remove them.")
    return Inference("own", [Claim(gate) for gate in network.gates], notices=notices)


def _is_usable(gate: Gate, experiment: Experiment) -> bool:
    return gate.output not in {*experiment.stimuli, *(name for name, _ in gate.inputs)}


def _statistical(method: str, observed: Observations, pkn: LogicNetwork) -> Iterable[Claim]:
    if method == "bayesian":
        return bayesian.bayesian(observed)
    from cellwiring.engine.logic.inference import mutual_information as mi  # pandas is slow to import

    rho = mi.correlations(observed)
    scores = {"aracne": mi.aracne, "clr": mi.clr}[method](mi.mutual_information(rho))
    return mi.oriented(observed, scores, rho, pkn)
