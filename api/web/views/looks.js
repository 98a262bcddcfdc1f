// How a network's numbers become colours and lines, and the key that says so. It asks only what the network holds.

import { brief, counted, titled } from "./dom.js";

export const [INK, LINE, ACCENT] = ["#1c2733", "#74839a", "#d1490f"];
const [RAISED, LOWERED, WHITE] = ["#b2182b", "#2166ac", "#ffffff"];
const ROLES = {
  receptor: ["hexagon", "#bfe5d6", "Receptor"],
  cause: ["hexagon", "#bfe5d6", "Cause"],
  stimulus: ["hexagon", "#bfe5d6", "Stimulus"],
  gene: ["rectangle", "#fbe3a6", "Listed gene"],
  measured: ["rectangle", "#fbe3a6", "Measured"],
  intermediate: ["pill", WHITE, "Intermediate"],
  hidden: ["pill", WHITE, "Not measured"],
  regulator: ["rectangle", "#d9d0f3", "Transcriptional regulator"],
  readout: ["rectangle", "#d9d0f3", "Readout"],
};
const SPECIFIC = 0.05;
const GROUP_COLOURS = ["#8b97a6", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const PALETTES = { colourblind: "Localization", paper: "Localization, as in the LocPL paper" };
const MEASURES = { value: "Value", predicted: "Prediction", score: "Score", robustness: "Robustness", specificity: "Specificity", paths: "Number of paths" };

const rolesOf = (node) => String(node.data.role ?? "").split("|");
const roleOf = (node) => ROLES[rolesOf(node).find((role) => Object.hasOwn(ROLES, role))] ?? ["pill", WHITE, node.data.role && rolesOf(node)[0] !== "inhibited" ? titled(node.data.role) : null];
const holds = (items, key) => items.some((item) => typeof item.data[key] === "number");
// Both are for what the method added: a given protein is specific by its nature.
const isSpecific = ({ data }) => data.role === "intermediate" && (data.specificity ?? 1) <= SPECIFIC;
const isHub = (node) => node.data.role === "intermediate" && node.data.by_chance >= 0.5 && !isSpecific(node);
const solid = (colour) => [[colour, 1]];
const pale = (colour) => d3.interpolateRgb(colour, WHITE)(0.72);

/** The ways to colour this network, each with its title, and the most telling first. */
export function colourings({ nodes, palettes, groups }) {
  const measures = Object.entries(MEASURES).filter(([key]) => holds(nodes, key));
  const leading = measures.filter(([key]) => key === "value" || key === "predicted");
  return Object.fromEntries([
    ...(groups ? [["group", "Group"]] : []),
    ...leading,
    ...(holds(nodes, "sign") ? [["sign", "Sign"]] : []),
    ["role", "Role"],
    ...Object.entries(PALETTES).filter(([name]) => palettes?.[name]),
    ...measures,
  ]);
}

function fills(network, colouring) {
  if (Object.hasOwn(PALETTES, colouring)) {
    const { fills: known, key } = network.palettes[colouring];
    return { of: (node) => known[node.id] ?? solid(WHITE), key: key.map(([text, fill]) => ({ text, fill })) };
  }
  if (colouring === "role") return { of: (node) => solid(roleOf(node)[1]), key: [] };
  if (colouring === "group") {
    const of = (group) => solid(pale(groupColour(network, group)));
    return { of: (node) => of(node.data.group), key: network.groups.map((text) => ({ text, fill: of(text) })) };
  }
  if (colouring === "sign") return { of: ({ data }) => solid(data.sign ? pale(data.sign > 0 ? RAISED : LOWERED) : WHITE), key: [] };
  const [least, most] = d3.extent(network.nodes, (node) => node.data[colouring]);
  const reach = Math.max(-least, most) || 1;
  const tint = d3.interpolateRgb("#fdf8ea", "#f5a83d");
  let [scale, marks] = [d3.scaleSequential([Math.min(least, 0), reach], tint), [Math.min(least, 0), reach / 2, reach]];
  if (least < 0 || (colouring === "value" && holds(network.nodes, "sign"))) [scale, marks] = [d3.scaleDiverging([reach, 0, -reach], (share) => d3.interpolateRdBu(0.1 + 0.8 * share)), [-reach, 0, reach]];
  if (colouring === "specificity") [scale, marks] = [d3.scaleSequentialLog([1, 0.001], tint).clamp(true), [1, 0.05, 0.001]];
  const of = (value) => solid(value == null ? WHITE : scale(value));
  const key = marks.map((mark, i) => ({ text: `${i ? "" : `${MEASURES[colouring]} `}${brief(Number(mark.toPrecision(2)))}`, fill: of(mark) }));
  if (network.nodes.some((node) => node.data[colouring] == null)) key.push({ text: "No value", fill: of(null) });
  return { of: (node) => of(node.data[colouring]), key };
}

const groupColour = ({ groups }, group) => GROUP_COLOURS[groups.indexOf(group) % GROUP_COLOURS.length] ?? LINE;

/** Give the shown nodes and edges their `look`, and return the key. */
export function dress(network, { nodes, edges }, colouring) {
  const colours = fills(network, colouring);
  const key = new Map();
  const explain = (text, sample) => key.has(text) || key.set(text, { text, ...sample });
  for (const node of nodes) {
    const [shape, tint, meaning] = roleOf(node);
    const starts = shape === "hexagon" && colouring === "value" && node.data.value == null; // or it would be lost among the white ones
    const fill = starts ? solid(tint) : colours.of(node);
    const dark = d3.sum(fill, ([colour, share]) => share * d3.lab(colour).l) < 55;
    const { sign, kind } = node.data;
    const text = (node.mark ? `${node.mark} ` : "") + node.label + (isHub(node) ? "†" : "") + (sign ? (sign > 0 ? " ▲" : " ▼") : "");
    node.look = { shape, fill, text, ink: dark ? WHITE : INK, border: "#7c8898", borderWidth: 1 };
    if (kind === "gate") Object.assign(node.look, { shape: "gate", fill: solid(node.data.origin === "added" ? ACCENT : LINE), ink: WHITE, borderWidth: 0 });
    else if (meaning) explain(meaning, { shape, fill: solid(colouring === "role" || starts ? tint : WHITE) });
    if (isSpecific(node)) Object.assign(node.look, { border: INK, borderWidth: 2 });
    if (rolesOf(node).includes("inhibited")) Object.assign(node.look, { border: "#882255", borderWidth: 2.2 });
  }
  if (nodes.some((node) => rolesOf(node).includes("inhibited"))) explain("Inhibited in some conditions", { border: "#882255", borderWidth: 2.2 });
  if (nodes.some(isHub)) explain("† Found for most shuffled inputs too", { shape: "none" });
  if (nodes.some(isSpecific)) explain(`Specific to your data (p ≤ ${SPECIFIC})`, { border: INK, borderWidth: 2 });
  for (const [mark, text] of [["✕", "Knocked out"], ["⊣", "Inhibited"]]) if (nodes.some((node) => node.mark === mark)) explain(`${mark} ${text}`, { shape: "none" });
  if (holds(nodes, "sign")) {
    explain("▲ Up", colouring === "sign" ? { fill: solid(pale(RAISED)) } : { shape: "none" });
    explain("▼ Down", colouring === "sign" ? { fill: solid(pale(LOWERED)) } : { shape: "none" });
  }
  for (const { text, ...sample } of colours.key) explain(text, sample);
  dressEdges(network, edges, explain);
  return [...key.values()];
}

function dressEdges(network, edges, explain) {
  const busiest = d3.max(edges, (edge) => edge.uses);
  const byPaths = d3.scaleSqrt([1, Math.max(busiest, 16)], [0.9, 3.8]);
  const scored = !busiest && ["signal", "score"].find((key) => holds(edges, key));
  const byScore = d3.scaleSqrt([0, d3.max(edges, ({ data }) => Math.abs(data[scored])) || 1], [0.9, 3.4]);
  const varies = (key) => new Set(edges.map(({ data }) => data[key])).size > 1;
  const trust = holds(edges, "robustness") ? "robustness" : varies("weight") && d3.max(edges, ({ data }) => data.weight) <= 1 ? "weight" : null;
  const best = trust === "weight" ? d3.max(edges, ({ data }) => data.weight) : 1;
  const shade = (value) => (value == null ? LINE : d3.interpolateRgb("#bcc5d1", LINE)(value / best));
  const firstTime = d3.min(edges, ({ data }) => data.time);
  for (const edge of edges) {
    const { sign, origin, time, group } = edge.data;
    edge.look = {
      width: edge.uses ? byPaths(edge.uses) : scored ? byScore(Math.abs(edge.data[scored] ?? 0)) : 1.4,
      colour: origin === "added" ? ACCENT : network.groups && group ? groupColour(network, group) : shade(edge.data[trust]),
      tip: sign < 0 ? "bar" : edge.to.data.kind === "gate" || edge.data.directed === false ? "none" : "arrow",
      dashed: time > firstTime,
    };
  }
  const tip = edges.some(({ look }) => look.tip !== "none") ? "arrow" : "none";
  const line = (look) => ({ line: { width: 1.4, colour: LINE, tip, ...look } });
  if (busiest) for (const count of [1, busiest]) explain(counted(count, "path"), line({ width: byPaths(count) }));
  if (scored) explain(scored === "score" ? "Wider: higher score" : "Wider: more signal", line({ width: 3 }));
  if (trust && !network.groups) explain(trust === "weight" ? "Paler: weaker evidence" : "Paler: less robust", line({ width: 2, colour: shade(0.3 * best) }));
  if (edges.some(({ data }) => data.sign)) for (const [text, tip] of [["Activates", "arrow"], ["Inhibits", "bar"]]) explain(text, line({ tip }));
  if (edges.some(({ data }) => data.origin === "added")) explain("Added to prior knowledge", line({ colour: ACCENT }));
  if (edges.some(({ look }) => look.dashed)) explain("Takes over at a later time", line({ dashed: true }));
}
