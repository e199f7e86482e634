"""A store to try things on, from simulated cells."""

import shlex
from typing import TYPE_CHECKING

import sctrack
from graphstore import open_store
from sctrack_cli import options, terminal

if TYPE_CHECKING:
    from sctrack.experiment import Experiment

CYCLE_FRAMES = {"control": 42, "treated": 60}
REPLICATES = 3


def demo(store: options.StoreLocation = None) -> None:
    """Simulate, track and store six experiments in two conditions."""
    wells = [(condition, replicate) for condition in CYCLE_FRAMES for replicate in range(1, REPLICATES + 1)]
    with open_store(store) as opened:
        for seed, (condition, replicate) in enumerate(wells):
            name = f"demo-{condition}-{replicate}"
            if name in opened.entries():
                terminal.say(f"{name}: stored already")
                continue
            experiment = _filmed(name, condition, replicate, seed).tracked()
            opened.save(experiment)
            terminal.summarise(name, experiment.counts())
    where = f" --store {shlex.quote(opened.location)}" if store else ""
    terminal.say(f"Next: sctrack browse{where}, or sctrack stats summary --by condition{where}")


def _filmed(name: str, condition: str, replicate: int, seed: int) -> "Experiment":
    from dataclasses import replace

    from sctrack.simulate import Culture, Faults, simulate

    culture = Culture(cells=12, frames=130, width=480, height=360, cycle_frames=CYCLE_FRAMES[condition], spacing=1.15)
    simulation = simulate(culture, Faults(missed=0.04, cut=0.02, fused=0.04, false=0.02), seed)
    experiment = sctrack.ingest(
        simulation.masks,
        name,
        image=simulation.images,
        condition=condition,
        tags={"replicate": str(replicate), "source": "simulated"},
        minutes_per_frame=20,
        microns_per_pixel=0.65,
    )
    found, given = experiment.movie.detections, simulation.movie.detections
    classes = given.raw_class[given.frame.searchsorted(found.frame) + found.label - 1]
    return replace(experiment, movie=replace(experiment.movie, detections=replace(found, raw_class=classes)))
