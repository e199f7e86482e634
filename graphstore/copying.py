"""Copies whole experiments between any two stores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from graphstore.store import Store
from sctrack.errors import DataError

if TYPE_CHECKING:
    from sctrack.experiment import Experiment


def copy(source: Store, target: Store, names: Sequence[str] = (), *, replace: bool = False) -> Iterator[str]:
    """Copy these experiments, or all, and give each name when it is done. Nothing is copied if one would be refused."""
    entries = [source.entry(name) for name in dict.fromkeys(names)] or list(source.entries().values())
    if not entries:
        raise DataError(f"{source.location}: there are no experiments to copy")
    there, names = target.entries(), [entry.info.name for entry in entries]
    corrected = {name for name in names if replace and name in there and "corrections" in there[name].parts}
    for name in names:
        if name in corrected:
            _in_place_of(target, source.load(name), target.load(name))
        else:
            target.check_free(name, replace=replace)
    for name in names:
        if name in corrected:
            target.update(name, partial(_in_place_of, target, source.load(name)))
        else:
            target.save(source.load(name), replace=replace)
        yield name


def _in_place_of(target: Store, new: Experiment, old: Experiment) -> Experiment:
    """An earlier copy may be replaced even though it has corrections, as long as the new one has them too."""
    if any(correction not in new.corrections for correction in old.corrections):
        raise DataError(
            f"{target.location}: {old.info.name!r} has corrections there that the copy would lose: "
            "rename or remove it first"
        )
    return new
