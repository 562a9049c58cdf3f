"""The order in which to run a notebook: the student's own, as far as it can work."""

from autograde.intake.repair.notebooks import Cell
from autograde.model.cells import Part, Role


def in_working_order(cells: list[Cell]) -> list[Cell]:
    """Set-up cells are pulled forward, and each test waits for the answers released above it."""
    slots = {cell: cell.part_of or cell.slot for cell in cells if _matters(cell)}
    places = {cell: slot.place for cell, slot in slots.items() if slot}
    if list(places.values()) == sorted(places.values()):
        return cells
    tracked = sorted((cell for cell in places if cell.role != Role.TEST), key=places.__getitem__)
    done: dict[Cell, None] = {}  # a set that keeps its order
    waiting: list[Cell] = []

    def needs(cell: Cell) -> list[Cell]:
        """The cells that must still run before this one."""
        above = [c for c in tracked if places[c] < places[cell] and c not in done]
        while above and cell.role not in (Role.TEST, Role.LOCKED) and above[-1].role != Role.LOCKED:
            above.pop()  # one answer does not wait for another
        return above

    for cell in cells:
        if cell.role == Role.TEST:
            waiting.append(cell)
        elif cell in places:
            done |= dict.fromkeys([*needs(cell), cell])
        else:
            done[cell] = None
        if cell in places:
            done |= dict.fromkeys(test for test in waiting if not needs(test))
            waiting = [test for test in waiting if test not in done]
    return list(done)


def _matters(cell: Cell) -> bool:
    """Cells that only show a question need not pull anything forward."""
    return cell.kind == "code" and bool(cell.name) and not cell.name.endswith(Part.QUESTION)
