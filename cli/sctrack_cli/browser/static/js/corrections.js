// Making and undoing corrections, and the list of them.

import { post } from "./api.js";
import { refresh } from "./catalogue.js";
import { button, el } from "./dom.js";
import { counted } from "./format.js";
import { toast } from "./toast.js";

const ENTRIES_LISTED = 300;
let busy = false;

// The ids of the entries that this tab made. Undo takes only these, never another tab's or person's.
function mine(forest) {
  const made = new Set(JSON.parse(sessionStorage.getItem("made")));
  return forest.log.filter(({ id }) => made.has(id));
}

// One at a time: a key pressed before the last correction shows would be about what was on the screen before.
async function change(work) {
  if (busy) return;
  busy = true;
  document.body.ariaBusy = "true";
  try {
    toast(await work());
  } catch (error) {
    toast(error.message, "error");
  } finally {
    await refresh().finally(() => ((busy = false), (document.body.ariaBusy = null)));
  }
}

export function correct(forest, kind, cells, cellClass) {
  return change(async () => {
    const { entry, text } = await post("correct", {
      name: forest.name,
      input: forest.input,
      kind,
      cells,
      cell_class: cellClass,
    });
    sessionStorage.setItem("made", JSON.stringify([...(JSON.parse(sessionStorage.getItem("made")) ?? []), entry]));
    return `Saved: ${text}`;
  });
}

export function undo(forest, entry = mine(forest).at(-1)) {
  if (!entry) return toast("This tab has made no correction to undo. Older ones can be dropped from the list.");
  return change(async () => {
    await post("undo", { name: forest.name, entry: entry.id });
    return `Undone: ${entry.text}`;
  });
}

export function logControls(forest, linkTo) {
  const lapsed = forest.log.filter((entry) => entry.lapsed).length;
  const rows = forest.log
    .slice(-ENTRIES_LISTED)
    .reverse()
    .map((entry) => {
      const text = entry.cell === null ? entry.text : el("a", { href: linkTo(entry.cell) }, entry.text);
      const note = entry.lapsed
        ? el("small.warning", {}, `No longer applies: ${entry.lapsed}`)
        : el("small.muted", {}, new Date(entry.time).toLocaleString());
      return el(
        ".entry",
        {},
        el("div", {}, text, note),
        button("Drop", () => undo(forest, entry)),
      );
    });
  const summary = el(
    "summary",
    {},
    counted(forest.log.length, "correction"),
    lapsed > 0 && el("span.warning", {}, ` (${lapsed} lapsed)`),
  );
  const none = el("p.muted", {}, "Corrections are listed here. They are kept when the experiment is tracked again.");
  const older = forest.log.length > ENTRIES_LISTED && el("p.muted", {}, "`sctrack edit NAME` lists the older ones.");
  return [
    button("Undo", () => undo(forest), { key: "Z", disabled: !mine(forest).length }),
    el("details.popover.log", {}, summary, el(".sheet", {}, rows.length ? rows : none, older)),
  ];
}

// Asks for a class, and how much of the track is to have it.
export function askClass(forest, id) {
  const cells = forest.trackOf(id)?.cells ?? [id];
  const at = cells.indexOf(id);
  const other = (cell) => forest.classOf(cell) !== forest.classOf(id);
  const phaseEnd = cells.findIndex((cell, i) => i > at && other(cell));
  const phase = cells.slice(
    cells.findLastIndex((cell, i) => i < at && other(cell)) + 1,
    phaseEnd < 0 ? undefined : phaseEnd,
  );
  const reaches = {
    "This frame": [id],
    "This phase": phase,
    "From here on": cells.slice(at),
    "The whole track": cells,
  };
  const name = el("input", { required: true, maxLength: 200, ariaLabel: "Class", placeholder: forest.classOf(id) });
  name.setAttribute("list", "classes");
  const known = el(
    "datalist",
    { id: "classes" },
    forest.classes.names.filter(Boolean).map((value) => el("option", { value })),
  );
  const choices = Object.entries(reaches).map(([value, ids], i) => {
    const radio = el("input", { type: "radio", name: "reach", value, checked: i === 0 });
    return el("label", {}, radio, value, el("span.muted", {}, counted(ids.length, "frame")));
  });
  const onsubmit = (event) => {
    event.preventDefault();
    correct(
      forest,
      "class",
      reaches[form.elements.reach.value].map((cell) => forest.seen(cell)),
      name.value,
    );
    dialog.close();
  };
  const buttons = el(
    ".buttons",
    {},
    button("Cancel", () => dialog.close()),
    el("button.primary", {}, "Set class"),
  );
  const form = el("form", { onsubmit }, el("h2", {}, "Set the class"), name, known, choices, buttons);
  const dialog = el("dialog", { onclose: () => dialog.remove() }, form);
  document.querySelector(".view").append(dialog);
  dialog.showModal();
}
