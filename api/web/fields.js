// One control for each kind of option. A control holds text, as the address does; `typed` gives the API's value.

import { ask } from "./api.js";
import { h, fill, spaced } from "./views/dom.js";

const MOST_SUGGESTIONS = 8;
let controls = 0;

/** What a property of JSON Schema allows, with its alternatives merged. */
export function shapeOf(property) {
  const parts = [property, ...(property.anyOf ?? [])].filter((part) => part.type !== "null");
  const [types, list] = [parts.map((part) => part.type), parts.find((part) => part.type === "array")];
  const isFile = (part) => part?.format === "binary" || part?.contentMediaType !== undefined;
  return {
    file: parts.some(isFile) || isFile(list?.items),
    list: Boolean(list),
    names: Boolean(list) && types.includes("string"),
    choices: [...new Set([...parts, list?.items ?? {}].flatMap((part) => part.enum ?? ("const" in part ? [part.const] : [])))],
    free: parts.some((part) => part.type === "string" && !part.enum && !("const" in part)) && !list && !property.enum,
    boolean: types.includes("boolean"),
    number: [...types, list?.items?.type].some((type) => type === "number" || type === "integer"),
  };
}

/** Names as people paste them, with commas between: a line, a cell or a comma for each, or else spaces. */
function withCommas(text) {
  const between = /[\n\t,]/.test(text) ? /[\r\n\t]+/g : /[;\s]+/g;
  return text.replace(between, ",").replace(/^[\s,]+|[\s,]+$/g, "");
}

export function typed(text, property) {
  const { list, names, boolean, number, choices } = shapeOf(property);
  if (names) return property["x-dataset"] ? text : withCommas(text); // as one text, in which the server knows a comma within a name
  const one = (item) => (number && Number.isFinite(Number(item)) ? Number(item) : (choices.find((choice) => String(choice) === item) ?? item));
  if (list) return (property["x-dataset"] ? text.split("\n") : withCommas(text).split(/\s*,[\s,]*/)).map(one);
  return boolean && /^(true|false)$/.test(text) ? text === "true" : one(text);
}

export function asText(value, property) {
  const text = Array.isArray(value) ? value.join(property["x-dataset"] ? "\n" : ", ") : String(value ?? "");
  return shapeOf(property).names && !property["x-dataset"] && /^[^,]*[\s;][^,]*$/.test(text) ? `${text},` : text; // one name, not several
}

/** Gives {element, read, write}. Empty text means the default. `stored` lists the names that a dataset may have. */
export function control(property, { fallback, stored }) {
  const shape = shapeOf(property);
  const id = `control-${controls++}`;
  const plain = (input, element = input) => ({ id, input, element, read: () => input.value.trim(), write: (text) => (input.value = text) });
  const menu = (options) => plain(h("select", { id }, options.map(([value, text]) => h("option", { value }, text))));
  const usual = fallback == null || fallback.length === 0 ? "" : asText(fallback, property);
  if (shape.file) {
    const input = h("input", { id, type: "file", multiple: shape.list });
    return { id, input, element: input, files: () => [...input.files], read: () => "", write: () => {} };
  }
  if (stored && shape.list) return ticks(id, stored, shape.names ? ", " : "\n");
  if (shape.list && shape.choices.length) return ticks(id, shape.choices.map(String), ", ");
  if (stored) return menu([["", usual || (stored.length ? "—" : "None is loaded")], ...stored.map((name) => [name, name])]);
  if (shape.boolean && typeof fallback === "boolean") {
    const input = h("input", { id, type: "checkbox" });
    return { id, input, element: input, inline: true, read: () => (input.checked === fallback ? "" : String(input.checked)), write: (text) => (input.checked = text ? text === "true" : fallback) };
  }
  if (shape.boolean) return menu([["", "Automatic"], ["true", "Yes"], ["false", "No"]]);
  if (shape.choices.length && !shape.free && !shape.number) {
    return menu([["", usual ? spaced(usual) : "Automatic"], ...shape.choices.map(String).filter((choice) => choice !== usual).map((choice) => [choice, choice])]);
  }
  if (property["x-proteins"]) {
    const input = h(shape.list || shape.free ? "textarea" : "input", { id, rows: 2, placeholder: "Symbols or ids: type, or paste a column" });
    return plain(input, completing(input));
  }
  // Not type=number, which would send nothing, and so the default, in place of a mistyped number.
  return plain(h("input", { id, placeholder: usual, inputmode: shape.number && !shape.list && !shape.choices.length ? "decimal" : null, autocomplete: "off" }));
}

function ticks(id, names, separator) {
  const boxes = names.map((value) => h("input", { type: "checkbox", value }));
  const element = h("div.ticks", { id, role: "group", tabindex: -1 }, boxes.length ? boxes.map((box) => h("label", box, box.value)) : h("span.note", "None is stored."));
  const read = () => boxes.filter((box) => box.checked).map((box) => box.value).join(separator);
  return { id, input: element, element, read, write: (text) => boxes.forEach((box) => (box.checked = text.split(separator).includes(box.value))) };
}

/** Offer the proteins that start like the name being typed. `taken` gets the chosen id, in place of the box. */
export function completing(input, taken) {
  const list = h("ul.suggestions", { id: `suggestions-${controls++}`, role: "listbox", "aria-label": "Proteins", hidden: true });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false, spellcheck: false, autocomplete: "off" });
  input.setAttribute("aria-controls", list.id);
  const begun = () => /[^\s,;]*$/.exec(input.value.slice(0, input.selectionStart))[0];
  let [found, at] = [[], 0];

  function offer(proteins, index = 0) {
    [found, at] = [proteins, index];
    const option = ({ id, symbol }, i) =>
      h("li", { id: `${list.id}-${i}`, role: "option", "aria-selected": String(i === at), onmousedown: (event) => take(event, i) }, h("b", symbol ?? id), " ", h("span.note", symbol && id));
    fill(list, found.map(option)).hidden = !found.length;
    input.ariaExpanded = found.length > 0;
    input.setAttribute("aria-activedescendant", found.length ? `${list.id}-${at}` : "");
  }

  function take(event, index) {
    event.preventDefault();
    const { id, symbol } = found[index];
    const name = symbol && found.filter((other) => other.symbol === symbol).length === 1 ? symbol : id;
    offer([]);
    if (taken) return taken(id);
    input.setRangeText(input.tagName === "TEXTAREA" ? `${name}, ` : name, input.selectionStart - begun().length, input.selectionStart, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  input.addEventListener("input", async (event) => {
    const prefix = event.isTrusted ? begun() : "";
    offer([]);
    const page = prefix.length > 1 && (await ask("proteins", { query: { prefix, limit: MOST_SUGGESTIONS } }).catch(() => null));
    if (page && prefix === begun() && document.activeElement === input) offer(page.items);
  });
  input.addEventListener("blur", () => offer([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (!found.length) return;
    if (event.key === "Enter") take(event, at);
    else if (event.key === "Escape") offer([]);
    else if (step !== undefined) {
      event.preventDefault();
      offer(found, (at + step) % found.length);
    }
  });
  return h("div.completing", input, list);
}
