// One revision of an experiment's lineages. Tracks and lineages are numbered from 1; 0 is none.

import { get, remembering } from "./api.js";
import { experiments } from "./catalogue.js";

export const loadForest = remembering(
  8,
  (name) => [name, experiments.get(name)?.revision],
  async (name) => new Forest(await get("forest", { name, revision: experiments.get(name)?.revision })),
);

class Forest {
  constructor(data) {
    Object.assign(this, data);
    const { frame } = this.detections;
    const { members, starts, parent, lineage, generation, fate, row } = data.tracks;
    this.lineages = data.lineages.rows.map((rows, i) => ({
      number: i + 1,
      rows,
      colour: data.lineages.colour[i],
      tracks: [],
    }));
    this.trackedClasses = [...new Set(members.map((id) => this.classOf(id)))];
    this.tracks = [];
    parent.forEach((mother, i) => {
      const cells = members.slice(starts[i], starts[i + 1]);
      const track = { number: i + 1, cells, first: frame[cells[0]], last: frame[cells.at(-1)], daughters: [] };
      Object.assign(track, { generation: generation[i], fate: fate[i], row: row[i] });
      Object.assign(track, { mother: this.tracks[mother - 1], lineage: this.lineages[lineage[i] - 1] });
      track.mother?.daughters.push(track);
      track.lineage.tracks.push(track);
      this.tracks.push(track);
    });
    for (const lineage of this.lineages) {
      lineage.first = lineage.tracks[0].first;
      lineage.length = lineage.tracks.reduce((last, track) => Math.max(last, track.last), 0) - lineage.first + 1;
      lineage.divisions = lineage.tracks.filter((track) => track.daughters.length).length;
    }
  }

  get query() {
    return { name: this.name, revision: this.revision };
  }

  has(id) {
    return Number.isInteger(id) && id >= 0 && id < this.detections.frame.length;
  }

  trackOf(id) {
    return this.tracks[this.detections.track[id] - 1];
  }

  classOf(id) {
    return this.classes.names[this.classes.codes[id]];
  }

  originOf(id) {
    return this.origins.names[this.origins.codes[id]];
  }

  // A detection with what identifies it in any revision, for the ids of derived ones change.
  seen(id) {
    const { frame, x, y } = this.detections;
    return { id, frame: frame[id], x: x[id], y: y[id], origin: this.originOf(id) };
  }

  find({ id, frame, x, y, origin }) {
    if (origin === "input") return this.has(id) ? id : null;
    const at = this.detections;
    const found = at.frame.findLastIndex(
      (f, i) => f === frame && at.x[i] === x && at.y[i] === y && this.originOf(i) === origin,
    );
    return found < 0 ? null : found;
  }

  // The same cell, or its ancestor or first descendant, as near to a frame as its lineage goes.
  follow(id, frame) {
    let track = this.trackOf(id);
    if (!track) return id;
    while (frame < track.first && track.mother) track = track.mother;
    while (frame > track.last && track.daughters.length) track = track.daughters[0];
    return this.nearest(track, frame);
  }

  nearest(track, frame) {
    return track.cells.findLast((id) => this.detections.frame[id] <= frame) ?? track.cells[0];
  }
}
