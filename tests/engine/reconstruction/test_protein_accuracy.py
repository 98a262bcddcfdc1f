"""The measure of ranked proteins, against the mean over every order of their ties."""

from itertools import permutations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cellwiring.engine.reconstruction import evaluation

PROTEIN = st.tuples(
    st.sampled_from([-np.inf, 1.0, 2.0, 3.0]), st.booleans(), st.sampled_from([False, False, True])
)


@given(st.lists(PROTEIN, max_size=6), st.integers(1, 7))
def test_it_is_the_mean_average_precision_over_all_orders_of_ties(proteins, judged):
    proteins = [*proteins, (-np.inf, True, False)]
    hidden = sum(member and not was_given for _, member, was_given in proteins)

    def precision(order):
        hits = [member for _, member, _ in sorted(order, key=lambda protein: -protein[0])][:judged]
        return sum(sum(hits[:n]) / n for n, hit in enumerate(hits, 1) if hit) / min(judged, hidden)

    expected = fmean(map(precision, permutations(p for p in proteins if p[0] > 0 and not p[2])))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluation, "PROTEINS_JUDGED", judged)
        assert evaluation.protein_accuracy(*map(np.array, zip(*proteins, strict=True))) == pytest.approx(
            expected
        )
