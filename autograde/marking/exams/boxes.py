"""What can be typed from a paper: its version, each box, and marks for what a person judges."""

from collections.abc import Iterator
from dataclasses import dataclass

from dtlesson.variants import Entry, Kind

VERSION = "version"
CHECKED = "!"  # after a version: it is right, whatever the answers fit
LEFT_BLANK = ("-", "–", "—")  # by the student. An empty cell is one that nobody has typed yet
Cells = dict[str, str]  # by key; none is empty


@dataclass(frozen=True)
class Box:
    key: str
    label: str


def boxes_of(question: str, entry: Entry) -> list[Box]:
    """None for a function or a written answer, which only a person reads."""
    if entry["kind"] == Kind.TREE:
        return [Box(f"{question}.tree", "Tree")]
    steps = entry["variants"][0].get("steps", [])
    return [Box(f"{question}.{step['name']}", step["label"]) for step in steps]


def takes_a_mark(entry: Entry) -> bool:
    """A tree may be typed in, or marked by a person."""
    return "steps" not in entry["variants"][0]


def mark_key(question: str) -> str:
    return f"{question} mark"


def comment_key(question: str) -> str:
    return f"{question} comment"


def ticks_key(question: str) -> str:
    return f"{question} ticks"


def is_box(key: str) -> bool:
    return key != VERSION and " " not in key


def keys_of(question: str, entry: Entry) -> Iterator[str]:
    yield from (box.key for box in boxes_of(question, entry))
    if takes_a_mark(entry):
        yield from (mark_key(question), comment_key(question), ticks_key(question))


def answers_in(cells: Cells, question: str, entry: Entry) -> list[str] | None:
    """None if the question is not typed yet. Once one box is, the others count as left blank."""
    texts = [cells.get(box.key, "") for box in boxes_of(question, entry)]
    return ["" if text in LEFT_BLANK else text for text in texts] if any(texts) else None
