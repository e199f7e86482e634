// What the lineage view shows. All of it that is worth restoring goes into the address.

import { experiments, tracked } from "../catalogue.js";
import { colourChoices, colouring } from "../colouring.js";
import { loadForest } from "../forest.js";
import { clamp } from "../format.js";
import { remember } from "../route.js";

// `at` is the experiment in the movie, and `x`, `y` and `zoom` its camera. `from` and `to` are shares of the time axis.
const TEXTS = { at: "", colour: "", sort: "divisions", fate: "" };
const NUMBERS = {
  frame: 0,
  cell: null,
  divisions: 0,
  length: 0,
  channel: 0,
  rejected: 0,
  x: null,
  y: null,
  zoom: 1,
  from: 0,
  to: 1,
};
const DEFAULTS = { ...TEXTS, ...NUMBERS };

export class State {
  forests = [];
  picking = null; // while the other cells of a link or division are being chosen
  #listeners = [];
  #loads = 0;

  constructor(params, signal) {
    this.names = params.getAll("e");
    for (const key in TEXTS) this[key] = params.get(key) ?? TEXTS[key];
    for (const key in NUMBERS)
      this[key] = Number.isFinite(parseFloat(params.get(key))) ? parseFloat(params.get(key)) : NUMBERS[key];
    if (!(this.from >= 0 && this.from < this.to && this.to <= 1)) [this.from, this.to] = [0, 1];
    this.zoom = Math.max(this.zoom, 1);
    this.opening = { track: Number(params.get("track")), framed: params.has("frame") };
    this.signal = signal;
  }

  get forest() {
    return this.forests.find(({ name }) => name === this.at) ?? this.forests[0];
  }

  // Calls the listener now, and whenever one of these keys changes.
  on(keys, listener) {
    this.#listeners.push([keys.split(" "), listener]);
    listener();
  }

  set(changes) {
    if (this.signal.aborted) return;
    const changed = Object.keys(changes).filter((key) => this[key] !== changes[key]);
    Object.assign(this, changes);
    for (const key in NUMBERS) this[key] &&= Math.round(this[key] * 1e4) / 1e4; // short enough for the address
    if (!this.forest) return;
    this.frame = clamp(Math.round(this.frame), 0, this.forest.frames - 1);
    for (const [keys, listener] of this.#listeners) if (keys.some((key) => changed.includes(key))) listener();
    const kept = Object.keys(DEFAULTS).filter(
      (key) => this[key] !== DEFAULTS[key] || (key === "frame" && this.cell !== null),
    );
    remember("lineages", { e: this.names, ...Object.fromEntries(kept.map((key) => [key, this[key]])) });
  }

  // A click on a cell, in a tree or in the movie.
  choose(forest, cell) {
    if (this.picking) return forest === this.forest && cell !== null && this.picking.add(cell);
    const camera = forest === this.forest ? {} : { at: forest.name, x: null, y: null, zoom: 1 };
    this.set({ ...camera, cell, frame: cell === null ? this.frame : forest.detections.frame[cell] });
  }

  // The selection follows its cell through time, except while it is one end of a correction.
  seek(frame) {
    frame = clamp(Math.round(frame), 0, this.forest.frames - 1);
    this.set({ frame, cell: this.cell === null || this.picking ? this.cell : this.forest.follow(this.cell, frame) });
  }

  // Fetches the experiments as they now are, with any change of `names` or `colour`.
  async load(changes = {}) {
    Object.assign(this, changes);
    const turn = ++this.#loads;
    const known = [...new Set(this.names)].filter((name) => experiments.get(name)?.method);
    const names = known.length ? known : tracked().slice(0, 1);
    const forests = await Promise.all(names.map(loadForest));
    const choices = colourChoices(forests).map(([key]) => key);
    const colourKey = choices.includes(this.colour) ? this.colour : choices[0];
    const colours = await colouring(forests, colourKey);
    if (turn !== this.#loads) return;
    const forest = forests.find(({ name }) => name === this.at) ?? forests[0];
    const same = forests.length === this.forests.length && forests.every((one, i) => one === this.forests[i]);
    this.set({
      names,
      forests: same ? this.forests : forests,
      colourKey,
      colours,
      ...(forest && this.#selectionIn(forest)),
    });
  }

  #selectionIn(forest) {
    const [before, { opening }] = [this.forest, this];
    this.opening = null;
    if (opening) {
      const cell = forest.has(this.cell) ? this.cell : (forest.tracks[opening.track - 1]?.cells[0] ?? null);
      return { cell, frame: cell === null || opening.framed ? this.frame : forest.detections.frame[cell] };
    }
    if (before?.input !== forest.input) return { cell: null, picking: null, x: null, y: null, zoom: 1 };
    return before === forest || this.cell === null ? {} : { cell: forest.find(before.seen(this.cell)) };
  }
}
