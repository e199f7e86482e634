// Close-ups of the frames before and after a doubtful link, with the cells that it could lead to numbered.

import { el, surface } from "../dom.js";
import { cellAt, drawFrame, loadFrame } from "../frames.js";

const [BEFORE, AFTER, OTHER] = ["#56b4e9", "#ffb83d", "#8b95a3"];
const REACH = 4.5; // of a close-up from its centre, in cell radii
const LEAST_REACH = 16; // pixels

export async function loadStrip(forest, { source, targets, area }, channel, choose) {
  const { frame, x, y, parent } = forest.detections;
  const [early, late] = [frame[source], Math.max(...targets.map((id) => frame[id]))];
  const ends = [source, ...targets];
  const [centreX, centreY] = [x, y].map(
    (axis) => (Math.min(...ends.map((id) => axis[id])) + Math.max(...ends.map((id) => axis[id]))) / 2,
  );
  const offCentre = (id) => Math.max(Math.abs(x[id] - centreX), Math.abs(y[id] - centreY));
  const radius = Math.sqrt(area / Math.PI);
  const reach = Math.max(REACH * radius, 1.3 * Math.max(...ends.map(offCentre)) + 2 * radius, LEAST_REACH);

  const numbers = [early - 3, early - 2, early - 1, early, late, late + 1, late + 2, late + 3];
  const frames = await Promise.all(numbers.map((n) => n >= 0 && n < forest.frames && loadFrame(forest, n, channel)));
  const later = frames[4].cells.map(({ id }) => id);
  const descends = (id, ancestor) =>
    id === ancestor || (id >= 0 && frame[id] > frame[ancestor] && descends(parent[id], ancestor));
  const linked = (id) => targets.some((target) => descends(id, target));
  const away = (id) => Math.hypot(x[id] - x[source], y[id] - y[source]);
  const rivals = later.filter(
    (id) => forest.trackOf(id) && !linked(id) && offCentre(id) < reach && forest.originOf(id) !== "filled",
  );
  const candidates = [...targets, ...rivals.sort((a, b) => away(a) - away(b))].slice(0, 9);

  function styleOf(id) {
    if (descends(source, id)) return { colour: BEFORE, line: 2 };
    return linked(id) ? { colour: AFTER, line: 2 } : forest.trackOf(id) && { colour: OTHER, line: 1 };
  }

  const tiles = frames.map((shown, place) => {
    const canvas = el("canvas");
    const camera = () => ({
      x: centreX,
      y: centreY,
      scale: Math.min(canvas.clientWidth, canvas.clientHeight) / (2 * reach),
    });
    const numbered = place === 4;
    if (numbered) {
      canvas.onclick = ({ offsetX, offsetY }) => {
        const { scale } = camera();
        const point = [
          centreX + (offsetX - canvas.clientWidth / 2) / scale,
          centreY + (offsetY - canvas.clientHeight / 2) / scale,
        ];
        choose(
          cellAt(
            forest,
            shown.cells.filter(({ id }) => forest.trackOf(id)),
            ...point,
            scale,
          ) ?? undefined,
        );
      };
    }
    const draw = () => {
      if (!shown) return;
      const drawing = surface(canvas);
      drawFrame(drawing, shown, camera(), styleOf);
      if (!numbered) return;
      const ghost = frames[3].cells.find(({ id }) => id === source).path;
      Object.assign(drawing.context, { strokeStyle: `${BEFORE}99`, lineWidth: 1 / camera().scale });
      if (ghost) drawing.context.stroke(ghost);
      candidates.forEach((id, i) => {
        const there = later.find((other) => descends(other, id)) ?? id; // a daughter that was seen before her sister
        badge(drawing.context, i + 1, x[there], y[there], camera().scale, targets.includes(id) ? AFTER : "#e6eaf0");
      });
    };
    const caption = el(
      "figcaption",
      {},
      shown && `${{ 3: "Before: frame", 4: "After: frame" }[place] ?? "Frame"} ${shown.frame}`,
    );
    return {
      draw,
      element: el(
        place === 3 || numbered ? "figure.main" : "figure",
        { style: { visibility: shown ? "" : "hidden" } },
        canvas,
        caption,
      ),
    };
  });
  const element = el(
    ".strip",
    {},
    [3, 4, 0, 1, 2, 5, 6, 7].map((place) => tiles[place].element),
  );
  return { element, candidates, draw: () => tiles.forEach((tile) => tile.draw()) };
}

function badge(context, text, x, y, scale, colour) {
  context.save();
  context.translate(x, y);
  context.scale(1 / scale, 1 / scale);
  context.beginPath();
  context.arc(0, 0, 9, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
  Object.assign(context, {
    fillStyle: "#0d1117",
    font: "bold 12px sans-serif",
    textAlign: "center",
    textBaseline: "middle",
  });
  context.fillText(text, 0, 1);
  context.restore();
}
