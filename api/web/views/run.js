// One run, in the application or in a report. `source` reads it, from the server or from the page itself.

import { addressWith } from "./address.js";
import { awaited, brief, copyable, fileStem, fill, h, listed, problem, prose, spaced, thousands, titled } from "./dom.js";
import { explorer } from "./explorer.js";
import { COLUMNS, FIGURES, TABLES } from "./meanings.js";
import { savePicture } from "./picture.js";
import { columnsOf, glossary, table } from "./table.js";

const ILLUSTRATIVE = "This example is illustrative: its weights, scores and measurements are made up.";

/** `more` adds tabs, as {name: [title, make]}, and `actions` stand beside the run's name. */
export function runView(source, { more = {}, actions, colouring } = {}) {
  const { about } = source;
  const warnings = [...(about.datasets.some((dataset) => dataset.illustrative) ? [ILLUSTRATIVE] : []), ...about.notices];
  const origin = `${about.name}: ${about.content}. Made by cellwiring ${about.properties.version}, from ${about.datasets.map(({ name, kind }) => `${name} (${kind})`).join(", ")}.`;
  const explore = async () => explorer(await source.network(), { title: about.name, notes: [...warnings, origin], source, colouring });
  const tabs = {
    ...(about.has_network && { network: ["Network", explore] }),
    ...(about.figures.length && { figures: ["Figures", () => ({ element: figures(source) })] }),
    ...(about.tables.length && { tables: ["Tables", () => tables(source)] }),
    ...more,
    made: ["How it was made", () => ({ element: provenance(about) })],
  };
  const [bar, panel, made] = [h("nav.tabs", { "aria-label": "Views of the run" }), h("div.panel"), {}];
  const notices = warnings.map((text) => h("p.notice", prose(text)));
  const element = h("article.run",
    h("header", h("div", h("h1", about.name), h("p.note", about.content)), actions),
    notices.length > 1 ? h("details.notices", h("summary", h("b", `${notices.length} notices: `), prose(warnings[0])), notices.slice(1)) : notices,
    fill(bar, Object.values(tabs).map(([title]) => h("a", title))), panel);

  async function update(query) {
    const name = Object.hasOwn(tabs, query.tab) ? query.tab : Object.keys(tabs)[0];
    for (const [i, tab] of Object.keys(tabs).entries()) {
      Object.assign(bar.children[i], { href: addressWith({ tab: i ? tab : null }), ariaCurrent: tab === name ? "page" : null });
    }
    if (panel.dataset.tab !== name) fill(panel, h("p.waiting", "Loading…")).dataset.tab = name;
    const view = await (made[name] ??= Promise.resolve(tabs[name][1]()).catch((error) => ({ element: problem(error) })));
    if (panel.dataset.tab !== name) return;
    if (!panel.contains(view.element)) fill(panel, view.element);
    view.update?.(query);
  }

  return { element, update, title: about.name };
}

function tables(source) {
  const names = source.about.tables;
  const [choices, place] = [h("nav.choices", { "aria-label": "Tables" }, names.map((name) => h("a", spaced(name)))), h("div.grow")];
  let shown;

  async function read(name) {
    let [rows, more] = [[], true];
    const filter = h("input", { type: "search", placeholder: "Filter the rows", "aria-label": "Filter the rows", oninput: list });
    const [grid, extent, explained] = [h("div.rows"), h("span.note"), h("div")];
    const further = h("button", { type: "button", onclick: () => load().catch((error) => fill(extent, problem(error))) }, "Load more rows");

    function list() {
      const sought = filter.value.trim().toLowerCase();
      const kept = rows.filter((row) => !sought || Object.values(row).some((value) => brief(value).toLowerCase().includes(sought)));
      const open = source.about.has_network && ["paths", "edges", "proteins"].includes(name) ? inNetwork : undefined;
      fill(grid, kept.length ? table(kept, { columns: namesFirst(columnsOf(rows)), label: name, meanings: COLUMNS, cell: open }) : h("p.empty", rows.length ? "No row matches." : "This table has no rows."));
    }

    async function load() {
      const page = await source.table(name, rows.length);
      [rows, more] = [[...rows, ...page.rows], page.more];
      further.hidden = !page.loadable;
      fill(extent, more ? `The first ${thousands(rows.length)}${page.total ? ` of ${thousands(page.total)}` : ""} rows. Sorting and filtering cover these; an export has all.` : `${thousands(rows.length)} rows`);
      fill(explained, glossary(rows, COLUMNS));
      list();
    }

    await load();
    const save = source.saveTable && h("button", { type: "button", onclick: () => source.saveTable(name) }, "Download");
    return [TABLES[name] && h("p", TABLES[name]), h("div.toolbar", filter, extent, further, save), grid, explained];
  }

  function update(query) {
    const name = names.includes(query.table) ? query.table : names[0];
    names.forEach((other, i) => Object.assign(choices.children[i], { href: addressWith({ table: other }), ariaCurrent: other === name ? "page" : null }));
    if (name !== shown) fill(place, awaited(read((shown = name))));
  }

  return { element: h("div.page.wide", choices, place), update };
}

/** Symbols stand before the ids that they spell out. */
function namesFirst(columns) {
  const ids = { symbol: "protein", symbols: "path", tail_symbol: "tail", head_symbol: "tail" };
  return d3.sort(columns, (key) => (columns.includes(ids[key]) ? columns.indexOf(ids[key]) - 0.5 : columns.indexOf(key)));
}

/** A row's first cell leads to its place in the network. */
function inNetwork(row, key) {
  if (key !== Object.keys(row)[0]) return null;
  const chosen = row.path ? { path: row.rank } : row.protein ? { protein: row.protein } : { tail: row.tail, head: row.head };
  const href = addressWith({ tab: null, protein: null, tail: null, head: null, path: null, ...chosen });
  return h("a", { href, title: "Show it in the network" }, brief(row[key]));
}

function figures(source) {
  async function shown(name, title) {
    const svg = await source.figure(name);
    const save = (format) => (source.saveFigure ?? ((_, type) => savePicture(svg, `${fileStem(source.about.name)}-${name}`, type)))(name, format);
    const formats = ["svg", "png", ...(source.saveFigure ? ["pdf"] : [])];
    const enlarge = ({ target }) => (target.ariaPressed = target.closest("figure").classList.toggle("enlarged"));
    return [
      h("div.picture", h("img", { alt: title, src: URL.createObjectURL(svg) })),
      h("p.buttons", h("button", { type: "button", "aria-pressed": "false", onclick: enlarge }, "Enlarge"), formats.map((format) => h("button", { type: "button", onclick: () => save(format) }, `Save ${format.toUpperCase()}`))),
    ];
  }
  const names = d3.sort(source.about.figures, (name) => name === "network");
  return h("div.page.wide.figures", names.map((name) => {
    const [title, caption] = FIGURES[name] ?? [titled(name)];
    return h("figure.card", { "data-figure": name }, h("figcaption", h("h2", title), h("p.note", caption)), awaited(shown(name, title)));
  }));
}

function provenance({ datasets, properties, command, caveats }) {
  const used = datasets.map(({ kind, name, file, sha256, retired }) => ({ kind, name, file, "SHA-256": sha256, since: retired ? "replaced or deleted" : null }));
  return h("div.page",
    command && [h("h2", "The command that repeats it"), copyable(command), caveats.map((text) => h("p.notice", prose(text)))],
    used.length > 0 && [h("h2", "Its data"), h("div.rows", table(used, { label: "Datasets", cell: (row, key) => (key === "SHA-256" ? h("code.sum", row[key]) : null) }))],
    h("h2", "Parameters and counts"), listed(Object.entries(properties)));
}
