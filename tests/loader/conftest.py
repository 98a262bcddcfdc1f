import pytest


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """Write text or bytes to a scratch file, which the next call with that name replaces."""
    folder = tmp_path_factory.mktemp("files")

    def write(content, name="input.txt"):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def edges_of():
    """An interactome as {(tail, head, directed): weight}."""

    def edges_of(network):
        tails, heads = network.proteins[network.tail], network.proteins[network.head]
        keys = zip(tails, heads, network.directed.tolist(), strict=True)
        return dict(zip(keys, network.weight.tolist(), strict=True))

    return edges_of
