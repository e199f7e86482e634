// Playing and stepping, and what the movie shows.

import { button, el, fill, menu, onKeys } from "../dom.js";
import { duration } from "../format.js";

const FRAME_MS = 100;

export function transport(state, signal) {
  const slider = el("input", {
    type: "range",
    min: 0,
    ariaLabel: "Frame",
    oninput: () => state.seek(slider.valueAsNumber),
  });
  const [clock, channels] = [el("span.clock"), el("div")];
  const play = button("", toggle, {
    kind: "play",
    title: "Play or pause (Space)",
    ariaLabel: "Play",
    ariaPressed: "false",
  });
  const rejected = el("input", {
    type: "checkbox",
    checked: state.rejected > 0,
    onchange: () => state.set({ rejected: Number(rejected.checked) }),
  });
  let timer = null;

  function toggle() {
    if (!timer && state.frame === state.forest.frames - 1) state.seek(0);
    timer = timer ? clearInterval(timer) : setInterval(advance, FRAME_MS);
    play.ariaPressed = String(Boolean(timer));
  }

  function advance() {
    if (!state.forest || state.frame === state.forest.frames - 1) toggle();
    else if (state.drawn === state.frame) state.seek(state.frame + 1); // a slow store slows the movie, and skips nothing
  }

  // To the selected track's first or last frame, or with none selected the movie's.
  const toEnd = (end, otherwise) => () => state.seek(state.forest.trackOf(state.cell)?.[end] ?? otherwise);
  const step = (by) => () => state.seek(state.frame + by);
  onKeys(signal, {
    " ": toggle,
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    "Shift+ArrowLeft": step(-10),
    "Shift+ArrowRight": step(10),
    Home: toEnd("first", 0),
    End: toEnd("last", Infinity),
  });
  signal.addEventListener("abort", () => clearInterval(timer));
  state.on("forests at frame", () => {
    const { frames, minutes_per_frame: minutes } = state.forest;
    Object.assign(slider, { max: frames - 1, value: state.frame });
    fill(
      clock,
      `Frame ${state.frame}`,
      el("span.muted", {}, minutes ? ` · ${duration(state.frame * minutes)}` : ` / ${frames - 1}`),
    );
  });
  state.on("forests at", () => {
    const options = [...state.forest.channels.entries(), [-1, "none"]];
    fill(
      channels,
      options.length > 1 && menu("Image", options, state.channel, (channel) => state.set({ channel: Number(channel) })),
    );
  });
  return el(
    ".transport",
    {},
    play,
    slider,
    clock,
    channels,
    el("label.field", { title: "Also show rejected detections, in red" }, rejected, el("span", {}, "Rejected")),
  );
}
