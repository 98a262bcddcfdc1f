// The HTTP API. The token stays in this origin's storage and goes in a header, so no other site can borrow it.

import { addressOf } from "./views/address.js";
import { download, h } from "./views/dom.js";

const TOKEN = "cellwiring-token";

export const route = (...parts) => parts.map(encodeURIComponent).join("/");

export function keepToken(token) {
  if (token) localStorage.setItem(TOKEN, token);
  else localStorage.removeItem(TOKEN);
}

async function request(path, { method, query, body, signal } = {}) {
  const [token, json] = [localStorage.getItem(TOKEN), body && !(body instanceof FormData)];
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...(json && { "Content-Type": "application/json" }) };
  const url = query ? `${path}?${new URLSearchParams(query)}` : path;
  const response = await fetch(url, { method: method ?? (body ? "POST" : "GET"), headers, signal, body: json ? JSON.stringify(body) : body }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is `cellwiring serve` still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("signedout"));
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error?.message ?? `The server answered ${response.status}.`), { code: error?.code });
}

export const ask = async (path, options) => (await request(path, options)).json();
export const blobOf = async (path, query) => (await request(path, { query })).blob();

/** Every item of a list that comes in pages. */
export async function all(path) {
  const items = [];
  for (let offset = 0; offset !== null; ) {
    const page = await ask(path, { query: { offset, limit: 1000 } });
    items.push(...page.items);
    offset = page.next_offset;
  }
  return items;
}

export async function save(path, query) {
  const response = await request(path, { query });
  download(await response.blob(), /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1]);
}

let declared;
/** The forms of all commands, which do not change while the server runs. */
export const forms = async () => (declared ??= await all("forms"));

/** The graph's own knowledge, for the details of a protein or an edge. */
export const lookUp = {
  protein: (id) => ask(route("proteins", id)),
  interactions: async (tail, head) => (await ask("interactions", { query: { tail, head } })).items,
  uploadNames: () => h("a", { href: addressOf(["ask", "load identifiers"], { back: location.hash }) }, "Upload gene symbols"),
};
