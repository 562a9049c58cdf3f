"""Hand answers that are there, but that a run of the notebook from the top does not give."""

from autograde.intake.repair.notebooks import Cell
from autograde.marking.computed import typed_values
from autograde.marking.judge import Judge, Sightings
from autograde.marking.paper import Paper
from autograde.model.marks import Mark
from autograde.model.names import Cause

OTHERWISE = "The notebook's check read {}, but a run from the top gives something else."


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
        return mark.held(Cause.NOT_READ)
    return mark


def _is_slip(cell: Cell) -> bool:
    """As with a misplaced quote, or a letter without its quotes."""
    is_unquoted = any(error.startswith("NameError") for error in cell.errors)
    return bool(cell.slip or is_unquoted)
