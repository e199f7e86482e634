// Draws a statistic's panels with Plotly, which is large and so is fetched only when first needed.

const [INK, FAINT, GRID, PANEL] = ["#e6eaf0", "#8b95a3", "#232a34", "#151a21"];
const MOST_BARS_LEVEL = 6; // with more, their n is written upwards
let library;

export function loadPlotly() {
  return (library ??= new Promise((resolve, reject) => {
    const onerror = () => ((library = null), reject(new Error("The plotting library could not be loaded.")));
    document.head.append(
      Object.assign(document.createElement("script"), { src: "plotly.min.js", onload: resolve, onerror }),
    );
  }));
}

// Plotly reads tags and links in its text, so users' names must be escaped.
function plain(text) {
  return typeof text === "string"
    ? text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")
    : text;
}

export function plot(element, panel, filename) {
  const axis = (title) => ({
    title: { text: plain(title), standoff: 8 },
    gridcolor: GRID,
    zerolinecolor: "#3a4452",
    automargin: true,
  });
  const count = panel.series.flatMap(({ x }) => x).length;
  const sideBySide = count > panel.categories.length;
  const layout = {
    title: { text: plain(panel.title), font: { size: 13, color: INK }, x: 0.02 },
    font: { family: getComputedStyle(element).fontFamily, size: 12, color: FAINT },
    paper_bgcolor: PANEL,
    plot_bgcolor: PANEL,
    margin: { l: 60, r: 16, t: panel.title ? 40 : 28, b: 44 },
    xaxis: axis(panel.x_label),
    yaxis: { ...axis(panel.y_label), visible: panel.kind !== "tree" },
    barmode: sideBySide ? "group" : "overlay",
    bargap: 0.35,
    showlegend:
      panel.series.some(({ name }) => !panel.categories.includes(name)) &&
      (panel.kind !== "bar" || sideBySide || panel.series.length < 9),
    legend: { orientation: "h", yref: "container", y: 0.01, x: 0, font: { color: INK, size: 11 }, maxheight: 0.25 },
    hoverlabel: { namelength: -1 },
  };
  if (panel.kind === "bar")
    Object.assign(layout.xaxis, { type: "category", categoryarray: panel.categories.map(plain) });
  const traces = panel.series.flatMap((series) =>
    panel.kind === "bar" ? bars(series, count > MOST_BARS_LEVEL) : lines(series, panel.kind),
  );
  const buttons = [["toImage", "zoom2d", "pan2d", "resetScale2d"]];
  const config = {
    responsive: true,
    displaylogo: false,
    modeBarButtons: buttons,
    toImageButtonOptions: { filename, scale: 2 },
  };
  return Plotly.newPlot(element, traces, layout, config);
}

function bars({ name, colour, x, y, error, text }, crowded) {
  const look = {
    marker: { color: colour },
    textposition: "inside",
    constraintext: "none", // the n of a short bar runs out of its top
    textangle: crowded ? -90 : 0,
    insidetextanchor: "start",
    insidetextfont: { color: "#fff", size: 11 },
  };
  const errors = {
    array: error.map((value) => value ?? NaN), // null would be drawn as an error of 0
    color: INK,
    thickness: 1,
    visible: error.some((value) => value !== null),
  };
  return [{ type: "bar", name: plain(name), x: x.map(plain), y, text, error_y: errors, ...look }];
}

function lines({ name, colour, x, y, error, text }, kind) {
  const [shape, legendgroup] = [kind === "step" ? "hv" : "linear", name];
  const mode = kind === "tree" ? "lines+text" : x.length > 1 ? "lines" : "markers";
  const line = {
    type: "scatter",
    name: plain(name),
    legendgroup,
    x,
    y,
    mode,
    text,
    textposition: "top right",
    line: { color: colour, width: 2, shape },
  };
  if (error.every((value) => value === null)) return [line];
  const edge = (sign) => {
    const values = y.map((value, i) => (value === null ? null : value + sign * error[i]));
    return {
      type: "scatter",
      mode: "lines",
      legendgroup,
      x,
      y: values,
      line: { width: 0, shape },
      connectgaps: true, // Plotly fills a broken band with slivers across the whole plot
      showlegend: false,
      hoverinfo: "skip",
    };
  };
  return [edge(-1), { ...edge(1), fill: "tonexty", fillcolor: `${colour}33` }, line];
}
