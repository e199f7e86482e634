// The Cypher console, with examples and the schema.

import { get, post } from "../api.js";
import { experiments } from "../catalogue.js";
import { button, el, empty, fill, menu } from "../dom.js";
import { EXAMPLES } from "../examples.js";
import { remember } from "../route.js";
import { resultTable } from "../table.js";

export async function mount(root, params, signal) {
  const names = [...experiments.keys()];
  let experiment = [params.get("at"), params.get("e")].find((name) => experiments.has(name)) ?? names[0];
  let running = null;
  const editor = el("textarea", {
    spellcheck: false,
    ariaLabel: "Cypher",
    value: params.get("cypher") ?? Object.values(EXAMPLES)[0],
  });
  const [status, output] = [
    el("span.muted"),
    el(".card.output", {}, empty("Ask the graph", "Tracks and detections in a result link to their lineage.")),
  ];
  const start = button("Run", run, { key: "Ctrl+Enter", kind: "primary" });
  const stop = button("Stop waiting", () => running.abort(), { hidden: true });
  const note = () => remember("console", { e: params.getAll("e"), at: experiment, cypher: editor.value });

  async function run() {
    running?.abort();
    const mine = (running = new AbortController());
    const began = performance.now();
    note();
    [output.ariaBusy, stop.hidden, status.textContent] = ["true", false, "Running…"];
    const result = await post("query", { cypher: editor.value, experiment }, mine.signal).catch((error) => error);
    if (mine !== running) return;
    [output.ariaBusy, stop.hidden, status.textContent] = [
      null,
      true,
      `${((performance.now() - began) / 1000).toFixed(2)} s`,
    ];
    fill(
      output,
      result instanceof Error
        ? el("p.failure", {}, mine.signal.aborted ? "Stopped." : result.message)
        : resultTable(result),
    );
  }

  editor.oninput = note;
  editor.onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && (event.preventDefault(), run());
  signal.addEventListener("abort", () => running?.abort());

  const { nodes, relationships } = await get("schema");
  const examples = Object.entries(EXAMPLES).map(([title, cypher]) =>
    el(
      "li",
      {},
      button(title, () => ((editor.value = cypher), run())),
    ),
  );
  const schema = [
    Object.entries(nodes).map(([label, properties]) =>
      el("p", {}, el("code", {}, `(:${label})`), el("small.muted", {}, properties.join(", "))),
    ),
    Object.entries(relationships).map(([type, [from, to, properties]]) =>
      el("p", {}, el("code", {}, `[:${type}]`), el("small.muted", {}, [`${from} → ${to}`, ...properties].join(", "))),
    ),
    el("p", {}, el("small.muted", {}, "A Detection also has its measurements, and an Experiment its tags.")),
  ];
  const parameter =
    names.length > 0 &&
    menu(
      "$experiment",
      names.map((name) => [name, name]),
      experiment,
      (name) => ((experiment = name), note()),
    );
  const controls = el(
    ".buttons",
    {},
    start,
    stop,
    status,
    el("span.muted.end", {}, "Queries can only read."),
    parameter,
  );
  fill(
    root,
    el(
      "aside",
      {},
      el("h3", {}, "Examples"),
      el("ol.names", {}, examples),
      el("h3", {}, "Schema"),
      el(".schema", {}, schema),
    ),
    el("section.stage", {}, editor, controls, output),
  );
}
