// The store's experiments, kept current so that other tabs' and commands' changes show.

import { get } from "./api.js";
import { fill } from "./dom.js";

const POLL_MS = 1500;
const listeners = new Set();
let asked = 0;
let answered = 0;
let revisions;
let catchingUp;

export const experiments = new Map();

export function tracked() {
  return [...experiments.values()].filter((experiment) => experiment.method).map(({ name }) => name);
}

export function onChange(signal, listener) {
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
}

// Resolves once the views have caught up.
export async function refresh() {
  const turn = ++asked;
  const listing = await get("experiments");
  if (turn < answered) return catchingUp;
  answered = turn;
  showStore(listing.store, "");
  const now = listing.experiments.map(({ revision }) => revision).join();
  if (now === revisions) return catchingUp;
  revisions = now;
  experiments.clear();
  for (const experiment of listing.experiments) experiments.set(experiment.name, experiment);
  const views = Promise.all([...listeners].map(async (listener) => listener()));
  catchingUp = views.catch(() => (revisions = null)); // so that the next poll tries again
  await views;
}

export async function watch() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!document.hidden) await refresh().catch((error) => showStore(error.message, "failing"));
  }
}

function showStore(text, className) {
  Object.assign(fill(document.getElementById("store"), text), { className, title: text });
}
