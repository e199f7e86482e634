"""The units that files state, as minutes and microns. An unknown unit, such as pixel or frame, gives None."""

import math
from typing import Any

MINUTES = {
    1 / 60_000: "ms msec millisecond",
    1 / 60: "s sec second",
    1: "min minute",
    60: "h hr hour",
    1440: "d day",
}
MICRONS = {
    1e-3: "nm nanometer nanometre",
    1: r"um µm μm \u00b5m micron micrometer micrometre",
    1e3: "mm millimeter millimetre",
}


def minutes(amount: Any, unit: str | None) -> float | None:
    return _convert(amount, unit, MINUTES)


def microns(amount: Any, unit: str | None) -> float | None:
    return _convert(amount, unit, MICRONS)


def _convert(amount: Any, unit: str | None, table: dict[float, str]) -> float | None:
    unit = str(unit).strip().lower()
    for factor, names in table.items():
        if amount is not None and {unit, unit.removesuffix("s")} & set(names.split()) and 0 < float(amount) < math.inf:
            return float(f"{float(amount) * factor:.12g}")
    return None
