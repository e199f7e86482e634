"""The last step from a query's rows to one experiment's table, still in frames and pixels. There are rows."""

import polars as pl

from graphstore.entry import Entry
from sctrack.fates import FATES

FEWEST_PAIRS = 3  # two points always lie on a line


def summary(rows: pl.DataFrame, entry: Entry) -> pl.DataFrame:
    if "result" not in entry.parts:  # unknown, which is not the same as none
        rows = rows.with_columns(pl.lit(None).alias(name) for name in rows.columns if name != "detections")
    return rows.with_columns(frames=entry.frames, duration=entry.frames)


def growth(rows: pl.DataFrame, entry: Entry) -> pl.DataFrame:
    cells = pl.col("cells").fill_null(0)
    return _every_frame(rows, entry).select(time="frame", n=cells, cells=cells, fold=cells / rows["cells"][0])


def divisions(rows: pl.DataFrame, entry: Entry) -> pl.DataFrame:
    table = _every_frame(rows, entry).fill_null(0)
    rate = (pl.col("new") / pl.col("n")).fill_nan(0)
    return table.with_columns(time="frame", divisions=pl.col("new").cum_sum(), per_cell=rate.cum_sum())


def classes(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    grid = rows.select("frame").unique().join(rows.select("class").unique(), how="cross")
    table = grid.join(rows, ["frame", "class"], how="left").fill_null(0).sort("frame", "class")
    return table.with_columns(time="frame", fraction=pl.col("n") / pl.col("n").sum().over("frame"))


def correlation(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    """Neither sister comes first, so each pair of sisters is entered both ways round."""
    swapped = rows.filter(pair="sisters").select("pair", one="other", other="one")
    r = pl.concat([rows, swapped]).group_by("pair").agg(r=pl.corr("one", "other"))
    table = rows.group_by("pair").agg(n=pl.len()).join(r, "pair").sort("pair", descending=True)
    return table.with_columns(r=pl.when(pl.col("n") >= FEWEST_PAIRS).then("r"))


def speed(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    """Speed is the whole path over the whole time, so that a fragment of two frames weighs no more than it should."""
    path, displacement = pl.col("path"), pl.col("displacement")
    return rows.select(
        n=pl.len(),
        speed=path.sum() / pl.col("frames").sum(),
        duration=pl.col("frames").mean(),
        path=path.mean(),
        displacement=displacement.mean(),
        straightness=displacement.sum() / path.sum(),
    )


def fates(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    table = pl.DataFrame({"fate": FATES}).join(rows, "fate", how="left", maintain_order="left").fill_null(0)
    return table.with_columns(fraction=pl.col("n") / pl.col("n").sum())


def clones(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    whole, every = pl.col("n"), pl.col("n") + pl.col("cut_off")
    return rows.with_columns(fraction=whole / whole.sum(), fraction_of_all=every / every.sum())


def family(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    return rows.with_columns(start="first_frame", end=pl.col("last_frame") + 1).sort("generation", "track")


def traces(rows: pl.DataFrame, _: Entry) -> pl.DataFrame:
    return rows.with_columns(sd=pl.when(pl.col("n") > 1).then("sd")).sort("time")


def _every_frame(rows: pl.DataFrame, entry: Entry) -> pl.DataFrame:
    return pl.select(frame=pl.int_range(entry.frames)).join(rows, "frame", how="left", maintain_order="left")
