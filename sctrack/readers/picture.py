"""PNG and JPEG files. A palette image gives its indices, which are the labels."""

from pathlib import Path

import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from sctrack.arrays import Array
from sctrack.readers.failures import reading
from sctrack.readers.stack import Index, Stack


def open_picture(path: Path) -> Stack:
    # Image.open would refuse frames that are within our own size limit.
    decoder, kind = (PngImageFile, "PNG") if path.suffix.lower() == ".png" else (JpegImageFile, "JPEG")
    with reading(path, kind), decoder(path) as header:
        shape = (header.height, header.width, len([band for band in header.getbands() if band != "A"]))

    def take(index: Index) -> Array:
        with reading(path, kind), decoder(path) as picture:
            return np.atleast_3d(np.asarray(picture))[..., : shape[2]][index]

    return Stack.of(str(path), shape, "YXS", take)
