"""Hand answers that are there, but that cannot be read, or that a run from the top loses."""

import re
from dataclasses import replace
from typing import Any

from autograde.intake.repair.notebooks import Cell
from autograde.marking.computed import typed_values
from autograde.marking.judge import Judge, Sightings
from autograde.marking.paper import Paper
from autograde.model.marks import NO_ANSWER, Mark
from autograde.model.names import Cause
from dtlesson.chains import NO_VALUE
from dtlesson.reading import is_blank

OTHERWISE = "The notebook's check read {}, but a run from the top gives something else."
UNREADABLE = "The answer could not be read as it was typed, so a person will look at it."
CELL_FAILS = (
    "Your cell has an error, so no value reached the grader here. "
    "Check that each answer is inside a pair of quotes."
)
MOST_NAMED = 3
GIVING_UP = re.compile(
    r"\W*(to ?do|idk|skip(ped)?|pass|no idea|not sure|(i )?do(n.?t| not) know)?\W*", re.IGNORECASE
)


def held_if_unread(name: str, mark: Mark, judge: Judge, paper: Paper, seen: Sightings) -> Mark:
    if mark.is_full or mark.pending:
        return mark
    values = seen.answers[name]
    own = seen.cells_of(name)
    confirmed = seen.confirmed(name)
    typed = typed_values(own) if confirmed else {}
    # A value that is typed as it stands is what the student means, whatever a check read before.
    confirmed = {word: text for word, text in confirmed.items() if word not in typed}
    if confirmed and (judge.mark(name, paper, values | confirmed).score or 0) > (mark.score or 0):
        return mark.held(Cause.NOT_READ, OTHERWISE.format(", ".join(confirmed.values())[:200]))
    if None in values.values() and any(map(_is_slip, own)):
        return _blaming_the_cell(mark).held(Cause.NOT_READ)
    if any(map(_is_attempt, _unreadable(mark, values))):
        return mark.held(Cause.NOT_READ, " ".join([UNREADABLE, *_unread_steps(mark)]))
    return mark


def _blaming_the_cell(mark: Mark) -> Mark:
    """A step that the cell's error lost is not one that the student left out."""
    parts = [p | {"hint": CELL_FAILS} if p["hint"] == NO_ANSWER else p for p in mark.parts]
    return replace(mark, parts=parts)


def _unread_steps(mark: Mark) -> list[str]:
    """Each with what was typed, and what it should have been like."""
    unread = [part for part in mark.parts if part["value"] is None and _is_attempt(part["given"])]
    return [f"{part['label']} is {part['given']!r}. {part['hint']}" for part in unread[:MOST_NAMED]]


def _unreadable(mark: Mark, values: dict[str, Any]) -> list[Any]:
    """A tree that cannot be read has no parts. To call a step undefined is to answer it."""
    if not mark.parts:
        return list(values.values())
    unread = [part["given"] for part in mark.parts if part["value"] is None]
    return [given for given in unread if not NO_VALUE.search(given)]


def _is_attempt(given: Any) -> bool:
    return not is_blank(given) and not GIVING_UP.fullmatch(str(given)[:200])


def _is_slip(cell: Cell) -> bool:
    """As with a misplaced quote, or a letter without its quotes."""
    is_unquoted = any(error.startswith("NameError") for error in cell.errors)
    return bool(cell.slip or is_unquoted)
