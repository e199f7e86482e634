// Correcting the selected cell.

import { askClass, correct, undo } from "../corrections.js";
import { button, el, fill, onKeys } from "../dom.js";

const PROMPTS = {
  link: ["Go to another frame and click the same cell. Esc cancels."],
  division: ["Click the first daughter. Esc cancels.", "Click the second daughter. Esc cancels."],
};

export function tools(state, signal) {
  const element = el(".tools");
  const act = (kind, ...ids) =>
    correct(
      state.forest,
      kind,
      ids.map((id) => state.forest.seen(id)),
    );

  // Collects the other cells of a correction, one click at a time.
  function pick(kind, cells) {
    const prompt = PROMPTS[kind][cells.length - 1];
    if (!prompt) {
      state.set({ picking: null });
      return correct(state.forest, kind, kind === "link" ? cells.toSorted((a, b) => a.frame - b.frame) : cells);
    }
    const add = (id) => cells.some((cell) => cell.id === id) || pick(kind, [...cells, state.forest.seen(id)]);
    state.set({ picking: { cells, prompt, add } });
  }

  function begin(kind) {
    const { forest, cell } = state;
    const track = forest.trackOf(cell);
    const looksBack =
      kind === "link" && cell === track?.cells[0] && track.cells.length > 1 && track.first > 0 && !track.mother;
    pick(kind, [forest.seen(cell)]);
    state.seek(forest.detections.frame[cell] + (looksBack ? -1 : 1));
  }

  function available() {
    const { forest, cell } = state;
    const here = cell !== null && !state.picking && forest.detections.frame[cell] === state.frame; // never a cell unseen
    const kept = here && Boolean(forest.trackOf(cell));
    const parent = here ? forest.detections.parent[cell] : -1;
    return [
      ["l", "Link", "Link it to the same cell in another frame", here, () => begin("link")],
      ["u", "Unlink", "Cut the link from the frame before", parent >= 0, () => act("unlink", parent, cell)],
      ["d", "Division", "Mark it as a mother, then click her daughters", here, () => begin("division")],
      here && !kept
        ? ["x", "Keep", "It is a cell after all", true, () => act("keep", cell)]
        : ["x", "Reject", "It is not a cell. Shift+X rejects its whole track", here, () => act("reject", cell)],
      ["c", "Class", "Set its class", here, () => askClass(forest, cell)],
      ["k", "Death", "It dies here", kept, () => act("death", cell)],
      ["a", "Accept", "Confirm the link from the frame before", parent >= 0, () => act("accept", parent, cell)],
      ["Shift+x", null, null, kept, () => act("reject", ...forest.trackOf(cell).cells)],
    ].map(([key, label, title, enabled, run]) => ({ key, label, title, enabled, run }));
  }

  const press = (key) => () =>
    available()
      .find((tool) => tool.key === key && tool.enabled)
      ?.run();
  onKeys(signal, {
    ...Object.fromEntries(available().map(({ key }) => [key, press(key)])),
    z: () => undo(state.forest),
    Escape: () =>
      state.picking
        ? (state.set({ picking: null }), state.choose(state.forest, state.cell))
        : state.set({ cell: null }),
  });
  state.on("forests at cell frame picking", () => {
    const shown = available().filter(({ label }) => label);
    fill(
      element,
      shown.map(({ key, label, title, enabled, run }) =>
        button(label, run, { key: key.toUpperCase(), title, disabled: !enabled }),
      ),
    );
  });
  return element;
}
