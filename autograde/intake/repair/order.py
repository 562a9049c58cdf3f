"""The order in which to run a notebook: the student's own, as far as it can work."""

from autograde.intake.repair.notebooks import Cell


def in_working_order(cells: list[Cell]) -> list[Cell]:
    """Set-up cells are pulled forward, and each test waits for the answers released above it."""
    slots = {cell: cell.part_of or cell.slot for cell in cells if _matters(cell)}
    places = {cell: slot.place for cell, slot in slots.items() if slot}
    if list(places.values()) == sorted(places.values()):
        return cells
    tracked = sorted((cell for cell in places if cell.role != "test"), key=places.__getitem__)
    done: dict[Cell, None] = {}
    waiting: list[Cell] = []

    def needs(cell: Cell) -> list[Cell]:
        above = [c for c in tracked if places[c] < places[cell] and c not in done]
        while above and cell.role not in ("test", "locked") and above[-1].role != "locked":
            above.pop()  # one answer does not wait for another
        return above

    for cell in cells:
        if cell.role == "test":
            waiting.append(cell)
        else:
            done |= dict.fromkeys([*(needs(cell) if cell in places else []), cell])
        if cell in places:
            done |= dict.fromkeys(test for test in waiting if not needs(test))
            waiting = [test for test in waiting if test not in done]
    return list(done)


def _matters(cell: Cell) -> bool:
    """Cells that only show a question need not pull anything forward."""
    return cell.kind == "code" and bool(cell.name) and not cell.name.endswith("-question")
