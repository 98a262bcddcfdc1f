from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import spearmanr

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import InputError
from cellwiring.engine.logic.candidates.integration import Claim, integrate
from cellwiring.engine.logic.inference import bayesian
from cellwiring.engine.logic.inference import mutual_information as mi
from cellwiring.engine.logic.inference.feed import feed
from cellwiring.engine.logic.inference.observations import Observations
from tests.engine.logic.generation import random_experiment, randoms
from tests.engine.logic.notation import factorial, gate, network, rules, train
from tests.engine.logic.reference import CASES, normalised_experiment, recorded, recorded_network

WITH_TABLES = [case for case in CASES if case != "TCell"]


def without_signs(gates):
    return [Gate.of((Input(name, 1) for name, _ in each.inputs), each.output) for each in gates]


def assert_integrated_alike(model, claims, experiment, theirs, *, all_inter=True, **options):
    """CNORfeeder lets a path of any sign meet a claim (B20), so claims with such a path are set aside.

    With its `allInter` off it adds only the unmet claims themselves, which are among the links that we add.
    """
    unsigned = LogicNetwork.of(without_signs(model.gates), model.species)

    def unmet(claim):
        plain = claim._replace(gate=without_signs([claim.gate])[0])
        return len(claim.gate.inputs) > 1 or integrate(unsigned, [plain], experiment, **options)

    wanted = list(filter(unmet, claims))
    ours = integrate(model, wanted, experiment, **options)
    assert (ours if all_inter else ours & {claim.gate for claim in wanted}) == set(map(gate, theirs))


@pytest.mark.parametrize("case", WITH_TABLES)
def test_feed_matches_cnorfeeder_except_for_b20_and_b22(shared, case):
    whole = normalised_experiment(shared, case)
    for run in recorded(shared, f"{case}/feed")["feed"]:
        given, experiment = run["parameters"], whole
        if "timePoint" in given:
            times = (whole.times[0], given["timePoint"])
            experiment = replace(whole, times=times, values=np.array([whole.at(time) for time in times]))
        tables = feed(experiment, given["k"], *given["measErr"])
        entries, by_stimulus, by_inhibitor = (
            np.array([run[key][name] for name in experiment.readouts]).reshape(tables.entries.shape)
            for key in ("tables", "negative_stimulus", "negative_inhibitor")
        )
        if (experiment.inhibited.sum(axis=1) > 1).any():  # B22: they mix in conditions with more inhibitors
            assert (tables.entries > 0).tolist() == (entries > 0).tolist()
            continue
        assert tables.entries.tolist() == entries.tolist()
        negative = np.broadcast_to(tables.of_stimuli[:, None] < 0, entries.shape)
        ours = np.concatenate([negative[entries > 0], tables.of_inhibitors[entries == 2] < 0])
        theirs = np.concatenate([by_stimulus[entries > 0], by_inhibitor[entries == 2]]) != 0
        # B22: with several times, any dip makes their link negative.
        assert (ours == theirs).all() if len(experiment.times) == 2 else (ours <= theirs).all()

        claims = list(tables.claims())
        if (ours != theirs).any():
            continue
        if run.get("ddn_without_model"):
            assert {claim.gate for claim in claims} == set(map(gate, run["ddn_without_model"]))
        for setting in run.get("integration", []):
            model = recorded_network(shared, case, setting["model"])
            options = {"all_inter": setting["allInter"], "hidden_endpoints": not setting["compressed"]}
            assert_integrated_alike(model, claims, experiment, setting["added"], **options)


@pytest.mark.parametrize("case", WITH_TABLES)
def test_the_ranking_matches_cnorfeeder_except_for_b23(shared, case):
    """Theirs omits effects that their tables report: falls, and those with a value or control missing."""
    experiment = normalised_experiment(shared, case)
    effects, mixed = feed(experiment).ranking(), (experiment.inhibited.sum(axis=1) > 1).any()
    ours = {" -> ".join(filter(None, effect[:3])): effect for effect in effects}
    theirs = {
        row["link"]: row["k"] for row in recorded(shared, f"{case}/feed")["links_ranking"] if row["k"] > 1e-9
    }
    untreated = not np.hstack([experiment.stimulated, experiment.inhibited]).any(axis=1).all()
    for link, effect in ours.items():
        if mixed and effect.inhibitor:  # B22
            continue
        if effect.sign < 0:
            assert theirs.get(link, 0) <= effect.score + 1e-6
        elif link in theirs:
            assert theirs[link] == pytest.approx(effect.score, abs=1e-6)
        else:
            gaps = np.isnan(experiment.values[:, :, experiment.readouts.index(effect.readout)]).any()
            assert gaps or effect.score < 1e-9 or not (untreated or effect.inhibitor)
    assert mixed or theirs.keys() <= ours.keys()


@pytest.mark.parametrize("case", CASES)
def test_mutual_information_matches_minet_except_for_b20_and_b24(shared, case):
    experiment, theirs = normalised_experiment(shared, case), recorded(shared, f"{case}/mutual_information")
    observed = Observations.of(experiment, experiment.times[1])
    rho = mi.correlations(replace(observed, values=np.nan_to_num(observed.values)))  # B24: missing read as 0
    information, expected = mi.mutual_information(rho), np.array(theirs["mi_matrix"], float)
    assert list(observed.names) == theirs["variables"]
    if len(observed.values) < 3:
        assert not information.any()  # two points always lie on a line
        return
    np.testing.assert_allclose(information, np.nan_to_num(expected), atol=1e-9)
    scores = {"ARACNE": mi.aracne(information), "CLR": mi.clr(information)}
    pkn = recorded_network(shared, case, "pkn")
    for run in theirs["networks"]:
        if "edges" not in run:
            assert np.isnan(expected).any()  # B24: a constant variable crashes it
            continue
        guide = pkn if run["oriented_with_pkn"] else replace(pkn, gates=())
        ours = without_signs(claim.gate for claim in mi.oriented(observed, scores[run["method"]], rho, guide))
        # R loses the name of a lone inhibitor's column, and with it any path of the PKN.
        lost = {observed.names[observed.stimuli]} if "valueInhibitors" in str(run["edges"]) else set()
        edges = {gate(f"{a}={b}") for a, _, b in run["edges"] if "valueInhibitors" not in (a, b)}
        assert {link for link in ours if lost.isdisjoint(link.species)} == edges
        for all_inter in True, False:
            if not lost and "added" in (
                added := run.get(f"mapDDN2model_allInter_{str(all_inter).lower()}", {})
            ):
                model = recorded_network(shared, case, "expanded_2")
                assert_integrated_alike(
                    model, list(map(Claim, ours)), experiment, added["added"], all_inter=all_inter
                )


def test_b20_the_sign_of_a_path_counts_and_hidden_species_are_an_option():
    experiment = factorial("A", B=[0, 1])
    assert rules(integrate(network("A=B"), [Claim(gate("!A=B"))], experiment)) == {"!A=B"}
    chain, claim = network("A=H H=B"), [Claim(gate("A=B"))]
    assert rules(integrate(chain, claim, experiment)) == {"A=B"}
    assert not integrate(chain, claim, experiment, hidden_endpoints=True)
    assert rules(integrate(network("A=H G=B"), claim, experiment, hidden_endpoints=True)) == {
        "A=B",
        "A=G",
        "H=B",
        "H=G",
    }


def test_b21_added_links_join_and_gates_and_none_means_none():
    training = train(network("A=Y", "B"), factorial("AB", Y=[0, 0, 0, 1]), own=network("B=Y"), beta=10)
    assert rules(training.added_links) == {"A+B=Y"}
    nothing = train(network("A=Y"), factorial("A", Y=[0, 1]), infer=("feed",), beta=1e6)
    assert (nothing.offer.inferred, rules(nothing.model.gates)) == ({}, {"A=Y"})


def test_b22_one_inhibitor_at_a_time_and_the_sign_of_the_significant_time():
    experiment = factorial("S", "PQ", times=(0.0, 10.0, 30.0), Y=[0, 0, 0, 0, 1, 0, 1, 0])
    experiment.values[1] = 0
    experiment.values[1, 0] = 0.01
    tables = feed(experiment)
    assert tables.entries[0, :, 0].tolist() == [1, 2]
    assert rules(claim.gate for claim in tables.claims()) == {"S=Q", "Q=Y"}


def test_b23_a_readout_that_is_switched_off_is_ranked():
    (effect,) = feed(factorial("A", Y=[1, 0])).ranking()
    assert (effect.score, effect.sign, effect.significant) == (pytest.approx(5), -1, True)


@pytest.mark.parametrize("method", ["aracne", "clr", "bayesian"])
def test_b24_signs_constants_and_missing_values(method):
    experiment = factorial("ABC", Y=[1, 1, np.nan, 1, 0, 0, 0, 0], Z=[0] * 8)
    training = train(network([], "ABCYZ"), experiment, infer=(method,), beta=1)
    assert (rules(training.model.gates), training.mse) == ({"!A=Y"}, 0)


def test_correlations_use_the_conditions_where_both_are_known():
    observed = Observations.of(
        factorial("ABC", X=[3, 1, np.nan, 4, 1, 5, 9, 2], Y=[2, 7, 1, np.nan, 8, 2, 8, 1]), 10
    )
    expected = spearmanr(*observed.values[:, -2:].T, nan_policy="omit").statistic
    assert mi.correlations(observed)[-1, -2] == pytest.approx(expected)


def test_feed_refuses_a_design_without_single_stimuli():
    experiment = factorial("AB", Y=[0, 0, 1, 1])
    with pytest.raises(InputError, match="one stimulus"):
        feed(replace(experiment, stimulated=experiment.stimulated[[0, 0, 3, 3]]))


@settings(max_examples=25)
@given(randoms)
def test_the_bayesian_network_is_the_best_of_all_orders(random):
    observed = Observations.of(random_experiment(random, "AB", "KW", "WXYZ", 16), 10)
    levels = bayesian.categories(observed)
    scores = {child: bayesian.parent_scores(observed, levels, child) for child in range(3, 7)}

    def best_within(order):
        return sum(
            max(score for parents, score in scores[child].items() if set(parents).isdisjoint(order[place:]))
            for place, child in enumerate(order)
        )

    with pytest.MonkeyPatch.context() as patch:
        exact = bayesian.best_parents(scores)
        patch.setattr(bayesian, "MAX_EXACT", 0)
        local = bayesian.best_parents(scores)
    totals = [sum(scores[child][parents] for child, parents in found.items()) for found in (exact, local)]
    assert totals[0] == pytest.approx(max(map(best_within, permutations(scores))))
    assert best_within(tuple(scores)) - 1e-6 <= totals[1] <= totals[0] + 1e-6
    for found in exact, local:
        assert all(
            set(parents).isdisjoint(list(found)[place:]) for place, parents in enumerate(found.values())
        )


def test_an_intervention_gives_a_bayesian_edge_its_direction():
    """The inhibitor blocks what X does, though X is still measured as on."""
    experiment = factorial("AB", "X", X=[0] * 4 + [1] * 4, Y=[0] * 4 + [1, 0] * 2)
    assert rules(claim.gate for claim in bayesian.bayesian(Observations.of(experiment, 10))) == {"A=X", "X=Y"}
