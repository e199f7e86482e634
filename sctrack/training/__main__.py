"""Trains the default linker on simulated movies, and on any real sequences that are given."""

import logging
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from sctrack.linking.learned.evidence import WEIGHTS
from sctrack.simulate.filming import film
from sctrack.training.examples import example
from sctrack.training.fit import fit
from sctrack.training.real import excerpt, read_sequence
from sctrack.training.variety import random_culture

EXCERPTS_PER_MOVIE = 0.04  # of each real sequence, for each simulated movie


def train(
    sequences: Annotated[
        list[Path] | None, typer.Argument(help="True masks, each with its .txt list beside it.")
    ] = None,
    out: Path = WEIGHTS,
    movies: int = 2400,
    steps: int = 24_000,
    seed: int = 0,
) -> None:
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    rng, real = np.random.default_rng(seed), [read_sequence(path) for path in sequences or []]
    examples = [example(film(random_culture(rng), rng), rng) for _ in range(movies)]
    examples += [example(excerpt(movie, rng), rng) for movie in real for _ in range(round(EXCERPTS_PER_MOVIE * movies))]
    weights = fit([e for e in examples if e is not None], steps, rng)
    np.savez_compressed(out, allow_pickle=False, **{name: w.astype(np.float16) for name, w in weights.items()})


if __name__ == "__main__":
    typer.run(train)
