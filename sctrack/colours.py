"""The colours of classes and lineages, the same in every picture."""

import colorsys
from collections.abc import Iterable
from itertools import chain, count

NO_CLASS = "#555555"

# Okabe and Ito's palette, which people with colour blindness can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PURPLE, YELLOW = "#56b4e9", "#cc79a7", "#f0e442"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, YELLOW)
CELL_CYCLE = {"G1": BLUE, "G1/G2": SKY, "S": GREEN, "G2": ORANGE, "M": VERMILION}

GOLDEN_TURN = 0.381966  # stepping round the hues by this keeps near numbers far apart


def class_colours(classes: Iterable[str]) -> dict[str, str]:
    """A different colour for each class, in the order for a legend. Cell-cycle phases always get the same ones."""
    names = set(classes) - {""}
    known = {name: colour for name, colour in CELL_CYCLE.items() if name in names}
    spare = chain((colour for colour in PALETTE if colour not in known.values()), map(lineage_colour, count(1)))
    return known | dict(zip(sorted(names - known.keys()), spare, strict=False))


def lineage_rgb(lineage: int) -> tuple[int, int, int]:
    """Bright enough to show on a dark image."""
    red, green, blue = colorsys.hls_to_rgb(lineage * GOLDEN_TURN % 1, (0.55, 0.65, 0.75)[lineage % 3], 0.9)
    return round(255 * red), round(255 * green), round(255 * blue)


def lineage_colour(lineage: int) -> str:
    return "#" + bytes(lineage_rgb(lineage)).hex()
