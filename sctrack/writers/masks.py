"""One OME-TIFF stack in which a cell's label is its track."""

from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from sctrack.experiment import Experiment
from sctrack.writers.frames import COMPRESSION, need_outlines, paintings

CLASSIC_TIFF_BYTES = 2**32 - 2**28  # what 32-bit offsets reach, less room for the tags


def write(experiment: Experiment, path: Path) -> None:
    need_outlines(experiment, "masks")
    graph, movie, info = experiment.graph, experiment.movie, experiment.info
    dtype = np.dtype(np.uint16 if len(graph.tracks) <= np.iinfo(np.uint16).max else np.uint32)
    metadata: dict[str, Any] = {"axes": "TYX"}
    if microns := info.microns_per_pixel:
        metadata |= {"PhysicalSizeX": microns, "PhysicalSizeY": microns}  # OME's unit unless another is named
    if minutes := info.minutes_per_frame:
        metadata |= {"TimeIncrement": minutes, "TimeIncrementUnit": "min"}
    tifffile.imwrite(
        path,
        (painting.labelled(graph.tracks.number[painting.ids].astype(dtype)) for painting in paintings(graph)),
        shape=(movie.frames, movie.height, movie.width),
        dtype=dtype,
        photometric="minisblack",
        ome=True,
        metadata=metadata,
        bigtiff=movie.frames * movie.height * movie.width * dtype.itemsize > CLASSIC_TIFF_BYTES,
        **COMPRESSION,
    )
