"""Input past a limit is refused, in a process whose memory is capped far below what the input would take."""

import gzip
import re
import subprocess
import sys
import zipfile

import pytest

from cellwiring.engine.errors import InputError
from cellwiring.loader import read_interactome, read_pkn
from cellwiring.loader.files import decompression, text
from tests.loader.samples import KGML, READERS, SBML, TEXTS, workbook_parts, zipped

_READ_ALL = """
import resource, sys
from pathlib import Path
from cellwiring import loader
from cellwiring.engine.errors import InputError

resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
for path in map(Path, sys.argv[1:]):
    try:
        print(getattr(loader, f"read_{path.name.partition('-')[0]}")(path).rows)
    except InputError as error:
        print(error)
"""
_SHEET = "xl/worksheets/sheet1.xml"
_ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(10))
_DOCTYPE = f'<!DOCTYPE x [<!ENTITY a0 "ha">{_ENTITIES}]>'


def bomb(head, unit):
    """10 GB after decompression."""
    return gzip.compress(head) + gzip.compress(unit * (5_000_000 // len(unit))) * 2_000


def stray(cell):
    parts = workbook_parts()
    row = f'<row r="1048576"><c r="{cell}1048576"><v>1</v></c></row></sheetData>'.encode()
    return zipped(parts | {_SHEET: parts[_SHEET].replace(b"</sheetData>", row)})


def midas(rows):
    names = ["DA:ALL", *(f"TR:s{n}" for n in range(10)), *(f"DV:r{n}" for n in range(50))]
    lines = (f"{row},{','.join(f'{row:010b}')}{',1' * 50}" for row in range(rows))
    return "\n".join([",".join(names), *lines])


def formula(inner):
    return SBML.replace("<and/>", f"<and/>{inner}")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.slow
def test_each_limit_at_its_real_value(write):
    cases = {
        write(bomb(b"A\tB\n", b"x"), "interactome-line.gz"): "line 2: the line is longer than 1,000,000",
        write(bomb(b"", b"\n"), "pkn-lines.gz"): "limit of 50,000,000 lines",
        write(
            bomb(b"", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ" * 999 + b"\n"), "experiment-bytes.gz"
        ): "limit of 1,000,000,000 bytes",
        write(bomb(b"protein\tsymbol\n", b"P1\tA;B;C\n"), "identifiers-.gz"): "over 5,000,000 names",
        write(midas(1_001), "experiment-values.csv"): "limit of 50,000,000 values",
        write(bomb(b"<pathway>", b"<a/>"), "pkn-bytes.xml.gz"): "limit of 100,000,000 bytes",
        write(KGML.replace('<pathway name="', f'{_DOCTYPE}<pathway name="&a10;'), "pkn-kegg.xml"): "entities",
        write(SBML.replace("<sbml", f"{_DOCTYPE}<sbml").replace("Ras", "&a10;"), "pkn-q.xml"): "entities",
        write(formula("<apply><not/>" * 50_000 + "</apply>" * 50_000), "pkn-deep.xml"): "200 levels",
        write(formula("<true/>" * 100_000), "pkn-wide.xml"): "20,000 in one list",
        write(stray("XFD"), "interactome-far.xlsx"): "spans too many cells",
        write(stray("AA"), "interactome-near.xlsx"): "spans too many cells",
    }
    with (hollow := write(b"", "interactome-hollow.txt")).open("wb") as stream:
        stream.truncate(50_000_000_001)
    with zipfile.ZipFile(book := write(b"", "interactome-large.xlsx"), "w") as archive:
        archive.writestr(_SHEET, "")
        archive.getinfo(_SHEET).file_size = 1_000_000_001
    cases |= {hollow: "limit of 50,000,000,000 bytes", book: "limit of 1,000,000,000 bytes"}
    done = subprocess.run([sys.executable, "-c", _READ_ALL, *cases], capture_output=True, text=True)
    hollow.unlink()
    assert done.returncode == 0, done.stderr
    for message, expected in zip(done.stdout.splitlines(), cases.values(), strict=True):
        assert expected in message


def test_what_is_within_the_limits_is_read(write):
    name = "x" * 1_000
    row = f"A\t{name}\t1\t{'y' * 990_000}\n"
    assert name in read_interactome(write(row), directed=True).content.proteins
    with pytest.raises(InputError, match="line 2: the line is longer than 1,000,000 characters"):
        read_interactome(write(f"A\tB\n{'x' * 1_000_001}\n"), directed=True)
    nested = formula("<apply><xor/><false/>" * 60 + "<true/>" + "</apply>" * 60)
    assert [gate.rule for gate in read_pkn(write(nested, "xor.xml")).content.gates] == ["!B+Ras=B"]


def test_only_a_compressed_file_is_held_to_a_ratio(write, monkeypatch):
    monkeypatch.setattr(decompression, "MAX_BYTES", 1_000)
    monkeypatch.setattr(text, "CHUNK", 100_000)
    packed = gzip.compress(rows := b"A B\n" * 99_000)
    assert read_interactome(write(rows), directed=True).rows == 99_000
    with pytest.raises(InputError, match="limit of 200 times its packed size"):
        read_interactome(write(packed, "a.gz"), directed=True)


def test_lines_are_counted_across_chunks(write, monkeypatch):
    monkeypatch.setattr(text, "CHUNK", 100)
    monkeypatch.setattr(text, "MAX_LINES", 99)
    assert read_interactome(write("A B\n" * 99), directed=True).rows == 99
    with pytest.raises(InputError, match="limit of 99 lines"):
        read_interactome(write("A B\n" * 100), directed=True)


@pytest.mark.parametrize("name", [name for name in TEXTS if not name.endswith((".gaf", ".obo", ".toml"))])
def test_no_reader_hands_on_a_name_that_neo4j_cannot_index(write, name):
    for word in sorted(set(re.findall(r"\b(?:[A-Z][a-z]*\d*|EGFR?|ERK|1956)\b", TEXTS[name]))):
        try:
            reading = READERS[name](write(TEXTS[name].replace(word, word + "1" * 9_000), name))
        except InputError as error:
            assert len(str(error)) < 40_000 and name in str(error)
        else:
            content = reading.content
            fields = "proteins", "species", "members", "symbols", "readouts", "stimuli", "inhibitors"
            held = [list(value) for field in fields if not callable(value := getattr(content, field, ()))]
            held += [
                content if isinstance(content, tuple) else getattr(content, "table", {"name": []})["name"]
            ]
            assert all(
                len(str(text)) <= 1_000 for texts in (*held, reading.symbols.values()) for text in texts
            ), word
