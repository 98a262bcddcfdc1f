"""What the proteins are called must not change the answer."""

import random

import pytest

from benchmarks import public_data
from tests.engine.reconstruction import twin
from tests.engine.reconstruction.twin import reconstruct

METHODS = ["pathlinker", "locpl", "color-coding"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("hub", "quiet"), ["AZ", "ZA"])
def test_of_tied_paths_the_one_that_avoids_the_hub_comes_first(method, hub, quiet):
    edges = dict.fromkeys([("R", hub), ("R", quiet), (hub, "T"), (quiet, "T"), (hub, "x"), (hub, "y")], 0.5)
    scores = {p: dict.fromkeys(("ExtMem", "Cytosol", "Nucleus"), 0.8) for edge in edges for p in edge}
    options = {"k": 1, "method": method, "localization": twin.localization(scores)}
    result = reconstruct(twin.interactome(edges), "R", "T", **options)
    assert (twin.spelled(result), result.last_tie) == ([("R", quiet, "T")], (2, True))


def test_renaming_the_human_interactome_keeps_the_first_paths(shared):
    folder = shared / "data/paths"
    network, scores = public_data.interactome(folder, "human"), public_data.localization(folder)
    numbers = random.Random(0).sample(range(10**6), len(network.proteins))
    ids = {protein: f"n{number}" for protein, number in zip(network.proteins, numbers, strict=True)}
    renamed = network.renamed(ids), scores.renamed(ids)
    for name, pathway in public_data.pathways(folder).items():
        ends = pathway.receptors, pathway.regulators
        for method in METHODS if name == "Wnt" else METHODS[:2]:
            before = reconstruct(network, *ends, k=100, method=method, localization=scores)
            new_ends = ([ids.get(protein, protein) for protein in role] for role in ends)
            after = reconstruct(renamed[0], *new_ends, k=100, method=method, localization=renamed[1])
            kept = {tuple(map(ids.get, path)) for path in twin.spelled(before)} & set(twin.spelled(after))
            assert len(kept) >= 98, (name, method)
