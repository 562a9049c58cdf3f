"""How much of an answer its own cells leave open."""

import re
from enum import Enum, auto
from functools import lru_cache

from autograde.intake.repair import names
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.template import Slot

_FILLER = re.compile(r"""raiseNotImplementedError(\(\))?|(return)?None|pass|\.\.\.|\\n|["']""")


class Filled(Enum):
    NOT = auto()
    PARTLY = auto()
    WHOLLY = auto()


def filled(slot: Slot, own: list[Cell]) -> Filled:
    """A wrong or unfinished try counts as filled in. A comment or a bare value does not."""
    if slot.kind != "code" or not asked(slot):
        return Filled.NOT if is_empty(slot, own) else Filled.WHOLLY
    given = {name for cell in own for name in _given(slot, cell)}
    if not given:
        return Filled.NOT
    return Filled.WHOLLY if given == asked(slot) else Filled.PARTLY


def is_empty(slot: Slot, own: list[Cell]) -> bool:
    """Whether nothing in the answer's own cells would run but the stub."""
    if slot.kind != "code":
        return all(cell.blank for cell in own)
    return all(_core(cell.source) in ("", _core(slot.released)) for cell in own)


def is_placeholder(code: str) -> bool:
    """As `pass` and `return None` are."""
    return not _FILLER.sub("", "".join(code.split()))


@lru_cache(maxsize=1024)
def asked(slot: Slot) -> set[str]:
    """The names that the key defines otherwise than the stub does."""
    return slot.wanted & _changed(slot.solved, slot.released)


def _given(slot: Slot, cell: Cell) -> set[str]:
    if not (cell.slip or names.syntax_error(cell.source)):
        return asked(slot) & _changed(cell.source, slot.released)
    # The cell could not be parsed as it was typed, so its new lines must tell.
    typed = set(cell.typed.splitlines()) - set(slot.released.splitlines())
    if any(line[:1].isspace() for line in typed):  # a broken body, under the stub's own heading
        return asked(slot)
    heads = {
        found[1] for line in typed if (found := re.match(r"(?:def |class )?(\w+) *[=(:]", line))
    }
    return asked(slot) & (heads | _changed(cell.source, slot.released))


def _changed(source: str, stub: str) -> set[str]:
    """The names that `source` defines otherwise than `stub` does."""
    before = _definitions(stub)
    return {name for name, code in _definitions(source).items() if code != before.get(name)}


@lru_cache(maxsize=1024)
def _definitions(source: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for statement in names.statements(source):
        for name in names.defined(statement.text):
            found[name] = found.get(name, "") + _core(statement.text)
    return found


def _core(source: str) -> str:
    """The code without comments, spacing and placeholders such as `pass`."""
    return _FILLER.sub("", names.gist(source))
