// A frame's outlines and picture, and how they are drawn.

import { get, remembering, request } from "./api.js";
import { refresh } from "./catalogue.js";

const POINT_RADIUS = 5; // on the screen, for a detection with no outline
const FEWEST_TO_THIN = 32; // coordinates in a ring
const DASHES = { filled: [5, 4], parted: [1.5, 3], rejoined: [1.5, 3] };

const outlines = remembering(
  64,
  (forest, frame) => [forest.revision, frame],
  async (forest, frame) => {
    const { revision, ids, rings } = await get("outlines", { ...forest.query, frame });
    if (revision === forest.revision) return ids.map((id, i) => new Outline(id, rings[i]));
    refresh(); // these ids would mean other cells; the view is about to be redrawn
    throw new DOMException("The experiment has changed.", "AbortError");
  },
);

const picture = remembering(
  24,
  (forest, frame, channel) => [forest.input, frame, channel],
  async (forest, frame, channel) => {
    const response = await request("picture", { ...forest.query, frame, channel });
    return createImageBitmap(await response.blob());
  },
);

export async function loadFrame(forest, frame, channel) {
  const pictured = channel >= 0 && channel < forest.channels.length;
  const [cells, image] = await Promise.all([outlines(forest, frame), pictured && picture(forest, frame, channel)]);
  return { forest, frame, cells, image };
}

// A detection's outline, or null for a bare point. Paths are made when first drawn.
class Outline {
  #paths = [];

  constructor(id, rings) {
    Object.assign(this, { id, rings });
  }

  get path() {
    return this.pathWithin(0);
  }

  // Leaves out corners nearer than this to the one before. Most corners are steps of one pixel, and slow to draw.
  pathWithin(pixels) {
    if (!this.rings.length) return null;
    if (this.#paths[pixels]) return this.#paths[pixels];
    const path = (this.#paths[pixels] = new Path2D());
    for (const ring of this.rings) {
      const least = ring.length > FEWEST_TO_THIN ? pixels : 0;
      path.moveTo(ring[0], ring[1]);
      for (let last = 0, i = 2; i < ring.length; i += 2) {
        if (Math.abs(ring[i] - ring[last]) + Math.abs(ring[i + 1] - ring[last + 1]) < least) continue;
        path.lineTo(ring[i], ring[i + 1]);
        last = i;
      }
      path.closePath();
    }
    return path;
  }
}

function shapeOf(forest, outline, scale) {
  const { id } = outline;
  const path = outline.pathWithin(scale < 1 ? 4 : 0);
  if (path) return path;
  const point = new Path2D();
  point.arc(forest.detections.x[id], forest.detections.y[id], POINT_RADIUS / scale, 0, 2 * Math.PI);
  return point;
}

// The camera is the image point at the canvas's centre, and screen pixels per image pixel.
// `styleOf(id)` gives a colour and a line width, or nothing for a cell that is not to be drawn.
export function drawFrame({ context, width, height }, { forest, cells, image }, { x, y, scale }, styleOf) {
  context.translate(width / 2, height / 2);
  context.scale(scale, scale);
  context.translate(-x, -y);
  context.fillStyle = "#000";
  context.fillRect(-0.5, -0.5, forest.width, forest.height); // pixel centres are at whole numbers
  if (image) context.drawImage(image, -0.5, -0.5, forest.width, forest.height);
  Object.assign(context, { strokeStyle: "#2a323d", lineWidth: 1 / scale, lineJoin: "bevel" });
  context.strokeRect(-0.5, -0.5, forest.width, forest.height);
  const styled = cells.map((cell) => [cell, styleOf(cell.id)]).filter(([, style]) => style);
  for (const [cell, { colour, line, edge }] of styled.sort((a, b) => a[1].line - b[1].line)) {
    const shape = shapeOf(forest, cell, scale);
    const origin = forest.originOf(cell.id);
    if (origin !== "filled") {
      Object.assign(context, { fillStyle: colour, globalAlpha: image ? 0.1 : 0.4 });
      context.fill(shape, "evenodd");
    }
    Object.assign(context, { strokeStyle: edge ?? colour, lineWidth: line / scale, globalAlpha: 1 });
    context.setLineDash((DASHES[origin] ?? []).map((length) => (length * Math.max(line / 1.5, 1)) / scale));
    context.stroke(shape);
  }
  context.setLineDash([]);
}

// The cell at a point of the image: one that holds it, or else one whose centre is close on the screen.
export function cellAt(forest, cells, x, y, scale) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  const distance = ({ id }) => Math.hypot(forest.detections.x[id] - x, forest.detections.y[id] - y);
  const nearest = cells.toSorted((a, b) => distance(a) - distance(b)).slice(0, 12);
  const holding = nearest.find(({ path }) => path && context.isPointInPath(path, x, y, "evenodd"));
  return (holding ?? nearest.find((cell) => distance(cell) * scale <= 2 * POINT_RADIUS))?.id ?? null;
}
