"""Counts, lengths of time and lists of names in a message."""

from collections.abc import Sequence

MOST_NAMED = 8


def some(names: Sequence[str], most: int = MOST_NAMED) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(number: float, one: str, several: str = "") -> str:
    """`1 mark` and `2 marks`. Give `several` where an s is not enough, as in `students have`."""
    return f"{number:g} {agreeing(number, one, several or f'{one}s')}"


def agreeing(number: float, one: str, several: str) -> str:
    return one if number == 1 else several


def duration(minutes: int) -> str:
    parts = zip(divmod(minutes, 60), ("h", "min"), strict=True)
    return " ".join(f"{number} {unit}" for number, unit in parts if number) or "0 min"
