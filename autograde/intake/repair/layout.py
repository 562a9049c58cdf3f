"""Which cells of a notebook belong to which question."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, takewhile

from autograde.intake.repair import names
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.template import Slot, Template
from autograde.model.cells import Part, Role


@dataclass(frozen=True)
class Position:
    """Where a cell lies, as places in the released notebook."""

    cell: Cell
    above: int  # its own place if it was released, or else that of the nearest such cell above
    below: int  # likewise, downwards

    def replaces(self, place: int) -> bool:
        """Whether it is the cell released there, or lies where that one has gone missing."""
        return self.above < place < self.below or self.above == place == self.below

    def is_in(self, places: range) -> bool:
        return self.above in places or any(map(self.replaces, places))


def positions(
    cells: list[Cell], template: Template, loose: Collection[Cell] = ()
) -> list[Position]:
    """`loose` cells are treated as if the student had added them."""
    places = [None if cell in loose else _place(cell, template) for cell in cells]
    above = _filled(places, -1)
    below = _filled(places[::-1], len(template.slots))[::-1]
    return list(map(Position, cells, above, below))


def _place(cell: Cell, template: Template) -> int | None:
    """Its place in the released notebook, if that can be told."""
    if cell.slot is None:
        return None
    # A rule or an empty cell may have been released many times.
    if cell.role == Role.FREE and (cell.slot in template.repeated or not cell.source.strip()):
        return None
    return cell.slot.place


def _filled(places: list[int | None], latest: int) -> list[int]:
    """With each unknown place replaced by the last known one before it, or else by `latest`."""
    filled = []
    for place in places:
        if place is not None:
            latest = place
        filled.append(latest)
    return filled


@lru_cache(maxsize=1024)
def span(template: Template, answer: Slot) -> range:
    """The places from an answer's question to its last test."""
    above = takewhile(_is_given, reversed(template.slots[: answer.place]))
    first = next((slot.place for slot in above if slot.kind == "markdown"), answer.place)
    below = template.slots[answer.place + 1 :]
    code = takewhile(lambda slot: slot.kind == "code" and slot.role != Role.ANSWER, below)
    last = max((slot.place for slot in code if slot.role == Role.TEST), default=answer.place)
    return range(first, last + 1)


def _is_given(slot: Slot) -> bool:
    return slot.role in (Role.FREE, Role.LOCKED)


def answers_for(template: Template, graded: Slot) -> list[Slot]:
    """The answers on which a graded cell's mark rests. A task has none."""
    if graded.role == Role.ANSWER:
        return [graded]
    if graded.role != Role.TEST:
        return []
    code = [slot for slot in template.answers if slot.kind == "code"]
    if namesake := [slot for slot in code if Part.TEST.of(slot.name) == graded.name]:
        return namesake
    above = dropwhile(lambda slot: slot not in code, reversed(template.slots[: graded.place]))
    nearest = [
        slot for slot in takewhile(lambda slot: slot.role != Role.TEST, above) if slot in code
    ]
    tested = [slot for slot in code if slot.wanted & names.used(graded.source)]
    likeliest = [slot for slot in nearest if slot in tested or not slot.wanted]
    return likeliest or tested or nearest


def copies_elsewhere(cells: list[Cell], template: Template) -> Iterator[tuple[Cell, Slot, Slot]]:
    """Each copy that was filled in under another question: the cell, its own slot, the other."""
    counts = Counter(cell.slot for cell in cells)
    doubled = [slot for slot in template.answers if counts[slot] > 1]
    copies = {cell: cell.slot for cell in cells if cell.slot and cell.slot in doubled}
    if not copies:
        return
    found = [position for position in positions(cells, template, copies) if position.cell in copies]
    for slot in doubled:
        same = [position for position in found if copies[position.cell] is slot]
        home = [position.cell for position in same if position.is_in(span(template, slot))]
        if not home:
            continue
        for position in same:
            if host := _host(position, home, cells, template):
                yield position.cell, slot, host


def _host(copy: Position, home: list[Cell], cells: list[Cell], template: Template) -> Slot | None:
    """The other question that a copy seems meant for."""
    if copy.cell.blank or any(cell.source == copy.cell.source for cell in home):
        return None
    for slot in template.answers:
        places = span(template, slot)
        if copy.is_in(places):
            unanswered = all(cell.blank for cell in cells if cell.slot is slot)
            # Below the tests of a finished question, it is more likely a second try at its own.
            inside = copy.above < places[-1] or places[-1] == slot.place
            answered_at_home = not all(cell.blank for cell in home)
            if unanswered or (inside and answered_at_home):
                return slot
    return None
