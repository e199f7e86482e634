"""The options of each step of the main job, and what they mean. `run` takes all three groups."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option

import sctrack
from sctrack.naming import default_name
from sctrack.writers import Export
from sctrack.writers.formats import FORMATS, format_for
from sctrack_cli import options

if TYPE_CHECKING:
    from sctrack.experiment import Experiment

FORMATS_HELP = "\b\nFormats:\n" + "\n".join(
    f"  {name:10} {format.summary}" + (f" ({', '.join(format.suffixes)})" if format.suffixes else "")
    for name, format in FORMATS.items()
)


def _above_zero(number: float | None) -> float | None:
    if number is not None and not 0 < number < float("inf"):
        raise BadParameter("it must be a number above 0")
    return number


def _known_format(name: str | None) -> str | None:
    if name is not None and name not in FORMATS:
        raise BadParameter(f"{name!r} is not one of {', '.join(FORMATS)}")
    return name


@dataclass
class Reading:
    segmentation: Annotated[str, Argument(metavar="SEGMENTATION", help="A file, a folder or a glob pattern in quotes.")]
    name: Annotated[str | None, Option(metavar="TEXT", help="The experiment's name.  [default: the file's]")] = None
    image: Annotated[str | None, Option(metavar="PATH", help="The microscope images, to measure and to view.")] = None
    classes: Annotated[Path | None, Option(metavar="CSV", help="A table of frame, label and class.")] = None
    ring: Annotated[int, Option(metavar="PIXELS", min=0, help="Also measure a ring this wide around each cell.")] = 0
    minutes_per_frame: Annotated[
        float | None, Option(metavar="X", callback=_above_zero, help="The time between frames.")
    ] = None
    microns_per_pixel: Annotated[
        float | None, Option(metavar="X", callback=_above_zero, help="The size of a pixel.")
    ] = None
    condition: Annotated[str | None, Option(metavar="TEXT", help="The condition, for comparisons.")] = None
    tag: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A tag; may be repeated.")] = None

    def __post_init__(self) -> None:
        self.tags = options.pairs("--tag", self.tag)
        self.experiment_name = default_name(self.segmentation) if self.name is None else self.name
        if self.ring and not self.image:
            raise BadParameter("it measures the images, so it needs --image", param_hint="--ring")

    def read(self) -> "Experiment":
        return sctrack.ingest(
            self.segmentation,
            self.experiment_name,
            image=self.image,
            classes=self.classes,
            ring=self.ring,
            minutes_per_frame=self.minutes_per_frame,
            microns_per_pixel=self.microns_per_pixel,
            condition=self.condition,
            tags=self.tags,
        )


@dataclass
class Tracking:
    method: Annotated[
        Literal["default", "paper", "imported"] | None, Option(help="The tracking method.  [default: default]")
    ] = None
    dead_class: options.DeadClass = None
    keep_outlines: options.KeepOutlines = False

    def track(self, experiment: "Experiment", otherwise: str = "default") -> "Experiment":
        method = self.method or otherwise
        return experiment.tracked(method, dead_class=self.dead_class, keep_outlines=self.keep_outlines)


@dataclass
class Writing:
    format: Annotated[
        str | None,
        Option("--format", metavar="FORMAT", callback=_known_format, help="See below.  [default: by --out, or csv]"),
    ] = None
    force: options.Force = False
    lineages: Annotated[
        list[int] | None, Option("--lineage", metavar="N", min=1, help="For tree: draw this one; may be repeated.")
    ] = None
    channel: Annotated[str | None, Option(metavar="NAME", help="For movie: the channel.  [default: the first]")] = None
    fps: Annotated[int | None, Option(metavar="N", min=1, max=120, help="For movie: the rate.  [default: 10]")] = None

    def export(self, out: Path) -> Export:
        format = self.format or format_for(out)
        given: dict[str, Any] = {}
        for option, keyword in {"--lineage": "lineages", "--channel": "channel", "--fps": "fps"}.items():
            if value := getattr(self, keyword):
                if keyword not in FORMATS[format].options:
                    raise BadParameter(f"the {format} format has no use for it", param_hint=option)
                given[keyword] = value
        return Export(format, out, force=self.force, **given)
