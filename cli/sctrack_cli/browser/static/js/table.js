// A table of results, in which tracks and detections link to their lineage.

import { experiments } from "./catalogue.js";
import { el } from "./dom.js";
import { counted, number } from "./format.js";
import { href } from "./route.js";

const LONGEST_TEXT = 300;
const LONGEST_LIST = 30;

export function resultTable({ columns, rows, total }) {
  const head = columns.map((name, i) =>
    el(rows.some((row) => typeof row[i] === "number") ? "th.number" : "th", {}, name),
  );
  const body = rows.map((row) =>
    el(
      "tr",
      {},
      row.map((_, i) => cell(columns, row, i)),
    ),
  );
  const count =
    rows.length < total ? `The first ${number(rows.length)} of ${counted(total, "row")}` : counted(total, "row");
  const table = el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
  return el(".results", {}, el(".scroll", {}, table), el("p.count", {}, count));
}

// A column such as `t.track` or `id` links if a column such as `t.experiment` or `experiment` says where it is.
function cell(columns, row, i) {
  const [, prefix, key] = columns[i].match(/^(.*\.|)(.*)$/s);
  const experiment = row[columns.indexOf(`${prefix}experiment`)] ?? row[columns.indexOf("experiment")];
  const link = lineageLink({ experiment, [key]: row[i] }, String(row[i]));
  return el(typeof row[i] === "number" ? "td.number" : "td", {}, link ?? shown(row[i]));
}

function lineageLink({ experiment, id, track }, text) {
  const place = Number.isInteger(id) ? { cell: id } : Number.isInteger(track) ? { track } : null;
  if (!place || !experiments.get(experiment)?.method) return null;
  return el("a", { href: href("lineages", { e: experiment, ...place }) }, text);
}

function shown(value) {
  if (value === null) return "";
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(6)));
  if (typeof value !== "object") return cut(String(value));
  if (Array.isArray(value)) {
    const items = value.slice(0, LONGEST_LIST).map((item, i) => [i > 0 && ", ", shown(item ?? "null")]);
    return ["[", items, value.length > LONGEST_LIST && `, … ${number(value.length - LONGEST_LIST)} more`, "]"];
  }
  const link = lineageLink(value, "id" in value ? `detection ${value.id}` : `track ${value.track}`);
  const properties = Object.entries(value).map(([key, inner]) => [" ", el("span.muted", {}, `${key}: `), shown(inner)]);
  return el("span.node", {}, link, properties);
}

function cut(text) {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}
