"""Frames that are kept apart, as files or as the items of a sequence, joined into one stack."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from sctrack import limits
from sctrack.arrays import Array
from sctrack.errors import DataError
from sctrack.readers.stack import Stack, numbered_channels

MOST_UNNAMED_CHANNELS = 8  # a frame with more planes than this is a volume


def join(name: str, count: int, open_frame: Callable[[int], Stack | None], files: Sequence[object] = ()) -> Stack:
    """Planes within one frame's file are its channels."""
    first = next(part for number in range(count) if (part := open_frame(number)) is not None)
    first.close()
    planes = first.frames * len(first.channels)
    if first.frames > 1 and (len(first.channels) > 1 or first.frames > MOST_UNNAMED_CHANNELS):
        raise DataError(f"{first.name}: one frame holds {planes} planes, as in a 3D movie; sctrack tracks in 2D only")
    limits.check_images(name, count, planes, first.height, first.width)

    def frame(number: int) -> Array | None:
        if (part := open_frame(number)) is None:
            return None
        with closing(part):
            if _size(part) != _size(first):
                raise DataError(
                    f"{part.name}: the frames are of different sizes: this is {_size(part)}, the first {_size(first)}"
                )
            pictures = [picture for plane in range(part.frames) if (picture := part.frame(plane)) is not None]
            return pictures[0] if len(pictures) == 1 else np.concatenate(pictures)

    channels = first.channels if first.frames == 1 else numbered_channels(planes)
    return replace(first, name=name, frames=count, channels=channels, frame=frame, files=files, close=lambda: None)


def side_by_side(stacks: Sequence[Stack]) -> Stack:
    """Channels that each have a series of their own. A frame that one of them lacks is missing."""
    first, planes = stacks[0], sum(len(stack.channels) for stack in stacks)
    if len({(stack.frames, stack.height, stack.width) for stack in stacks}) > 1:
        raise DataError(f"{first.name}: the channels differ in their size or their number of frames")
    limits.check_images(first.name, first.frames, planes, first.height, first.width)

    def frame(number: int) -> Array | None:
        pictures = [picture for stack in stacks if (picture := stack.frame(number)) is not None]
        return np.concatenate(pictures) if len(pictures) == len(stacks) else None

    return replace(first, channels=numbered_channels(planes), frame=frame)


def _size(stack: Stack) -> str:
    planes = stack.frames * len(stack.channels)
    return f"{stack.width} x {stack.height}" + f" x {planes}" * (planes > 1)
