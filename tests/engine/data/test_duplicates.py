import numpy as np
import pytest

from cellwiring.engine.data.duplicates import Duplicates


@pytest.mark.parametrize("scale", [1, 2**59], ids=["keys that leave room for rows", "keys that do not"])
def test_rows_are_grouped_by_key(scale):
    rows, starts = Duplicates.of(np.array([7, 0, 3, 7, 3, 0]) * scale, np.arange(6) != 2)
    assert [sorted(group) for group in np.split(rows, starts[1:])] == [[1, 5], [4], [0, 3]]
