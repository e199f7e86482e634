"""A statistic as a data frame."""

import logging
from collections.abc import Sequence
from typing import Any

import polars as pl

from graphstore.entry import Entry
from graphstore.statistics.catalogue import find
from graphstore.statistics.replicates import combine
from graphstore.statistics.statistic import Statistic
from graphstore.statistics.units import calibrated
from graphstore.store import Store
from sctrack.errors import DataError
from sctrack.info import Info
from sctrack.progress import progress

TIME_LIMIT = 600  # seconds for one experiment's query

log = logging.getLogger(__name__)


def compute(
    store: Store, name: str, experiments: Sequence[str] | None = None, by: str | None = None, **parameters: Any
) -> pl.DataFrame:
    """The statistic for each of these experiments, or of all; with `by`, for each condition or each value of a tag.

    The first column names the experiment or the group.
    """
    statistic = find(name)
    arguments = statistic.arguments(parameters)
    columns = statistic.columns_for(arguments)
    entries = _chosen(store, experiments)
    if not statistic.compares and (by or len(entries) != 1):
        raise DataError(f"{name} is about one cell: name one experiment, and no grouping")
    if by not in (None, "condition") and not any(by in entry.info.tags for entry in entries):
        tags = sorted({tag for entry in entries for tag in entry.info.tags})
        raise DataError(f"none of these experiments has the tag {by!r}; group by: {', '.join(['condition', *tags])}")

    nothing = pl.DataFrame(schema=dict.fromkeys(columns))
    tables = [_named(calibrated(nothing, columns, Info("none")), Info("none"), by)]  # the columns, even with no rows
    for entry in progress(entries, name):
        entry, rows = _answer(store, statistic, arguments, entry)
        if len(rows):
            tables.append(_named(calibrated(statistic.finish(rows, entry), columns, entry.info), entry.info, by))
        else:
            _explain_absence(statistic, arguments, entry)
    table = pl.concat(tables)
    if by is None:
        return table.rename({"group": "condition"})
    table = combine(table.sort("group", nulls_last=True, maintain_order=True), columns)
    if len(table.select("group", "^.*_unit$").unique()) > table["group"].n_unique():
        log.warning("%s: calibrated and uncalibrated experiments are in separate rows", name)
    return table.rename({"group": f"tag_{by}" if by in table.columns[1:] else by})


def _chosen(store: Store, names: Sequence[str] | None) -> list[Entry]:
    if names is None:
        return [entry for _, entry in sorted(store.entries().items())]
    return [store.entry(name) for name in dict.fromkeys([names] if isinstance(names, str) else names)]


def _answer(store: Store, statistic: Statistic, arguments: dict[str, Any], entry: Entry) -> tuple[Entry, pl.DataFrame]:
    """The query's rows, and the entry of the same revision, whose calibration is the one that fits them."""
    name = entry.info.name
    while True:
        rows = store.query(statistic.cypher, arguments | {"experiment": name}, timeout=TIME_LIMIT, experiments=[name])
        before, entry = entry, store.entry(name)
        if entry.revision == before.revision:
            return entry, rows


def _named(table: pl.DataFrame, info: Info, by: str | None) -> pl.DataFrame:
    group = info.condition if by in (None, "condition") else info.tags.get(by or "")
    named = table.with_columns(experiment=pl.lit(info.name), group=pl.lit(group, pl.String))
    return named.select("experiment", "group", *table.columns)


def _explain_absence(statistic: Statistic, arguments: dict[str, Any], entry: Entry) -> None:
    name = entry.info.name
    if not statistic.compares:
        raise DataError(f"{name!r} has no track {arguments['track']}")
    if "result" not in entry.parts:
        log.warning("%s: left out of %s, as it has not been tracked", name, statistic.name)
    else:
        log.warning("%s: left out of %s, as it has no %s", name, statistic.name, statistic.needs.format(**arguments))
