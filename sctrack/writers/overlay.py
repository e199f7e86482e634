"""Pictures of the movie: outlines, names and trails, coloured by lineage, over the images if there are any."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from sctrack.arrays import Array
from sctrack.colours import lineage_rgb
from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.writers.frames import by_frame
from sctrack.writers.paths import Rings

TRAIL_STEPS = 15
FRACTION_BITS = 4  # OpenCV draws between pixels only in fixed point
FONT = cv2.FONT_HERSHEY_SIMPLEX

type Colour = tuple[int, ...]


class Overlay:
    def __init__(self, experiment: Experiment, size: tuple[int, int], names: Sequence[str], channel: str | None = None):
        """`size` is a picture's width and height, and `names` has the text for each track."""
        self.graph, self.movie, self.size, self.names = experiment.graph, experiment.movie, size, names
        self.minutes_per_frame = experiment.info.minutes_per_frame
        self.channel = _channel_index(experiment, channel)
        self.scale = np.divide(size, (self.movie.width, self.movie.height))
        self.colours = [lineage_rgb(lineage) for lineage in self.graph.tracks.lineage.tolist()]
        self.line = max(round(max(size) / 1200), 1)
        area = self.graph.detections.area[self.graph.kept]
        cell_width = np.sqrt(np.nanmedian(area)) * self.scale[0] if np.isfinite(area).any() else 0
        self.text_height = int(np.clip(0.45 * cell_width, max(max(size) / 170, 10), max(max(size) / 60, 10)))

    def pictures(self) -> Iterator[Array]:
        """Each frame as rows of RGB."""
        for frame, ids in enumerate(by_frame(self.graph)):
            picture, tracks = self._background(frame), self.graph.tracks.number[ids] - 1
            colours = [self.colours[track] for track in tracks.tolist()]
            self._draw_outlines(picture, ids, colours)
            for trail, colour in zip(self._trails(ids), colours, strict=True):
                cv2.polylines(picture, [trail], False, colour, self.line, cv2.LINE_AA, FRACTION_BITS)
            self._draw_names(picture, ids, tracks)
            self._draw_clock(picture, frame)
            yield picture

    def _background(self, frame: int) -> Array:
        if not self.movie.previews:
            return np.zeros((self.size[1], self.size[0], 3), np.uint8)
        jpeg = self.movie.previews[frame * len(self.movie.channels) + self.channel]
        image = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))
        return cv2.resize(image, self.size, interpolation=cv2.INTER_AREA if self.scale[0] < 1 else cv2.INTER_LINEAR)

    def _fixed_point(self, positions: Array) -> Array:
        return np.round(((positions + 0.5) * self.scale - 0.5) * 2**FRACTION_BITS).astype(np.int32)

    def _draw_outlines(self, picture: Array, ids: Array, colours: Sequence[Colour]) -> None:
        """A filled gap's outline is a guess, and is drawn dimmer. A bare point is a dot."""
        outlines, filled = self.graph.detections.outlines.take(ids), self.graph.origin[ids] == "filled"
        rings = Rings.of(outlines)
        corners = np.split(self._fixed_point(rings.corners), np.flatnonzero(np.diff(rings.ring)) + 1)
        for ring, owner in zip(corners, rings.owner.tolist(), strict=False):
            colour = _dimmed(colours[owner], 0.5) if filled[owner] else colours[owner]
            if not self.movie.previews and not filled[owner]:
                cv2.fillPoly(picture, [ring], _dimmed(colour, 0.3), cv2.LINE_8, FRACTION_BITS)
            cv2.polylines(picture, [ring], False, colour, self.line, cv2.LINE_AA, FRACTION_BITS)
        for point in np.flatnonzero(outlines.counts == 0).tolist():
            centre = self._fixed_point(self.graph.detections.position[ids[point]]).tolist()
            cv2.circle(picture, centre, 3 * self.line << FRACTION_BITS, colours[point], -1, cv2.LINE_AA, FRACTION_BITS)

    def _trails(self, ids: Array) -> Array:
        """Where each cell, or its mother, has just been."""
        steps = [ids]
        for _ in range(TRAIL_STEPS):
            earlier = self.graph.parent[steps[-1]]
            steps.append(np.where(earlier >= 0, earlier, steps[-1]))
        return self._fixed_point(self.graph.detections.position[np.stack(steps, axis=1)])

    def _draw_names(self, picture: Array, ids: Array, tracks: Array) -> None:
        centres = self._fixed_point(self.graph.detections.position[ids]) >> FRACTION_BITS
        bare = self.graph.detections.outlines.counts[ids] == 0
        centres[bare, 1] -= self.text_height + 2 * self.line
        for (x, y), track, name in zip(centres.tolist(), tracks.tolist(), self.graph.classes[ids], strict=True):
            _write(picture, self.names[track], x, y, self.text_height)
            if name:
                _write(picture, name, x, y + self.text_height + 2, round(0.8 * self.text_height))

    def _draw_clock(self, picture: Array, frame: int) -> None:
        text, height = f"frame {frame}", max(max(self.size) // 70, 9)
        if self.minutes_per_frame:
            hours, minutes = divmod(round(frame * self.minutes_per_frame), 60)
            text += f"   {hours} h {minutes:02} min"
        _write(picture, text, height, 3 * height // 2, height, anchor=0)


def _write(picture: Array, text: str, x: int, y: int, height: int, anchor: float = 0.5) -> None:
    """White with a shadow, to show on any image. `anchor` is how much of the text is left of x."""
    scale = cv2.getFontScaleFromHeight(FONT, height)
    (width, _), _ = cv2.getTextSize(text, FONT, scale, 1)
    x, y = x - round(anchor * width), y + height // 2
    for shift in (-1, 1):
        cv2.putText(picture, text, (x + shift, y + shift), FONT, scale, (0, 0, 0), 1, cv2.LINE_AA)
    cv2.putText(picture, text, (x, y), FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)


def _dimmed(colour: Colour, share: float) -> Colour:
    return tuple(round(share * part) for part in colour)


def _channel_index(experiment: Experiment, channel: str | None) -> int:
    channels = experiment.movie.channels
    if channel is None:
        return 0
    if channel not in channels:
        known = f"choose from {', '.join(channels)}" if channels else "it was ingested without --image"
        raise DataError(f"{experiment.info.name!r} has no channel {channel!r}: {known}")
    return channels.index(channel)
