// What is known of one protein, edge or path. The application adds what the rest of the graph knows.

import { addressOf } from "./address.js";
import { awaited, brief, counted, facts, h, prose, thousands, titled } from "./dom.js";

const ACCESSION = /^([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})$/;
const UNSAID = new Set(["protein", "symbol", "tail_symbol", "head_symbol", "role", "kind", "evidence", "publications"]);
const MOST_PAPERS = 12;

export const outside = (href, text) => h("a", { href, target: "_blank", rel: "noreferrer" }, text);
const numbers = (data) => facts(Object.entries(data).filter(([key]) => !UNSAID.has(key)).map(([key, value]) => [titled(key), value]));
const parts = (text) => [...new Set((Array.isArray(text) ? text : String(text ?? "").split("|")).filter(Boolean))];

/** A word on proteins that show by their accession, if they are many. The application gives a link for `upload`. */
export function nameless(nodes, upload) {
  const count = nodes.filter(({ label }) => ACCESSION.test(label)).length;
  const remedy = upload ? [upload(), " to name them."] : prose("`cellwiring load identifiers` names them in the next report.");
  return count > nodes.length / 5 && h("p.notice.nameless", `${thousands(count)} of these proteins show by their UniProt accession. `, remedy);
}

function bars(scores) {
  const bar = (score) => h("span.bar", h("span", { style: { width: `${100 * score}%` } }));
  return h("dl.bars", scores.map(([place, score]) => [h("dt", place === "ExtMem" ? "Membrane" : place), h("dd", bar(score), score.toFixed(2))]));
}

/** `node` is the protein as a run has it. `known` is the promise of what the graph knows of it, if it can be asked. */
export function proteinDetails(node, known) {
  const own = Object.entries(node.localization ?? {});
  const elsewhere = ({ localization, runs }) => [
    own.length ? null : d3.groups(localization, (row) => row.dataset).map(([name, rows]) => [h("h4", `Localization in ${name}`), bars(rows.map((row) => [row.compartment, row.score]))]),
    runs.length > 0 && [
      h("h4", "In runs"),
      h("p.chips", runs.map(({ run, rank }) => h("a", { href: addressOf(["runs", run], { protein: node.id }), title: rank && `Rank ${rank}` }, run))),
    ],
  ];
  const said = [node.label !== node.id && node.data.kind !== "gate" && node.id, node.data.role?.replaceAll("|", ", ")].filter(Boolean).join(" · ");
  return [
    h("h3", node.data.rule ?? node.label),
    h("p.note", said, ACCESSION.test(node.id) && [said && " · ", outside(`https://www.uniprot.org/uniprotkb/${node.id}`, "UniProt")]),
    numbers(node.data),
    own.length > 0 && [h("h4", "Localization"), bars(own)],
    known && awaited(known.then(elsewhere)),
  ];
}

function support({ evidence, publications }) {
  const [kinds, papers] = [parts(evidence), parts(publications)];
  const pubmed = (paper) => /^(?:pubmed:)?(\d+)$/i.exec(paper)?.[1];
  const link = (paper) => (pubmed(paper) ? outside(`https://pubmed.ncbi.nlm.nih.gov/${pubmed(paper)}/`, `PMID ${pubmed(paper)}`) : h("span", paper));
  const rest = papers.slice(MOST_PAPERS);
  return [
    kinds.length ? h("ul.evidence", kinds.map((kind) => h("li", { title: kind }, kind.replace(/^MI:\d+ \((.*)\)$/, "$1")))) : h("p.note", "Its file gave no kind of evidence."),
    papers.length ? h("p.chips", papers.slice(0, MOST_PAPERS).map(link)) : h("p.note", "Its file cited no papers."),
    rest.length > 0 && h("details", h("summary", counted(rest.length, "more paper")), h("p.chips", rest.map(link))),
  ];
}

export const edgeName = ({ from, to, data }) => `${from.label} ${data.sign < 0 ? "⊣" : data.directed === false ? "—" : "→"} ${to.label}`;

/** `known` is the promise of the stored interactions between its ends, if they can be asked for. */
export function edgeDetails(edge, known) {
  const { data } = edge;
  const recorded = (data.evidence || data.publications) && [h("h4", "Evidence"), support(data)];
  const stored = (rows) => rows.map((row) => [h("h4", `Evidence in ${row.dataset}`), h("p.note", `Weight ${brief(row.weight)}, ${row.directed ? "directed" : "undirected"}`), support(row)]);
  return [
    h("h3", edgeName(edge)),
    numbers(data),
    recorded || (known && awaited(known.then((rows) => (rows.length ? stored(rows) : h("p.note", "No stored interactome has this edge."))))),
  ];
}

export function pathDetails({ rank, score, signaling_score, tie_rank, nodes, compartments }) {
  return [
    h("h3", `Path ${rank}`),
    h("ol.itinerary", nodes.map((node, i) => h("li", h("b", node.label), " ", h("span.note", compartments?.[i])))),
    facts([["Score", score], ["Signaling score", signaling_score]]),
    tie_rank && tie_rank < rank ? h("p.note", `Its score ties with path ${tie_rank}.`) : null,
  ];
}
