// Asking a model what a perturbation would do. The answer colours its network, beside the unperturbed one.

import { ask } from "./api.js";
import { beyond, watch } from "./jobs.js";
import { addressOf, change } from "./views/address.js";
import { brief, fill, h, problem } from "./views/dom.js";
import { linked, stage } from "./views/stage.js";
import { saveRows, table } from "./views/table.js";

const LISTS = ["stimuli", "inhibitors", "knock_out", "activate"];
const CLAMPS = { knock_out: "Knock out", activate: "Keep active" };

/** A list in the address is JSON, as a name may hold any character: {name: dose}. */
function listIn(text) {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

export async function whatIf({ about, network: read }) {
  const network = linked(await read());
  const { stimuli, inhibitors, readouts } = about.roles;
  const wired = new Set(network.edges.flatMap(({ from, to }) => [from, to]));
  const species = network.nodes.filter((node) => node.data.kind === "species" && (wired.has(node) || readouts.includes(node.id))).map((node) => node.id);
  const [graded, lines] = [network.edges.some(({ data }) => "strength" in data), about.properties.cell_lines?.filter(Boolean) ?? []];
  let [chosen, line, asked, said] = [{}, null, null, ""];

  function set(list, name, dose) {
    const own = { ...chosen[list], [name]: dose };
    change({ [list]: JSON.stringify(own).replace(/^{}$/, "") }, { state: { run: true } });
  }
  const toggle = (list, name) => set(list, name, Object.hasOwn(chosen[list], name) ? undefined : "");

  const cues = Object.entries({ stimuli, inhibitors }).flatMap(([list, names]) => names.map((name) => {
    const button = h("button", { type: "button", onclick: () => toggle(list, name) }, name);
    const dose = graded && h("input.dose", { "aria-label": `Dose of ${name}`, placeholder: "dose", inputmode: "decimal", onchange: () => set(list, name, dose.value.trim()) });
    return { list, name, button, dose };
  }));
  const clamps = Object.entries(CLAMPS).map(([list, text]) => {
    const menu = h("select", { "aria-label": text, onchange: () => set(list, menu.value, "") }, h("option", { value: "" }, `${text}…`), species.toSorted().map((name) => h("option", { value: name }, name)));
    return { list, menu, chips: h("span.toggles") };
  });
  const lineMenu = lines.length > 1 && h("select", { "aria-label": "Cell line", onchange: () => change({ line: lineMenu.value }, { state: { run: true } }) }, lines.map((name) => h("option", name)));
  const picture = stage({ choose: (node) => species.includes(node?.id) && toggle("knock_out", node.id), caption: () => ({ title: about.name, notes: [said, about.content] }) });
  const [progress, answer] = [h("div"), h("div.prediction", { "aria-live": "polite" })];
  const group = (list, title) => cues.some((cue) => cue.list === list) && h("div", { role: "group", "aria-label": title }, h("h4", title), h("div.toggles", cues.filter((cue) => cue.list === list).map(({ button, dose }) => [button, dose])));
  const element = h("div.explorer.what-if",
    h("section.canvas", h("div.toolbar", h("span.note", "Click a species to knock it out. Only the readouts were measured."), picture.tools), picture.element, h("p.note.counts")),
    h("aside", lineMenu, group("stimuli", "Stimuli"), group("inhibitors", "Inhibitors"), clamps.map(({ menu, chips }) => h("div.toggles", menu, chips)), answer, progress,
      h("p.note", h("a", { href: addressOf(["ask", "intervene"], { run: about.name }) }, "Find an intervention"), " · ", h("a", { href: addressOf(["ask", "predict"], { run: about.name }) }, "Predict a whole experiment"))));

  const spelled = (list) => Object.entries(chosen[list]).map(([name, dose]) => (dose ? `${name}=${dose}` : name));

  const known = {};

  async function predicted(lists) {
    const given = Object.fromEntries(lists.map((list) => [list, spelled(list)]).filter(([, names]) => names.length));
    const body = { run: about.name, readouts: species, cell_line: line, ...given };
    return (known[JSON.stringify(body)] ??= (await watch(await ask("predictions", { body }), progress, { quiet: true }))?.result);
  }

  function colour(rows) {
    const values = new Map(rows.map((row) => [row.readout, row.predicted]));
    for (const node of network.nodes) {
      node.data.predicted = values.get(node.id);
      node.mark = Object.hasOwn(chosen.knock_out, node.id) ? "✕" : Object.hasOwn(chosen.inhibitors, node.id) ? "⊣" : null;
    }
    picture.show(network, network, { colouring: rows.length ? "predicted" : "role" });
  }

  async function predict() {
    const [mine, perturbed] = [asked, LISTS.slice(1).some((list) => spelled(list).length)];
    answer.ariaBusy = true;
    // One after the other, as a second job at once would wait for another worker to start.
    const outcome = await predicted(LISTS).then(async (rows) => [rows, rows && perturbed ? await predicted(["stimuli"]) : null]).catch((error) => error);
    if (mine !== asked) return;
    answer.ariaBusy = null;
    if (outcome instanceof Error || !outcome[0]) {
      colour([]);
      return fill(answer, outcome instanceof Error && problem(outcome));
    }
    const time = d3.max(outcome[0], (row) => row.time);
    const [after, before] = outcome.map((rows) => rows?.filter((row) => row.time === time));
    const round = (value) => (value == null ? null : Number(value.toFixed(2)));
    const rows = after.filter((row) => readouts.includes(row.readout)).map((row) => ({
      readout: row.readout,
      ...(before && { unperturbed: round(before.find((other) => other.readout === row.readout).predicted) }),
      predicted: round(row.predicted) ?? "unsettled",
      interval: row.low == null ? null : `${round(row.low)} to ${round(row.high)}`,
    }));
    const changed = (row, key) => (key === "predicted" && before && row.predicted !== row.unperturbed ? h("b", brief(row.predicted)) : null);
    said = `Predicted at time ${brief(time)}${line ? ` in ${line}` : ""}, with ${LISTS.filter((list) => spelled(list).length).map((list) => `${list.replace("_", "-")} ${spelled(list).join(", ")}`).join("; ") || "no stimulus"}.`;
    colour(after);
    fill(answer,
      h("p.note", said),
      beyond(after.filter((row) => readouts.includes(row.readout))),
      h("div.rows", table(rows, { label: "Predicted readouts", cell: changed })),
      h("p", h("button", { type: "button", onclick: () => saveRows(outcome[0], "prediction.tsv") }, "Download")));
  }

  function update(query) {
    chosen = Object.fromEntries(LISTS.map((list) => [list, listIn(query[list])]));
    line = lineMenu ? (lineMenu.value = lines.includes(query.line) ? query.line : lines[0]) : null;
    for (const { list, name, button, dose } of cues) {
      button.ariaPressed = Object.hasOwn(chosen[list], name);
      if (dose) Object.assign(dose, { hidden: !Object.hasOwn(chosen[list], name), value: chosen[list][name] ?? "" });
    }
    for (const { list, menu, chips } of clamps) {
      menu.value = "";
      fill(chips, Object.keys(chosen[list]).map((name) => h("button", { type: "button", "aria-pressed": "true", onclick: () => (menu.focus(), toggle(list, name)) }, name)));
    }
    const key = JSON.stringify([chosen, line, Boolean(history.state?.run)]);
    if (key === asked) return;
    asked = key;
    if (history.state?.run) {
      if (!answer.hasChildNodes()) colour([]);
      return predict();
    }
    colour([]);
    answer.ariaBusy = null;
    fill(answer, h("p", h("button.primary", { type: "button", onclick: () => change({}, { state: { run: true } }) }, "Predict")));
  }

  return { element, update };
}
