// Trees along a time axis: a bar for each track, with each frame as wide as its interval.

export const ROW = 14;
export const AXIS = 24;
export const FATE_MARKS = { died: "×", lost: "?", left_field: "→" };
const [LEFT, RIGHT, BAR] = [42, 20, 7];
const [INK, FAINT, GRID, PANEL] = ["#e6eaf0", "#8b95a3", "#232a34", "#151a21"];

// Experiments side by side share one axis: in hours if all are calibrated, else in frames.
export function timeAxis({ forests, from, to }, forest, width) {
  const calibrated = forests.every((one) => one.minutes_per_frame);
  const inMinutes = calibrated && forests.every((one) => one.frames * one.minutes_per_frame < 180);
  const step = (one) => (calibrated ? one.minutes_per_frame / (inMinutes ? 1 : 60) : 1);
  const whole = Math.max(...forests.map((one) => one.frames * step(one)));
  const [start, stop] = [from * whole, to * whole];
  const scale = (width - LEFT - RIGHT) / (stop - start);
  const rough = Math.max(70 / scale, calibrated ? 0 : 1);
  const spacing = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const ticks = [];
  for (let n = Math.ceil(start / spacing); n * spacing <= stop; n++)
    ticks.push([LEFT + (n * spacing - start) * scale, Number((n * spacing).toPrecision(8))]);
  return {
    ticks,
    unit: calibrated ? (inMinutes ? "min" : "hours") : "frame",
    x: (frame) => LEFT + (frame * step(forest) - start) * scale,
    frame: (x) => Math.floor(((x - LEFT) / scale + start) / step(forest)),
  };
}

// `rows` are the lineages in view, each with the height of its top.
export function drawTrees({ context, width, height }, state, forest, axis, rows) {
  const active = forest === state.forest;
  const selected = active ? forest.trackOf(state.cell) : undefined;
  const box = (colour, ...sides) => ((context.fillStyle = colour), context.fillRect(...sides));
  const text = (colour, align, ...placed) => (
    Object.assign(context, { fillStyle: colour, textAlign: align }),
    context.fillText(...placed)
  );
  context.textBaseline = "middle";
  for (const [x] of axis.ticks) box(GRID, Math.round(x), 0, 1, height);

  for (const [lineage, top] of rows) {
    if (lineage === selected?.lineage) box("#ffffff0d", 0, top - 3, width, lineage.rows * ROW + 6);
    const y = (track) => Math.round(top + (track.row + 0.5) * ROW);
    text(lineage === selected?.lineage ? INK : FAINT, "right", lineage.number, LEFT - 8, y(lineage.tracks[0]));
    context.save();
    context.clip(new Path2D(`M${LEFT - 3} 0H${width}V${height}H${LEFT - 3}Z`));
    for (const track of lineage.tracks) {
      const [start, end] = [axis.x(track.first), axis.x(track.last + 1)];
      if (track.mother) {
        const born = axis.x(track.mother.last + 1);
        box(FAINT, born - 0.5, y(track.mother), 1, y(track) - y(track.mother));
        box(FAINT, born, y(track) - 0.5, start - born, 1);
      }
      if (y(track) < 0 || y(track) > height + ROW) continue;
      if (track === selected) box(INK, start - 1.5, y(track) - BAR / 2 - 1.5, end - start + 3, BAR + 3);
      if (track === selected) box(PANEL, start, y(track) - BAR / 2, end - start, BAR);
      drawTrack(context, forest, state.colours, axis, track, y(track));
      if (track.fate in FATE_MARKS)
        text(track.fate === "died" ? "#ff8a65" : FAINT, "left", FATE_MARKS[track.fate], end + 4, y(track) + 0.5);
    }
    if (lineage === selected?.lineage) dot(context, axis.x(forest.detections.frame[state.cell] + 0.5), y(selected), 5);
    context.restore();
  }

  box(PANEL, 0, 0, width, AXIS);
  box(GRID, 0, AXIS - 1, width, 1);
  text(FAINT, "left", axis.unit, 4, AXIS / 2);
  for (const [x, time] of axis.ticks) text(FAINT, "center", time, x, AXIS / 2);
  const now = Math.round(axis.x(state.frame + 0.5));
  if (active && now >= LEFT) {
    box("#ffffff80", now - 0.5, AXIS, 1, height);
    context.fillStyle = INK;
    context.fill(new Path2D(`M${now - 5} ${AXIS - 6}h10l-5 6Z`));
  }
  if (!rows.length) text(FAINT, "center", "No lineage passes these filters.", width / 2, height / 3);
}

// Neighbouring frames that look alike are drawn as one bar.
function drawTrack(context, forest, colours, axis, { cells }, y) {
  const { frame } = forest.detections;
  const looks = cells.map((id) => [colours.of(forest, id), forest.originOf(id) === "filled" ? 2 : BAR]);
  for (let first = 0, i = 1; i <= cells.length; i++) {
    const [colour, thickness] = looks[first];
    if (i < cells.length && looks[i][0] === colour && looks[i][1] === thickness) continue;
    const [left, right] = [frame[cells[first]], frame[cells[i]] ?? frame[cells[i - 1]] + 1].map((at) =>
      Math.round(axis.x(at)),
    );
    context.fillStyle = colour;
    context.fillRect(left, y - thickness / 2, Math.max(right - left, 1), thickness);
    first = i;
  }
  for (const id of cells)
    if (["parted", "rejoined"].includes(forest.originOf(id))) dot(context, axis.x(frame[id] + 0.5), y, 2);
}

function dot(context, x, y, radius) {
  Object.assign(context, { fillStyle: INK, strokeStyle: PANEL, lineWidth: radius / 2.5 });
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}
