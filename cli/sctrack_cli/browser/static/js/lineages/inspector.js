// The selected cell: its facts, and its measurements over time.

import { get, remembering } from "../api.js";
import { el, fill, onResize, surface, swatch } from "../dom.js";
import { counted, duration, number, words } from "../format.js";

const PLOTTED = /^(area|(ring_)?mean_\d+)$/;
const HINTS = [
  ["← →", "step"],
  ["↑ ↓", "next cell"],
  ["Space", "play"],
  ["Home End", "ends of the track"],
  ["Ctrl + scroll", "zoom the time axis"],
];

const loadTrack = remembering(
  32,
  (forest, id) => [forest.revision, forest.trackOf(id)?.number ?? `rejected ${id}`],
  (forest, detection) => get("track", { ...forest.query, detection }),
);

export function inspector(state, signal) {
  const element = el(".inspector");

  async function show() {
    const { forest, cell } = state;
    if (!forest) return;
    if (cell === null) {
      const hints = HINTS.map(([keys, what]) => el("span", {}, el("kbd", {}, keys), what));
      return fill(
        element,
        el(".hint", {}, el("p", {}, "Click a cell, in a tree or in the movie."), el(".keys", {}, hints)),
      );
    }
    const data = await loadTrack(forest, cell);
    if (forest !== state.forest || cell !== state.cell) return;
    const plotted = data.measurements.filter(
      ([key, values]) => (PLOTTED.test(key) || `by:${key}` === state.colourKey) && values.some((v) => v !== null),
    );
    const traces = plotted.map(([key, values]) => trace(state, data.ids, key, values));
    fill(
      element,
      facts(state, data),
      el(
        ".traces",
        {},
        traces.map(({ element }) => element),
      ),
    );
    for (const { draw } of traces) draw();
  }

  onResize(element, signal, show);
  state.on("forests at cell colours", show);
  return element;
}

function facts({ forest, cell, colours }, data) {
  const [track, i, origin] = [forest.trackOf(cell), data.ids.indexOf(cell), forest.originOf(cell)];
  const [name, raw, frames] = [forest.classOf(cell), data.raw_class[i], track && track.last - track.first + 1];
  const rows = {
    Detection: `${cell}, ${origin === "input" ? `label ${data.label[i]}` : origin}`,
    Rejected: data.rejected[i],
    Lineage: track && `${track.lineage.number}, generation ${track.generation}`,
    Seen:
      track &&
      `${track.first} to ${track.last}, ${forest.minutes_per_frame ? duration(frames * forest.minutes_per_frame) : counted(frames, "frame")}`,
    Fate: track && words(track.fate),
    Class: raw && raw !== name ? `${name} (raw ${raw})` : name,
    Link: data.rule[i] && [data.rule[i], data.confidence[i]?.toFixed(2)].filter(Boolean).join(", "),
  };
  const list = Object.entries(rows).map(
    ([key, value]) => value && [el("dt", {}, key), el("dd", { title: value }, value)],
  );
  const title = el("h3", {}, swatch(colours.of(forest, cell)), track ? `Track ${track.number}` : "Not in a track");
  return el(".facts", {}, title, el("dl", {}, list));
}

// A small plot that moves with the movie. A click in it goes to that frame.
function trace(state, ids, key, values) {
  const { forest, cell, colours } = state;
  const { frame } = forest.detections;
  const [first, span] = [frame[ids[0]], frame[ids.at(-1)] - frame[ids[0]] || 1];
  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const [left, right] = [46, 8];
  const canvas = el("canvas", {
    onpointerdown: ({ offsetX }) => seek((offsetX - left) / (canvas.clientWidth - left - right)),
  });
  const seek = (share) => state.seek(first + Math.min(Math.max(share, 0), 1) * span);

  function draw() {
    const { context, width, height } = surface(canvas);
    const point = (i) => [
      left + ((frame[ids[i]] - first) / span) * (width - left - right),
      height - 6 - ((values[i] - low) / (high - low || 1)) * (height - 12),
    ];
    Object.assign(context, {
      fillStyle: "#8b95a3",
      textAlign: "right",
      textBaseline: "middle",
      lineWidth: 1.75,
      lineCap: "round",
    });
    context.fillText(number(high), left - 6, 6);
    context.fillText(number(low), left - 6, height - 6);
    context.fillStyle = "#232a34";
    for (const y of [6, height - 6]) context.fillRect(left, y, width - left - right, 1);
    for (let i = 0, before = null; i < ids.length; i++) {
      if (values[i] === null) continue;
      context.strokeStyle = colours.of(forest, ids[i]);
      context.stroke(new Path2D(`M${point(before ?? i)}L${point(i)}`));
      before = i;
    }
    const now = ids.indexOf(cell);
    context.fillStyle = "#ffffff80";
    context.fillRect(point(now)[0] - 0.5, 0, 1, height);
  }

  const caption = el(
    "figcaption",
    {},
    el("span.muted", {}, key === "area" ? "area (px)" : key),
    number(values[ids.indexOf(cell)]),
  );
  return { element: el("figure", {}, caption, canvas), draw };
}
