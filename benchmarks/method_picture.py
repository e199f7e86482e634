"""Draws docs/images/method.png: a made-up movie with one fault of each kind, and what the default method makes of it.

python benchmarks/method_picture.py
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import shapely
from faulty_movie import EVENTS, SHOWN, SIDE, faulty_movie
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon

from sctrack.colours import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION
from sctrack.methods import run

OUT = Path(__file__).parent.parent / "docs" / "images" / "method.png"
INK, FAINT, GROUND, MASK = "#1f2933", "#66727f", "#f1f3f6", "#b4bcc6"
COLOURS = (BLUE, GREEN, PURPLE, VERMILION, ORANGE, SKY)
PITCH, ROW, LANE = 1.05 * SIDE, 1.25 * SIDE, 0.135 * SIDE  # between frames, rows of frames, and tracks in the graph
DASHED = (0, (2.2, 1.3))


def corner(frame, row):
    return np.array([(frame - SHOWN[0]) * PITCH, row * ROW])


def pale(colour):
    return 0.7 + 0.3 * np.array(to_rgb(colour))


def draw_outline(axes, cells, index, row, **style):
    smooth = cells.outlines[index].buffer(3).buffer(-6).buffer(3).simplify(0.4)  # hides the pixels' steps
    for part in shapely.get_parts(smooth):
        axes.add_patch(Polygon(part.exterior.coords + corner(cells.frame[index], row), **style))


def point_out(axes, text, cells, row):
    """A caption at the foot of the cells' frame, with an arrow that stops short of each."""
    origin = corner(cells.frame[0], row)
    axes.text(*origin + np.array([0.5, 0.925]) * SIDE, text, ha="center", va="center", size=10.5, weight="bold")
    tail = origin + np.array([0.5, 0.87]) * SIDE
    arrow = {"arrowstyle": "-|>", "color": INK, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 9}
    for centre, area in zip(origin + cells.position, cells.area, strict=True):
        back = (tail - centre) / np.linalg.norm(tail - centre)
        axes.annotate("", centre + back * (1.12 * np.sqrt(area / np.pi) + 4), tail, arrowprops=arrow)


def draw_input(axes, cells):
    for index in np.flatnonzero(np.isin(cells.frame, SHOWN)):
        draw_outline(axes, cells, index, 0, facecolor=MASK, edgecolor=FAINT, linewidth=1)


def outcomes(graph):
    """What the method did, by frame. A picture that belied its captions would be worse than none."""
    newborn = (graph.parent >= 0) & (graph.child_count[graph.parent] > 1)
    done = {name: graph.kept & (graph.origin == name) for name in ("filled", "rejoined", "parted")}
    done |= {"daughters": newborn, "rejected": graph.rejected == "false_object"}
    frames = {name: graph.detections.frame[which].tolist() for name, which in done.items()}
    if [set(found) for found in frames.values()] != [{frame} for frame in EVENTS] or len(graph.tracks) != len(COLOURS):
        sys.exit(f"the default method got this movie wrong: {len(graph.tracks)} tracks, and by frame {frames}")
    return {frames[name][0]: (name, np.flatnonzero(which)) for name, which in done.items()}


def style_of(graph, index, colours):
    if not graph.kept[index]:
        return {"facecolor": "none", "edgecolor": FAINT, "linewidth": 1.1, "linestyle": (0, (1, 1.2))}
    colour = colours[graph.tracks.number[index]]
    if graph.origin[index] == "input":
        return {"facecolor": colour, "edgecolor": colour, "linewidth": 0.5}
    return {"facecolor": pale(colour), "edgecolor": colour, "linewidth": 1.8, "linestyle": DASHED}


def draw_tracked(axes, graph, colours):
    cells = graph.detections
    for index in np.flatnonzero(np.isin(cells.frame, SHOWN) & (graph.kept | (graph.rejected == "false_object"))):
        draw_outline(axes, cells, index, 1, **style_of(graph, index, colours))


def lanes_of(tracks):
    """Each track's height in the graph, with a mother between her daughters."""
    lanes, top = {}, 0
    for root in np.flatnonzero(tracks.parent == 0) + 1:
        family = np.flatnonzero(tracks.parent == root) + 1
        leaves = family if len(family) else [root]
        lanes |= {root: top + (len(leaves) - 1) / 2} | {leaf: top + place for place, leaf in enumerate(leaves)}
        top += len(leaves)
    return lanes


def draw_graph(axes, graph, lanes, colours):
    frame, number = graph.detections.frame, graph.tracks.number

    def node(index):
        return corner(frame[index], 2) + np.array([SIDE / 2, (lanes[number[index]] + 0.7) * LANE])

    for child in np.flatnonzero((graph.parent >= 0) & (frame >= SHOWN[0]) & (frame <= SHOWN[-1] + 1)):
        ends = np.array([node(graph.parent[child]), node(child)])
        axes.plot(*ends.T, color=colours[number[child]], linewidth=2, zorder=1)
    for index in np.flatnonzero(graph.kept & np.isin(frame, SHOWN)):
        axes.add_patch(plt.Circle(node(index), 0.36 * LANE, zorder=2, **style_of(graph, index, colours)))


def draw_frames(axes):
    rows = {
        "Masks in": "as a segmenter drew them, each frame on its own",
        "Tracks out": "one colour for each cell; dashed outlines are repairs, and the originals are kept",
        "The graph": "a node for each detection, linked to the same cell or her daughters in the next frame",
    }
    for row, (title, gloss) in enumerate(rows.items()):
        heading = axes.text(0, row * ROW - 0.06 * SIDE, title, size=13, weight="bold", va="baseline")
        axes.annotate(gloss, (0.72 * SIDE, heading.get_position()[1]), size=10.5, color=FAINT, va="baseline")
    for frame in SHOWN:
        for row in (0, 1):
            axes.add_patch(plt.Rectangle(corner(frame, row), SIDE, SIDE, color=GROUND, linewidth=0, zorder=0))
        axes.text(*corner(frame, 2) + np.array([SIDE / 2, 5.9 * LANE]), f"frame {frame}", ha="center", color=FAINT)


def main():
    graph = run(faulty_movie(seed=0))
    done, lanes = outcomes(graph), lanes_of(graph.tracks)
    colours = dict(zip(lanes, COLOURS, strict=True))

    plt.rcParams["text.color"] = INK
    width, top, bottom = (len(SHOWN) - 1) * PITCH + SIDE, -0.17 * SIDE, 2 * ROW + 6.1 * LANE
    figure = plt.figure(figsize=(11, 11 * (bottom - top) / width))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()
    draw_frames(axes)
    draw_input(axes, graph.movie.detections)
    draw_tracked(axes, graph, colours)
    draw_graph(axes, graph, lanes, colours)
    for frame, (outcome, ids) in done.items():
        for row, text in enumerate((EVENTS[frame], outcome)):
            point_out(axes, text, graph.detections.take(ids), row)

    OUT.parent.mkdir(exist_ok=True)
    figure.savefig(OUT, dpi=150, bbox_inches="tight", pad_inches=0.15)


if __name__ == "__main__":
    main()
