"""Made-up files in the formats of the databases, of any number of rows."""

from collections.abc import Callable
from pathlib import Path
from random import Random

PROTEINS = 20_000
_METHODS = {
    18: "two hybrid",
    96: "pull down",
    7: "anti tag coimmunoprecipitation",
    424: "protein kinase assay",
}
_CHANNELS = "neighborhood fusion cooccurence coexpression experimental database textmining"
_PLACES = ("cytosol", "nucleus", "membrane", "extracellular", "mitochondrion", "secretory-pathway")
_PROSE = "The binding of the two proteins was seen in cells, and was lost when the domain was deleted. "

Row = Callable[[Random, int, int], str]


def _mitab(random: Random, a: int, b: int) -> str:
    """Rows of about 3,000 bytes, as IntAct's are: most of it cross-references."""
    code, method = random.choice(list(_METHODS.items()))
    role, kind = 'psi-mi:"MI:0499"(unspecified role)', 'psi-mi:"MI:0326"(protein)'
    alias = "psi-mi:g{0}_human(display_long)|uniprotkb:G{0}(gene name)|uniprotkb:H{0}(gene name synonym)"
    cells = [
        *(f"uniprotkb:P{n:05}" for n in (a, b)),
        *(f"intact:EBI-{n}|uniprotkb:Q{n:05}|ensembl:ENSP{n:011}" for n in (a, b)),
        *map(alias.format, (a, b)),
        f'psi-mi:"MI:{code:04}"({method})',
        "Author et al. (2020)",
        f"pubmed:{random.randrange(30_000)}|imex:IM-1",
        *["taxid:9606(human)|taxid:9606(Homo sapiens)"] * 2,
        'psi-mi:"MI:0915"(physical association)',
        'psi-mi:"MI:0469"(IntAct)',
        f"intact:EBI-{random.getrandbits(28)}",
        f"intact-miscore:{random.random():.2f}",
        *("-", role, role, role, role, kind, kind),
        *(f'go:"GO:{n:07}"(regulation of a process)|' * 26 for n in (a, b)),
        *["-"] * 11,
        *("false", "-", "-", "-", "-", "-", "-"),
    ]
    return "\t".join(cells)


def _string(random: Random, a: int, b: int) -> str:
    scores = " ".join(str(random.getrandbits(9) if random.random() < 0.3 else 0) for _ in range(7))
    return f"9606.ENSP{a:011} 9606.ENSP{b:011} {scores} {150 + random.getrandbits(9)}"


def _sides(*names: str) -> str:
    return "\t".join(f"{name} {side}" for name in names for side in "AB")


FORMATS: dict[str, tuple[str, Row]] = {
    "MITAB": ("", _mitab),
    "STRING": (f"protein1 protein2 {_CHANNELS} combined_score", _string),
    "BioGRID": (
        "#BioGRID Interaction ID\t"
        + _sides("Entrez Gene Interactor", "Official Symbol Interactor", "Synonyms Interactor")
        + "\tExperimental System\tExperimental System Type\tAuthor\tPublication Source\t"
        + _sides("Organism ID Interactor", "SWISS-PROT Accessions Interactor", "REFSEQ Accessions Interactor")
        + "\tThroughput\tScore\tModification\tQualifications\tTags\tSource Database",
        lambda r, a, b: (
            f"{r.getrandbits(24)}\t{a}\t{b}\tG{a}\tG{b}\tH{a}|I{a}\tH{b}|I{b}\tTwo-hybrid\tphysical\t"
            f"Author A (2020)\tPUBMED:{r.randrange(30_000)}\t9606\t9606\tP{a:05}\tP{b:05}\tNP_{a}\tNP_{b}\t"
            "High Throughput\t-\t-\t-\t-\tBIOGRID"
        ),
    ),
    "HIPPIE": (
        "",
        lambda r, a, b: (
            f"G{a}_HUMAN\t{a}\tG{b}_HUMAN\t{b}\t{r.random():.2f}\texperiments:in vivo,"
            f"{r.choice(list(_METHODS.values()))};pmids:{r.randrange(30_000)};sources:BioGRID,IntAct"
        ),
    ),
    "PhosphoSitePlus": (
        "GENE\tKINASE\tKIN_ACC_ID\tKIN_ORGANISM\tSUBSTRATE\tSUB_GENE_ID\tSUB_ACC_ID\tSUB_GENE\tSUB_ORGANISM\t"
        "SUB_MOD_RSD\tSITE_GRP_ID\tSITE_+/-7_AA\tDOMAIN\tIN_VIVO_RXN\tIN_VITRO_RXN\tCST_CAT#",
        lambda r, a, b: (
            f"G{a % 500}\tK{a % 500}\tP{a % 500:05}\thuman\tS{b}\t{b}\tP{b:05}\tG{b}\thuman\t"
            f"S{r.randrange(900)}\t{r.getrandbits(24)}\t{r.getrandbits(60):x}\t\tX\t \t"
        ),
    ),
    "Pathway Commons": (
        "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tINTERACTION_DATA_SOURCE\tINTERACTION_PUBMED_ID\t"
        "PATHWAY_NAMES\tMEDIATOR_IDS",
        lambda r, a, b: (
            f"G{a}\t{r.choice(['in-complex-with', 'controls-state-change-of'])}\tG{b}\tReactome\t"
            f"{r.randrange(30_000)}\tPathway {a % 900}\treactome:Catalysis_{r.getrandbits(128):x}"
        ),
    ),
    "OmniPath": (
        "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\tis_stimulation\tis_inhibition\t"
        "consensus_direction\tconsensus_stimulation\tconsensus_inhibition\tsources\treferences",
        lambda r, a, b: (
            f"P{a:05}\tP{b:05}\tG{a}\tG{b}\tTrue\tTrue\tFalse\tTrue\tTrue\tFalse\tKEGG;SIGNOR\t"
            f"SIGNOR:{r.randrange(30_000)}"
        ),
    ),
    "SIGNOR": (
        "ENTITYA\tTYPEA\tIDA\tDATABASEA\tENTITYB\tTYPEB\tIDB\tDATABASEB\tEFFECT\tMECHANISM\tTAX_ID\tPMID\t"
        "DIRECT\tSENTENCE\tSCORE\tSIGNOR_ID",
        lambda r, a, b: (
            f"G{a}\tprotein\tP{a:05}\tUNIPROT\tG{b}\tprotein\tP{b:05}\tUNIPROT\tup-regulates\t"
            f"binding\t9606\t{r.randrange(30_000)}\tYES\tG{a}: {_PROSE * 2}\t"
            f"{r.random():.3f}\t{r.getrandbits(24)}"
        ),
    ),
    "ComPPI interactions": (
        _sides("Protein", "Naming Convention", "Synonyms", "Taxonomy ID")
        + "\tInteraction Score\tInteraction Experimental System Type\tInteraction PubMed ID",
        lambda r, a, b: (
            f"P{a:05}\tP{b:05}\tUniProtKB/Swiss-Prot/P\tUniProtKB/Swiss-Prot/P\tG{a}|H{a}\t"
            f"G{b}|H{b}\t9606\t9606\t{r.random():.6f}\ttwo hybrid(Experimental)\t{r.randrange(30_000)}"
        ),
    ),
    "ComPPI localizations": (
        "Protein Name\tNaming Convention\tSynonyms\tMajor Loc With Loc Score\tMinor Loc\tPubmedID\tTaxID",
        lambda r, a, b: (
            f"A0A{a:05}{b % 99}\tUniProtKB/TrEmbl\tG{a}|H{b}\t"
            + "|".join(f"{place}:{r.choice([0.7, 0.8, 0.94])}" for place in r.sample(_PLACES, 2))
            + f"\tGO:{a:07}|GO:{b:07}\t{r.randrange(30_000)}\t9606"
        ),
    ),
    "UniProt idmapping.dat": (
        "",
        lambda r, a, b: f"P{a:05}\t{r.choice(['Gene_Name', *['GI', 'EMBL'] * 4])}\tX{b}",
    ),
}


def generate(format: str, rows: int, folder: Path) -> Path:
    """The same file for the same arguments. Like most downloads, it keeps a protein's rows together."""
    header, row = FORMATS[format]
    path, random = folder / f"{format}-{rows}.txt", Random(0)
    with path.open("w") as stream:
        stream.write(header and header + "\n")
        stream.writelines(
            row(random, n * PROTEINS // rows, random.randrange(PROTEINS)) + "\n" for n in range(rows)
        )
    return path
