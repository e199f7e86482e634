import { el } from "./dom.js";

export function toast(message, kind = "done") {
  const note = el(`.toast.${kind}`, { onclick: () => note.remove() }, message);
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), kind === "error" ? 9000 : 3000);
}
