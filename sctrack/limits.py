"""The size limits on input. Each is checked from a header or a count, before the memory is spent."""

from pathlib import Path

from sctrack.errors import DataError

LONGEST_SIDE = 32_768  # runs of pixels are kept as 16-bit numbers
MOST_PIXELS = 300_000_000  # in one frame, over all its channels
MOST_CHANNELS = 64
MOST_FRAMES = 200_000
MOST_MISSING_FRAMES = 1_000  # in a row; a longer gap is a date or a slip of the keyboard
MOST_DETECTIONS = 20_000_000
MOST_DETECTIONS_IN_A_FRAME = 1_000_000
MOST_RUNS = 400_000_000  # of pixels, in all outlines
MOST_DRAWN_PIXELS = 200_000_000  # the length of all outlines that are given as polygons
WIDEST_RING = 100
LARGEST_TABLE = 500_000_000  # bytes
LARGEST_JSON = 250_000_000
LARGEST_XML = 2_000_000_000
LARGEST_PICKLE = 2_000_000_000


def check_count(name: object, count: float, limit: int, what: str) -> None:
    if count > limit:
        raise DataError(f"{name}: {count:,.0f} {what} is past the limit of {limit:,}")


def check_file(path: Path, limit: int) -> None:
    check_count(path, path.stat().st_size, limit, "bytes")


def check_extent(name: object, frames: float, height: float, width: float) -> None:
    check_count(name, frames, MOST_FRAMES, "frames")
    check_count(name, max(height, width), LONGEST_SIDE, "pixels a side")


def check_images(name: object, frames: int, channels: int, height: int, width: int) -> None:
    check_extent(name, frames, height, width)
    check_count(name, channels, MOST_CHANNELS, "channels")
    check_count(name, channels * height * width, MOST_PIXELS, "pixels in a frame")
