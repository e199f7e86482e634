"""Simulated folders of masks, with a segmenter's faults and a steady number of cells."""

import math
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

CYCLE_FRAMES = 60
PIXELS_PER_CELL = 2048**2 / 2000


def simulated_masks(parent: Path, frames: int, cells: int, seed: int = 0) -> Path:
    """The field grows with the cells, so that they are always as crowded. Masks made earlier are used again."""
    folder = parent / f"{frames}-frames-{cells}-cells-{seed}"
    if not folder.exists():
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts at its parent's, so ours must stay low
            apart.submit(_write, folder, frames, cells, seed).result()
    return folder


def _write(folder: Path, frames: int, cells: int, seed: int) -> None:
    import tifffile

    from sctrack.simulate import Culture, Faults, simulate

    side = round(math.sqrt(cells * PIXELS_PER_CELL))
    death = math.log(2) / CYCLE_FRAMES  # balances the births
    culture = Culture(cells, frames, side, side, cycle_frames=CYCLE_FRAMES, death=death, walled=True)
    masks = simulate(culture, Faults(missed=0.02, cut=0.01, fused=0.02, false=0.02), seed).masks
    draft = folder.with_name(folder.name + ".draft")
    draft.mkdir(parents=True, exist_ok=True)
    for frame, mask in enumerate(masks):
        tifffile.imwrite(draft / f"mask{frame:05}.tif", mask.astype("uint16"), compression="zlib")
    draft.rename(folder)
