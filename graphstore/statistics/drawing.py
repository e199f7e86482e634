"""Draws panels into a picture file, with matplotlib."""

import math
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphstore.statistics.panels import Panel, Series

MOST_COLUMNS = 3
MOST_NUMBERED = 40  # bars or tracks in a panel; more would overprint each other's text
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a $ in a name is a $
    "svg.fonttype": "none",  # text stays editable
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
}


def draw(title: str, panels: list[Panel], path: Path) -> None:
    columns = 2 if len(panels) == 4 else min(len(panels), MOST_COLUMNS)
    rows = math.ceil(len(panels) / columns)
    legend_lines = math.ceil(max(len(panel.series) for panel in panels) / 2)
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout")  # the picture is still of use
        figure = Figure((5.2 * columns, (3.6 + 0.17 * legend_lines) * rows), layout="constrained")
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
            {"bar": _bars, "tree": _tree}.get(panel.kind, _lines)(axes, panel)
        has_errors = any(e is not None for panel in panels for series in panel.series for e in series.error)
        figure.suptitle(title + ": mean ± SEM of experiments" * has_errors, fontweight="bold")
        figure.savefig(path, dpi=150)


def _lines(axes: Axes, panel: Panel) -> None:
    step: Any = "post" if panel.kind == "step" else None
    handles = []
    for series in panel.series:
        x, y, error = _numbers(series.x), _numbers(series.y), _numbers(series.error)
        marker = "o" if len(x) == 1 else ""
        handles += axes.plot(x, y, color=series.colour, drawstyle="steps-post" if step else "default", marker=marker)
        axes.fill_between(x, y - error, y + error, color=series.colour, alpha=0.2, linewidth=0, step=step)
    if axes.get_xlim()[0] < 0 and min(min(series.x) for series in panel.series) < 0:
        axes.axvline(0, color="0.7", linewidth=0.8, zorder=0)
    elif not any(y for series in panel.series for y in series.y):
        axes.set_ylim(-0.05, 1)
    _legend(axes, handles, panel.series)


def _bars(axes: Axes, panel: Panel) -> None:
    side_by_side = max(Counter(x for series in panel.series for x in series.x).values()) > 1
    width = 0.8 / len(panel.series) if side_by_side else 0.6
    bars = sum(len(series.x) for series in panel.series)
    handles = []
    for place, series in enumerate(panel.series):
        shift = (place - (len(panel.series) - 1) / 2) * width * side_by_side
        x = np.array([panel.categories.index(name) for name in series.x]) + shift
        y, error = _numbers(series.y), _numbers(series.error)
        handles.append(axes.bar(x, y, width, yerr=error, color=series.colour, error_kw={"linewidth": 1}))
        tops = np.nan_to_num(np.maximum(y + np.nan_to_num(error), 0))
        for at, top, text in zip(x, tops, series.text * (bars <= MOST_NUMBERED), strict=False):
            turn = 90 if bars > 8 else 0
            axes.annotate(text, (at, top), (0, 3), textcoords="offset points", ha="center", size=7, rotation=turn)
    every = math.ceil(len(panel.categories) / MOST_NUMBERED)
    crowded = max(map(len, panel.categories)) * len(panel.categories[::every]) > 60
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if crowded else {}
    axes.set_xticks(range(0, len(panel.categories), every), panel.categories[::every], **slant)
    axes.set_xlim(-0.6, len(panel.categories) - 0.4)
    axes.margins(y=0.15)
    if [series.name for series in panel.series] != panel.categories:
        _legend(axes, handles, panel.series)


def _tree(axes: Axes, panel: Panel) -> None:
    handles = [axes.plot(_numbers(s.x), _numbers(s.y), color=s.colour)[0] for s in panel.series]
    numbers = [point for s in panel.series for point in zip(s.x, s.y, s.text, strict=True) if point[2]]
    for x, y, text in numbers * (len(numbers) <= MOST_NUMBERED):
        axes.annotate(text, (x, y), (3, 2), textcoords="offset points", size=7)
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    _legend(axes, handles, panel.series)


def _legend(axes: Axes, handles: list[Any], series: list[Series]) -> None:
    axes.legend(handles, [s.name for s in series], loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2)
    axes.set_title(axes.get_title(), pad=8 + 12 * math.ceil(len(series) / 2))


def _numbers(values: list[Any]) -> np.ndarray:
    return np.array(values, float)
