// The statistics of `sctrack stats`, each with its plots, its table and its Cypher.

import { get, post } from "../api.js";
import { experiments, onChange, tracked } from "../catalogue.js";
import { button, el, empty, fill, menu } from "../dom.js";
import { chosenIn, nothingTracked, picker } from "../picker.js";
import { loadPlotly, plot } from "../plots.js";
import { href, remember } from "../route.js";
import { resultTable } from "../table.js";

export async function mount(root, params, signal) {
  const catalogue = await get("statistics");
  let statistic =
    catalogue.find(({ name }) => name === params.get("statistic")) ?? catalogue.find(({ name }) => name === "growth");
  let chosen = chosenIn(params); // none stands for all, new ones too
  let by = params.get("by");
  let asking = new AbortController();
  let answered = "";
  const given = new Map([...params].filter(([key]) => key.startsWith("p.")));
  const [bar, choice, options, list, stage] = [
    el(".toolbar"),
    el("div"),
    el(".buttons"),
    el("ol.names"),
    el("section.stage"),
  ];
  const names = () =>
    chosen.some((name) => experiments.has(name)) ? chosen.filter((name) => experiments.has(name)) : tracked();
  const revisions = () =>
    names()
      .map((name) => experiments.get(name).revision)
      .join();
  const forgetPlots = () => stage.querySelectorAll(".js-plotly-plot").forEach((element) => Plotly.purge(element));

  function controls() {
    const shown = names().map((name) => experiments.get(name));
    const tags = [...new Set(shown.flatMap(({ tags }) => Object.keys(tags)))].sort();
    const groups = [["condition", "condition"], ...tags.map((tag) => [`tag:${tag}`, tag]), ["none", "each experiment"]];
    const group = groups.some(([key]) => key === by)
      ? by
      : shown.some(({ condition }) => condition)
        ? "condition"
        : "none";
    const inputs = statistic.parameters.map(({ key, help, default: usual }) => {
      const onchange = ({ target }) => (given.set(`p.${key}`, target.value), ask());
      return [key, el("input", { value: given.get(`p.${key}`) || (usual ?? 1), title: help, size: 10, onchange })];
    });
    fill(
      options,
      statistic.compares && menu("Compare by", groups, group, (value) => ((by = value), ask())),
      inputs.map(([key, input]) => el("label.field", {}, el("span", {}, key), input)),
    );
    fill(
      list,
      catalogue.map((one) =>
        el(
          "li",
          { ariaSelected: String(one === statistic) },
          button(one.title, () => ((statistic = one), ask())),
        ),
      ),
    );
    return {
      statistic: statistic.name,
      experiments: statistic.compares ? names() : names().slice(0, 1),
      by: statistic.compares && group !== "none" ? group.replace(/^tag:/, "") : null,
      parameters: Object.fromEntries(inputs.map(([key, input]) => [key, input.value])),
    };
  }

  async function ask() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    answered = revisions();
    const question = controls();
    remember("statistics", { e: chosen, statistic: statistic.name, by, ...Object.fromEntries(given) });
    const note = question.by ? " Each experiment is one replicate: mean ± SEM." : "";
    const title = el(
      ".heading",
      {},
      el("div", {}, el("h1", {}, statistic.title), el("p.muted", {}, statistic.description + note)),
    );
    if (!stage.firstChild) fill(stage, title);
    stage.ariaBusy = "true";
    const outcome = await Promise.all([post("statistic", question, signal), loadPlotly()]).catch((error) => error);
    if (signal.aborted) return;
    forgetPlots();
    if (outcome instanceof Error) fill(stage, title, el("p.failure", {}, outcome.message));
    else await show(title, outcome[0], question);
    stage.ariaBusy = null;
  }

  async function show(title, { panels, table, csv, notices }, question) {
    title.append(button("Download CSV", () => download(`${statistic.name}.csv`, csv)));
    const plots = panels.map(() => el(".plot.card"));
    const cypher = statistic.cypher.replace(/^(?!\/\/).*$/gm, (line) =>
      line.replace(/\$(\w+)/g, (whole, key) => literal(question.parameters[key]) ?? whole),
    );
    const inConsole = el("a", { href: href("console", { e: question.experiments, cypher }) }, "Open in the console");
    fill(
      stage,
      title,
      notices.length > 0 &&
        el(
          "ul.notices",
          {},
          notices.map((notice) => el("li", {}, notice)),
        ),
      plots.length
        ? el(".plots", {}, plots)
        : empty("Nothing to plot", "These experiments have no values for this statistic."),
      table.total > 0 && el(".card", {}, resultTable(table)),
      el(
        ".card.cypher",
        {},
        el(".heading", {}, el("h3", {}, "Cypher, run once for each experiment"), inConsole),
        el("pre", {}, statistic.cypher),
      ),
    );
    await Promise.all(panels.map((panel, i) => plot(plots[i], panel, statistic.name)));
  }

  function follow() {
    if (!tracked().length) return void fill(root, nothingTracked());
    if (!root.contains(bar)) fill(root, fill(bar, choice, options), list, stage);
    fill(
      choice,
      picker(names(), (picked) => ((chosen = picked), ask())),
    );
    if (revisions() !== answered) ask();
  }

  signal.addEventListener("abort", () => (asking.abort(), forgetPlots()));
  onChange(signal, follow);
  follow();
}

function literal(text) {
  return /^\d+$/.test(text) ? text : JSON.stringify(text);
}

function download(name, text) {
  const link = el("a", { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
