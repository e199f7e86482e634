"""The links that btrack and laptrack find between (frame, label) objects, as JSON on the last line.

    PYTHON -m scoring.peer_links FOLDER_OF_TIFFS BTRACK_CONFIGURATION

It runs in the peers' own environment, so it uses nothing of sctrack. No setting is tuned to a movie.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from harness.peers import LAPTRACK_CUTOFFS, btrack_tracks, centroids, frames, laptrack_tables
from laptrack import OverLapTrack


def btrack(cells, shape, configuration):
    found = btrack_tracks({axis: cells[axis].to_numpy() for axis in "txy"}, shape, configuration)
    objects = cells[["t", "label"]].to_numpy()
    tracks = {track.ID: objects[[row for row in track.refs if row >= 0]].tolist() for track in found}  # no dummies
    return links(tracks, [(track.parent, track.ID) for track in found if track.parent != track.ID])


def laptrack_by_overlap(masks):
    tracker = OverLapTrack(gap_closing_max_frame_count=3, **dict.fromkeys(LAPTRACK_CUTOFFS, 0.9))
    table, splits, _ = tracker.predict_overlap_dataframe(masks)
    return laptrack_links(table.reset_index(), splits)


def laptrack_links(table, splits):
    tracks = {track: rows[["frame", "label"]].to_numpy(int).tolist() for track, rows in table.groupby("track_id")}
    return links(tracks, [(split.parent_track_id, split.child_track_id) for split in splits.itertuples()])


def links(tracks, families):
    """Pairs of objects: along each track, and from the end of a mother's to the start of her daughter's."""
    along = [pair for objects in tracks.values() for pair in pairwise(sorted(objects))]
    return along + [(max(tracks[a]), min(tracks[b])) for a, b in families if tracks.get(a) and tracks.get(b)]


def main(folder, configuration):
    masks = np.stack(list(frames(folder)))
    columns, shape = centroids(folder)
    cells = pd.DataFrame(columns).assign(label=np.concatenate([np.unique(mask[mask > 0]) for mask in masks]))
    found = {
        "btrack": btrack(cells, shape, configuration),
        "laptrack by distance": laptrack_links(*laptrack_tables(cells)),
        "laptrack by overlap": laptrack_by_overlap(masks),
    }
    print("\n" + json.dumps(found))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
