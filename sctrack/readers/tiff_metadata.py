"""The calibration and channel names that OME-TIFF and ImageJ files state."""

from dataclasses import replace

from tifffile import TiffFile

from sctrack.readers import units
from sctrack.readers.stack import Stack


def described(stack: Stack, tiff: TiffFile) -> Stack:
    if tiff.ome_metadata:
        return _from_ome(stack, tiff.ome_metadata)
    if imagej := tiff.imagej_metadata:
        per_unit = tiff.pages.first.tags.valueof("XResolution", (0, 1))
        return replace(
            stack,
            minutes_per_frame=units.minutes(imagej.get("finterval"), imagej.get("tunit", "sec")),
            microns_per_pixel=units.microns(per_unit[0] and per_unit[1] / per_unit[0], imagej.get("unit")),
        )
    return stack


def _from_ome(stack: Stack, xml: str) -> Stack:
    from xml.etree import ElementTree

    pixels = ElementTree.fromstring(xml).find(".//{*}Pixels")
    if pixels is None:
        return stack
    names = tuple(channel.get("Name", "") for channel in pixels.iterfind("{*}Channel"))
    return replace(
        stack.with_channel_names(names),
        minutes_per_frame=units.minutes(pixels.get("TimeIncrement"), pixels.get("TimeIncrementUnit", "s")),
        microns_per_pixel=units.microns(pixels.get("PhysicalSizeX"), pixels.get("PhysicalSizeXUnit", "µm")),
    )
