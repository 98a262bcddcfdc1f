"""Each database's format, against a reading of its samples by the csv module alone."""

import csv
import gzip
import re
from collections import defaultdict

import numpy as np
import pytest

from cellwiring.engine.errors import InputError
from cellwiring.loader import Columns, RowFilter, read_interactome, read_localization, read_pin


@pytest.fixture(scope="module")
def samples(shared):
    return shared / "data/paths/samples"


def cells(path, separator="\t"):
    text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode("utf-8-sig")
    quoting = csv.QUOTE_MINIMAL if separator == ";" else csv.QUOTE_NONE
    return [row for row in csv.reader(text.splitlines(), delimiter=separator, quoting=quoting) if row]


def named(path, separator="\t"):
    header, *rows = cells(path, separator)
    return [dict(zip(header, row, strict=False)) for row in rows]


def mitab(path):
    for row in cells(path):
        if not row[0].startswith("#"):
            ends = [re.match(r"uniprotkb:([A-Z0-9]+)", cell) for cell in row[:2]]
            papers = [item[7:] for item in row[8].split("|") if re.fullmatch(r"pubmed:\d+", item)]
            roles = [
                next((i for i, c in enumerate(row[16:19]) if code in c), None)
                for code in ("MI:0501", "MI:0502")
            ]
            if all(ends):
                a, b = (end[1] for end in ends)
                directed = None not in roles
                yield (b, a, True, papers) if directed and roles[0] > roles[1] else (a, b, directed, papers)
            else:
                yield None


def biogrid(path):
    for row in named(path):
        accessions = (row.get(f"SWISS-PROT Accessions Interactor {side}", "-") for side in "AB")
        genes = (row[f"Entrez Gene Interactor {side}"] for side in "AB")
        a, b = (x if x.isalnum() else gene for x, gene in zip(accessions, genes, strict=True))
        paper = row.get("Pubmed ID") or row["Publication Source"].removeprefix("PUBMED:")
        system = row["Experimental System"]
        physical = row["Experimental System Type"] == "physical" and "RNA" not in system
        yield (a, b, system == "Biochemical Activity", [paper] * paper.isdigit()) if physical else None


def hippie(path):
    for row in cells(path):
        yield row[0], row[2], False, dict(part.split(":") for part in row[5].split(";"))["pmids"].split(",")


def string(path):
    for row in named(path, " " if path.suffix == ".gz" else "\t"):
        yield row["protein1"], row["protein2"], False, []


def omnipath(path):
    for row in named(path):
        a, b = (
            row[end] if "_" in row[end] else row[end].removeprefix("COMPLEX:") for end in ("source", "target")
        )
        yield a, b, row["is_directed"] == "True", row.get("references_stripped", "").split(";")


def signor(path):
    for row in named(path, ";"):
        proteins = row["TYPEA"] == row["TYPEB"] == "protein"
        yield (row["IDA"], row["IDB"], True, [row["PMID"]]) if proteins else None


def commons(path):
    rows = cells(path)
    end = next((i for i, row in enumerate(rows) if row[0] == "PARTICIPANT"), len(rows))
    for row in rows[rows[0][0] == "PARTICIPANT_A" : end]:
        yield row[0], row[2], row[1].startswith("controls"), "".join(row[4:5]).split(";")
    yield from [None] * (len(rows) - end)


SAMPLES = {
    "mitab/intact-hs.txt": ("mitab", mitab),
    "mitab/intact_19696444.mitab27.txt": ("mitab", mitab),
    "mitab/intact_brca2.mitab.txt": ("mitab", mitab),
    "biogrid/biogrid.tab3.txt": ("biogrid", biogrid),
    "biogrid/BIOGRID-ORGANISM-Homo_sapiens-3.1.81.tab2.txt": ("biogrid", biogrid),
    "hippie/hippie_test.txt": ("hippie", hippie),
    "string/9606.protein.links.full.v11.5.txt.gz": ("string", string),
    "string/9606.links.full.experiments900.head.tsv": ("string", string),
    "omnipath/omnipath_collectri.head.tsv": ("omnipath", omnipath),
    "omnipath/omnipath_interactions.transcribed.tsv": ("omnipath", omnipath),
    "signor/signor_test_data.csv": ("signor", signor),
    "pathwaycommons/Hedgehog_signaling.txt": ("pathway-commons", commons),
    "pathwaycommons/test_sifnx_sm.txt": ("pathway-commons", commons),
    "pathwaycommons/tca_cycle.sif": ("pathway-commons", commons),
}


def lists(network, column):
    keys = zip(
        network.proteins[network.tail], network.proteins[network.head], network.directed.tolist(), strict=True
    )
    texts = getattr(network, column)
    return dict(zip(keys, [""] * len(network.tail) if texts is None else texts, strict=True))


def account(reading):
    return {skipped.reason: skipped.lines for skipped in reading.skipped}


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_agree_with_an_independent_reading(samples, name):
    format, independent = SAMPLES[name]
    rows = list(independent(samples / name))
    used = [row for row in rows if row and row[0] != row[1]]
    edges = defaultdict(set)
    for a, b, directed, papers in used:
        edges[(a, b, True) if directed else (*sorted((a, b)), False)].update(filter(None, papers))
    reading = read_interactome(samples / name)
    assert reading.format == format
    assert lists(reading.content, "publications") == {e: "|".join(sorted(p)) for e, p in edges.items()}
    skipped = sum(one.count for one in reading.skipped)
    assert (reading.rows, reading.merged, skipped) == (
        len(rows),
        len(used) - len(edges),
        len(rows) - len(used),
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_that_is_cut_short_or_of_another_format_is_refused_by_line(samples, write, name):
    with pytest.raises(InputError, match=r"line \d+: this is not"):
        read_interactome(samples / name, format="phosphosite")
    raw = (samples / name).read_bytes()
    lines = (gzip.decompress(raw) if name.endswith("gz") else raw).splitlines()[:3]
    cut = re.match(rb"[^\t; ]+[\t; ]", lines[2])[0]
    with pytest.raises(InputError, match=r"input\.txt, line 4: "):
        read_interactome(write(b"\n".join([*lines, cut])))


def test_scores_evidence_and_symbols_of_the_samples(samples, edges_of):
    intact = read_interactome(samples / "mitab/intact-hs.txt")
    assert "MI:0081 (peptide array)|MI:0084 (phage display)" in lists(intact.content, "evidence").values()
    assert intact.symbols["P49418"] == "AMPH"
    assert set(intact.content.weight) <= {
        float(row[14].split(":")[-1]) for row in cells(samples / "mitab/intact-hs.txt")
    }
    links = read_interactome(samples / "string/9606.protein.links.full.v11.5.txt.gz").content
    edge = ("9606.ENSP00000000233", "9606.ENSP00000272298", False)
    assert edges_of(links)[edge] == 0.49
    kinds = "coexpression_transferred|cooccurence|experiments_transferred|textmining_transferred"
    assert lists(links, "evidence")[edge] == kinds
    pairs = read_interactome(samples / "hippie/hippie_test.txt").content
    assert edges_of(pairs)["ACTG_HUMAN", "NEB1_HUMAN", False] == 0.65
    assert lists(pairs, "evidence")["ACTG_HUMAN", "NEB1_HUMAN", False] == "in vitro|in vivo"


def test_filter_by_organism(samples):
    path = samples / "biogrid/biogrid.tab3.txt"
    taxa = [(row["Organism ID Interactor A"], row["Organism ID Interactor B"]) for row in named(path)]
    others = {line for line, pair in enumerate(taxa, 2) if pair != ("9606", "9606")}
    whole, human = read_interactome(path), read_interactome(path, row_filter=RowFilter(organism="Human"))
    assert "several organisms" in " ".join(whole.notices)
    before = {line for reason, lines in account(whole).items() if reason != "self-loop" for line in lines}
    assert account(human)["another organism"] == sorted(others - before)
    with pytest.raises(InputError, match=r"every row is skipped: another organism"):
        read_interactome(path, row_filter=RowFilter(organism="1"))


def mitab_row(a, b, **columns):
    row = [a, b, *["-"] * 44]
    for place, text in columns.items():
        row[int(place[1:]) - 1] = text
    return "\t".join(row) + "\n"


def test_the_dialects_of_mitab(write):
    enzyme, target = 'psi-mi:"MI:0501"(enzyme)', 'psi-mi:"MI:0502"(enzyme target)'
    rows = [
        mitab_row("uniprotkb:P00001-2", "uniprotkb:P00002", c17=target, c18=enzyme),
        mitab_row("DIP-1N|refseq:NP_1|uniprotkb:P00003", "DIP-2N|uniprotkb:P00004", c7="MI:0018(two hybrid)"),
        mitab_row(
            "entrez gene/locuslink:5",
            "entrez gene/locuslink:6",
            c3="biogrid:1|entrez gene/locuslink:ABC|uniprot/swiss-prot:P00005|refseq:NP_5",
            c4="uniprot/swiss-prot:P00006|uniprot/swiss-prot:P00007",
        ),
        mitab_row(
            "innatedb:IDBG-1",
            "innatedb:IDBG-2",
            c5="uniprotkb:P00008|uniprotkb:X_HUMAN",
            c6="uniprotkb:P00009|hgnc:XYZ(display_short)",
        ),
        mitab_row("complex:abc", "uniprotkb:P00001"),
        mitab_row("uniprotkb:P00001", "uniprotkb:P00009", c36="true"),
        mitab_row("uniprotkb:P00001", "uniprotkb:P00008", c12='psi-mi:"MI:0208"(genetic interaction)'),
        mitab_row("uniprotkb:P00009", "uniprotkb:P00003", c46='psi-mi:"MI:2240"(down-regulates)'),
    ]
    reading = read_interactome(write("".join(rows)))
    assert lists(reading.content, "evidence") == {
        ("P00002", "P00001", True): "",
        ("P00003", "P00004", False): "MI:0018 (two hybrid)",
        ("6", "P00005", False): "",
        ("P00008", "P00009", False): "",
        ("P00009", "P00003", True): "",
    }
    assert account(reading) == {"not two proteins": [5], "negative result": [6], "genetic interaction": [7]}
    assert reading.symbols == {"P00005": "ABC", "P00009": "XYZ"}
    assert "P00001-2" in read_interactome(write("".join(rows)), keep_isoforms=True).content.proteins
    with pytest.raises(InputError, match=r"line 9: MIscore '7' is not from 0 to 1"):
        read_interactome(write("".join(rows) + mitab_row("a:1", "a:2", c15="intact-miscore:7")))


def test_phosphosite_has_a_title_and_a_row_for_each_site(write):
    text = (
        "010125\nPhosphoSitePlus(R) was created by Cell Signaling Technology Inc., and is licensed.\n\n"
        "GENE\tKINASE\tKIN_ACC_ID\tKIN_ORGANISM\tSUBSTRATE\tSUB_ACC_ID\tSUB_GENE\tSUB_ORGANISM\tIN_VIVO_RXN\tIN_VITRO_RXN\n"
        "AKT1\tAkt1\tP31749\thuman\tIRS1\tP35568\tIRS1\thuman\tX\t \n"
        "AKT1\tAkt1\tP31749-2\thuman\tIRS1\tP35568\tIRS1\thuman\t \tX\n"
        "Akt1\tAkt1\tP31750\tmouse\tIRS1\tP35568\tIRS1\thuman\tX\tX\n"
    )
    reading = read_interactome(write(text), row_filter=RowFilter(organism="9606"))
    both = "phosphorylation in vitro|phosphorylation in vivo"
    assert lists(reading.content, "evidence") == {("P31749", "P35568", True): both}
    assert (reading.rows, reading.merged, account(reading)) == (3, 1, {"another organism": [7]})


def test_filters_by_evidence_and_weight(write):
    path = write("tail,head,weight,evidence\nA,B,.9,MI:0018 (two hybrid)|x\nB,C,.2,x\nC,D,.5,\n")
    for name in "MI:0018", "Two Hybrid":
        chosen = read_interactome(path, row_filter=RowFilter(evidence=[name]))
        assert lists(chosen.content, "evidence") == {("A", "B", True): "MI:0018 (two hybrid)"}
        assert list(chosen.content.proteins) == ["A", "B"]
    assert account(read_interactome(path, row_filter=RowFilter(exclude_evidence=["x"]))) == {
        "other evidence": [3]
    }
    assert account(read_interactome(path, row_filter=RowFilter(min_weight=0.5))) == {
        "weight below the minimum": [3]
    }
    with pytest.raises(InputError, match="Did you mean two hybrid"):
        read_interactome(path, row_filter=RowFilter(evidence=["two-hybrid", "x"]))
    with pytest.raises(InputError, match="names no organisms"):
        read_interactome(path, row_filter=RowFilter(organism="human"))


def test_named_columns_and_spras(write, edges_of):
    path = write("score;Kinase;Substrate;p\n17;A;B;0,5\n")
    columns = ["tail=kinase", "head=Substrate", "weight=p"]
    assert edges_of(read_interactome(Columns(path, columns), directed=True).content) == {
        ("A", "B", True): 0.5
    }
    with pytest.raises(InputError, match="there is no column 'q'"):
        read_interactome(Columns(path, [*columns[:2], "weight=q"]), directed=True)
    assert edges_of(read_interactome(write("B\tA\t0.5\n"), format="spras").content) == {
        ("A", "B", False): 0.5
    }
    ranked = write("Node1\tNode2\tRank\tDirection\nB\tA\t1\tD\n")
    assert edges_of(read_interactome(ranked, format="spras").content) == {("B", "A", True): 0.75}


def test_a_pin_counts_evidence(shared, write, edges_of):
    path = shared / "data/logic/pin/apid_pin.tsv"
    lengths = {
        (*sorted((row["protein_a"], row["protein_b"])), False): float(row["weight"])
        for row in named(path)
        if row["protein_a"] != row["protein_b"]
    }
    assert {e: -np.log(w) for e, w in edges_of(read_pin(path).content).items()} == pytest.approx(lengths)
    cited = read_pin(write("tail,head,evidence,pmid\nA,B,x,1\nB,A,x,2\nB,C,x|y|z,1\n")).content
    assert -np.log(cited.weight) == pytest.approx([1 / 2, 1 / 3])
    with pytest.raises(InputError, match="line 2: evidence count '0' is not"):
        read_pin(write("tail,head,count\nA,B,0\n"))


def test_comppi_downloads_give_six_compartments(write):
    proteins = (
        "Protein Name\tNaming Convention\tMajor Loc With Loc Score\tTaxID\n"
        "A\tx\tcytosol:0.8|membrane:0.7|extracellular:0.9\t9606\n"
        "B\tx\tN/A:0.3\t9606\nC\tx\tsecretory-pathway:0.3\t9606\n"
    )
    compartments = (
        "Interactor A\tMajor Loc A With Loc Score\t"
        "Interactor B\tMajor Loc B With Loc Score\tInteraction Score\n"
        "A\tcytosol:0.8|membrane:0.7|extracellular:0.9\tC\tsecretory-pathway:0.3\t0\n"
    )
    for text in proteins, compartments:
        found = read_localization(write(text)).content
        assert (list(found.proteins), len(found.compartments)) == (["A", "C"], 6)
        scores = found.scores_in(found.proteins, ["ExtMem", "Membrane", "Cytosol", "Secretory"])
        assert scores.tolist() == [[0.9, 0.7, 0.8, 0], [0, 0, 0, 0.3]]
    assert account(read_localization(write(proteins))) == {"no score in any compartment": [3]}
    assert read_interactome(write(compartments)).content.weight.tolist() == [0]
    with pytest.raises(InputError, match=r"line 4: 'golgi:0.3' is not a compartment"):
        read_localization(write(proteins.replace("secretory-pathway", "golgi")))
