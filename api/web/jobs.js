// Long work: its progress, cancelling it, and where it leads.

import { ask, route } from "./api.js";
import { addressOf, go } from "./views/address.js";
import { fill, h, problem, spaced, thousands } from "./views/dom.js";
import { COLUMNS } from "./views/meanings.js";
import { glossary, saveRows, table } from "./views/table.js";

const PATIENCE = 0.4; // seconds for which the server holds an answer back, unless the job ends

const titleOf = (job) => [{ demo: "Loading the example", fetch: "Fetching the public data" }[job.workflow] ?? spaced(job.workflow), job.name].filter(Boolean).join(": ");

export const jobLine = (job) => h("p.notice", "Under way: ", h("a", { href: addressOf(["jobs", job.id]) }, titleOf(job)));

/** Show a job's progress in `place`, and give it once it has ended, or null if the user has left the page. */
export async function watch(job, place, { quiet = false } = {}) {
  const [step, bar] = [h("span", { role: "status" }), h("progress", { "aria-label": "Progress" })];
  const cancel = h("button", { type: "button", onclick: () => ((cancel.disabled = true), ask(route("jobs", job.id), { method: "DELETE" }).catch(() => (cancel.disabled = false))) }, "Cancel");
  fill(place, h("div.progress", h("div", step, bar), cancel));
  if (!quiet) cancel.focus();
  try {
    while (!job.finished_at) {
      const { step: doing = job.state === "queued" ? "Waiting for its turn" : "Starting", done, total } = job.progress ?? {};
      step.textContent = total && done ? `${doing}: ${thousands(done)} of ${thousands(total)}` : `${doing}…`;
      if (total && done) bar.value = done / total;
      else bar.removeAttribute("value");
      job = await ask(route("jobs", job.id), { query: { wait: PATIENCE } });
      if (!place.isConnected) return null;
    }
  } finally {
    fill(place);
  }
  if (job.error) throw Object.assign(new Error(job.error.message), job.error);
  if (job.state !== "cancelled") return job;
  fill(place, h("p.notice", { role: "status" }, "Cancelled."));
  return null;
}

/** A warning, if any of a model's answers lies outside its training. */
export function beyond(rows) {
  const reasons = [...new Set(rows.flatMap((row) => row.outside?.split("; ") ?? []))];
  return reasons.length > 0 && h("p.notice", `${rows.every((row) => row.outside) ? "This goes" : "Some rows go"} beyond what the model was trained on: ${reasons.join("; ")}.`);
}

/** The answer of a job that stores nothing. */
export const answerOf = ({ result, workflow }) => h("section.card.understood",
  h("div.heading", h("h2", "The answer"), result.length > 0 && h("button", { type: "button", onclick: () => saveRows(result, `${workflow}.tsv`) }, "Download")),
  beyond(result),
  result.length ? [h("div.rows", table(result, { label: "The answer", meanings: COLUMNS })), glossary(result, COLUMNS)] : h("p.empty", "Nothing was found."));

/** The view of what a job has made. */
export function addressOfResult({ result }) {
  const made = result.reconstruction ?? result;
  return addressOf(made.kind === "run" ? ["runs", made.name] : made.kind ? ["data", made.kind, made.name] : ["data"]);
}

export async function jobPage(id) {
  const [job, place] = [await ask(route("jobs", id)), h("div")];
  const credit = ({ name, credit: text, terms }) => h("div.card", h("h3", name), h("p", `${text}.`), h("p.note", terms));
  function finish(ended) {
    if (ended?.result.sources) fill(place, h("p", "They are loaded. Please credit them, and mind their terms."), h("div.cards", ended.result.sources.map(credit)), h("p", h("a.button.primary", { href: "#/" }, "Ask a question")));
    else if (Array.isArray(ended?.result)) fill(place, answerOf(ended));
    else if (ended) go(addressOfResult(ended), { replace: true });
  }
  let watching;
  return {
    title: titleOf(job),
    element: h("div.page.narrow", h("h1", titleOf(job)), place),
    update: () => (watching ??= watch(job, place).then(finish, (error) => fill(place, problem(error)))),
  };
}
