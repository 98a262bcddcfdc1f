// A network beside its paths, proteins and edges. Choosing one in either shows it in both.

import { change } from "./address.js";
import { edgeDetails, edgeName, nameless, pathDetails, proteinDetails } from "./details.js";
import { brief, counted, fill, h, prose, thousands } from "./dom.js";
import { treesOf } from "./forest.js";
import { colourings } from "./looks.js";
import { COLUMNS } from "./meanings.js";
import { linked, stage } from "./stage.js";
import { table } from "./table.js";

const [FIRST_PATHS, FIRST_EDGES, FIRST_BRANCHES, WHOLE_UP_TO, MOST_EDGES_DRAWN, BEYOND] = [100, 70, 80, 400, 5000, 5];
const NO_BANDS = ["", "", ""];
const NOTHING = { protein: null, tail: null, head: null, path: null };

/** `source` may look a protein or an interaction up in the graph, and link to an upload of names. `notes` go below the saved picture. */
export function explorer(network, { title, notes = [], source = {}, colouring }) {
  const { nodes, edges, byId, paths = [] } = linked(network);
  const between = d3.group(edges, (edge) => edge.tail, (edge) => edge.head);
  for (const [i, path] of paths.entries()) {
    path.rank = i + 1;
    path.nodes = path.path.map((id) => byId.get(id));
    path.edges = d3.pairs(path.path).flatMap(([tail, head]) => between.get(tail)?.get(head) ?? between.get(head)?.get(tail) ?? []);
  }
  const usualTier = new Map(nodes.map((node) => [node, node.tier]));
  const ranked = edges.some((edge) => edge.data.rank != null) || edges.length > WHOLE_UP_TO;
  const sizes = [["paths", paths.length], ["edges", ranked && Math.min(edges.length, MOST_EDGES_DRAWN)]].filter(([, size]) => size);
  const units = Object.fromEntries(network.by_paths ? sizes : sizes.reverse());
  // Signs are read along the edges, and compartments would tangle a forest, so neither starts out as a cell.
  const forest = !network.by_paths && treesOf(network);
  const orders = network.noun || network.groups ? ["cell"] : network.tiers.some(Boolean) ? ["cell", "signal"] : ["signal"];
  if (forest || edges.some(({ data }) => data.sign)) orders.reverse();
  const firstEdges = forest ? FIRST_BRANCHES : FIRST_EDGES;
  const colours = colourings(network);
  let [now, listed, list] = [{}, null, null];

  const picture = stage({ choose, caption: () => ({ title, notes: [now.counts, now.marked, ...(network.notes ?? []), ...notes].filter(Boolean) }) });
  const options = (names) => Object.entries(names).map(([value, text]) => h("option", { value }, text));
  const count = h("input.count", { type: "number", min: 1, "aria-label": "How many to show", onchange: () => change({ k: count.value }) });
  const slider = h("input", { type: "range", min: 0, "aria-label": "How many to show, as a slider", oninput: slide, onchange: () => (sliding = false) });
  const unit = h("select", { "aria-label": "What to count", onchange: () => change({ of: unit.value, k: null }) }, Object.keys(units).map((name) => h("option", name)));
  const colour = h("select", { "aria-label": "Colour", onchange: () => change({ colour: colour.value }) }, options(colours));
  const order = h("select", { "aria-label": "Layout", onchange: () => change({ layout: order.value }) }, options({ cell: "As a cell", signal: forest ? "As a tree" : "By signal" }));
  const search = h("input", { type: "search", placeholder: "Find a protein", "aria-label": "Find a protein", oninput: type, onblur: () => (typing = false) });
  const status = h("p.note.counts", { role: "status" });
  const details = h("div.details", { "aria-live": "polite" });
  const lists = h("div.switch", (paths.length ? ["paths", "proteins", "edges"] : ["proteins", "edges"]).map((name) => h("button", { type: "button", value: name, onclick: () => change({ list: name }) })));
  const rows = h("div.rows");
  const element = h("div.explorer",
    h("section.canvas",
      h("div.toolbar",
        Object.keys(units).length > 0 && h("span.amount", "First", count, unit, slider),
        Object.keys(colours).length > 1 && h("label", "Colour", colour),
        orders.length > 1 && order,
        picture.tools),
      picture.element, status),
    h("aside", search, details, lists, rows));

  // One drag of the slider, or one name typed, is one step for Back.
  let [sliding, typing] = [false, false];
  function slide() {
    change({ k: now.steps[slider.value] }, { replace: sliding });
    sliding = true;
  }
  function type() {
    change({ ...NOTHING, protein: search.value.trim() }, { replace: typing });
    typing = true;
  }

  function choose(item) {
    typing = false;
    const chosen = !item || item === now.chosen ? {} : item.nodes ? { path: item.rank } : item.from ? { tail: item.tail, head: item.head } : { protein: item.id };
    // A path is chosen among those through the protein, so that list stays.
    change({ ...NOTHING, ...(item?.nodes && { protein: now.query.protein }), ...chosen });
  }

  function named(text) {
    const sought = text.toLowerCase();
    const names = ({ id, label, data }) => [id, label, data?.symbol ?? id].map((name) => name.toLowerCase());
    const whole = byId.has(text) ? [byId.get(text)] : nodes.filter((node) => names(node).includes(sought));
    return {
      found: whole.length ? whole : nodes.filter((node) => names(node).some((name) => name.includes(sought))),
      unreached: whole.length ? null : network.unreached?.find((end) => names(end).includes(sought)),
    };
  }

  /** The first k, and whatever else it takes to show what was chosen. */
  function partOf(of, k, extraPaths, extraEdges, protein) {
    for (const edge of edges) edge.uses = 0;
    const drawn = of === "paths" ? new Set([...paths.slice(0, k), ...extraPaths]) : [];
    for (const path of drawn) for (const edge of path.edges) edge.uses += 1;
    const extra = new Set([...extraEdges, ...extraPaths.flatMap((path) => path.edges)]);
    const kept = edges.filter((edge, i) => (of === "paths" ? edge.uses : !of || i < k) || extra.has(edge));
    const ends = new Set([protein, ...kept.flatMap(({ from, to }) => [from, to])]);
    const members = kept.length === edges.length && of !== "paths" ? nodes : nodes.filter((node) => ends.has(node));
    if (order.value === "signal") {
      for (const node of members) node.tier = { receptor: 0, regulator: 2 }[node.data.role] ?? 1;
      return { nodes: members, edges: kept, tiers: NO_BANDS };
    }
    // A protein's compartment is the one that the paths on the screen give it.
    const last = of === "paths" ? d3.max(drawn, (path) => path.rank) : Infinity;
    const placing = network.placings?.find((one) => one.paths >= last && members.every(({ id }) => Object.hasOwn(one.tier, id)));
    for (const node of members) node.tier = placing ? placing.tier[node.id] : usualTier.get(node);
    return { nodes: members, edges: kept, tiers: (placing ?? network).tiers };
  }

  function update(query) {
    const of = Object.hasOwn(units, query.of) ? query.of : Object.keys(units)[0];
    const usual = of === "paths" ? FIRST_PATHS : edges.length <= 1.5 * firstEdges ? edges.length : firstEdges;
    const k = Math.max(1, Math.min(Math.round(query.k) || usual, units[of] ?? 1));
    const { found, unreached } = query.protein ? named(query.protein) : { found: [] };
    const protein = found.length === 1 && !unreached ? found[0] : null;
    const [edge, path] = [between.get(query.tail)?.get(query.head)?.[0], paths[query.path - 1]];
    const touching = protein ? edges.filter(({ from, to }) => from === protein || to === protein) : edge ? [edge] : null;
    const through = touching && paths.filter((one) => (protein ? one.nodes.includes(protein) : one.edges.includes(edge)));
    const early = of === "paths" ? through?.filter((one) => one.rank <= k) : touching?.filter((one) => !of || edges.indexOf(one) < k);
    const beyond = touching && !early.length ? (of === "paths" && through.length ? through : touching).slice(0, BEYOND) : [];
    order.value = orders.includes(query.layout) ? query.layout : orders[0];
    const part = partOf(of, k, [...beyond.filter((one) => one.nodes), ...(path ? [path] : [])], beyond.filter((one) => one.from), protein);
    const litEdges = path?.edges ?? (edge ? [edge] : protein && [...early, ...beyond].flatMap((one) => one.edges ?? [one]));
    const lit = litEdges && { edges: new Set(litEdges), nodes: new Set([protein, ...litEdges.flatMap(({ from, to }) => [from, to])]), chosen: protein };
    const total = of === "paths" ? network.total_paths : (network.total_edges ?? edges.length);
    const first = !of ? "" : k < total ? `The first ${thousands(k)} of ${thousands(total)} ${of}: ` : `${total > 1 ? "All " : ""}${counted(total, of.slice(0, -1))}: `;
    const later = beyond.length || (path && of === "paths" && path.rank > k) ? " The selection lies beyond these, and is drawn too." : "";
    const proteins = part.nodes.filter((node) => node.data.kind !== "gate");
    now = {
      query,
      chosen: path ?? edge ?? protein,
      steps: stepsUpTo(units[of] ?? 1),
      counts: `${first}${network.noun ? `${thousands(proteins.length)} ${network.noun}` : counted(proteins.length, "protein")}, ${counted(part.edges.length, "edge")}.${later}`,
      marked: lit && `Highlighted: ${path ? `path ${path.rank}` : edge ? `${edge.from.label} to ${edge.to.label}` : `${protein.label} and its ${through.length ? "paths" : "edges"}`}.`,
    };

    [count.value, count.max, unit.value, slider.max] = [k, units[of], of, now.steps.length - 1];
    slider.value = now.steps.findIndex((step) => step >= k);
    colour.value = [query.colour, colouring, Object.keys(colours)[0]].find((name) => Object.hasOwn(colours, name));
    if (!typing || search.value.trim() !== (query.protein ?? "")) search.value = protein?.label ?? query.protein ?? "";
    status.textContent = now.counts;
    picture.show(network, part, { colouring: colour.value, lit });

    const close = h("button.close", { type: "button", "aria-label": "Clear the selection", onclick: () => choose(null) }, "×");
    if (path) fill(details, close, pathDetails(path));
    else if (edge) fill(details, close, edgeDetails(edge, edge.from.data.kind ? null : source.interactions?.(edge.tail, edge.head)));
    else if (protein) fill(details, close, whereabouts(protein, through, early, of, k), proteinDetails(protein, protein.data.kind ? null : source.protein?.(protein.id)));
    else if (query.protein) fill(details, close, absence(query.protein, found, unreached));
    else fill(details, h("p.note", "Click a protein, an edge or a row to learn more."), nameless(proteins, source.uploadNames), reading());

    const own = { paths: through ?? paths.slice(0, of === "paths" ? k : undefined), proteins: found.length > 1 ? found : proteins, edges: touching && protein ? touching : part.edges };
    showList(Object.hasOwn(own, query.list) ? query.list : paths.length && of === "paths" && own.paths.length ? "paths" : "edges", own);
  }

  function reading() {
    return network.notes?.length > 0 && h("details.reading", h("summary", network.noun || network.groups ? "How to read it" : "What the ranks, scores and places mean"), network.notes.map((note) => h("p", prose(note))));
  }

  function whereabouts(protein, through, early, of, k) {
    if (!network.by_paths) return null;
    if (!through.length) {
      const cut = paths.length < network.total_paths ? `the first ${thousands(paths.length)} paths, which are all that are loaded here` : `the run's ${counted(paths.length, "path")}`;
      return h("p.notice", `${protein.label} is on none of ${cut}. It is here for its ranked edges.`);
    }
    if (of !== "paths" || early.length) return null;
    const show = h("button", { type: "button", onclick: () => change({ k: through[0].rank }) }, `Show the first ${thousands(through[0].rank)}`);
    return h("p.notice", `${protein.label} is on none of the first ${counted(k, "path")}. Its best is path ${thousands(through[0].rank)}. `, show);
  }

  function absence(text, found, unreached) {
    const what = network.by_paths ? `none of the run's ${counted(network.total_paths, "path")}` : "none of the run's edges";
    if (unreached) return h("p.notice", `${unreached.label} was given as a ${unreached.role}, but ${what} reaches it. Routes to others scored better, or it has none. A run with more paths may find one.`);
    if (!found.length) return h("p.notice", `No protein of this network is called “${text}”. `, network.by_paths ? `If the interactome has it, ${what} passes through it.` : null);
    const pick = (node) => h("button", { type: "button", onclick: () => choose(node) }, node.label);
    return [h("p.note", `${counted(found.length, "name")} match.`), h("p.chips", found.slice(0, 20).map(pick))];
  }

  function showList(name, own) {
    for (const button of lists.children) {
      button.ariaPressed = button.value === name;
      fill(button, button.value === "proteins" ? (network.noun ?? "proteins") : button.value, " ", h("span.note", thousands(own[button.value].length)));
    }
    const items = own[name];
    if (listed?.length === items.length && listed.every((item, i) => item === items[i])) return list.mark(); // keeps the focus
    const measure = (keys) => keys.filter((key) => items.some((item) => (item.data ?? item)[key] != null)).slice(0, network.groups ? 1 : 2);
    const [columns, summed] = {
      paths: [["rank", "path", ...measure(["score"])], (item) => ({ rank: item.rank, path: item.nodes.map((node) => node.label), score: item.score })],
      proteins: [[...measure(["rank"]), "name", ...measure(["group", "value", "robustness", "score", "paths", "role"])], (item) => ({ ...item.data, name: item.label })],
      edges: [[...measure(["rank"]), "edge", ...measure(["group", "score", "robustness", "paths", "weight", "signal", "origin"])], (item) => ({ ...item.data, edge: edgeName(item) })],
    }[name];
    const cell = (row, key) => (typeof row[key] === "number" && !Number.isInteger(row[key]) ? brief(Number(row[key].toPrecision(3))) : null);
    const settings = { columns, cell, label: name, meanings: COLUMNS, choose: (row) => choose(row.item), isChosen: (row) => row.item === now.chosen };
    [listed, list] = [items, table(items.map((item) => ({ ...summed(item), item })), settings)];
    fill(rows, list);
  }

  return { element, update };
}

/** Single steps up to 100, and then steps of about 6%. */
function stepsUpTo(most) {
  const steps = [1];
  for (let last = 1; last < most; steps.push(last)) last = Math.min(most, last < 100 ? last + 1 : Number((1.06 * last).toPrecision(2)));
  return steps;
}
