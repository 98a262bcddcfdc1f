"""Kernels give the same answers in Python as compiled, and small searches need no compiler."""

import pickle
import subprocess
import sys
from itertools import permutations
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwiring.engine import jit
from cellwiring.engine.errors import NoRouteError
from tests.engine.reconstruction import twin
from tests.engine.reconstruction.test_order import cases


def answer(calls, edges, receptors, regulators, scores=None, **options):
    places = scores and twin.localization(scores)
    with patch.object(jit, "_calls_left", calls):
        try:
            found = twin.reconstruct(
                twin.interactome(edges), receptors, regulators, localization=places, **options
            )
        except NoRouteError as error:
            return str(error)
        assert (0 < jit._calls_left < calls) == (calls > 10_000)
    return pickle.dumps([*found.paths, found.score, found.signaling, found.tolls, found.notices])


@settings(max_examples=150)
@given(
    cases(7),
    st.sampled_from(["pathlinker", "locpl", "guided", "color-coding"]),
    st.sampled_from([None, 3]),
    st.sampled_from([1, 7, 60]),
)
def test_python_and_compiled_code_agree_to_the_bit(case, method, hops, k):
    options = {"method": method, "k": k} | ({"max_hops": hops} if hops else {})
    assert answer(10**9, *case, **options) == answer(0, *case, **options)


def test_a_search_that_proves_long_starts_again_compiled():
    clique = dict.fromkeys(permutations("ABCDEFG", 2), 0.5), ["A"], ["G"]
    options = {"method": "pathlinker", "k": 100}
    assert answer(5000, *clique, **options) == answer(0, *clique, **options)


@pytest.mark.parametrize(("k", "loaded"), [(2, "[]"), (1000, "['numba']")])
def test_a_search_loads_only_what_it_needs(k, loaded):
    script = f"""
import sys
from cellwiring import engine
network = engine.Interactome.of(["A", "B"], ["B", "C"], 0.5, True)
engine.PathLinker(k={k}).rank(engine.PathInputs(interactome=network, ends=engine.Ends(["A"], ["C"])))
print([name for name in ("numba", "scipy.linalg") if name in sys.modules])
"""
    for _ in range(2):  # the first may have to compile
        output = subprocess.check_output([sys.executable, "-Pc", script], text=True)
    assert output.strip() == loaded
