// The stored runs: their list, one with its downloads, and two side by side.

import { all, ask, blobOf, forms, lookUp, route, save } from "./api.js";
import { deleter } from "./data.js";
import { FOLLOW_UPS, titleOf } from "./forms.js";
import { whatIf } from "./prediction.js";
import { addressOf, change } from "./views/address.js";
import { copyable, fill, h, problem, spaced, titled, when } from "./views/dom.js";
import { explorer } from "./views/explorer.js";
import { FIGURES, TABLES } from "./views/meanings.js";
import { runView } from "./views/run.js";
import { table } from "./views/table.js";

const TABLE_PAGE = 2000;
const FORMATS = {
  cx2: "For Cytoscape and NDEx, with its layout and style.",
  graphml: "For igraph, networkx, Gephi and yEd.",
  sif: "A plain list of edges.",
  spras: "Ranked edges, as SPRAS reads them.",
  midas: "The predictions, in the layout of a MIDAS experiment.",
  sbml: "For modelling tools: SBML-qual of a Boolean model, or the equations of a continuous one.",
  bnet: "Boolean rules, for BoolNet and its kin.",
};

const newestFirst = (runs) => d3.sort(runs, (run) => run.created_at).reverse();
const sourceOf = (run) => run.measurements ?? run.pathway ?? run.experiment ?? run.run ?? run.of_run ?? run.runs ?? (run.first ? [run.first, run.second] : run.interactome);

export function runList(runs, most = Infinity) {
  const rows = newestFirst(runs).slice(0, most).map((run) => ({ name: run.name, kind: run.job, method: run.model ?? (run.job.startsWith(run.method?.slice(0, -1)) ? null : run.method), from: sourceOf(run), made: when(run.created_at) }));
  return h("div.rows", table(rows, { label: "Runs", cell: (row, key) => (key === "name" ? h("a", { href: addressOf(["runs", row.name]) }, row.name) : null) }));
}

export async function runsPage() {
  const runs = await all("runs");
  return {
    title: "Runs",
    element: h("div.page",
      h("div.heading", h("h1", "Runs"), runs.length > 1 && h("a.button", { href: "#/compare" }, "Compare two")),
      runs.length ? runList(runs) : h("p.lead", "There are none yet. ", h("a", { href: "#/" }, "Ask a question"), ", and its answer is kept here.")),
  };
}

export async function runPage(name) {
  const path = route("runs", name);
  const removal = deleter(path, `Delete the run ${name}? This cannot be undone.`, "#/runs");
  const about = await ask(`${path}/about`).catch((error) => (error.code === "damaged" ? error : Promise.reject(error)));
  if (about instanceof Error) return { title: name, element: h("div.page", h("div.heading", h("h1", name), removal), problem(about)) };
  if (about.properties.direct_edges === 0) about.tables = about.tables.filter((one) => one !== "direct");
  if (about.roles) forms().catch(() => {}); // which starts a worker, ready for the first what-if
  const failure = h("div");
  const saving = (place, query) => save(`${path}/${place}`, query).then(() => fill(failure), (error) => fill(failure, problem(error)));
  const source = {
    ...lookUp,
    about,
    network: () => ask(`${path}/network`),
    figure: (figure) => blobOf(`${path}/${route("figures", figure)}`),
    saveFigure: (figure, format) => saving(route("figures", figure), { format }),
    saveTable: (one) => saving(route("exports", one)),
    async table(one, offset) {
      const page = await ask(`${path}/${route("tables", one)}`, { query: { offset, limit: TABLE_PAGE } });
      return { rows: page.items, more: page.next_offset !== null, loadable: page.next_offset !== null };
    },
  };
  const next = Object.entries(FOLLOW_UPS).filter(([, [job]]) => job === about.properties.job);
  const actions = h("div.buttons",
    next.length > 0 && h("details.menu", h("summary.button", "Ask more"), h("div.card", next.map(([command, [, option, others]]) => h("a", { href: addressOf(["ask", command], { ...others, [option]: name }) }, titleOf({ command }))))),
    about.form && h("a.button", { href: addressOf(["ask", about.form], { like: name }) }, "Change and run again"),
    about.has_network && about.properties.job !== "diff" && h("a.button", { href: addressOf(["compare"], { a: name }) }, "Compare"),
    removal);
  const more = { ...(about.roles && { whatif: ["What if", () => whatIf(source)] }), download: ["Download", () => ({ element: downloads(about, saving) })] };
  const view = runView(source, { more, actions });
  view.element.querySelector(".tabs").before(failure);
  return view;
}

function downloads({ tables, exports, figures, command }, saving) {
  const button = (text, place, query) => h("button", { type: "button", onclick: async ({ target }) => {
    target.ariaBusy = true;
    await saving(place, query);
    target.ariaBusy = null;
  } }, text);
  const list = (title, rows) => rows.length > 0 && [h("h2", title), h("ul.files", rows.map(([name, text, buttons]) => h("li", { "data-file": name }, h("b", spaced(name)), h("span.note", text), h("span.buttons", buttons))))];
  return h("div.page",
    list("To send to a colleague", [["report", "One file with these views, which opens offline in any browser.", button("HTML", "report")]]),
    list("Tables", exports.filter((name) => tables.includes(name)).map((name) => [name, TABLES[name], button("TSV", route("exports", name))])),
    list("For other tools", exports.filter((name) => !tables.includes(name) && name !== "direct").map((name) => [name, FORMATS[name.split("-")[0]], button("Download", route("exports", name))])),
    list("Figures", figures.map((name) => [name, FIGURES[name]?.[0], ["svg", "png", "pdf"].map((format) => button(format.toUpperCase(), route("figures", name), { format }))])),
    command && [h("h2", "The command that repeats the run"), copyable(command)]);
}

/** Two networks as one, each protein and edge marked with the runs that have it. */
function overlaid([a, b], names) {
  const groups = ["Both", ...names.map((name) => `Only ${name}`)];
  function merged(part, keyOf) {
    const [first, second] = [a, b].map((network) => new Map(network[part].map((item) => [keyOf(item), item])));
    return [...new Map([...second, ...first])].map(([key, item]) => {
      const ranks = [first, second].map((own) => own.get(key)?.data.rank);
      const { role, kind, symbol, sign, weight } = item.data;
      const group = groups[first.has(key) && second.has(key) ? 0 : first.has(key) ? 1 : 2];
      const data = { role, kind, symbol, sign, weight, group, rank: d3.min(ranks), ...Object.fromEntries(names.map((name, i) => [`rank in ${name}`, ranks[i]])) };
      return { ...item, data, home: first.has(key) ? a : b };
    });
  }
  // The tiers of the run that has more of them; the other's proteins take the tier of the same band and role.
  const { tiers, nodes: placed } = a.tiers.length >= b.tiers.length ? a : b;
  const tierOf = new Map(placed.map((node) => [node.id, node.tier]));
  const like = (node, sameBand) => placed.find((other) => other.data.role === node.data.role && (!sameBand || tiers[other.tier] === node.home.tiers[node.tier]))?.tier;
  const nodes = merged("nodes", (node) => node.id).map((node) => ({ ...node, tier: tierOf.get(node.id) ?? like(node, true) ?? like(node, false) ?? Math.floor(tiers.length / 2) }));
  const edges = d3.sort(merged("edges", ({ tail, head, data }) => JSON.stringify([tail, head, data.sign])), ({ data }) => data.rank);
  const share = (items, noun) => `${noun}: ${groups.map((group, i) => `${items.filter(({ data }) => data.group === group).length.toLocaleString("en")} ${i ? `only in ${names[i - 1]}` : "in both"}`).join(", ")}.`;
  return { tiers, nodes, edges, groups, noun: a.noun, shares: `${share(nodes, titled(a.noun ?? "proteins"))} ${share(edges, "Edges")}` };
}

export async function comparePage() {
  const runs = newestFirst(await all("runs")).filter(({ job }) => job === "reconstruction" || job === "training");
  const menus = ["a", "b"].map((side, i) => h("select", { "aria-label": i ? "Second run" : "First run", onchange: ({ target }) => change({ [side]: target.value }) }, h("option", { value: "" }, "Choose a run"), runs.map(({ name }) => h("option", { value: name }, name))));
  const [panel, shares] = [h("div.panel"), h("p.note.shares")];
  let [shown, view] = [null, null];

  async function update(query) {
    const names = [query.a, query.b];
    menus.forEach((menu, i) => (menu.value = names[i] ?? ""));
    if (shown === JSON.stringify(names)) return view?.update(query);
    const mine = (shown = JSON.stringify(names));
    view = null;
    fill(shares);
    if (!names.every(Boolean) || query.a === query.b) return fill(panel, h("p.empty", "Choose two runs, to see what they share and where they differ."));
    fill(panel, h("p.waiting", "Loading…"));
    const networks = await Promise.all(names.map((name) => ask(`${route("runs", name)}/network`))).catch((error) => error);
    if (shown !== mine) return;
    if (networks instanceof Error) return fill(panel, problem(networks));
    const network = overlaid(networks, names);
    view = explorer(network, { title: names.join(" and "), notes: [network.shares], source: lookUp });
    fill(shares, network.shares, " ", !network.noun && h("a", { href: addressOf(["ask", "diff"], { first: query.a, second: query.b }) }, "Store it as a run, with tables"));
    fill(panel, view.element);
    view.update(query);
  }

  return { title: "Compare", element: h("article.run", h("header", h("div.versus", h("h1", "Compare"), menus[0], "with", menus[1])), shares, panel), update };
}
