import pytest

from cellwiring.engine.data.localization import COMPARTMENTS
from cellwiring.engine.errors import InputError
from cellwiring.loader.readers.localization import read_localization


def test_columns_are_found_by_name(write):
    reading = read_localization(
        write(
            "NUCLEUS,Golgi,symbol,Node,ext_mem,mitochondrion\n.1,.2,b,P2,.3,.4\n.5,,a,P1,0,1\n.9,0,b,P2,0,0\n"
        )
    )
    assert reading.content.compartments == ("ExtMem", "Nucleus", "Mitochondria", "Golgi")
    assert list(reading.content.proteins) == ["P1", "P2"]
    assert reading.content.scores.tolist() == [[0, 0.5, 1, 0], [0.3, 0.9, 0.4, 0.2]]
    said = "'symbol'", "no column for Cytosol", "1 missing score as 0, on line 3", "1 repeated row of P2"
    for notice, words in zip(reading.notices, said, strict=True):
        assert words in notice


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("P1\t.1\t.2\t.3\t.4\n", "no header"),
        ("Node\tCytosol\nP1\t80\n", "line 2: Cytosol score 80 is above 1"),
        ("Node\tCytosol\tNucleus\nP1\t.5\n", "line 2: the row has 2 cells"),
    ],
)
def test_faults(write, content, message):
    with pytest.raises(InputError, match=message):
        read_localization(write(content))


def test_locpl_scores(shared):
    path = shared / "data/paths/comppi/Protein_Localization_Scores.txt"
    rows = sorted(line.split("\t") for line in path.read_text().splitlines()[1:])
    localization = read_localization(path).content
    assert localization.compartments == COMPARTMENTS
    assert list(localization.proteins) == [row[0] for row in rows]
    assert localization.scores.tolist() == [list(map(float, row[1:])) for row in rows]
