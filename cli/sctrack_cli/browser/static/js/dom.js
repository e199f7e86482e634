// The only way that elements are made. Strings become text nodes, so users' names are never read as markup.

export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const { style, dataset, ...rest } = properties;
  Object.assign(element.style, style);
  Object.assign(element.dataset, dataset);
  return fill(Object.assign(element, rest), ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(label, onclick, { key, kind = "plain", ...rest } = {}) {
  return el(
    `button.${kind}`,
    { type: "button", onclick, ...rest },
    label,
    key && el("kbd", { ariaHidden: "true" }, key),
  );
}

// A labelled menu of [value, text] options.
export function menu(label, options, value, choose) {
  const select = el(
    "select",
    { ariaLabel: label },
    options.map(([value, text]) => el("option", { value }, text)),
  );
  select.value = value;
  select.onchange = () => {
    select.blur(); // or the keys that step the movie would go on changing the menu
    choose(select.value);
  };
  return el("label.field", {}, el("span", {}, label), select);
}

export function empty(title, ...explanation) {
  return el(".empty", {}, el("h2", {}, title), el("p", {}, explanation));
}

export function swatch(colour) {
  return el("i.swatch", { style: { background: colour } });
}

// Sizes a canvas to its box, and gives a cleared context that measures in CSS pixels.
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return { context, width, height };
}

export function onResize(element, signal, redraw) {
  const observer = new ResizeObserver(redraw);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

// Keys that act unless the user is typing. `keys` maps names such as "l", "ArrowLeft" and "Shift+1" to actions.
export function onKeys(signal, keys) {
  const pressed = (event) => {
    if (event.target.closest("textarea, select, dialog, input:not([type=range], [type=checkbox])")) return;
    if (event.altKey || ((event.ctrlKey || event.metaKey) && event.key !== "z")) return;
    if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
    const digit = event.code.match(/^Digit(\d)$/)?.[1];
    const name = digit ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const action = event.shiftKey ? (keys[`Shift+${name}`] ?? keys[event.key]) : keys[name];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || name.startsWith("Arrow")) action(); // a key held down must not correct one cell after another
  };
  addEventListener("keydown", pressed, { signal });
}
