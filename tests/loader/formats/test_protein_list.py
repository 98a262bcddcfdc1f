import pytest

from cellwiring.engine.errors import InputError
from cellwiring.loader.formats.protein_list import read_protein_list


@pytest.mark.parametrize(
    "content",
    [
        "NA\n007\nNA\n",
        "Liver proteins\n\nUniProt ID\nNA\n007\n",
        "Gene,TPM\nNA,3.5\n007,1\n",
        ",Gene\n0,NA\n1,007\n",
        "TPM,Gene\n3.5,NA\n1,007\n",
        "NA\tprotein\n007\tprotein\n",
    ],
)
def test_first_column(write, content):
    assert read_protein_list(write(content)).content == ("007", "NA")


def test_a_list_on_one_line_is_not_cut_to_its_first_name(write):
    with pytest.raises(InputError, match="one protein on each line"):
        read_protein_list(write("EGFR, GRB2, MYC\n"))


@pytest.mark.parametrize("name", ["human-tfs.txt", "uniprot-target-list.txt"])
def test_real_lists(shared, name):
    path = shared / "data/paths/receptors_trs" / name
    names = {word for word in path.read_text().split() if not word.startswith("#")}
    assert read_protein_list(path).content == tuple(sorted(names))
