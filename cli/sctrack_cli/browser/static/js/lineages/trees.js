// A scrolling column of trees for each experiment. Only the rows in view are drawn.

import { el, fill, onKeys, onResize, surface } from "../dom.js";
import { clamp, counted, number, words } from "../format.js";
import { AXIS, ROW, drawTrees, timeAxis } from "./tree_drawing.js";

const GAP = 8;
const SHORTEST_SPAN = 0.01;
const ORDERS = {
  divisions: (a, b) => b.divisions - a.divisions || b.length - a.length,
  longest: (a, b) => b.length - a.length,
  shortest: (a, b) => a.length - b.length,
  start: (a, b) => a.first - b.first,
};

export function trees(state, signal) {
  const element = el(".columns");
  const columns = new Map();
  state.on("forests", () => {
    for (const { name } of state.forests) if (!columns.has(name)) columns.set(name, new Column(state, name, signal));
    const wanted = state.forests.map(({ name }) => columns.get(name).element);
    if (wanted.length !== element.children.length || wanted.some((one, i) => one !== element.children[i]))
      fill(element, wanted);
  });
  const each = (method) => () => state.forests.forEach(({ name }) => columns.get(name)[method]());
  state.on("forests sort divisions length fate", each("arrange"));
  state.on("cell at", each("reveal"));
  state.on("forests colours sort divisions length fate cell frame at from to", each("draw"));
  const step = (by) => () => columns.get(state.forest.name).stepTrack(by);
  onKeys(signal, { ArrowUp: step(-1), ArrowDown: step(1) });
  return element;
}

class Column {
  constructor(state, name, signal) {
    Object.assign(this, { state, name, title: el(".title"), canvas: el("canvas"), spacer: el("div") });
    this.scroller = el(".scroller", { onscroll: () => this.draw() }, this.canvas, this.spacer);
    this.element = el(".column", {}, this.title, this.scroller);
    this.canvas.onpointerdown = (event) => this.press(event);
    this.canvas.onpointermove = (event) => this.hover(event);
    this.canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    onResize(this.scroller, signal, () => (this.reveal(), this.draw()));
  }

  get forest() {
    return this.state.forests.find(({ name }) => name === this.name);
  }

  get axis() {
    return timeAxis(this.state, this.forest, this.canvas.clientWidth);
  }

  arrange() {
    const { sort, divisions, length, fate } = this.state;
    const { lineages, condition } = this.forest;
    const shown = lineages.filter(
      (l) => l.divisions >= divisions && l.length >= length && (!fate || l.tracks.some((t) => t.fate === fate)),
    );
    let bottom = AXIS;
    this.tops = new Map(
      shown.sort(ORDERS[sort]).map((lineage) => [lineage, (bottom += lineage.rows * ROW + GAP) - lineage.rows * ROW]),
    );
    this.spacer.style.height = `${bottom + GAP}px`;
    const count = `${shown.length < lineages.length ? `${number(shown.length)} of ` : ""}${counted(lineages.length, "lineage")}`;
    fill(
      this.title,
      el("strong", {}, this.name),
      condition && el("span.chip", {}, condition),
      el("span.muted.end", {}, count),
    );
  }

  heightOf(track) {
    return this.tops.get(track.lineage) + (track.row + 0.5) * ROW;
  }

  selectedTrack() {
    return this.forest && this.forest === this.state.forest ? this.forest.trackOf(this.state.cell) : undefined;
  }

  reveal() {
    const track = this.selectedTrack();
    if (!this.tops.has(track?.lineage)) return;
    const { scrollTop, clientHeight } = this.scroller;
    const y = this.heightOf(track);
    if (y < scrollTop + AXIS + ROW / 2 || y > scrollTop + clientHeight - ROW / 2)
      this.scroller.scrollTop = y - clientHeight / 2;
  }

  draw() {
    if (!this.forest || !this.scroller.clientHeight) return;
    const { scrollTop, clientHeight } = this.scroller;
    Object.assign(this.canvas.style, { height: `${clientHeight}px`, marginBottom: `${-clientHeight}px` });
    const inView = [...this.tops].filter(
      ([{ rows }, top]) => top + rows * ROW > scrollTop && top < scrollTop + clientHeight,
    );
    const rows = inView.map(([lineage, top]) => [lineage, top - scrollTop]);
    drawTrees(surface(this.canvas), this.state, this.forest, this.axis, rows);
    this.element.classList.toggle("active", this.forest === this.state.forest && this.state.forests.length > 1);
    Object.assign(this.element.dataset, { revision: this.forest.revision, track: this.selectedTrack()?.number ?? "" });
  }

  cellAt({ offsetX, offsetY }) {
    const { axis, forest } = this;
    const y = offsetY + this.scroller.scrollTop;
    const [lineage] = [...this.tops].findLast(([, top]) => top - GAP / 2 <= y) ?? [];
    const miss = (track) =>
      Math.hypot(
        this.heightOf(track) - y,
        Math.max(axis.x(track.first) - offsetX, offsetX - axis.x(track.last + 1), 0),
      );
    const track = lineage?.tracks.reduce((best, other) => (miss(other) < miss(best) ? other : best));
    return track && offsetY > AXIS && miss(track) < ROW * 0.7 ? forest.nearest(track, axis.frame(offsetX)) : null;
  }

  press(event) {
    const { state, forest } = this;
    const cell = this.cellAt(event);
    if (cell !== null) return state.choose(forest, cell);
    if (forest !== state.forest) state.choose(forest, null);
    this.canvas.setPointerCapture(event.pointerId);
    state.seek(this.axis.frame(event.offsetX));
  }

  hover(event) {
    if (this.canvas.hasPointerCapture(event.pointerId)) return this.state.seek(this.axis.frame(event.offsetX));
    const track = this.forest.trackOf(this.cellAt(event));
    this.canvas.style.cursor = track ? "pointer" : "";
    this.canvas.title = track
      ? `Track ${track.number}: frames ${track.first} to ${track.last}, ${words(track.fate)}`
      : "";
  }

  // Ctrl or a pinch zooms the time axis, and a sideways scroll moves along it.
  zoom(event) {
    const { from, to } = this.state;
    const zooming = event.ctrlKey || event.metaKey;
    const sideways = event.shiftKey
      ? event.deltaX + event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (!zooming && !(sideways && to - from < 1)) return;
    event.preventDefault();
    const span = zooming ? clamp((to - from) * Math.exp(event.deltaY / 300), SHORTEST_SPAN, 1) : to - from;
    const shift = zooming
      ? (to - from - span) * (event.offsetX / this.canvas.clientWidth)
      : (span * sideways) / this.canvas.clientWidth;
    const start = clamp(from + shift, 0, 1 - span);
    this.state.set({ from: start, to: start + span });
  }

  // To the next track up or down the page that is there in this frame, or else to the next lineage.
  stepTrack(by) {
    const { state, forest } = this;
    const selected = this.selectedTrack();
    const order = [...this.tops.keys()].flatMap(({ tracks }) => {
      const present = tracks.filter((t) => t === selected || (t.first <= state.frame && state.frame <= t.last));
      return present.length ? present.sort((a, b) => a.row - b.row) : [tracks[0]];
    });
    const next = order[clamp(order.indexOf(selected) + by, 0, order.length - 1)];
    if (next && !state.picking) state.choose(forest, forest.nearest(next, state.frame));
  }
}
