// Trees beside the movie. Each part draws from one shared state, and changes it through `state.set`.

import { onChange } from "../catalogue.js";
import { el, fill } from "../dom.js";
import { inspector } from "../lineages/inspector.js";
import { movie } from "../lineages/movie.js";
import { State } from "../lineages/state.js";
import { legend, toolbar } from "../lineages/toolbar.js";
import { tools } from "../lineages/tools.js";
import { transport } from "../lineages/transport.js";
import { trees } from "../lineages/trees.js";
import { nothingTracked } from "../picker.js";

export async function mount(root, params, signal) {
  const state = new State(params, signal);
  let built = null;
  const load = async () => {
    await state.load();
    if (!state.forest) return void fill(root, nothingTracked());
    built ??= [
      toolbar(state),
      el("section.forests", {}, trees(state, signal), legend(state)),
      el("section.side", {}, movie(state, signal), transport(state, signal), tools(state, signal), inspector(state, signal)),
    ];
    if (root.firstChild !== built[0]) fill(root, built);
  };
  onChange(signal, load);
  await load();
}
