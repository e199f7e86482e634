// Shows the view that the address names. A view is a module with `mount(root, params, signal)`.

import * as catalogue from "./catalogue.js";
import { el, empty, fill } from "./dom.js";
import { current, href } from "./route.js";
import { toast } from "./toast.js";

const tabs = [...document.querySelectorAll("nav a")];
const lastSeen = new Map();
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const { view, params } = current();
  const tab = tabs.find((tab) => tab.dataset.view === view) ?? tabs[0];
  for (const other of tabs) other.ariaCurrent = other === tab ? "page" : null;
  document.title = `${tab.textContent} · sctrack`;
  pointTabs(href(tab.dataset.view, { e: params.getAll("e") }));
  const root = el(`.view.${tab.dataset.view}`);
  fill(document.querySelector("main"), root);
  try {
    const [{ mount }] = await Promise.all([import(`./views/${tab.dataset.view}.js`), catalogue.refresh()]);
    if (!signal.aborted) await mount(root, params, signal);
  } catch (error) {
    fill(root, empty("This view could not be opened", error.message));
  }
}

// The chosen experiments go along to every view, and a view is found as it was left unless they have changed.
function pointTabs(address) {
  const chosen = (hash) => new URLSearchParams(hash.split("?")[1]).getAll("e");
  lastSeen.set(address.slice(2).split("?")[0], address);
  for (const tab of tabs) {
    const last = lastSeen.get(tab.dataset.view);
    const same = last && chosen(last).join("\n") === chosen(address).join("\n");
    tab.href = same ? last : href(tab.dataset.view, { e: chosen(address) });
  }
}

addEventListener("hashchange", show);
addEventListener("state", ({ detail }) => pointTabs(detail));
addEventListener("unhandledrejection", (event) => {
  if (event.reason.constructor === Error) toast(event.reason.message, "error"); // a refusal, and not a fault of ours
  if (event.reason.constructor === Error || event.reason.name === "AbortError") event.preventDefault();
});
show().then(() => import("./views/lineages.js")); // the likeliest next view, and the one with the most modules
catalogue.watch();
