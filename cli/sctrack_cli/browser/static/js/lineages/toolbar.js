// The choices above the trees, and the legend below them.

import { onChange } from "../catalogue.js";
import { colourChoices, fateNames } from "../colouring.js";
import { logControls } from "../corrections.js";
import { el, fill, menu } from "../dom.js";
import { words } from "../format.js";
import { picker } from "../picker.js";
import { href } from "../route.js";
import { FATE_MARKS } from "./tree_drawing.js";

const SORTS = [
  ["divisions", "most divisions"],
  ["longest", "longest"],
  ["shortest", "shortest"],
  ["start", "first seen"],
];

export function toolbar(state) {
  const [choice, colour, log] = [el("div"), el("div"), el(".buttons.end")];
  const showPicker = () =>
    fill(
      choice,
      picker(state.names, (names) => state.load({ names })),
    );
  showPicker();
  onChange(state.signal, showPicker);
  state.on("forests colourKey", () => {
    fill(
      colour,
      menu("Colour", colourChoices(state.forests), state.colourKey, (colour) => state.load({ colour })),
    );
  });
  state.on("forests at", () => {
    fill(
      log,
      logControls(state.forest, (cell) => href("lineages", { e: state.names, at: state.forest.name, cell })),
    );
  });
  const atLeast = (label, key) => {
    const input = el("input", {
      type: "number",
      min: 0,
      value: state[key],
      oninput: () => state.set({ [key]: Number(input.value) }),
    });
    return el("label.field", {}, el("span", {}, label), input);
  };
  const fates = [["", "any"], ...fateNames.map((fate) => [fate, words(fate)])];
  return el(
    ".toolbar",
    {},
    choice,
    colour,
    menu("Sort", SORTS, state.sort, (sort) => state.set({ sort })),
    atLeast("Divisions ≥", "divisions"),
    atLeast("Frames ≥", "length"),
    menu("Fate", fates, state.fate, (fate) => state.set({ fate })),
    log,
  );
}

export function legend(state) {
  const element = el(".legend");
  const marks = [
    el("span", { title: "A thin bar in a tree, and a dashed outline in the movie" }, el("i.filled"), "filled"),
    el(
      "span",
      { title: "Parted or rejoined: a white dot in a tree, and a dotted outline in the movie" },
      el("i.repaired"),
      "repaired",
    ),
    Object.entries(FATE_MARKS).map(([fate, mark]) => el("span", {}, el("b", {}, mark), words(fate))),
  ];
  state.on("colours", () => fill(element, el(".keys", {}, state.colours.legend), el(".keys.end", {}, marks)));
  return element;
}
