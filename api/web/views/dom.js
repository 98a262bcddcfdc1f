// Making elements, and wording numbers. Text only ever becomes a text node, so a name cannot become markup.

/** An element such as h("p.note", {title, onclick}, ...children). What is null or false is left out. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...parts);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const thousands = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
export const spaced = (name) => name.replaceAll("_", " ");
export const titled = (name) => spaced(name).replace(/^./, (letter) => letter.toUpperCase());

/** In the reader's time zone. */
export const when = (time) => (time ? new Date(time.replace(/(\.\d{3})\d+/, "$1")).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" }) : "");

export function brief(value) {
  if (value == null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") {
    if (Number.isInteger(value)) return String(value);
    return Math.abs(value) < 1e-3 ? value.toExponential(2) : String(Number(value.toPrecision(4)));
  }
  if (Array.isArray(value)) return value.map((item) => (Array.isArray(item) ? item.map(brief).join(" → ") : brief(item))).join(", ");
  if (typeof value !== "object") return value;
  return `{${Object.entries(value).map(([key, item]) => `${key}: ${brief(item)}`).join(", ")}}`;
}

/** A message of ours, in which backticks mark the names of options. */
export const prose = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

export const problem = (error) => h("p.problem", { role: "alert" }, prose(error.message));

export function facts(pairs) {
  const known = pairs.filter(([, value]) => brief(value) !== "");
  return h("dl.facts", known.map(([name, value]) => [h("dt", name), h("dd", brief(value))]));
}

/** A run's or dataset's properties, without those that only describe its storage. */
export const listed = (pairs) => facts(pairs.filter(([key]) => !/^(kind|declared_tables|\w+_columns)$/.test(key)).map(([key, value]) => [spaced(key), /^(created|loaded)_at$/.test(key) ? when(value) : value]));

/** A place that shows what `making` gives once it is ready, or else why it failed. */
export function awaited(making) {
  const place = h("div.awaited", h("p.waiting", "Loading…"));
  Promise.resolve(making).then((made) => fill(place, made), (error) => fill(place, problem(error)));
  return place;
}

export function download(blob, name) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export const fileStem = (name) => name.replace(/[^\w.-]+/g, "_").replace(/^[._-]+|[._-]+$/g, "") || "run";

export function copyable(text) {
  const code = h("code", text);
  async function copy({ target }) {
    getSelection().selectAllChildren(code);
    // Over plain HTTP, and in a frame, a page has no clipboard; the text is then selected for the user to copy.
    target.textContent = await (navigator.clipboard?.writeText(text).then(() => "Copied", () => "Selected") ?? "Selected");
  }
  return h("div.copyable", h("pre", code), h("button", { type: "button", onclick: copy }, "Copy"));
}
