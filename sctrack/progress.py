"""Long loops report here, and whoever has a terminal can listen."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

type Display = Callable[[Iterable[Any], str, int | None], Iterable[Any]]

display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress[T](items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    show = display.get()
    return show(items, what, total) if show else items
