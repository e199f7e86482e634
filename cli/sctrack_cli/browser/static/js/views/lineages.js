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
import { reopen } from "../route.js";

export async function mount(root, params, signal) {
  const state = new State(params, signal);
  let built = false;
  const load = async () => {
    await state.load();
    if (signal.aborted) return;
    if (built) return void (state.forest || reopen()); // the parts cannot do without an experiment
    if (!state.forest) return void fill(root, nothingTracked());
    built = true;
    fill(
      root,
      toolbar(state),
      el("section.forests", {}, trees(state, signal), legend(state)),
      el(
        "section.side",
        {},
        movie(state, signal),
        transport(state, signal),
        tools(state, signal),
        inspector(state, signal),
      ),
    );
  };
  onChange(signal, load);
  await load();
}
