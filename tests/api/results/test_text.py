"""Whole columns are formatted by a quicker way than single cells, to the same effect."""

import csv
import io
import json

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cellwiring.api.results.text import _cell, as_data, as_json, as_tsv

TEXTS = st.text('ab"\t\n \N{GREEK SMALL LETTER BETA}', max_size=3)
SCALARS = [TEXTS, st.floats(), st.integers(), st.booleans(), st.none()]
KINDS = [*SCALARS, st.one_of(SCALARS), st.lists(TEXTS), st.lists(st.lists(TEXTS)), st.lists(st.integers())]
KINDS += [st.none() | st.lists(TEXTS), st.lists(TEXTS | st.lists(TEXTS))]


@given(st.sampled_from(KINDS).flatmap(lambda kind: st.lists(kind, max_size=4)))
def test_a_column_is_its_cells(column):
    table = pd.DataFrame({"row": range(len(column)), "value": pd.Series(column, dtype=object)})
    assert json.loads(as_json(table)) == [{"row": i, "value": as_data(v)} for i, v in enumerate(column)]
    _, *rows = csv.reader(io.StringIO(as_tsv(table)), delimiter="\t")
    assert [row[1].removeprefix("'") for row in rows] == list(map(_cell, column))
