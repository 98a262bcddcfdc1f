// What is on the screen is written in the address, after the #, so Back, reload and links all show the same.

export function here() {
  const [path, query = ""] = location.hash.slice(1).split(/\?(.*)/s);
  // URLSearchParams, unlike decodeURIComponent, accepts an address that a mail has cut short.
  const decoded = (part) => new URLSearchParams(`part=${part.replaceAll("&", "%26")}`).get("part");
  return { path: path.split("/").filter(Boolean).map(decoded), query: Object.fromEntries(new URLSearchParams(query)) };
}

export function addressOf(path, query = {}) {
  const given = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== "")));
  return `#/${path.map(encodeURIComponent).join("/")}${given && "?"}${given}`;
}

/** This view's address, with some of its settings changed. */
export const addressWith = (changes) => addressOf(here().path, { ...here().query, ...changes });

/** With `replace`, Back passes over the step, as it should over each letter typed. */
export function go(address, { replace = false, state = null } = {}) {
  const url = new URL(location.href); // whole, as a notebook's frame resolves a bare # against its parent
  url.hash = address;
  history[replace || url.href === location.href ? "replaceState" : "pushState"](state, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const change = (changes, options) => go(addressWith(changes), options);

export function follow(show) {
  addEventListener("popstate", () => show(here()));
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#/"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  show(here());
}
