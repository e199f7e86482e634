// The least confident links and divisions, worst first, each settled with one key.

import { get } from "../api.js";
import { experiments, onChange, tracked } from "../catalogue.js";
import { askClass, correct, logControls, undo } from "../corrections.js";
import { button, el, empty, fill, menu, onKeys, onResize } from "../dom.js";
import { loadForest } from "../forest.js";
import { clamp, number } from "../format.js";
import { chosenIn, nothingTracked } from "../picker.js";
import { loadStrip } from "../review/strip.js";
import { href, remember } from "../route.js";

const KINDS = [
  ["all", "links and divisions"],
  ["link", "links"],
  ["division", "divisions"],
];

export async function mount(root, params, signal) {
  let name = params.get("at") ?? chosenIn(params)[0];
  let kind = KINDS.find(([key]) => key === params.get("kind"))?.[0] ?? "all";
  let channel = 0;
  let [forest, items, index, turn] = [null, [], 0, 0];
  let shown = null; // the item on the screen, which is the only one that a key may change
  const [bar, list, stage] = [el(".toolbar"), el("ol.doubts"), el("section.stage")];
  const inLineages = (cell) => href("lineages", { e: name, cell });

  async function load() {
    if (!experiments.get(name)?.method) name = tracked()[0];
    if (!name) {
      [forest, items, shown] = [null, [], null];
      return void fill(root, nothingTracked());
    }
    if (!root.contains(bar)) fill(root, bar, list, stage);
    const mine = ++turn;
    const [loaded, queue] = await Promise.all([
      loadForest(name),
      get("review", { name, revision: experiments.get(name).revision, kind }),
    ]);
    if (mine !== turn || loaded.revision !== queue.revision) return; // the next change brings both again
    const before = forest
      ? items[index] && forest.name === name && loaded.find(forest.seen(items[index].source))
      : parseInt(params.get("cell"));
    const still = queue.items.findIndex(({ source }) => source === before);
    [forest, items] = [loaded, queue.items];
    const restart = (change) => (value) => (change(value), (items = []), (index = 0), load());
    fill(
      bar,
      menu(
        "Experiment",
        tracked().map((one) => [one, one]),
        name,
        restart((value) => (name = value)),
      ),
      menu(
        "Review",
        KINDS,
        kind,
        restart((value) => (kind = value)),
      ),
      forest.channels.length > 1 &&
        menu("Image", [...forest.channels.entries()], channel, (value) => ((channel = Number(value)), select(index))),
      el(
        "span.muted",
        {},
        items.length < queue.total
          ? `The ${items.length} least confident of ${number(queue.total)}`
          : `${items.length} to review`,
      ),
      el(".buttons.end", {}, logControls(forest, inLineages)),
    );
    fill(list, items.map(row));
    await select(still < 0 ? index : still);
  }

  function row(item, i) {
    const meter = el("meter", { value: item.confidence, low: 0.5, high: 0.8, optimum: 1 });
    const where = el(
      "small.muted",
      {},
      `track ${forest.trackOf(item.source).number} · frame ${forest.detections.frame[item.source]}`,
    );
    return el(
      "li",
      { onclick: () => select(i) },
      el("div", {}, what(item), where),
      meter,
      el("span.number", {}, percent(item)),
    );
  }

  function what({ source, targets }) {
    const skipped = forest.detections.frame[targets[0]] - forest.detections.frame[source] - 1;
    return targets.length > 1 ? "Division" : skipped ? "Link over a gap" : "Link";
  }

  async function select(wanted) {
    index = clamp(wanted, 0, items.length - 1);
    const item = items[index];
    shown = null;
    remember("review", { e: params.getAll("e"), at: name, kind: kind === "all" ? null : kind, cell: item?.source });
    if (!item)
      return void fill(stage, empty("Nothing to review", "Everything of this kind is certain, or has been reviewed."));
    [...list.children].forEach((li, i) => (li.ariaSelected = String(i === index)));
    list.children[index].scrollIntoView({ block: "nearest" });
    const strip = await loadStrip(forest, item, channel, (id) => fix("link", id));
    if (item !== items[index]) return;
    shown = { ...item, ...strip, forest };
    const division = item.targets.length > 1;
    const question = division ? "Does this cell divide?" : "Is this the same cell?";
    const title = el(
      ".heading",
      {},
      el("div", {}, el("h1", {}, question), el("p.muted", {}, `${what(item)} · confidence ${percent(item)}`)),
    );
    title.append(el("a", { href: inLineages(item.source) }, "Show in its lineage ", el("kbd", {}, "O")));
    const choices = el(
      ".choices",
      {},
      button(division ? "Accept the division" : "Accept the link", keys.a, { key: "A", kind: "primary" }),
      !division && button("Unlink", keys.u, { key: "U" }),
      !division && button("The later one is no cell", keys.x, { key: "X" }),
      button("It dies here", keys.k, { key: "K" }),
      button("Set class", keys.c, { key: "C" }),
      button("Skip", keys.ArrowDown, { key: "↓" }),
    );
    const numbered = el(
      ".keys.muted",
      {},
      el(
        "span",
        {},
        el("kbd", {}, "1…9"),
        division ? "No division: it goes on as that cell alone" : "It goes on as that cell instead",
      ),
      el(
        "span",
        {},
        el("kbd", {}, "Shift + 1…9"),
        division ? "That cell is the sister of 1" : "It divides, into 1 and that cell",
      ),
    );
    fill(stage, title, strip.element, choices, numbered).dataset.source = item.source;
    strip.draw();
  }

  function fix(correction, ...others) {
    if (shown && others.every((id) => id !== undefined))
      correct(
        shown.forest,
        correction,
        [shown.source, ...others].map((id) => shown.forest.seen(id)),
      );
  }

  const single = (action) => () => shown?.targets.length === 1 && action(shown.targets[0]);
  const keys = {
    a: () => shown && fix("accept", ...shown.targets),
    u: single((target) => fix("unlink", target)),
    x: single((target) => correct(shown.forest, "reject", [shown.forest.seen(target)])),
    k: () => fix("death"),
    c: () => shown && askClass(shown.forest, shown.source),
    z: () => forest && undo(forest),
    o: () => shown && (location.hash = inLineages(shown.source)),
    ArrowDown: () => select(index + 1),
    ArrowUp: () => select(index - 1),
  };
  for (let n = 1; n <= 9; n++) {
    keys[n] = () => fix("link", shown?.candidates[n - 1]);
    keys[`Shift+${n}`] = () => fix("division", shown?.candidates[0], shown?.candidates[n - 1]);
  }
  onKeys(signal, keys);
  onResize(stage, signal, () => shown?.draw());
  onChange(signal, () => (!forest || experiments.get(name)?.revision !== forest.revision) && load());
  await load();
}

function percent({ confidence }) {
  return `${Math.floor(confidence * 100)}%`;
}
