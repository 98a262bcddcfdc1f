// A command's form, made from the options that it declares. What is typed goes into the address, so it stays.

import { all, ask, forms, route } from "./api.js";
import { understanding } from "./data.js";
import { asText, control, shapeOf, typed } from "./fields.js";
import { addressOfResult, answerOf, watch } from "./jobs.js";
import { addressOf, addressWith, go } from "./views/address.js";
import { outside } from "./views/details.js";
import { facts, fill, h, problem, prose, titled } from "./views/dom.js";

/** The choices of `method` or `model` that take an option that fits. */
const takers = ({ schema }, fits) => Object.entries(schema.properties).filter(([name, property]) => fits(name, property)).flatMap(([, property]) => Object.keys(Object.values(property["x-only"] ?? {})[0] ?? {}));
const measuring = (form) => takers(form, (_, property) => property["x-dataset"] === "measurements");

export const QUESTIONS = {
  proteins: {
    command: "reconstruct",
    title: "Two lists of proteins",
    text: "Which routes carry the signal from these receptors to those transcription factors?",
    choices: (form) => takers(form, (name) => name === "regulators"),
    aside: ["measurements", "sample", "top", "repeats"],
  },
  measurements: {
    command: "reconstruct",
    title: "A table of measurements",
    text: "Which network explains the proteins or genes that changed?",
    choices: (form) => d3.sort(measuring(form), (choice) => takers(form, (name) => name === "regulators").includes(choice), (choice) => takers(form, (name) => name === "pkn").includes(choice)),
    aside: ["pathway", "receptors", "regulators"],
    needs: "measurements",
    instead: "genes",
  },
  experiment: {
    command: "train",
    title: "A perturbation experiment",
    text: "Which model fits these stimuli and inhibitors, and what would another drug do?",
  },
};
export const KINDS = {
  interactome: "Interactome",
  measurements: "Measurements",
  experiment: "Perturbation experiment",
  pkn: "Prior-knowledge network",
  pathway: "Pathway",
  localization: "Localization scores",
  identifiers: "Gene symbols",
  regulons: "Regulons",
  pin: "Protein interaction network",
  comppi: "ComPPI interactions",
};
const LABELS = { ...KINDS, k: "Number of paths", genes: "List of genes", gaf: "GAF", obo: "OBO", max_hops: "Longest path", infer: "Infer missing links", replace: "Replace what has this name" };
const TITLES = {
  reconstruct: "Find a network",
  evaluate: "Judge against a known pathway",
  activity: "Infer transcription factors' activity",
  diff: "Tell how two runs differ",
  knockout: "Find the best knock-outs",
  predict: "Predict a perturbation",
  intervene: "Find an intervention",
  "build interactome": "A weighted interactome",
  "build pkn": "A prior-knowledge network",
};

/** The commands that ask more of a run, with the kind of run that each takes, the option that names it, and any others. */
export const FOLLOW_UPS = {
  reconstruct: ["activity", "measurements", { have: "measurements", method: "signed" }],
  evaluate: ["reconstruction", "runs"],
  knockout: ["reconstruction", "run"],
  diff: ["reconstruction", "first"],
  "build pkn": ["reconstruction", "run"],
  predict: ["training", "run"],
  intervene: ["training", "run"],
};

const SYMBOLS = "https://rest.uniprot.org/uniprotkb/stream?format=tsv&compressed=true&fields=accession,id,gene_names&query=reviewed:true+AND+organism_id:";
const symbolFiles = () => h("p.notice", "No such file yet? Save UniProt's for ", outside(`${SYMBOLS}9606`, "human"), " or ", outside(`${SYMBOLS}10090`, "mouse"), ", and choose it below. The runs that you have get the names too.");

export function titleOf({ command }, bare = false) {
  const kind = /^load (.*)/.exec(command)?.[1];
  if (kind) return `${bare ? "" : "Upload: "}${KINDS[kind] ?? titled(kind)}`;
  return (command.startsWith("build ") && !bare ? "Build: " : "") + (TITLES[command] ?? titled(command));
}

export async function formPage(command, query) {
  const form = (await forms()).find((one) => one.command === command);
  if (!form) throw new Error(`There is no form for “${command}”.`);
  const earlier = query.like ? (await ask(`${route("runs", query.like)}/about`)).options : {};
  const suited = Object.keys(QUESTIONS).filter((name) => QUESTIONS[name].command === command && (QUESTIONS[name].choices?.(form).includes(earlier.method) ?? query.like));
  const have = query.have ?? (earlier.measurements || earlier.genes ? suited.at(-1) : suited[0]);
  const question = QUESTIONS[have]?.command === command ? QUESTIONS[have] : null;
  const start = Object.entries(earlier).filter(([name]) => name in form.schema.properties).map(([name, value]) => [name, asText(value, form.schema.properties[name])]);
  let own = location.hash;
  const view = await formView(form, {
    values: { ...Object.fromEntries(start), ...query },
    choices: question?.choices?.(form),
    aside: question?.aside,
    needs: question?.needs,
    instead: question?.instead,
    remember(values) {
      own = addressOf(["ask", command], { have, back: query.back, ...values });
      history.replaceState(null, "", own);
    },
    done(job) {
      if (!query.back?.startsWith("#/ask/")) return go(query.back?.startsWith("#/") ? query.back : addressOfResult(job));
      go(`${query.back}${query.back.includes("?") ? "&" : "?"}${new URLSearchParams({ [job.result.kind]: job.result.name })}`);
    },
  });
  const title = question?.title ?? titleOf(form);
  return { title, element: h("div.page.narrow", h("h1", title), h("p.lead", question?.text ?? prose(form.description)), command === "load identifiers" && symbolFiles(), view), stale: () => location.hash !== own };
}

/** `choices` narrows the methods, `aside` folds options away, and the one that it `needs` is filled in, unless another is `instead`.
 * `done` gets a job that stored something. */
async function formView(form, { values, choices, aside = [], needs, instead, remember, done }) {
  const { properties, required = [] } = form.schema;
  const [datasets, runs, declared] = await Promise.all([all("datasets"), all("runs"), forms()]);
  const newestFirst = (things) => d3.sort(things, (one) => one.created_at ?? one.loaded_at).reverse().map((one) => one.name);
  const storedOf = (kind) => newestFirst(kind === "run" ? runs.filter((run) => run.job === (FOLLOW_UPS[form.command]?.[0] ?? run.job)) : [...datasets.filter((one) => one.kind === kind), ...runs.filter((run) => kind === "measurements" && run.job === "activity")]);
  /** The one that the user can only mean. The example counts while there is nothing else. */
  function onlyOf(kind) {
    const own = storedOf(kind).filter((name) => !datasets.some((one) => one.kind === kind && one.name === name && one.illustrative));
    const meant = own.length ? own : storedOf(kind);
    return meant.length === 1 ? meant[0] : "";
  }
  const loaded = /^load (.*)/.exec(form.command)?.[1];
  const chooser = Object.keys(properties).find((name) => properties[name]["x-descriptions"]);
  const offered = chooser && d3.sort(new Set(choices ?? properties[chooser].enum), (choice) => choice !== properties[chooser].default);
  const lacksData = (one) => Object.values(properties).some((property) => property["x-required"]?.includes(one) && property["x-dataset"] && property["x-dataset"] !== "measurements" && !storedOf(property["x-dataset"]).length);
  const texts = { ...values };
  const [body, outcome, preview, species] = [h("div"), h("div"), h("div"), h("div")];
  const button = h("button.primary.submit");
  const element = h("form.form", { novalidate: true, onsubmit: submit, oninput: edited }, body, preview, button, outcome);
  const files = new Map(); // a chosen file cannot be written into a new control, so its control is kept
  let [fields, checked, named] = [new Map(), false, "name" in values];

  const choice = () => (offered?.includes(texts[chooser]) ? texts[chooser] : (offered?.find((one) => !lacksData(one)) ?? offered?.[0]));
  const needed = (name) => required.includes(name) || properties[name]["x-required"]?.includes(choice());

  /** It leads back to this form, as it is by then. */
  function uploadLink(kind, text) {
    const path = ["ask", `load ${kind}`];
    return declared.some(({ command }) => command === path[1]) && h("a", { href: addressOf(path), onclick: ({ target }) => (target.href = addressOf(path, { back: addressWith({}) })) }, text);
  }

  function field(name) {
    const property = properties[name];
    const kind = property["x-dataset"];
    const stored = kind && storedOf(kind);
    const made = files.get(name) ?? control(property, { stored, fallback: property["x-only"] ? property["x-only"][chooser][choice()] : property.default });
    const leads = needed(name) || (name === needs && !texts[instead]);
    made.write(texts[name] ?? (stored && leads && !shapeOf(property).list ? onlyOf(kind) : ""));
    if (made.files) files.set(name, made);
    const [message, help] = [h("div", { id: `${made.id}-message` }), h("p.note", { id: `${made.id}-help` }, prose(property.description))];
    made.input.setAttribute("aria-describedby", `${message.id} ${help.id}`);
    Object.assign(made.input, { ariaLabel: LABELS[name] ?? titled(name), ariaRequired: Boolean(needed(name)) }).dataset.option = name;
    const upload = uploadLink(kind, "Upload");
    const label = made.inline ? h("label", made.element, made.input.ariaLabel) : [h("div.label", h("label", { for: made.id }, made.input.ariaLabel), upload), made.element];
    fields.set(name, { ...made, message });
    return h(made.files && needed(name) ? "div.field.whole" : "div.field", label, message, name === "name" || name === "replace" ? null : help);
  }

  function methods() {
    const radio = (value) => h("input", { type: "radio", name: chooser, value, checked: value === choice(), onchange: () => rechoose(value) });
    return h("div.methods", offered.map((value) => h("label", radio(value), h("b", value), h("span.note", prose(properties[chooser]["x-descriptions"][value])))));
  }

  function rechoose(value) {
    texts[chooser] = value;
    build();
    element.querySelector(".methods :checked").focus();
    keep();
  }

  function build() {
    fields = new Map();
    const applies = (name) => name !== chooser && name !== "dry_run" && (!properties[name]["x-only"] || choice() in properties[name]["x-only"][chooser]);
    const groups = d3.group(Object.keys(properties).filter(applies), (name) => {
      const property = properties[name];
      if (name === "name" || name === "replace") return "name";
      if (!needed(name) && name !== instead && (property["x-advanced"] || aside.includes(name) || (loaded && !shapeOf(property).file))) return "more";
      return needed(name) || property["x-dataset"] || property["x-proteins"] || shapeOf(property).file ? "data" : "options";
    });
    // The network comes first, and two lists of proteins stand side by side.
    const grid = (group) => h("div.fields", d3.sort(groups.get(group) ?? [], (name) => group === "data" && !properties[name]["x-dataset"]).map(field));
    const section = (title, ...content) => h("fieldset", h("legend", title), content);
    const more = groups.has("more") && h("details", { open: groups.get("more").some((name) => texts[name] && texts[name] !== onlyOf(properties[name]["x-dataset"])) }, h("summary", "More options"), grid("more"));
    fill(body,
      groups.has("data") && section(loaded ? "The file" : "Your data", grid("data"), species),
      offered?.length > 1 && section(titled(chooser), methods()),
      groups.has("options") && section("Options", grid("options")),
      more,
      groups.has("name") && section("Keep it as", grid("name")));
    suggestName();
    listSpecies();
  }

  /** A question to a model is put in the model's own names. */
  async function listSpecies() {
    const run = FOLLOW_UPS[form.command]?.[0] === "training" && fields.get("run").read();
    const about = run && (await ask(`${route("runs", run)}/about`).catch(() => null));
    if (!run || run === fields.get("run").read()) fill(species, about?.roles && facts(Object.entries(about.roles).map(([role, names]) => [`Its ${role}`, names])));
  }

  function suggestName() {
    if (named || !fields.has("name")) return;
    const file = [...files.values()].flatMap((one) => one.files())[0]?.name.replace(/(\.\w{1,5}){1,2}$/, "");
    const subject = ["pathway", "measurements", "experiment", "run"].map((name) => fields.get(name)?.read()).find(Boolean);
    const stem = (loaded ? (file ?? "") : [subject, choice() ?? form.command.replace(" ", "-")].filter(Boolean).join("-")).slice(0, 80);
    const taken = new Set((form.command.includes(" ") ? datasets.filter(({ kind }) => kind === form.command.split(" ")[1]) : runs).map((one) => one.name));
    fields.get("name").write(stem && d3.range(taken.size + 1).map((i) => (i ? `${stem}-${i + 1}` : stem)).find((name) => !taken.has(name)));
  }

  function keep() {
    for (const [name, { read }] of fields) if (name !== "name" || named) texts[name] = read();
    remember(Object.fromEntries(Object.entries(texts).filter(([name]) => name in properties && !files.has(name))));
  }

  function edited({ target }) {
    const name = target.closest("[data-option]")?.dataset.option;
    named ||= name === "name";
    if (name === "run") listSpecies();
    if (name && name === instead && target.value) fields.get(needs)?.write("");
    suggestName();
    keep();
    if (name === "name" || name === "replace" || !("dry_run" in properties)) return;
    setChecked(false);
    if (target.type === "file" && [...fields].every(([other, one]) => !one.files || !needed(other) || one.files().length)) element.requestSubmit();
  }

  /** An upload is first read without being stored. */
  function setChecked(summary) {
    checked = Boolean(summary);
    fill(preview, summary && h("section.card.understood", h("h2", "What was understood"), understanding(summary)));
    button.textContent = !loaded ? "Run" : checked ? "Store it" : "Check the file";
  }

  /** Only what the user changed, so that the server's own defaults hold. */
  function request(dry) {
    const given = Object.fromEntries([...fields].filter(([, { read }]) => read()).map(([name, { read }]) => [name, typed(read(), properties[name])]));
    Object.assign(given, chooser && { [chooser]: choice() }, dry && { dry_run: true });
    // The server never takes made-up data unasked, but the example's network needs the example's scores.
    const isExample = (kind) => datasets.some((one) => one.kind === kind && one.name === given.interactome && one.illustrative);
    if (form.command === "reconstruct" && fields.has("localization") && isExample("interactome") && isExample("localization")) given.localization ??= given.interactome;
    const uploads = [...fields].flatMap(([name, one]) => (one.files?.() ?? []).map((file) => [name, file]));
    if (form.encoding === "json" && !uploads.length) return [form.path, given];
    const parts = new FormData();
    for (const [name, value] of [...Object.entries(given), ...uploads]) for (const item of [value].flat()) parts.append(name, item);
    return [form.upload_path ?? form.path, parts];
  }

  /** Put a message by the field that it names, in the form's own words. */
  function refuse(error) {
    const quoted = d3.sort(fields, ([name]) => Boolean(properties[name]["x-dataset"])).filter(([, { read }]) => read().split(/\s*[,;\n]\s*/).some((text) => text && error.message.includes(`'${text}'`))).map(([name]) => name);
    const mentioned = [...error.message.matchAll(/`(\w+)`|^(\w+)[.:]/g)].map((match) => match[1] ?? match[2]);
    const name = [...(error.code === "name_in_use" ? ["name"] : []), ...mentioned, ...quoted].find((one) => fields.has(one));
    const text = error.message.replace(/`(\w+)`|^(\w+)(?:\.[\w.[\]]+)?(?=: )/g, (whole, a, b) => ((a ?? b) in properties ? `“${LABELS[a ?? b] ?? titled(a ?? b)}”` : whole));
    const place = fields.get(name);
    const lacking = /`(?:cellwiring )?load (\w+)/.exec(text)?.[1];
    const plainer = text.replace(/(?:with|by|Run) `cellwiring load (\w+)[^`]*`/, (whole) => (whole.startsWith("Run") ? "Upload one" : "by an upload"));
    fill(place?.message ?? outcome, problem(new Error(plainer)), lacking && h("p", uploadLink(lacking, titleOf({ command: `load ${lacking}` }))));
    if (!place) return button.focus();
    place.input.ariaInvalid = true;
    place.input.closest("details")?.setAttribute("open", "");
    place.input.focus();
  }

  async function submit(event) {
    event.preventDefault();
    if (button.hidden) return;
    for (const { input, message } of fields.values()) [input.ariaInvalid, message.textContent] = [null, ""];
    const missing = [...fields].find(([name, one]) => needed(name) && !one.read() && !one.files?.().length);
    if (missing) return refuse(new Error(`\`${missing[0]}\` is needed.`));
    const dry = "dry_run" in properties && !checked;
    const [path, sent] = request(dry);
    fill(outcome, h("p.waiting", "Sending…"));
    button.hidden = body.inert = true;
    const job = await ask(path.slice(1), { body: sent }).then((started) => watch(started, outcome)).catch((error) => (fill(outcome), error));
    button.hidden = body.inert = false;
    if (job instanceof Error) return refuse(job);
    if (Array.isArray(job?.result)) fill(outcome, answerOf(job));
    else if (job && !dry) return done(job);
    else if (job) setChecked(job.result);
    button.focus();
    (dry ? preview : outcome).scrollIntoView({ block: "nearest" });
  }

  build();
  setChecked(false);
  return element;
}
