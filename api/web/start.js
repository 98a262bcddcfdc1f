// The first page: the user's question, or, while the graph is empty, the ways to fill it.

import { all, ask, forms } from "./api.js";
import { QUESTIONS, titleOf } from "./forms.js";
import { jobLine } from "./jobs.js";
import { runList } from "./runs.js";
import { addressOf, go } from "./views/address.js";
import { fill, h, problem } from "./views/dom.js";
import { drawLine, drawNode } from "./views/drawing.js";

const RECENT = 6;
const [GREEN, VIOLET, RED, BLUE, WHITE] = ["#bfe5d6", "#d9d0f3", "#f0b5a4", "#a9cbe6", "#ffffff"];
// For each question, a sketch: its proteins as [x, y, colour], and its edges.
const SKETCHES = {
  proteins: [[[50, 12, GREEN], [130, 12, GREEN], [24, 46], [90, 46], [156, 46], [58, 80, VIOLET], [124, 80, VIOLET]], [[0, 2], [0, 3], [1, 3], [1, 4], [2, 5], [3, 5], [3, 6], [4, 6]]],
  measurements: [[[90, 12], [46, 46, RED], [134, 46], [18, 80, RED], [68, 80, BLUE], [114, 80, BLUE], [162, 80, RED]], [[0, 1], [0, 2], [1, 3], [1, 4, "bar"], [2, 5, "bar"], [2, 6]]],
  experiment: [[[40, 12, GREEN], [140, 12, RED], [90, 46], [20, 46], [50, 80, VIOLET], [130, 80, VIOLET]], [[0, 2], [1, 2, "bar"], [0, 3], [3, 4], [2, 4], [2, 5]]],
};

function sketch([nodes, edges]) {
  const svg = d3.create("svg").attr("viewBox", [0, 0, 180, 92]).attr("aria-hidden", true);
  for (const [tail, head, tip = "arrow"] of edges) {
    drawLine(svg, [[nodes[tail][0], nodes[tail][1] + 6], [0.85 * nodes[head][0] + 0.15 * nodes[tail][0], nodes[head][1] - 8]], { width: 1.1, colour: "#8b97a6", tip });
  }
  for (const [x, y, colour = WHITE] of nodes) {
    const shape = { [GREEN]: "hexagon", [VIOLET]: "rectangle" }[colour];
    drawNode(svg.append("g").attr("transform", `translate(${x} ${y})`), { shape, fill: [[colour, 1]] }, 30, 14);
  }
  return svg.node();
}

export function offers({ upload = true } = {}) {
  const message = h("div");
  const start = (path) => ask(path, { method: "POST" }).then((job) => go(addressOf(["jobs", job.id])), (error) => fill(message, problem(error)));
  const offer = (title, text, action) => h("div.card", h("h3", title), h("p.note", text), action);
  return [
    h("div.cards",
      offer("The example", "A small growth-factor network with made-up numbers, with its paths ranked and a model trained. It takes a few seconds.",
        h("button.primary", { type: "button", onclick: () => start("example") }, "Load the example")),
      offer("Public data", "A human interactome, localization scores, NetPath's pathways and the DREAM liver screen. The server downloads them; they keep their own terms.",
        h("button", { type: "button", onclick: () => start("public-data") }, "Fetch the public data")),
      upload && offer("Your own file", "A network, a table of measurements or an experiment, as a database or a spreadsheet wrote it. You see what was understood before it is stored.",
        h("a.button", { href: "#/data" }, "Upload a file"))),
    message,
  ];
}

export async function startPage() {
  const [declared, datasets, runs, jobs] = await Promise.all([forms(), all("datasets"), all("runs"), all("jobs")]);
  const working = jobs.filter((job) => !job.finished_at);
  const questions = Object.entries(QUESTIONS).filter(([, { command, choices }]) => declared.some((form) => form.command === command && choices?.(form).length !== 0));
  const others = declared.filter(({ command }) => !/^(load|build) /.test(command) && !questions.some(([, question]) => question.command === command));
  const card = ([name, { command, title, text }]) =>
    h("a.card.question", { href: addressOf(["ask", command], { have: name }) }, sketch(SKETCHES[name]), h("h3", title), h("p.note", text));
  const asking = [h("div.cards", questions.map(card))];
  return {
    title: "Start",
    element: h("div.page.start",
      h("h1", "How is the cell wired?"),
      h("p.lead", datasets.length ? "Start from what you have." : "The graph is empty. Bring in some data first."),
      working.map(jobLine),
      datasets.length ? asking : [offers(), h("h2", "Then ask, with"), asking],
      runs.length > 0 && [h("h2", "Recent runs"), runList(runs, RECENT), runs.length > RECENT && h("p", h("a", { href: "#/runs" }, `All ${runs.length} runs`))],
      datasets.length > 0 && [
        h("h2", "More questions"),
        h("div.cards.small", others.map((form) => h("a.card", { href: addressOf(["ask", form.command]) }, h("h3", titleOf(form)), h("p.note", form.description.split("\n")[0])))),
      ]),
  };
}
