"""A small clean movie, and ways to compare what is read with it."""

import json

import imagecodecs
import numpy as np
import tifffile

WIDTH, HEIGHT = 60, 40


def clean(frames=12):
    """Two cells that drift right, in an image wider than high. The lower one divides in frame 2."""
    masks = np.zeros((frames, HEIGHT, WIDTH), np.uint16)
    for t, mask in enumerate(masks):
        mask[3:9, 5 + t : 13 + t] = 1
        if t < 2:
            mask[20:30, 30 + t : 38 + t] = 2
        else:
            mask[17:24, 30 + t : 37 + t] = 2
            mask[26:33, 30 + t : 37 + t] = 3
    return masks


def images(channels=1, frames=12):
    """What a microscope saw of the clean movie, as (frame, channel, y, x)."""
    noise = np.random.default_rng(0).integers(90, 110, (frames, channels, HEIGHT, WIDTH))
    return (noise + (clean(frames) > 0)[:, None] * 500 * np.arange(1, channels + 1)[:, None, None]).astype(np.uint16)


def pixels(movie):
    """All that tracking sees of a movie. Labels are no part of it."""
    found = movie.detections
    return movie.frames, movie.width, movie.height, found.frame.tolist(), found.outlines.runs.tolist()


def save(path, picture, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".png":
        path.write_bytes(imagecodecs.png_encode(picture))
    elif path.suffix == ".npy":
        np.save(path, picture)
    else:
        tifffile.imwrite(path, picture, **options)
    return path


def save_frames(folder, frames, name="t{}.tif", first=0):
    for number, frame in enumerate(frames, first):
        save(folder / name.format(number), frame)
    return folder


def text(path, content, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    return path


def via(path, frames, names="t{}.png"):
    """`frames` holds a list of (shape, attributes) for each image."""
    entries = {
        f"{names.format(t)}-1": {
            "filename": names.format(t),
            "size": -1,
            "regions": [{"shape_attributes": shape, "region_attributes": more} for shape, more in regions],
            "file_attributes": {},
        }
        for t, regions in enumerate(frames)
    }
    return text(path, json.dumps(entries))


def rect(x, y, width=4, height=4):
    return {"name": "rect", "x": x, "y": y, "width": width, "height": height}


def links(movie):
    """Each imported link as the (frame, x, y) of its two ends."""
    found = movie.detections
    place = [
        (t, round(x, 3), round(y, 3)) for t, (x, y) in zip(found.frame.tolist(), found.position.tolist(), strict=True)
    ]
    return {(place[parent], place[child]) for child, parent in enumerate(movie.imported_parent) if parent >= 0}
