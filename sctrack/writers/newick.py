"""A line for each lineage. A branch's length is its track's duration: in minutes, or uncalibrated in frames."""

from pathlib import Path

from sctrack.experiment import Experiment
from sctrack.tree_layout import daughters_of


def write(experiment: Experiment, path: Path) -> None:
    tracks, frame = experiment.graph.tracks, experiment.graph.detections.frame
    duration = (frame[tracks.last] - frame[tracks.first] + 1) * (experiment.info.minutes_per_frame or 1)
    daughters, subtrees = daughters_of(tracks), dict[int, str]()
    for track in range(len(tracks), 0, -1):  # daughters before their mothers
        below = ",".join(subtrees.pop(daughter) for daughter in daughters[track])
        # Parsers take a bare number on an inner node for a support value.
        subtrees[track] = f"{below and f'({below})'}track{track}:{duration[track - 1]:.10g}"
    path.write_text("\n".join(f"{subtrees[root]};" for root in daughters[0]))  # a last newline can read as a tree
