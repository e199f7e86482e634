// The address holds the view and its state: #/lineages?e=NAME&frame=12

let pending;

export function current() {
  const [view, query] = location.hash.slice(2).split("?");
  return { view: view || "experiments", params: new URLSearchParams(query) };
}

export function href(view, state = {}) {
  const pairs = Object.entries(state).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  const query = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
  return `#/${view}${query.size ? "?" : ""}${query}`;
}

export function go(view, state) {
  location.hash = href(view, state);
}

export function reopen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

// Notes a view's state without adding to the history. Browsers limit how often that may be done, hence the wait.
export function remember(view, state) {
  clearTimeout(pending);
  pending = setTimeout(() => current().view === view && history.replaceState(null, "", href(view, state)), 120);
  dispatchEvent(new CustomEvent("state", { detail: href(view, state) }));
}

addEventListener("hashchange", () => clearTimeout(pending));
