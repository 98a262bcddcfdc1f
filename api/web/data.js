// The stored datasets, each with the account of its rows, and a protein's own page.

import { all, ask, blobOf, forms, route, save } from "./api.js";
import { completing } from "./fields.js";
import { KINDS, QUESTIONS, titleOf } from "./forms.js";
import { offers } from "./start.js";
import { addressOf, go } from "./views/address.js";
import { proteinDetails } from "./views/details.js";
import { awaited, facts, fill, h, listed, problem, prose, spaced, thousands, when } from "./views/dom.js";
import { table } from "./views/table.js";

const MOST_LINKS_DRAWN = 300;
const LEADS_TO = { interactome: "proteins", pathway: "proteins", measurements: "measurements", experiment: "experiment" };
const COUNTED = ["proteins", "interactions", "scores", "receptors", "regulators", "species", "links", "names", "conditions", "samples"];

const contentOf = (dataset) => COUNTED.filter((key) => typeof dataset[key] === "number" && dataset[key]).map((key) => `${thousands(dataset[key])} ${key}`).join(", ");

/** A button that asks before it deletes. */
export function deleter(path, question, then) {
  const message = h("div");
  const remove = () => ask(path, { method: "DELETE" }).then(() => go(then), (error) => fill(message, problem(error)));
  const dialog = h("dialog.card", h("p", question), message,
    h("p.buttons", h("button", { type: "button", onclick: () => dialog.close() }, "Keep it"), h("button.danger", { type: "button", onclick: remove }, "Delete it")));
  return [h("button", { type: "button", onclick: () => dialog.showModal() }, "Delete"), dialog];
}

function account(summary) {
  const tile = (count, text) => typeof count === "number" && h("div", h("b", thousands(count)), h("span.note", text));
  return [
    h("div.tiles", tile(summary.rows, "rows read"), tile(summary.kept, "kept"), tile(summary.merged, "merged"), tile(summary.skipped, "skipped")),
    (summary.skipped_reasons ?? []).map((reason, i) => h("p.notice", `${thousands(summary.skipped_counts[i])} skipped: ${reason}`)),
    (summary.notices ?? []).map((text) => h("p.notice", prose(text))),
  ];
}

export function understanding(summary) {
  const { format, columns = {}, direction, rows = [] } = summary.understood ?? {};
  return [
    facts([["Format", format], ["Direction", direction], ["Columns", Object.entries(columns).map(([role, column]) => `${column} as ${spaced(role)}`)]]),
    rows.length > 0 && h("div.rows", table(rows, { label: "Its first rows" })),
    account(summary),
    h("p.note", "Nothing is stored yet. If this is not what the file means, say so under More options."),
  ];
}

export async function dataPage() {
  const [datasets, declared] = await Promise.all([all("datasets"), forms()]);
  const rows = datasets.map((one) => ({ name: one.name, kind: one.kind, holds: contentOf(one), file: one.file, loaded: when(one.loaded_at) }));
  const link = (row, key) => (key === "name" ? h("a", { href: addressOf(["data", row.kind, row.name]) }, row.name) : null);
  const cards = (verb) => h("div.cards.small", d3.sort(declared.filter(({ command }) => command.startsWith(verb)), ({ command }) => (Object.keys(KINDS).indexOf(command.split(" ")[1]) + 1 || 99))
    .map((form) => h("a.card", { href: addressOf(["ask", form.command]) }, h("h3", titleOf(form, true)), h("p.note", form.description.split("\n")[0]))));
  const open = (name) => go(addressOf(["proteins", name]));
  const sought = h("input", { placeholder: "Look a protein up", "aria-label": "Look a protein up" });
  return {
    title: "Data",
    element: h("div.page",
      h("div.heading", h("h1", "Data"), h("form", { onsubmit: (event) => (event.preventDefault(), sought.value.trim() && open(sought.value.trim())) }, completing(sought, open))),
      rows.length ? h("div.rows", table(rows, { label: "Datasets", cell: link })) : h("p.lead", "Nothing is loaded yet."),
      h("h2", "Upload a file"), cards("load "),
      h("h2", "Build from what is loaded"), cards("build "),
      h("h2", "Ready-made"), offers({ upload: false })),
  };
}

export async function datasetPage(kind, name) {
  const path = route("datasets", kind, name);
  const dataset = await ask(path);
  const failure = h("div");
  const skipped = async () => h("div.rows", table((await ask(`${path}/skipped`, { query: { limit: 1000 } })).items, { label: "Skipped rows" }));
  const properties = Object.entries(dataset).filter(([key]) => !/^(notices|skipped|name|kind|retired|rows|kept|merged)/.test(key));
  const have = LEADS_TO[kind];
  const question = have ? addressOf(["ask", QUESTIONS[have].command], { have, [kind]: name }) : "#/";
  return {
    title: name,
    element: h("div.page",
      h("div.heading", h("div", h("h1", name), h("p.note", `${KINDS[kind] ?? kind}: ${contentOf(dataset)}`)),
        h("span.buttons", h("a.button.primary", { href: question }, "Ask a question"), deleter(path, `Delete ${name}? The runs that used it stay whole.`, "#/data"))),
      account(dataset),
      dataset.skipped > 0 && [h("h2", dataset.skipped > 1000 ? "The first 1,000 skipped rows" : "Skipped rows"), h("div.grow", awaited(skipped()))],
      kind === "pkn" && [
        h("h2", "The network"),
        h("p.buttons", ["sif", "sbml", "bnet", "graphml", "cx2"].map((format) => h("button", { type: "button", onclick: () => save(`${path}/exports/${format}`).catch((error) => fill(failure, problem(error))) }, `Save ${format.toUpperCase()}`))),
        failure,
        dataset.links <= MOST_LINKS_DRAWN && awaited(blobOf(`${path}/figures/network`).then((svg) => h("div.picture", h("img", { alt: "The network", src: URL.createObjectURL(svg) })))),
      ],
      h("h2", "Properties"), listed(properties)),
  };
}

export async function proteinPage(name) {
  const known = await ask(route("proteins", name));
  const label = known.symbol ?? known.id;
  // One file may call a protein by its symbol, and another by its accession.
  const namesakes = (await ask("proteins", { query: { prefix: label } })).items.filter(({ id, symbol }) => id !== known.id && (symbol ?? id) === label);
  const partners = ({ dataset }) => addressOf(["cypher"], { query: "neighbourhood", $protein: known.id, $interactome: dataset, as: "graph" });
  const cell = (row, key) => (key === "interactions" && row.kind === "interactome" ? h("button.quiet", { type: "button", onclick: () => go(partners(row), { state: { run: true } }) }, `Show ${row.interactions}`) : null);
  return {
    title: label,
    element: h("div.page.narrow",
      h("div.card", proteinDetails({ id: known.id, label, data: {} }, Promise.resolve(known))),
      namesakes.length > 0 && h("p.notice", "The graph also has it as ", namesakes.map(({ id }, i) => [i ? ", " : "", h("a", { href: addressOf(["proteins", id]) }, id)]), "."),
      known.datasets.length > 0 && [h("h2", "In datasets"), h("div.rows", table(known.datasets, { label: "Datasets", cell }))]),
  };
}
