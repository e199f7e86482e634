"""The graph as polars data frames, with the column names of the graph schema."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from sctrack.arrays import Array
from sctrack.fates import fates, last_alive_frames
from sctrack.graph import TrackGraph


def text_column(values: Array) -> pl.Series:
    """A column of text, with null for none."""
    column = pl.Series(values.tolist(), dtype=pl.String)
    return column.set(column == "", None)


def nullable(values: Array, none: int) -> pl.Series:
    """A column of integers, with null in place of the number that stands for none."""
    return pl.Series(values).scatter(np.flatnonzero(values == none), None)


@dataclass(frozen=True)
class Tables:
    graph: TrackGraph
    minutes_per_frame: float | None = None

    def detections(self) -> pl.DataFrame:
        """A row per detection in id order, the rejected ones too."""
        graph, detections, tracks = self.graph, self.graph.detections, self.graph.tracks

        def of_track(column: Array, none: int) -> pl.Series:
            return nullable(np.concatenate([[none], column])[tracks.number], none)

        columns = {
            "id": np.arange(len(graph)),
            "frame": detections.frame,
            "label": nullable(detections.label, -1),
            "track": nullable(tracks.number, 0),
            "parent": of_track(tracks.parent, 0),
            "lineage": of_track(tracks.lineage, 0),
            "generation": of_track(tracks.generation, -1),
            "x": detections.position[:, 0],
            "y": detections.position[:, 1],
            "area": detections.area,
            "class": text_column(graph.classes),
            "raw_class": text_column(detections.raw_class),
            "filled": graph.origin == "filled",
            "origin": text_column(graph.origin),
            "rejected": ~graph.kept,
            "reason": text_column(graph.rejected),
        }
        return pl.DataFrame(columns | detections.measurements, nan_to_null=True)

    def links(self) -> pl.DataFrame:
        """A row per edge, between detection ids."""
        graph, target = self.graph, np.flatnonzero(self.graph.parent >= 0)
        columns = {"source": graph.parent[target], "target": target, "rule": text_column(graph.rule[target])}
        return pl.DataFrame(columns | {"confidence": graph.confidence[target]}, nan_to_null=True)

    def tracks(self) -> pl.DataFrame:
        """A row per track. It is complete if it was born in a division and ended in a division or a death."""
        tracks, frame, fate = self.graph.tracks, self.graph.detections.frame, fates(self.graph)
        return pl.DataFrame(
            {
                "track": np.arange(1, len(tracks) + 1),
                "parent": nullable(tracks.parent, 0),
                "lineage": tracks.lineage,
                "generation": tracks.generation,
                **self._span(frame[tracks.first], frame[tracks.last]),
                "complete": (tracks.parent > 0) & ((fate == "divided") | (fate == "died")),
                "fate": text_column(fate),
                "last_alive_frame": last_alive_frames(self.graph, fate),
            }
        )

    def phases(self) -> pl.DataFrame:
        """A row per run of one class within a track. It is complete if both its start and its end were seen."""
        tracks, frame, fate = self.graph.tracks, self.graph.detections.frame, fates(self.graph)
        classed = tracks.members[self.graph.classes[tracks.members] != ""]
        track, name = tracks.number[classed], self.graph.classes[classed]
        new_track, new_class = np.diff(track, prepend=0) != 0, name != np.roll(name, 1)
        first = np.flatnonzero(new_track | new_class)
        last = np.flatnonzero(np.roll(new_track | new_class, -1))
        row = track[first] - 1
        born = (tracks.parent[row] > 0) & (classed[first] == tracks.first[row])
        ended = np.isin(fate[row], ["divided", "died"]) & (classed[last] == tracks.last[row])
        return pl.DataFrame(
            {
                "track": track[first],
                "class": text_column(name[first]),
                **self._span(frame[classed[first]], frame[classed[last]]),
                "complete": (born | ~new_track[first]) & (ended | ~np.roll(new_track, -1)[last]),
            }
        )

    def _span(self, first: Array, last: Array) -> dict[str, Array | pl.Series]:
        """Each frame stands for one interval, so a mother's and a daughter's minutes add up with no time lost."""
        minutes = (last - first + 1) * float(self.minutes_per_frame or np.nan)
        return {"first_frame": first, "last_frame": last, "minutes": pl.Series(minutes, nan_to_null=True)}
