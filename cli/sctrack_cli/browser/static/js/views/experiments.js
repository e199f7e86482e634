// The searchable table of experiments.

import { experiments, onChange } from "../catalogue.js";
import { button, el, empty, fill } from "../dom.js";
import { counted, duration, number } from "../format.js";
import { go, href, remember } from "../route.js";

const COUNTS = ["detections", "tracks", "divisions", "filled", "repaired", "rejected", "corrections"];
const tagsOf = ({ tags }) => Object.entries(tags).map(([key, value]) => `${key}: ${value}`);
const nameOf = ({ name, method }) => (method ? el("a", { href: href("lineages", { e: name }) }, name) : name);
const COLUMNS = [
  { key: "name", value: (e) => e.name, show: nameOf },
  { key: "condition", value: (e) => e.condition },
  { key: "tags", value: (e) => tagsOf(e).join(), show: (e) => tagsOf(e).map((tag) => el("span.chip", {}, tag)) },
  { key: "frames", value: (e) => e.frames, numeric: true },
  {
    key: "duration",
    value: (e) => e.frames * e.minutes_per_frame || null,
    show: (_, minutes) => minutes && duration(minutes),
    numeric: true,
  },
  ...COUNTS.map((key) => ({ key, value: (e) => e.counts[key], numeric: true })),
  { key: "method", value: (e) => e.method, show: (e) => e.method ?? el("span.warning", {}, "not tracked") },
];

export function mount(root, params, signal) {
  const picked = new Set(params.getAll("e"));
  let sort = params.get("sort") ?? "name"; // a leading minus turns it round
  const search = el("input.search", {
    type: "search",
    placeholder: "Search names, conditions and tags",
    ariaLabel: "Search",
  });
  Object.assign(search, { value: params.get("search"), oninput: draw });
  const [totals, actions, body] = [el("p.muted"), el(".buttons"), el(".card.scroll")];
  fill(root, el(".heading", {}, el("div", {}, el("h1", {}, "Experiments"), totals), search, actions), body);

  function matching() {
    const terms = search.value.toLowerCase().split(/\s+/);
    const text = (e) => [e.name, e.condition, ...tagsOf(e)].join(" ").toLowerCase();
    const { value } = COLUMNS.find(({ key }) => key === sort.replace("-", "")) ?? COLUMNS[0];
    const { compare } = new Intl.Collator("en", { numeric: true });
    const order = (a, b) => (typeof (a ?? b) === "number" ? (a ?? -1) - (b ?? -1) : compare(a ?? "", b ?? ""));
    const found = [...experiments.values()].filter((e) => terms.every((term) => text(e).includes(term)));
    return found.sort((a, b) => order(value(a), value(b)) * (sort.startsWith("-") ? -1 : 1));
  }

  function tickBox(some, ariaLabel) {
    const names = some.filter(({ method }) => method).map(({ name }) => name);
    const onchange = ({ target }) => {
      for (const name of names) picked[target.checked ? "add" : "delete"](name);
      draw();
      body.querySelector(`[aria-label="${CSS.escape(ariaLabel)}"]`).focus();
    };
    const checked = names.length > 0 && names.every((name) => picked.has(name));
    return el("input", { type: "checkbox", ariaLabel, onchange, checked, disabled: !names.length });
  }

  function heading({ key, numeric }) {
    const onclick = () => ((sort = sort === key ? `-${key}` : key), draw());
    const ariaSort = { [key]: "ascending", [`-${key}`]: "descending" }[sort] ?? null;
    return el(numeric ? "th.number" : "th", { ariaSort }, button(key, onclick, { kind: "sort" }));
  }

  function row(experiment) {
    const cells = COLUMNS.map(({ value, numeric, show = (_, plain) => (numeric ? number(plain) : plain) }) =>
      el(numeric ? "td.number" : "td", {}, show(experiment, value(experiment))),
    );
    const box = el("td", {}, tickBox([experiment], `Pick ${experiment.name}`));
    return el(picked.has(experiment.name) ? "tr.picked" : "tr", {}, box, cells);
  }

  function draw() {
    const e = [...picked].filter((name) => experiments.has(name));
    const sum = (key) => [...experiments.values()].reduce((total, { counts }) => total + (counts[key] ?? 0), 0);
    fill(
      totals,
      [
        counted(experiments.size, "experiment"),
        counted(sum("detections"), "detection"),
        counted(sum("tracks"), "track"),
      ].join(" · "),
    );
    fill(
      actions,
      el("span.muted", {}, e.length ? `${e.length} picked` : "Tick several to compare them"),
      button("Show lineages", () => go("lineages", { e }), { disabled: !e.length }),
      button("Compare statistics", () => go("statistics", { e }), { kind: "primary", disabled: !e.length }),
    );
    remember("experiments", { e, search: search.value, sort: sort === "name" ? null : sort });
    const found = matching();
    if (!experiments.size) {
      return fill(
        body,
        empty(
          "This store is empty",
          "Add an experiment with ",
          el("code", {}, "sctrack run SEGMENTATION"),
          ", and it will appear here.",
        ),
      );
    }
    if (!found.length) return fill(body, empty("Nothing matches", "Try fewer words."));
    const head = el("tr", {}, el("th", {}, tickBox(found, "Pick all")), COLUMNS.map(heading));
    fill(body, el("table", {}, el("thead", {}, head), el("tbody", {}, found.map(row))));
  }

  onChange(signal, draw);
  draw();
}
