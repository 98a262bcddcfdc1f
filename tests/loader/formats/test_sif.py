import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellwiring.engine.data.logic_network import Gate, Input, LogicNetwork
from cellwiring.engine.errors import InputError
from cellwiring.loader.readers.pkn import read_pkn


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        ("A 1 B C\nA\t+1\tB\nB  -1.0\tC # late\n", ["A=B", "A=C", "!B=C"]),
        ("A 1 B # as in 2009\n", ["A=B"]),
        ("X 1 AND1\nY -1 AND1\nAND1 1 Z W\n", ["X+!Y=W", "X+!Y=Z"]),
        ("HLA-A 1 Z\nHLA_A -1 Z\n", ["HLA-A=Z", "!HLA_A=Z"]),
        ("Target,Source,Sign\nB,A,\N{MINUS SIGN}1\n", ["!A=B"]),
        ("Akt\t-1\tcell death\n", ["!Akt=cell death"]),
        pytest.param("B 1 B\n", ["B=B"], id="B19 self-loop"),
        pytest.param("Ligand1 1 and1\nB 1 and1\nand1 1 band2\n", ["B+Ligand1=band2"], id="B19 exact names"),
    ],
)
def test_gates(write, content, rules):
    assert [gate.rule for gate in read_pkn(write(content)).content.gates] == rules


def test_a_lone_name_is_a_species(write):
    reading = read_pkn(write("A 1 B\nC\nA 1 B\n"))
    assert reading.content.species == ("A", "B", "C")
    assert reading.notices == ("Merged 1 repeated link.", "Kept species that have no link: C.")


def test_a_lone_name_may_hold_spaces_where_tabs_separate(write):
    reading = read_pkn(write("cell death\nA\t1\tcell growth\ncell growth\nA 1 B\nB\t1\tA\nA kinase\n"))
    assert reading.content.species == ("A", "A kinase", "B", "cell death", "cell growth")
    for slip in "A B", "A binds B", "A -1":
        with pytest.raises(InputError, match=r"line 2: .* is not a source, a sign and a target"):
            read_pkn(write(f"A\t1\tB\n{slip}\n"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        pytest.param("A binds B", "sign 'binds' is not known", id="B19 unknown sign"),
        ("A 1", "not a source, a sign and a target"),
        ("A 1 B C 0.5", "0.5 stands where a target should"),
        ("A 1 B C -1 D", "-1 stands where a target should"),
        ("A 1 and2", "and2 has no output"),
        ("and2 1 A", "and2 has no input"),
        ("and1 -1 A", "is negative"),
        ("and1 1 and2", "feeds AND node and2"),
    ],
)
def test_faults(write, line, message):
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        read_pkn(write(f"X 1 and1\nand1 1 Y\n{line}\n"))


@given(st.permutations(["S 1 and1", "B\t-1\tand1", "and1 1 A", "A\t1\tB", "A 1 C D", "E"]))
def test_line_order_does_not_matter(write, lines):
    network = read_pkn(write("\n".join(lines))).content
    assert network.species == tuple("ABCDES")
    assert [gate.rule for gate in network.gates] == ["!B+S=A", "A=B", "A=C", "A=D"]


LINKS = st.tuples(st.sampled_from(["A", "a", "B2", "é"]), st.sampled_from([1, -1]), st.sampled_from("ABb"))


@settings(max_examples=40)
@given(st.lists(st.tuples(LINKS, st.sampled_from(["{}\t{}\t{}", "{} {:+} {} # a note"])), min_size=1))
def test_any_rows_give_the_canonical_network(write, rows):
    reading = read_pkn(write("\n".join(form.format(*link) for link, form in rows)))
    links = {link for link, _ in rows}
    assert reading.content == LogicNetwork.of(Gate.of([Input(a, sign)], b) for a, sign, b in links)
    assert reading.merged == len(rows) - len(links)


def unordered(rule):
    inputs, output = rule.split("=")
    return frozenset(inputs.split("+")), output


def test_real_files_as_cellnoptr_reads_them(shared):
    data, expected = shared / "data/logic", shared / "expected/logic"
    references = {
        data / "formats/sif" / path.stem: json.loads(path.read_text())["parsed"]
        for path in expected.glob("formats/sif/*.json")
    }
    for path in expected.glob("*/preprocessing.json"):
        files = sorted((data / path.parent.name).glob("*.sif"))
        used = next((file for file in files if file.stem == f"PKN-{path.parent.name}"), files[0])
        references[used] = json.loads(path.read_text())["pkn"]
    assert len(references) == 24
    for path in data.rglob("*.sif"):
        reading = read_pkn(path)
        assert reading.rows == sum(bool(line.strip()) for line in path.read_text().splitlines()), path
        if reference := references.get(path):
            assert set(reading.content.species) == set(reference["species"]), path
            rules = {unordered(gate.rule) for gate in reading.content.gates}
            assert rules == set(map(unordered, reference["reactions"])), path
