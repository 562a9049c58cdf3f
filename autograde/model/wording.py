"""Lists of names in a message."""

from collections.abc import Sequence

MOST_NAMED = 8


def some(names: Sequence[str], most: int = MOST_NAMED) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
