"""Durations, some of which were cut off before they ended.

The input has a row for each cell or phase: `frames` that it was followed, and its `outcome`: ended, died or cut_off.
"""

import numpy as np
import polars as pl

from graphstore.entry import Entry

OUTCOMES = ("ended", "died", "cut_off")


def life_table(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each age in frames, from 0 for as long as anything is at risk.

    One that was cut off after k frames could have ended at k unseen, so it is at risk only up to k - 1.
    `waiting` is Kaplan and Meier's estimate, in which the dead leave the risk set. `fraction_ended` and
    `fraction_died` are Aalen and Johansen's, in which death competes with ending.
    """
    outcome = rows["outcome"].to_numpy()
    age = rows["frames"].to_numpy() - (outcome == "cut_off")
    ended, died, cut_off = (np.bincount(age[outcome == name], minlength=age.max() + 1) for name in OUTCOMES)
    at_risk = np.cumsum((ended + died + cut_off)[::-1])[::-1]
    untouched_before = np.concatenate([[1], np.cumprod(1 - (ended + died) / at_risk)[:-1]])
    return pl.DataFrame(
        {
            "age": np.arange(len(at_risk)),
            "n": at_risk,
            "ended": ended.cumsum(),
            "died": died.cumsum(),
            "cut_off": cut_off.cumsum(),
            "waiting": np.cumprod(1 - ended / at_risk),
            "fraction_ended": np.cumsum(untouched_before * ended / at_risk),
            "fraction_died": np.cumsum(untouched_before * died / at_risk),
        }
    )


def durations(rows: pl.DataFrame) -> pl.DataFrame:
    """One row. The mean, median and sd are of whole durations alone; the Kaplan-Meier median uses every row."""
    outcome = pl.col("outcome")
    whole = pl.col("frames").filter(outcome == "ended")
    half_ended = life_table(rows).filter(pl.col("waiting") <= 0.5 + 1e-12)
    return rows.select(
        n=whole.len(),
        died=(outcome == "died").sum(),
        cut_off=(outcome == "cut_off").sum(),
        mean=whole.mean(),
        median=whole.median(),
        sd=whole.std(),
        km_median=pl.lit(half_ended["age"].min(), pl.Float64),
    )


def durations_by(key: str, rows: pl.DataFrame) -> pl.DataFrame:
    groups = rows.sort(key).partition_by(key)
    return pl.concat(durations(group).with_columns(group[key].head(1)) for group in groups)


def cycle_survival(rows: pl.DataFrame, entry: Entry) -> pl.DataFrame:
    """Once every cell has divided the curve is known to stay at 0, so it goes on for the movie's length."""
    table = life_table(rows)
    if table["waiting"][-1] == 0:
        ages = pl.DataFrame({"age": np.arange(max(entry.frames, len(table)))})
        table = ages.join(table, "age", how="left", maintain_order="left")
        table = table.with_columns(pl.col("n").fill_null(0)).fill_null(strategy="forward")
    return table.rename({"ended": "divided", "waiting": "undivided", "fraction_ended": "fraction_divided"})
