"""Tables that can be pasted into the docs."""

from collections.abc import Iterable, Sequence


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"## {title}\n")
    for row in (head, ["---"] * len(head), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def quotient(part: float, whole: float, style: str) -> str:
    return format(part / whole, style) if whole else "-"
