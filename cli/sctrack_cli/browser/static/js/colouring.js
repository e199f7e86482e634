// The colour of each detection, on one scale for all the experiments shown.

import { get, post, remembering } from "./api.js";
import { el, swatch } from "./dom.js";
import { number, words } from "./format.js";

export const NONE = "#7c8694";
const FATES = { divided: "#56b4e9", died: "#d55e00", left_field: "#cc79a7", lost: "#f0e442", movie_ended: "#009e73" };
const RAMP = Array.from({ length: 48 }, (_, i) => `oklch(${0.5 + i / 112} 0.16 ${295 - i * 4.1})`); // even in lightness
const VALUES_SAMPLED = 5000;

const palette = remembering(
  8,
  (names) => names,
  (names) => post("palette", names),
);
const values = remembering(
  8,
  (forest, key) => [forest.revision, key],
  (forest, key) => get("measurement", { ...forest.query, key }),
);

export const fateNames = Object.keys(FATES);

export function colourChoices(forests) {
  const measurements = new Set(forests.flatMap((forest) => forest.measurements));
  const classed = forests.some((forest) => forest.trackedClasses.some(Boolean));
  const plain = [...(classed ? ["class"] : []), "lineage", "generation", "fate"].map((key) => [key, key]);
  return [...plain, ...[...measurements].map((key) => [`by:${key}`, key])];
}

// Gives `of(forest, id)` and the elements of a legend.
export async function colouring(forests, key) {
  if (key === "lineage") return { of: (forest, id) => forest.trackOf(id)?.lineage.colour ?? NONE, legend: [] };
  if (key === "fate") return named(Object.entries(FATES), (forest, id) => forest.trackOf(id)?.fate, words);
  if (key === "class") {
    const colours = await palette([...new Set(forests.flatMap((forest) => forest.trackedClasses))].sort());
    return named(colours, (forest, id) => forest.classOf(id), String);
  }
  if (key === "generation") {
    const last = forests
      .flatMap((forest) => forest.tracks)
      .reduce((most, track) => Math.max(most, track.generation), 1);
    return ramp(0, last, (forest, id) => forest.trackOf(id)?.generation);
  }
  const columns = new Map(
    await Promise.all(forests.map(async (forest) => [forest, await values(forest, key.slice(3))])),
  );
  const all = [...columns.values()].flat().filter((value) => value !== null);
  const sample = Float64Array.from(all.filter((_, i) => i % Math.ceil(all.length / VALUES_SAMPLED) === 0)).sort();
  const [low, high] = [0.01, 0.99].map((share) => sample[Math.round(share * (sample.length - 1))]);
  return ramp(low, high, (forest, id) => columns.get(forest)?.[id]);
}

function named(pairs, nameOf, label) {
  const colours = new Map(pairs);
  return {
    of: (forest, id) => colours.get(nameOf(forest, id)) ?? NONE,
    legend: pairs.map(([name, colour]) => el("span", {}, swatch(colour), label(name))),
  };
}

function ramp(low, high, valueOf) {
  const of = (forest, id) => {
    const value = valueOf(forest, id);
    if (value == null) return NONE;
    return RAMP[Math.round(Math.min(Math.max((value - low) / (high - low || 1), 0), 1) * (RAMP.length - 1))];
  };
  const bar = el("i.ramp", { style: { background: `linear-gradient(90deg, ${RAMP})` } });
  return { of, legend: [el("span", {}, number(low), bar, number(high))] };
}
