"""Another tracker's import, reading, measuring and linking, timed from inside; it writes nothing.

    PYTHON peers.py decoding|btrack|laptrack|sc-track FOLDER_OF_TIFFS [BTRACK_CONFIGURATION]

It runs in the peer's own environment, so it uses nothing of sctrack. The last line printed is JSON.
"""

import json
import math
import sys
import time
from pathlib import Path

LAPTRACK_CUTOFFS = ("cutoff", "gap_closing_cutoff", "splitting_cutoff")


def frames(folder):
    import tifffile

    return (tifffile.imread(file) for file in sorted(folder.glob("*.tif*")))


def centroids(folder):
    """Columns t, y, x and area, and the size of a frame. Of the shape, only what linking needs is measured."""
    import numpy as np
    from skimage.measure import regionprops_table

    tables = []
    for mask in frames(folder):
        tables.append(regionprops_table(mask, properties=("centroid", "area")))
    columns = {"y": "centroid-0", "x": "centroid-1", "area": "area"}
    found = {ours: np.concatenate([table[theirs] for table in tables]) for ours, theirs in columns.items()}
    found["t"] = np.repeat(np.arange(len(tables)), [len(table["area"]) for table in tables])
    return found, mask.shape


def btrack_tracks(cells, shape, configuration):
    from btrack import BayesianTracker

    with BayesianTracker(verbose=False) as tracker:
        tracker.configure(configuration)
        tracker.max_search_radius = 100
        tracker.append({axis: cells[axis] for axis in "txy"})
        tracker.volume = ((0, shape[1]), (0, shape[0]))
        tracker.track()
        tracker.optimize(options={"tm_lim": 60_000})
        return tracker.tracks


def laptrack_tables(cells):
    """The tracks and the splits, from a pandas table of centroids."""
    from laptrack import LapTrack

    diameter = math.sqrt(4 * cells["area"].median() / math.pi)
    tracker = LapTrack(gap_closing_max_frame_count=4, **dict.fromkeys(LAPTRACK_CUTOFFS, (2 * diameter) ** 2))
    return tracker.predict_dataframe(cells.rename(columns={"t": "frame"}), ["y", "x"])[:2]


def btrack(folder, configuration):
    return len(btrack_tracks(*centroids(folder), configuration))


def laptrack(folder):
    import pandas as pd

    return laptrack_tables(pd.DataFrame(centroids(folder)[0]))[0]["track_id"].nunique()


def sc_track(folder):
    """The authors' package, as a library: its command would add a slow CSV writer."""
    from SCTrack import config, reclassification, utils

    config.INCLUDE_CELL_CYCLE = False  # masks have no classes
    regions = {}
    for number, mask in enumerate(frames(folder)):
        name = f"{number:05}.png"
        regions[name] = utils.mask_to_coords(mask, name)
    return len(reclassification.run_track(regions, track_range=len(regions) - 2).parser_dict)


def main(peer, folder, *options):
    if peer == "decoding":  # the floor, so not even an import is counted
        next(frames(Path(folder)))
    work = {
        "decoding": lambda f: sum(1 for _ in frames(f)),
        "btrack": btrack,
        "laptrack": laptrack,
        "sc-track": sc_track,
    }
    started = time.perf_counter()
    found = work[peer](Path(folder), *options)
    seconds = time.perf_counter() - started
    if not found:
        sys.exit(f"{peer} found nothing in {folder}")
    print("\n" + json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
