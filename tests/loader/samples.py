"""A small made-up file in each format, with its reader; and archives to hold them."""

import io
import zipfile

import openpyxl

from cellwiring import loader
from cellwiring.loader.formats.flow import read_flow
from cellwiring.loader.readers.pathlinker import read_pathlinker_network


def _tabs(text):
    """Lines between `//`, and cells between `~`."""
    return "".join("\t".join(cell.strip() for cell in line.split("~")) + "\n" for line in text.split("//"))


def _mitab(a, b, score, roles=("0499", "0499"), statement="-"):
    cells = ["-"] * 46
    cells[:2] = f"uniprotkb:P0000{a}", f"uniprotkb:P0000{b}"
    cells[4:7] = f"uniprotkb:G{a}(gene name)", f"uniprotkb:G{b}(gene name)", 'psi-mi:"MI:0018"(two hybrid)'
    cells[8:12] = f"pubmed:10{a}", "taxid:9606(human)", "taxid:9606(human)", 'psi-mi:"MI:0915"(association)'
    cells[14], cells[35], cells[45] = f"intact-miscore:{score}", "false", statement
    cells[16:18] = (f'psi-mi:"MI:{role}"(role)' for role in roles)
    return "\t".join(cells) + "\n"


_MITAB = _mitab(1, 2, 0.5) + _mitab(2, 3, 0.25, ("0501", "0502"), 'psi-mi:"MI:2235"(up-regulates)')
_OMNIPATH = _tabs(
    "source ~ target ~ source_genesymbol ~ target_genesymbol ~ is_directed ~ is_stimulation ~ is_inhibition"
    " ~ sources ~ references // P00001 ~ P00002 ~ G1 ~ G2 ~ True ~ True ~ False ~ KEGG;SPIKE ~ KEGG:101"
    " // P00002 ~ P00003 ~ G2 ~ G3 ~ True ~ False ~ True ~ SPIKE ~ SPIKE:102;SPIKE:103"
)
_SIGNOR = _tabs(
    "ENTITYA ~ TYPEA ~ IDA ~ ENTITYB ~ TYPEB ~ IDB ~ EFFECT ~ MECHANISM ~ TAX_ID ~ PMID ~ SCORE"
    " // G1 ~ protein ~ P00001 ~ G2 ~ protein ~ P00002 ~ up-regulates activity ~ binding ~ 9606 ~ 12345 ~ 0.5"
    " // G2 ~ protein ~ P00002 ~ G3 ~ protein ~ P00003 ~ down-regulates ~ ~ 9606 ~ 23456 ~ 0.25"
    " // ATP ~ chemical ~ CHEBI:1 ~ G3 ~ protein ~ P00003 ~ unknown ~ binding ~ -1 ~ 34567 ~ 0.125"
)
KGML = """<?xml version="1.0"?>
<pathway name="path:hsa00000">
<entry id="1" name="hsa:11 hsa:12" type="gene"><graphics name="RAS, RAS1..."/></entry>
<entry id="2" name="hsa:21" type="gene"><graphics name="RAF"/></entry>
<entry id="3" name="undefined" type="group"><component id="2"/></entry>
<relation entry1="1" entry2="3" type="PPrel"><subtype name="activation"/></relation>
<relation entry1="2" entry2="1" type="PPrel"><subtype name="inhibition"/></relation>
</pathway>
"""
SBML = """<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1" q:required="true"
 xmlns:q="http://www.sbml.org/sbml/level3/version1/qual/version1"><model>
<q:listOfQualitativeSpecies>
<q:qualitativeSpecies q:id="A" q:name="Ras" q:maxLevel="1"/><q:qualitativeSpecies q:id="B"/>
</q:listOfQualitativeSpecies>
<q:listOfTransitions><q:transition>
<q:listOfInputs><q:input q:id="t" q:qualitativeSpecies="A" q:thresholdLevel="1"/></q:listOfInputs>
<q:listOfOutputs><q:output q:qualitativeSpecies="B"/></q:listOfOutputs>
<q:listOfFunctionTerms><q:defaultTerm q:resultLevel="0"/><q:functionTerm q:resultLevel="1">
<math xmlns="http://www.w3.org/1998/Math/MathML"><apply><and/><apply><geq/><ci>A</ci><ci>t</ci></apply>
<apply><not/><apply><eq/><ci>B</ci><cn type="integer">1</cn></apply></apply></apply></math>
</q:functionTerm></q:listOfFunctionTerms>
</q:transition></q:listOfTransitions>
</model></sbml>
"""
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="n" for="node" attr.name="name" attr.type="string"/>
<key id="s" for="edge" attr.name="sign" attr.type="int"/>
<graph edgedefault="directed"><node id="1"><data key="n">EGF</data></node>
<node id="2"><data key="n">Ras</data></node>
<edge source="1" target="2"><data key="s">-1</data></edge></graph></graphml>
"""
CX2 = """[{"CXVersion": "2.0"},
{"attributeDeclarations": [{"nodes": {"name": {"d": "string", "a": "n"}},
 "edges": {"sign": {"d": "long", "v": 1}}}]},
{"nodes": [{"id": 1, "v": {"n": "EGF"}}, {"id": 2, "v": {"n": "Ras"}}]},
{"edges": [{"id": 3, "s": 1, "t": 2, "v": {"sign": -1}}, {"id": 4, "s": 2, "t": 1}]}]
"""
_EDGES = "EGFR ~ GRB2 ~ 0.5 ~ {} // GRB2 ~ 1956 ~ 0.25 ~ {} // 1956 ~ MYC ~ 1 ~ {}"
_GAF = "UniProtKB ~ P0000{0} ~ G{0} ~ {1} ~ GO:000000{2} ~ PMID:1 ~ IDA ~ ~ P ~ ~ ~ protein ~ taxon:1"

SAMPLES = {
    loader.read_interactome: {
        "edges.tsv": _tabs(
            "tail ~ head ~ weight ~ directed ~ evidence ~ pmid // "
            + _EDGES.format("True ~ two hybrid ~ 12345", "False ~ a|b ~ 23456", "True ~ a ~ 34567")
        ),
        "bare.tsv": _tabs(_EDGES.format("U", "D", "U")),
        "pairs.csv": "tail,head\n1956,2885\n2885,4609\n4609,7157\n",
        "mitab.tsv": _MITAB,
        "biogrid.tsv": _tabs(
            "#BioGRID Interaction ID ~ Entrez Gene Interactor A ~ Entrez Gene Interactor B"
            " ~ Experimental System ~ Experimental System Type ~ Pubmed ID"
            " ~ Organism Interactor A ~ Organism Interactor B"
            " // 1 ~ 1956 ~ 2885 ~ Two-hybrid ~ physical ~ 12345 ~ 9606 ~ 9606"
            " // 2 ~ 2885 ~ 4609 ~ Biochemical Activity ~ physical ~ 23456 ~ 9606 ~ 9606"
        ),
        "hippie.tsv": _tabs(
            "A_HUMAN ~ 1956 ~ B_HUMAN ~ 2885 ~ 0.5 ~ experiments:in vivo,Two-hybrid;pmids:1,2;sources:HPRD"
            " // ~ 4609 ~ B_HUMAN ~ 2885 ~ 0.25 ~ experiments:in vitro;pmids:3;sources:MINT"
        ),
        "string.txt": "protein1 protein2 fusion database combined_score\n9606.E1 9606.E2 0 900 900\n"
        "9606.E2 9606.E3 45 0 150\n",
        "phosphosite.tsv": _tabs(
            "GENE ~ KIN_ACC_ID ~ KIN_ORGANISM ~ SUB_ACC_ID ~ SUB_GENE ~ SUB_ORGANISM"
            " ~ IN_VIVO_RXN ~ IN_VITRO_RXN"
            " // G1 ~ P00001 ~ human ~ P00002-2 ~ G2 ~ human ~ X ~"
            " // G2 ~ P00002 ~ human ~ P00003 ~ G3 ~ human ~ ~ X"
        ),
        "commons.tsv": _tabs(
            "PARTICIPANT_A ~ INTERACTION_TYPE ~ PARTICIPANT_B ~ INTERACTION_PUBMED_ID"
            " // G1 ~ in-complex-with ~ G2 ~ 12345 // G2 ~ controls-state-change-of ~ G3 ~ 23456"
        ),
        "comppi.tsv": _tabs(
            "Protein A ~ Protein B ~ Taxonomy ID A ~ Interaction Score ~ Interaction PubMed ID"
            " // P00001 ~ P00002 ~ 9606 ~ 0.5 ~ 12345 // P00002 ~ P00003 ~ 9606 ~ 0 ~ 23456"
        ),
        "omnipath.tsv": _OMNIPATH,
        "signor.tsv": _SIGNOR,
        "genes.xml": KGML,
        "network.sif": _tabs("EGFR ~ activates ~ GRB2 ~ SHC1 // GRB2 ~ activates ~ 1956"),
        "cytoscape.csv": "name,interaction,directed\nEGFR (pp) GRB2,pp,true\nGRB2 (pp) MYC,pp,false\n",
        "graph.graphml": GRAPHML,
        "graph.cx2": CX2,
    },
    loader.read_pkn: {
        "model.sif": _tabs("EGF ~ 1 ~ Ras // Ras ~ 1 ~ and1 // PTEN ~ -1 ~ and1 // and1 ~ 1 ~ cell growth"),
        "spaced.sif": "EGF 1 Ras PI3K\nRas -1 Akt # late\nlone\n",
        "links.csv": "source,sign,target\nEGF,1,Ras\nRas,-1,Akt\n",
        "signed_omnipath.tsv": _OMNIPATH,
        "signed_signor.tsv": _SIGNOR,
        "signed_mitab.tsv": _MITAB,
        "boxes.xml": KGML,
        "signed.graphml": GRAPHML,
        "signed.cx2": CX2,
        "gates.tsv": _tabs("output ~ inputs ~ signs // Raf ~ Ras|Akt ~ 1|-1 // Ras ~ EGF ~ 1"),
        "regulons.csv": "source,target,weight\nMYC,TERT,1\nMYC,P21,-1\n",
        "model.xml": SBML,
        "model.bnet": "targets, factors\nRaf, Ras & !(Akt | PKC)\nAkt, PI3K | 0\n",
    },
    loader.read_pin: {
        "pin.tsv": _tabs("protein_a ~ protein_b ~ evidence_count // A ~ B ~ 52 // B ~ C ~ 1 // C ~ D ~ 1200"),
        "papers.csv": "tail,head,pmid\nA,B,12345|23456\nB,C,34567\n",
    },
    loader.read_localization: {
        "scores.tsv": _tabs("Node ~ ExtMem ~ Cytosol ~ Golgi // A ~ 0.5 ~ 0 ~ 1 // 1956 ~ 0.25 ~ 0.125 ~ 0"),
        "located.tsv": _tabs(
            "Protein Name ~ Major Loc With Loc Score // P00001 ~ cytosol:0.8|nucleus:0.7"
            " // P00002 ~ membrane:1"
        ),
    },
    loader.read_identifiers: {
        "names.tsv": _tabs(
            "protein ~ symbol ~ synonyms ~ entrez ~ species // P00001 ~ G1 ~ H1|I1 ~ 1956 ~ ras"
            " // P00002 ~ G2 ~ H2 ~ 2885 ~ raf"
        ),
        "export.tsv": _tabs(
            "From ~ Entry ~ Gene Names // 1956 ~ P00001 ~ G1 H1 // 2885 ~ P00002 ~ G2; G3 H3"
        ),
        "mapping.tsv": _tabs("P00001 ~ G1 // P00002 ~ G2 // P00003 ~ G3"),
        "idmapping.tsv": _tabs("P00001 ~ Gene_Name ~ G1 // P00001 ~ GeneID ~ 1956 // P00002-2 ~ GI ~ 7"),
        "selected.tsv": _tabs("P00001 ~ G1_HUMAN ~ 1956; 19" + " ~" * 10 + " 9606"),
        "sec_ac.txt": "A preamble\n\nSecondary AC Primary AC\n______ ______\nQ00001 P00001\nQ00002 P00002\n",
    },
    loader.read_pathway: {
        "nodes.tsv": _tabs(
            "node ~ node_type ~ node_symbol // P1 ~ receptor ~ G1 // 1956 ~ tf ~ G2 // P3 ~ none ~ G3"
        ),
        "types.tsv": _tabs("P1 ~ source // 1956 ~ target // P3 ~ target"),
    },
    loader.read_protein_list: {
        "list.txt": "EGFR\n1956\nMYC\n",
        "expressed.csv": "gene,tpm\nEGFR,1.5\n1956,20\n",
    },
    loader.read_experiment: {
        "midas.csv": "TR:x:CellLine,TR:EGF,TR:MEKi,DA:ALL,DV:ERK,DV:Akt\n1,0,0,0,0.125,1200\n"
        "1,1,0,10,0.875,3400.5\n1,1,1,10,0.25,NaN\n",
        "long.csv": "stimulus,inhibitor,time,readout,value\nnone,none,0,ERK,0.125\nEGF,none,10,ERK,0.75\n"
        "EGF,MEK,10,ERK,0.25\n",
        "wide.tsv": _tabs(
            "EGF ~ MEKi ~ time ~ ERK // 0 ~ 0 ~ 0 ~ 0.125 // 1 ~ 0 ~ 10 ~ 0.75 // 1 ~ 1 ~ 10 ~ 0.25"
        ),
    },
    loader.read_measurements: {
        "changes.csv": "gene,logFC\nEGFR,1.5\nMYC,-0.25\n1956,2\n",
    },
    loader.read_regulons: {
        "targets.tsv": _tabs("tf ~ confidence ~ target ~ mor // MYC ~ A ~ TERT ~ 1 // MYC ~ B ~ P21 ~ -1"),
    },
    lambda path: read_pathlinker_network(path, costs=False, max_weight=None): {
        "pathlinker.tsv": _tabs("#tail ~ head ~ weight // A ~ B ~ 0.5 // B ~ C ~ 0.25 // A ~ B ~ 0.125"),
    },
    lambda path: loader.read_annotated(path, {"GO:0000001"}): {
        "annotations.gaf": "!gaf-version: 2.2\n"
        + "".join(
            _tabs(_GAF.format(*row) + " ~ 20200101 ~ UniProt")
            for row in ((1, "enables", 1), (2, "NOT|enables", 1))
        ),
    },
    lambda path: loader.read_descendants(path, "GO:0000001"): {
        "terms.obo": "[Term]\nid: GO:0000001\nname: top\n\n[Term]\nid: GO:0000002\nalt_id: GO:0000003\n"
        "is_a: GO:0000001 ! top\n",
    },
    read_flow: {
        "flow.toml": 'start = "ExtMem"\nend = "Nucleus"\n'
        'moves = [["ExtMem", "Cytosol"], ["Cytosol", "Nucleus"]]\n',
    },
}
READERS = {name: read for read, files in SAMPLES.items() for name in files}
TEXTS = {name: text for files in SAMPLES.values() for name, text in files.items()}


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def workbook_parts():
    book = openpyxl.Workbook()
    for row in ["tail", "head", "weight"], ["EGFR", 1956, 0.5]:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
