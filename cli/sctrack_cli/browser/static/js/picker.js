// Choosing experiments, in a view's toolbar.

import { experiments, tracked } from "./catalogue.js";
import { el, empty } from "./dom.js";

export function chosenIn(params) {
  return params.getAll("e").filter((name) => experiments.get(name)?.method);
}

export function nothingTracked() {
  return empty("No tracked experiments yet", "Add one with ", el("code", {}, "sctrack run SEGMENTATION"), ".");
}

// A drop-down list of tick boxes. At least one stays ticked.
export function picker(chosen, choose) {
  const boxes = tracked().map((name) => el("input", { type: "checkbox", value: name, checked: chosen.includes(name) }));
  const summary = el("summary", { title: "Choose experiments" });
  const label = (names) => (summary.textContent = names.length === 1 ? names[0] : `${names.length} experiments`);
  const onchange = ({ target }) => {
    const names = boxes.filter((box) => box.checked).map((box) => box.value);
    if (!names.length) return void (target.checked = true);
    label(names);
    choose(names);
  };
  label(chosen);
  const rows = boxes.map((box) =>
    el("label", {}, box, box.value, el("span.muted", {}, experiments.get(box.value).condition)),
  );
  return el("details.popover.picker", {}, summary, el(".sheet", { onchange }, rows));
}

addEventListener("pointerdown", ({ target }) => {
  for (const open of document.querySelectorAll("details.popover[open]")) open.open = open.contains(target);
});
