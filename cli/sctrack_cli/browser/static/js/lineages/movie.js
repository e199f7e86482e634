// The movie: outlines over the image, with zoom and pan.

import { NONE } from "../colouring.js";
import { button, el, fill, onKeys, onResize, surface } from "../dom.js";
import { clamp, number } from "../format.js";
import { cellAt, drawFrame, loadFrame } from "../frames.js";

const CLOSEST = 24; // screen pixels to an image pixel
const TRAIL_FRAMES = 40;
const CROWD = 150; // cells in view
const DRAG_PIXELS = 4;

export function movie(state, signal) {
  const [canvas, prompt, scaleBar] = [el("canvas"), el(".prompt"), el(".scale-bar")];
  let shown = null;
  let loading = false;
  let drag = null;

  const fit = () => Math.min(canvas.clientWidth / state.forest.width, canvas.clientHeight / state.forest.height);
  const camera = () => ({
    x: state.x ?? (state.forest.width - 1) / 2,
    y: state.y ?? (state.forest.height - 1) / 2,
    scale: fit() * state.zoom,
  });
  const pointOf = ({ offsetX, offsetY }, { x, y, scale } = camera()) => [
    x + (offsetX - canvas.clientWidth / 2) / scale,
    y + (offsetY - canvas.clientHeight / 2) / scale,
  ];
  const moveTo = (x, y, zoom = state.zoom) =>
    state.set({ x: clamp(x, 0, state.forest.width), y: clamp(y, 0, state.forest.height), zoom });
  const reset = () => state.set({ x: null, y: null, zoom: 1 });
  const visible = (id) =>
    state.forest.trackOf(id) || id === state.cell || (state.rejected && state.forest.originOf(id) !== "filled");
  const selectedPoint = () =>
    state.cell === null ? undefined : ["x", "y"].map((axis) => state.forest.detections[axis][state.cell]);

  function zoomBy(factor, [aroundX, aroundY] = selectedPoint() ?? [camera().x, camera().y]) {
    const { x, y } = camera();
    const zoom = clamp(state.zoom * factor, 1, Math.max(CLOSEST / fit(), 1));
    if (zoom === 1) return reset();
    moveTo(aroundX + ((x - aroundX) * state.zoom) / zoom, aroundY + ((y - aroundY) * state.zoom) / zoom, zoom);
  }

  // One request at a time, so that dragging the slider skips frames and does not queue them.
  async function load() {
    if (loading) return;
    const { forest, frame, channel } = state;
    const outdated = () =>
      state.forest && (forest !== state.forest || frame !== state.frame || channel !== state.channel);
    loading = true;
    try {
      shown = await loadFrame(forest, frame, channel);
      draw();
      if (!outdated() && frame + 1 < forest.frames) loadFrame(forest, frame + 1, channel).catch(() => {});
    } finally {
      loading = false;
      if (outdated()) load();
    }
  }

  const crowded = () => shown.cells.length > CROWD * state.zoom ** 2; // hairlines are clearer then, and much quicker

  function styleOf(id) {
    const colour = state.forest.trackOf(id) ? state.colours.of(state.forest, id) : NONE;
    if (id === state.cell) return { colour, line: 2.5, edge: "#fff" };
    if (state.picking?.cells.some((cell) => cell.id === id)) return { colour, line: 2.5, edge: "#ffd54f" };
    return (
      visible(id) &&
      (state.forest.trackOf(id) ? { colour, line: crowded() ? 1 : 1.5 } : { colour, line: 1.6, edge: "#ff5c5c" })
    );
  }

  function draw() {
    if (!state.forest || shown?.forest !== state.forest || !canvas.clientWidth) return;
    const [drawing, view] = [surface(canvas), camera()];
    drawFrame(drawing, shown, view, styleOf);
    if (state.cell !== null) drawTrail(drawing.context, state.forest, state.cell, view.scale);
    showScale(scaleBar, state.forest.microns_per_pixel, view.scale);
    Object.assign(canvas.dataset, { frame: shown.frame, revision: shown.forest.revision });
    state.set({ drawn: shown.frame });
  }

  function keepSelectionInView() {
    const [point, { x, y, scale }] = [selectedPoint(), camera()];
    if (!point || state.zoom === 1 || !canvas.clientWidth) return;
    if (
      Math.abs(point[0] - x) * scale > canvas.clientWidth * 0.45 ||
      Math.abs(point[1] - y) * scale > canvas.clientHeight * 0.45
    )
      moveTo(...point);
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = { event, camera: camera(), moved: false };
  };
  canvas.onpointermove = ({ clientX, clientY }) => {
    if (!drag) return;
    const [dx, dy, { x, y, scale }] = [clientX - drag.event.clientX, clientY - drag.event.clientY, drag.camera];
    drag.moved ||= Math.hypot(dx, dy) > DRAG_PIXELS;
    if (drag.moved) moveTo(x - dx / scale, y - dy / scale);
  };
  canvas.onpointerup = (event) => {
    if (drag && !drag.moved && shown?.forest === state.forest) {
      state.choose(
        state.forest,
        cellAt(
          state.forest,
          shown.cells.filter(({ id }) => visible(id)),
          ...pointOf(event),
          camera().scale,
        ),
      );
    }
    drag = null;
  };
  canvas.onpointercancel = () => (drag = null);
  const wheel = (event) => (event.preventDefault(), zoomBy(Math.exp(-event.deltaY / 300), pointOf(event)));
  canvas.addEventListener("wheel", wheel, { passive: false });

  const [zoomIn, zoomOut] = [() => zoomBy(1.6), () => zoomBy(1 / 1.6)];
  onKeys(signal, { "+": zoomIn, "=": zoomIn, "-": zoomOut, f: reset });
  onResize(canvas, signal, () => (state.x === null && keepSelectionInView(), draw()));
  state.on("forests at frame channel", load);
  state.on("cell", keepSelectionInView);
  state.on("colours cell picking rejected x y zoom", () => loading || draw());
  state.on("picking", () => fill(prompt, state.picking?.prompt));
  const zooms = [
    button("+", zoomIn, { title: "Zoom in (+)" }),
    button("−", zoomOut, { title: "Zoom out (−)" }),
    button("Fit", reset, { title: "Fit (F)" }),
  ];
  return el(".movie", {}, canvas, prompt, scaleBar, el(".zooms", {}, zooms));
}

function drawTrail(context, { detections: { x, y, parent } }, cell, scale) {
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 1.5 / scale, lineCap: "round" });
  for (let id = cell, age = 0; parent[id] >= 0 && age < TRAIL_FRAMES; id = parent[id], age++) {
    context.globalAlpha = 0.9 * (1 - age / TRAIL_FRAMES);
    context.stroke(new Path2D(`M${x[id]} ${y[id]}L${x[parent[id]]} ${y[parent[id]]}`));
  }
}

function showScale(element, micronsPerPixel, scale) {
  const perScreenPixel = (micronsPerPixel ?? 1) / scale;
  const power = 10 ** Math.floor(Math.log10(100 * perScreenPixel));
  const length = [5, 2, 1].map((n) => n * power).find((n) => n <= 100 * perScreenPixel);
  fill(element, `${number(length)} ${micronsPerPixel ? "µm" : "px"}`).style.width = `${length / perScreenPixel}px`;
}
