"""Making and undoing corrections. A page may be out of date, so it says what it saw and not only which id."""

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel

from sctrack.errors import DataError
from sctrack.experiment import Experiment
from sctrack.graph import TrackGraph
from sctrack.rewrites.corrections import Correction, describe, new_entry
from sctrack_cli.browser.api.reply import reply
from sctrack_cli.browser.library import TheLibrary

ROUNDING = 0.011  # positions reach the page with two decimals

router = APIRouter()


class Seen(BaseModel):
    id: int
    frame: int
    x: float
    y: float
    origin: str


class Decision(BaseModel):
    name: str
    input: str  # the id of the experiment's input, which gives detection ids their meaning
    kind: str
    cells: list[Seen]
    cell_class: str | None = None


class Undoing(BaseModel):
    name: str
    entry: str


@router.post("/correct")
def correct(library: TheLibrary, decision: Decision) -> Response:
    made: list[Correction] = []

    def change(experiment: Experiment) -> Experiment:
        if library.store.entry(decision.name).parts["input"] != decision.input:
            raise DataError(f"{decision.name!r} has been ingested again since this page showed it")
        ids = [_find(experiment.graph, cell) for cell in decision.cells]
        made.append(new_entry(experiment.graph, decision.kind, ids, decision.cell_class))
        return experiment.corrected(made[-1])

    library.update(decision.name, change)
    return reply({"entry": made[-1]["id"], "text": describe(made[-1])})


@router.post("/undo")
def undo(library: TheLibrary, undoing: Undoing) -> Response:
    library.update(undoing.name, lambda experiment: experiment.undo(undoing.entry))
    return reply({})


def _find(graph: TrackGraph, cell: Seen) -> int:
    """An input id never changes its meaning. A derived detection must still be just where the page drew it."""
    given, detections = len(graph.movie.detections), graph.detections
    if cell.origin == "input" and 0 <= cell.id < given:
        return cell.id
    ids = given + np.flatnonzero(detections.frame[given:] == cell.frame)
    ids = ids[(graph.origin[ids] == cell.origin) & (abs(detections.position[ids] - [cell.x, cell.y]) < ROUNDING).all(1)]
    if not len(ids):
        raise DataError(f"that {cell.origin} cell has gone since this page showed it")
    return cell.id if cell.id in ids else int(ids[graph.kept[ids].argmax()])
