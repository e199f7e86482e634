"""The name that an experiment gets when it is given none."""

import os
import re
from pathlib import Path

WILDCARD = re.compile(r"[*?\[]")
FILE_ENDING = re.compile(r"((_cp_masks)?(\.ome)?\.\w+|_seg\.npy)$", re.IGNORECASE)
FOLDER_ENDING = re.compile(r"(\.ome)?\.(zarr|geff)$", re.IGNORECASE)
COUNTER = re.compile(r"(^|[\W_]+)(t|frame|masks?|img|image)?[\W_]*0*$", re.IGNORECASE)


def default_name(segmentation: str | Path) -> str:
    """`a/pos1.ome.tif`, `a/pos1/`, `a/pos1_t*.png` and `a/pos1/mask*.tif` all give `pos1`."""
    path = Path(os.path.abspath(segmentation))  # noqa: PTH100 (resolve() would give a link's target's name)
    for part in [] if path.exists() else [*reversed(path.parents), path]:
        if WILDCARD.search(part.name) and not part.exists():
            return COUNTER.sub("", WILDCARD.split(part.name)[0]) or default_name(part.parent)
    return (FOLDER_ENDING if path.is_dir() else FILE_ENDING).sub("", path.name) or "experiment"
