"""Whatever a file holds, a reader gives a reading or one of our own errors."""

import bz2
import gzip
import lzma
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwiring.engine.errors import InputError
from cellwiring.loader import read_interactome
from tests.loader.samples import READERS, TEXTS, workbook_parts, zipped

WORDS = [*'\t\n\r ,;"#:-01.|!&()<>/=[]\\é\ufeff', "", "NA", "1e308", "1e999", "-1", "and1", "Total", "9" * 30]
SLIPS = st.sampled_from(WORDS).map(str.encode) | st.binary(max_size=3)
EDITS = st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 3), SLIPS | st.integers(0, 9999)), max_size=5)


def mutated(content, edits):
    """Each edit replaces some words by a slip, or by another word of the file."""
    words = re.findall(rb"[\w.]+|.", content, re.DOTALL)
    for place, cut, slip in edits:
        words[place % len(words) : place % len(words) + cut] = [
            words[slip % len(words)] if isinstance(slip, int) else slip
        ]
    return b"".join(words)


PACKERS = {
    "gz": lambda content: gzip.compress(content, mtime=0),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda content: zipped({"a.txt": content}),
}


@pytest.mark.parametrize("name", READERS)
def test_samples_are_read_and_their_mutants_read_or_refused(write, name):
    assert READERS[name](write(TEXTS[name], name))

    @settings(max_examples=20)
    @given(EDITS)
    def check(edits):
        with suppress(InputError):
            assert READERS[name](write(mutated(TEXTS[name].encode(), edits), name))

    check()


@pytest.mark.parametrize("ending", PACKERS)
@settings(max_examples=30)
@given(edits=EDITS)
def test_damaged_archives(write, ending, edits):
    with suppress(InputError):
        packed = mutated(PACKERS[ending](TEXTS["edges.tsv"].encode()), edits)
        assert read_interactome(write(packed, f"edges.{ending}")).rows


@settings(max_examples=10)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml"]), EDITS)
def test_damaged_workbooks(write, part, edits):
    parts = workbook_parts()
    with suppress(InputError):
        assert read_interactome(write(zipped(parts | {part: mutated(parts[part], edits)}), "a.xlsx")).rows
