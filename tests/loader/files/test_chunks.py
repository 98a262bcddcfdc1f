"""A table reads the same in chunks of any size, from a workbook, and from memory."""

import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwiring.engine.errors import InputError
from cellwiring.loader import Frame, Sheet, read_interactome, read_localization
from cellwiring.loader.files import text

NAMES = st.sampled_from(["A", "B", "é", "C D", "x;y"])
EVIDENCE = st.text('ab|\n", ', max_size=5).map(lambda inner: f"k{inner}k")
ROWS = st.lists(st.tuples(NAMES, NAMES, st.sampled_from([0.1, 0.5, 1]), st.booleans(), EVIDENCE), max_size=30)
HEADER = ("tail", "head", "weight", "directed", "evidence")


def summary(reading):
    network = reading.content
    ends = network.proteins[network.tail], network.proteins[network.head], network.directed.tolist()
    return dict(zip(zip(*ends, strict=True), zip(network.weight, network.evidence, strict=True), strict=True))


@settings(max_examples=40)
@given(ROWS, st.sampled_from("\t,"), st.sampled_from(["utf-8", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_chunks_and_frames_give_what_a_plain_loop_gives(write, rows, separator, encoding, ending):
    rows = [("A", "é", 0.5, True, "k")] * 6 + rows
    expected = {}
    for tail, head, weight, directed, evidence in rows:
        if tail != head:
            key = (tail, head, True) if directed else (*sorted((tail, head)), False)
            best, kinds = expected.get(key, (0, ""))
            kinds = {kind.strip() for kind in f"{kinds}|{evidence}".split("|")} - {""}
            expected[key] = max(best, weight), "|".join(sorted(kinds))
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator=ending).writerows([HEADER, *rows])
    path = write(out.getvalue().encode(encoding))
    whole = read_interactome(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "CHUNK", 100)
        chunked = read_interactome(path)
    framed = read_interactome(Frame.of([dict(zip(HEADER, row, strict=True)) for row in rows], "rows"))
    assert summary(whole) == summary(chunked) == summary(framed) == expected
    assert (chunked.rows, chunked.notices, chunked.skipped) == (len(rows), whole.notices, whole.skipped)


def test_a_fault_in_a_late_chunk_has_its_line(write, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 100)
    with pytest.raises(InputError, match="line 302: weight 'x'"):
        read_interactome(write("tail head weight\n" + "A B 1\n" * 300 + "A B x\n"))
    with pytest.raises(InputError, match="line 301: the rows far above have no weight"):
        read_interactome(write("A B\n" * 300 + "A B 0.5\n" * 99), directed=True)


def test_a_file_has_one_encoding(write, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 100)
    rows = "tail head\n" + "TNFα B\n" * 99  # noqa: RUF001
    for padding in range(8):  # wherever the first chunk cuts a character
        assert len(read_interactome(write("\n" * padding + rows)).content.proteins) == 2
    with pytest.raises(InputError, match="line 101: the line is not in utf-8"):
        read_interactome(write(rows.encode() + "Räb B\n".encode("cp1252")))


def test_scores_merge_across_chunks(write, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 100)
    reading = read_localization(write("node,Nucleus\nB,0.9\n" + "A,0.5\n" * 99 + "B,0.2\nC,NA\n"))
    assert reading.content.scores.tolist() == [[0.5], [0.9], [0]]
    assert (reading.rows, reading.merged) == (102, 99) and "line 103" in reading.notices[1]


def test_workbooks(tmp_path, write, edges_of):
    book = openpyxl.Workbook()
    for row in ["My screen"], [], ["tail", "head", "weight"], [1956, datetime.date(2024, 3, 1), 0.25]:
        book.active.append(row)
    other = book.create_sheet("bad")
    other["B3"], other["C3"], other["D3"] = "A", "B", 7
    book.save(path := tmp_path / "screen.xlsx")
    reading = read_interactome(path)
    assert edges_of(reading.content) == {("1956", "1-Mar", True): 0.25}
    assert "and not 'bad'" in reading.notices[0] and "made into dates" in reading.notices[-1]
    with pytest.raises(InputError, match="sheet 'bad', line 3: weight 7 is above 1"):
        read_interactome(Sheet(path, "bad"), directed=True)
    book.active["A4"] = 2.310009e19  # what typing 2310009E13 gives
    book.save(path)
    with pytest.raises(InputError, match=r"sheet 'Sheet', line 4: tail '2.31.*rewrote as a number"):
        read_interactome(path)
    with pytest.raises(InputError, match="no sheet 'Bad'"):
        read_interactome(Sheet(path, "Bad"))
    with pytest.raises(InputError, match="no workbook"):
        read_interactome(write("A,B", "text.xlsx"))
