// A table that sorts, grows on request, and can be walked with the arrow keys.

import { brief, download, facts, fill, h, spaced, thousands } from "./dom.js";

const PAGE = 100;
const ROUTES = new Set(["path", "symbols"]);
const WHOLE = new Set(["made", "loaded", "run", "versus", "interval", "inhibitors", "outside"]); // these read badly on two lines

/** The columns that hold anything. */
export const columnsOf = (rows) => [...new Set(rows.flatMap(Object.keys))].filter((key) => rows.some((row) => brief(row[key]) !== ""));

/** What the columns mean, of those that have a meaning. */
export function glossary(rows, meanings) {
  const explained = columnsOf(rows).filter((key) => Object.hasOwn(meanings, key));
  return explained.length > 0 && h("details", h("summary", "What the columns mean"), facts(explained.map((key) => [spaced(key), meanings[key]])));
}

/** Save rows tab-separated and at full precision. Text that a spreadsheet would take for a formula gets an apostrophe. */
export function saveRows(rows, name, columns = columnsOf(rows)) {
  const cell = (value) => (typeof value === "string" ? value.replace(/^[=+\-@\t\r]/, "'$&") : value == null ? "" : JSON.stringify(value));
  download(new Blob([d3.tsvFormatRows([columns, ...rows.map((row) => columns.map((key) => row[key]))].map((row) => row.map(cell))), "\n"]), name);
}

/** `choose` makes rows selectable, `isChosen` marks them, and `cell` may give a cell's content. */
export function table(rows, { columns = columnsOf(rows), label, choose, isChosen, cell, meanings = {} } = {}) {
  let [sorted, most, by, way] = [rows, Math.max(PAGE, isChosen ? rows.findIndex(isChosen) + 1 : 0), null, 1];
  const numeric = (key) => typeof rows.find((row) => row[key] != null)?.[key] === "number";
  const kinds = columns.map((key) => (numeric(key) ? ".number" : ROUTES.has(key) ? ".route" : WHOLE.has(key) ? ".whole" : ""));
  const text = (value, key) => (ROUTES.has(key) && Array.isArray(value) ? value.map(brief).join(" → ") : brief(value));
  const heads = columns.map((key, i) =>
    h(`th${kinds[i]}`, { scope: "col", title: meanings[key] }, h("button", { type: "button", onclick: () => sort(key) }, spaced(key))),
  );
  const body = h("tbody", choose ? { onclick: act, onkeydown: act } : {});
  const more = h("button.more", { type: "button", onclick: () => list((most *= 3)) });

  function sort(key) {
    [by, way] = [key, by === key ? -way : 1];
    const order = numeric(key) ? (a, b) => a - b : (a, b) => brief(a).localeCompare(brief(b), "en", { numeric: true });
    sorted = rows.toSorted(({ [key]: a }, { [key]: b }) => (a == null) - (b == null) || way * order(a, b));
    heads.forEach((head, i) => (head.ariaSort = columns[i] === key ? (way > 0 ? "ascending" : "descending") : null));
    list();
  }

  function list() {
    const cells = (row) => columns.map((key, i) => h(`td${kinds[i]}`, cell?.(row, key) ?? text(row[key], key)));
    fill(body, sorted.slice(0, most).map((row) => h(row.origin === "added" ? "tr.added" : "tr", cells(row))));
    more.hidden = most >= rows.length;
    more.textContent = `Show more (${thousands(most)} of ${thousands(rows.length)})`;
    if (choose) mark();
  }

  function mark() {
    const chosen = sorted.findIndex((row) => isChosen?.(row));
    for (const [i, row] of [...body.rows].entries()) {
      row.ariaCurrent = i === chosen ? "true" : null;
      row.tabIndex = i === (chosen >= 0 && chosen < most ? chosen : 0) ? 0 : -1;
    }
  }

  function act(event) {
    const row = event.target.closest("tr");
    if (event.target.closest("a")) return;
    if (event.type === "click" || event.key === "Enter" || event.key === " ") choose(sorted[row.sectionRowIndex]);
    else if (event.key === "ArrowDown") row.nextElementSibling?.focus();
    else if (event.key === "ArrowUp") row.previousElementSibling?.focus();
    else return;
    event.preventDefault();
  }

  list();
  const grid = h(choose ? "table.selectable" : "table", { "aria-label": label }, h("thead", h("tr", heads)), body);
  return Object.assign(h("div.table", grid, more), { mark });
}
