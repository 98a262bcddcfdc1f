"""Ids that a spreadsheet or a script rewrote, in every kind of file that has ids."""

import pytest

from cellwiring import loader
from cellwiring.engine.errors import InputError
from tests.loader.samples import TEXTS

FILES = {
    "edges": ("tail\thead\n{}\t7157\n7157\t2885\n", loader.read_interactome, "proteins"),
    "pin": ("protein a\tprotein b\tcount\n7157\t{}\t2\n7157\t2885\t1\n", loader.read_pin, "proteins"),
    "hippie": (
        "\t{}\t\t7157\t.5\tpmids:1\n\t7157\t\t2885\t.5\tpmids:1\n",
        loader.read_interactome,
        "proteins",
    ),
    "scores": ("node\tNucleus\n{}\t1\n7157\t1\n2885\t0\n", loader.read_localization, "proteins"),
    "pathway": ("{}\treceptor\n7157\ttf\n2885\tnone\n", loader.read_pathway, "members"),
    "list": ("{}\t1\n7157\t2\n2885\t3\n", loader.read_protein_list, None),
    "sif": ("{}\t1\t7157\n7157\t1\t2885\n", loader.read_pkn, "species"),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_rewritten_id_is_mended_refused_or_noticed(write, kind):
    template, read, field = FILES[kind]
    for written in "1956", "1956.0", "1956,00":
        content = read(write(template.format(written))).content
        assert list(getattr(content, field) if field else content) == ["1956", "2885", "7157"]
    for written in "2.31E+13", "1e+05", "1,956", "100.287.102":
        with pytest.raises(InputError, match=r"line [12]: .*rewrote as a number"):
            read(write(template.format(written)))
    for written in "1-Mar", "Sep-02", "01. Mrz", "2024-03-01 00:00:00", "3/1/2024":
        assert f"made into dates: {written!r}" in " ".join(read(write(template.format(written))).notices)
    missing = read(write(template.format("NA")))
    assert missing.skipped or "look like missing values" in " ".join(missing.notices)
    for written in "2310009E13", "MARCH1", "SEPT2", "9606.ENSP1", "14-3-3", "NKX2-1":
        assert written not in " ".join(read(write(template.format(written))).notices)


@pytest.mark.parametrize("name", ["edges.tsv", "biogrid.tsv", "signor.tsv", "commons.tsv", "comppi.tsv"])
def test_rewritten_pubmed_ids(write, name):
    reading = loader.read_interactome(write(TEXTS[name].replace("12345", "12345.0")))
    assert "12345" in reading.content.publications
    with pytest.raises(InputError, match=r"line 2: .*rewrote as a number"):
        loader.read_interactome(write(TEXTS[name].replace("12345", "12,345")))


def test_both_spellings_of_an_id_are_one_protein(write, edges_of):
    reading = loader.read_interactome(write("tail,head,pmid\n1.0,2,7.0\n1,2.0,8\n2,2.0,\n"))
    assert list(edges_of(reading.content)) == [("1", "2", True)]
    assert (list(reading.content.publications), reading.merged) == (["7|8"], 1)
    assert loader.read_pathway(write("1956.0 receptor EGFR\n")).content.symbols == {"1956": "EGFR"}


@pytest.mark.parametrize(
    "rows",
    [
        "P00533 EGFR\nP62993 GRB2\nP01106 MYC\n",
        "From To\nEGFR P00533\nGRB2 P62993\nMYC P01106\n",
        "1956 EGFR\n2885 GRB2\n4609 MYC\n",
    ],
)
def test_a_mapping_is_no_network_unless_its_header_says_so(write, rows):
    with pytest.raises(InputError, match="looks like a mapping of ids"):
        loader.read_interactome(write(rows), directed=False)
    rows = rows.removeprefix("From To\n")
    assert len(loader.read_interactome(write(f"source target\n{rows}"), directed=False).content.tail) >= 3
