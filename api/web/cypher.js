// The console: a read-only statement, and its answer as a table or a graph.

import { all, ask, lookUp } from "./api.js";
import { completing } from "./fields.js";
import { addressOf, change, go, here } from "./views/address.js";
import { brief, counted, fill, h, problem } from "./views/dom.js";
import { explorer } from "./views/explorer.js";
import { saveRows, table } from "./views/table.js";

const FIRST = "MATCH (a:Protein)-[edge:INTERACTS]->(b:Protein)\nRETURN a, edge, b LIMIT 25";
const PARAMETER = "$";

/** The parameters that a statement names outside its strings and comments. */
const parametersOf = (cypher) => [...new Set([...cypher.matchAll(/\/\/.*|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\$(\w+)/g)].map((match) => match[1]).filter(Boolean))];

/** The ids that a row joins, and their symbols, by the column names that the named queries use. */
function routeOf(row, centre) {
  if (Array.isArray(row.path)) return [row.path, row.symbols];
  if (!row.partner) return [[row.tail, row.head], [row.tail_symbol, row.head_symbol]];
  return [[row.protein, row.partner], [centre, row.symbol]].map((pair) => (row.direction === "upstream" ? pair.reverse() : pair));
}

/** The nodes and relationships that were returned, or else the edges that the rows spell out. */
function networkOf({ graph, rows }, centre) {
  const [nodes, edges] = [new Map(), new Map()];
  const label = (own) => brief(own.symbol ?? own.name ?? own.rule ?? own.id ?? own.rank ?? own.number);
  const ids = new Map();
  for (const { id, labels, properties } of graph.nodes) {
    const [kind = "Node"] = labels.filter((name) => name !== "Cellwiring");
    const isProtein = kind === "Protein" && typeof properties.id === "string" && !nodes.has(properties.id);
    ids.set(id, isProtein ? properties.id : id);
    const data = { ...properties, role: null, kind: isProtein ? null : kind, group: kind };
    nodes.set(ids.get(id), { id: ids.get(id), label: (label(properties) || kind).slice(0, 40), tier: 0, data });
  }
  for (const { id, type, start, end, properties } of graph.relationships) edges.set(id, { tail: ids.get(start), head: ids.get(end), data: { type, ...properties } });
  for (const row of nodes.size ? [] : rows) {
    const [route, symbols] = routeOf(row, centre);
    if (!route.every((id) => typeof id === "string")) continue;
    route.forEach((id, i) => nodes.set(id, { id, label: brief(symbols?.[i] ?? nodes.get(id)?.label ?? id), tier: 0, data: {} }));
    for (const [tail, head] of d3.pairs(route)) edges.set(JSON.stringify([tail, head]), { tail, head, data: row.path ? {} : { ...row, ...(row.direction === "undirected" && { directed: false }) } });
  }
  const groups = [...new Set([...nodes.values()].map((node) => node.data.group))];
  return nodes.size > 0 && { tiers: [""], nodes: [...nodes.values()], edges: [...edges.values()], ...(groups.length > 1 && { groups, noun: "nodes" }) };
}

export async function cypherPage() {
  const [named, runs, datasets] = await Promise.all([all("queries"), all("runs"), all("datasets")]);
  const editor = h("textarea.code", { "aria-label": "Cypher", spellcheck: "false", rows: 7, oninput: () => showParameters(), onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit() });
  const starts = h("select", { id: "named", onchange: () => go(addressOf(["cypher"], { query: starts.value })) }, h("option", { value: "" }, "Your own statement"), named.map(({ name }) => h("option", name)));
  const [purpose, parameters, answer] = [h("span.note"), h("div.parameters"), h("div.answer")];
  const form = h("form", { onsubmit: submit },
    h("div.toolbar", h("h1", "Cypher"), h("label", { for: "named" }, "Start from", starts), purpose),
    editor,
    h("div.toolbar", parameters, h("button.primary", "Run"), h("span.note", "Ctrl+Enter. The console only reads.")));
  const boxes = new Map();
  let [recipe, asked, result] = [null, null, null];

  /** The stored things that a named query's parameter may name, the newest first. */
  function candidates({ names }) {
    const fitting = [...runs.filter((run) => names === "run" || run.job === names), ...datasets.filter((one) => names === "dataset" || one.kind === names)];
    return d3.sort(fitting, (one) => one.created_at ?? one.loaded_at).reverse().map((one) => one.name);
  }

  function showParameters(given) {
    if (given) boxes.clear();
    for (const name of parametersOf(editor.value).filter((one) => !boxes.has(one))) {
      const declared = recipe?.parameters[name] ?? {};
      const choices = candidates(declared);
      const input = choices.length ? h("select", choices.map((choice) => h("option", choice))) : h("input", { title: declared.help });
      input.value = given?.[PARAMETER + name] ?? choices[0] ?? declared.default ?? declared.example ?? "";
      boxes.set(name, { input, element: h("label", h("code", PARAMETER + name), declared.names === "protein" ? completing(input) : input) });
    }
    fill(parameters, parametersOf(editor.value).map((name) => boxes.get(name).element));
  }

  const given = () => parametersOf(editor.value).map((name) => [name, boxes.get(name).input.value]);

  function submit(event) {
    event.preventDefault();
    const cypher = editor.value === recipe?.cypher ? null : editor.value;
    const values = Object.fromEntries(given().map(([name, value]) => [PARAMETER + name, value]));
    asked = null;
    go(addressOf(["cypher"], { query: recipe?.name, cypher, ...values, as: here().query.as }), { state: { run: true } });
  }

  async function run() {
    // An id such as 1956 stays text in a named query; in your own, what looks like a number is one.
    const isNumber = (name, value) => (recipe?.parameters[name] ? typeof recipe.parameters[name].example === "number" : true) && /^-?\d+(\.\d+)?$/.test(value);
    const values = Object.fromEntries(given().map(([name, value]) => [name, isNumber(name, value) ? Number(value) : value]));
    const mine = asked;
    fill(answer, h("p.waiting", "Running…"));
    const outcome = await ask("query", { body: { cypher: editor.value, parameters: values, graph: true } }).catch((error) => error);
    // Its rows name the partners, but not the protein that they surround.
    const centre = editor.value === recipe?.cypher && outcome.rows?.[0]?.partner && (await lookUp.protein(outcome.rows[0].protein).catch(() => null));
    if (mine !== asked) return;
    if (outcome instanceof Error) return fill(answer, problem(outcome));
    const network = networkOf(outcome, centre ? centre.symbol : null);
    const views = {
      table: () => ({ element: h("div.rows", outcome.rows.length ? table(outcome.rows, { columns: outcome.columns, label: "Result" }) : h("p.empty", "No rows.")) }),
      ...(network && { graph: () => explorer(network, { title: recipe?.name ?? "query", notes: [editor.value.replace(/\s+/g, " ")], source: lookUp }) }),
    };
    const switches = Object.keys(views).map((value) => h("button", { type: "button", value, onclick: () => change({ as: value }) }, value));
    const extent = `${counted(outcome.rows.length, "row")}${outcome.truncated ? "; there are more, beyond the console's limit" : ""}`;
    result = { views, usual: outcome.graph.relationships.length ? "graph" : "table", switches, made: {}, place: h("div.panel") };
    fill(answer,
      h("div.toolbar", network && h("div.switch", switches), h("span.note", { role: "status" }, extent), h("button", { type: "button", onclick: () => saveRows(outcome.rows, "query.tsv", outcome.columns) }, "Download")),
      result.place);
    present(here().query);
  }

  function present(query) {
    const as = Object.hasOwn(result.views, query.as) ? query.as : result.usual;
    for (const button of result.switches) button.ariaPressed = button.value === as;
    const view = (result.made[as] ??= result.views[as]());
    if (!result.place.contains(view.element)) fill(result.place, view.element);
    view.update?.(query);
    history.replaceState({ run: true }, "");
  }

  function update(query) {
    const key = JSON.stringify(Object.entries(query).filter(([name]) => name === "query" || name === "cypher" || name.startsWith(PARAMETER)));
    if (key === asked) return result && present(query);
    [asked, result, recipe] = [key, null, named.find(({ name }) => name === query.query)];
    [starts.value, purpose.textContent, editor.value] = [recipe?.name ?? "", recipe?.purpose ?? "", query.cypher ?? recipe?.cypher ?? FIRST];
    showParameters(query);
    // Back and reload run it again. Someone else's link only fills the console in.
    if (history.state?.run) run();
    else fill(answer);
  }

  return { title: "Cypher", element: h("div.page.wide.console", form, answer), update };
}
