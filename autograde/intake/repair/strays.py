"""Work that repair could not place, and that may be a given answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from autograde.intake.repair import blanks, layout, names, resemblance
from autograde.intake.repair.blanks import Filled
from autograde.intake.repair.handin import Reading
from autograde.intake.repair.layout import Position
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.pictures import EMBEDDED, fingerprint, pasted_in
from autograde.intake.repair.resemblance import Form
from autograde.intake.repair.template import Slot, Template, dig
from autograde.model.cells import LOCKED_PREFIX, Role

_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(|<img\b|\bImage(\.open)?\(")
_LIST_OF_ANSWERS = re.compile(r"\banswers?\b|\b(q|question|exercise) ?\d|\d\.\d\d", re.IGNORECASE)


@dataclass(frozen=True)
class Stray:
    where: str  # completes "Found ..."
    text: str
    pictures: tuple[str, ...] = ()  # as base64


class Search:
    """One notebook, searched for what lies outside its answers."""

    def __init__(self, template: Template, reading: Reading) -> None:
        self.template = template
        self.reading = reading

    def around(self, slot: Slot) -> list[Stray]:
        """What lies between the answer's question and the next cell of the course."""
        places = layout.span(self.template, slot)
        near = [p for p in self._loose if p.is_in(places) or self._replaces_practice(p, slot)]
        found = [p for p in near if self._could_be(p.cell, slot)]
        if worked_out := self._worked_out(near, slot):
            found = [p for p in near if p in found or p in worked_out]
        return [_stray(_where(p.cell), self._added_to(p.cell), p.cell) for p in found]

    def elsewhere(self, slot: Slot) -> Iterator[Stray]:
        """What names the answer, wherever it lies; and what was gathered at the notebook's end."""
        places = layout.span(self.template, slot)
        for position in (p for p in self._loose if not p.is_in(places)):
            cell = position.cell
            text = self._added_to(cell)
            at_the_end = self._is_at_the_end(position) and _is_an_appendix(cell, text, slot)
            named = cell.copy_of is slot or (_is_text(cell) and _names(text, slot))
            if (at_the_end or named) and self._could_be(cell, slot):
                yield _stray("elsewhere in the notebook", text, cell)

    def within(self, slot: Slot, filled: Filled) -> Iterator[Stray]:
        """What is in the answer's own cell, but does not give the answer when it runs."""
        for cell in self.reading.named[slot.name]:
            text = _new_lines(cell.typed, {line.strip() for line in slot.released.splitlines()})
            if blanks.is_placeholder(text):
                continue
            if _PICTURE.search(text) or _is_misplaced(cell, text, slot, filled):
                yield _stray("in the answer's own cell", text, cell)

    @cached_property
    def _loose(self) -> list[Position]:
        """The cells that hold something of the student's, and are no part of any answer."""
        edited = {cell for cell in self.reading.as_typed if _is_loose(cell)}
        if not edited:
            return []
        placed = {c.source for c in self.reading.cells if c.part_of or c.role == Role.ANSWER}
        found = layout.positions(self.reading.as_typed, self.template)
        unplaced = [p for p in found if p.cell in edited and p.cell.typed not in placed]
        return [p for p in unplaced if self._added_to(p.cell) and not self._is_older(p.cell)]

    def _added_to(self, cell: Cell) -> str:
        """The lines that are not the course's. New code makes sense only with all its lines."""
        new = _new_lines(cell.typed, self.template.lines)
        if new and cell.role == Role.ADDED and not _is_text(cell):
            return cell.typed.strip()
        return new

    def _is_older(self, cell: Cell) -> bool:
        """Whether it differs from the course's only since it is from an earlier release."""
        if cell.role in (Role.TEST, Role.LOCKED):
            return _fits_its_checksum(cell)
        if cell.role != Role.ADDED or cell.copy_of:
            return False
        if cell.metadata.get("editable") is False:  # our prose, unless words were added to it
            texts = [slot.released.strip() for slot in self.template.slots]
            return not any(text and text in cell.typed for text in texts)
        return cell.label.startswith(LOCKED_PREFIX)

    def _could_be(self, cell: Cell, slot: Slot) -> bool:
        text = self._added_to(cell)
        if _PICTURE.search(text) or cell.copy_of:
            return True
        if _is_typed_code(cell) and not (cell.role == Role.TEST and "lesson.check(" in text):
            return resemblance.code_could_be(text, slot) or _is_sum(cell, text, slot)
        return resemblance.text_could_be(text, slot)

    def _worked_out(self, near: list[Position], slot: Slot) -> list[Position]:
        """The last cell that shows a number, unless that was copied into an answer nearby."""
        shown = [(p, resemblance.shown_number(p.cell.outputs, slot)) for p in near]
        results = [(p, number) for p, number in shown if number is not None and not p.cell.name]
        if not results:
            return []
        position, number = results[-1]
        was_copied = any(_rounds_to(number, typed) for typed in self._numbers_near(slot))
        return [] if was_copied else [position]

    def _numbers_near(self, slot: Slot) -> list[str]:
        place = self.template.answers.index(slot)
        neighbours = self.template.answers[max(place - 1, 0) : place + 2]
        cells = [cell for one in neighbours for cell in self.reading.named[one.name]]
        code = [names.gist(cell.source) for cell in cells if cell.kind == "code"]
        return re.findall(r"""=["']?(-?\d+\.\d\d+)""", "\n".join(code))

    def _replaces_practice(self, position: Position, slot: Slot) -> bool:
        """Whether the cell was typed over the exercise's practice cell."""
        call = f'lesson.practice(\n    "{slot.name}"'
        places = [one.place for one in self.template.slots if one.released.startswith(call)]
        if not any(map(position.replaces, places)):
            return False
        practice = [cell.typed for cell in self.reading.as_typed if _is_practice(cell)]
        return not any(f'"{slot.name}"' in text for text in practice)

    def _is_at_the_end(self, position: Position) -> bool:
        last = layout.span(self.template, self.template.answers[-1])[-1]
        return position.above > last or position.below == len(self.template.slots)


def _is_loose(cell: Cell) -> bool:
    if cell.role == Role.ANSWER or cell.part_of or _is_practice(cell):
        return False
    released = cell.slot.released if cell.slot else ""
    return cell.typed.strip() != released.strip()


def _is_practice(cell: Cell) -> bool:
    return "lesson.practice(" in cell.typed


def _is_typed_code(cell: Cell) -> bool:
    return cell.original.get("cell_type") == "code"


def _is_text(cell: Cell) -> bool:
    """Markdown, or a code cell with nothing in it but comments and strings."""
    running = [s for s in names.statements(cell.typed) if not s.text.endswith(('"', "'"))]
    return not (_is_typed_code(cell) and running)


def _is_sum(cell: Cell, text: str, slot: Slot) -> bool:
    """What is typed into a locked cell is not run, so any arithmetic there may be the number."""
    wants_number = resemblance.form_of(slot) in (Form.NUMBER, Form.CODE)
    return bool(cell.name) and wants_number and bool(resemblance.numbers_in(text))


def _is_an_appendix(cell: Cell, text: str, slot: Slot) -> bool:
    if _PICTURE.search(text):
        return True
    essay = slot.kind != "code" and len(text.split()) >= 2 * resemblance.SENTENCE
    listed = resemblance.form_of(slot) != Form.FUNCTION and bool(_LIST_OF_ANSWERS.search(text))
    return _is_text(cell) and (essay or listed)


def _names(text: str, slot: Slot) -> bool:
    """Whether the text names the answer. A plain word such as `entropy` may be only a note."""
    signs = [f"def {name}(" for name in slot.wanted] + [f"{name} = " for name in slot.wanted]
    signs += [name for name in [slot.name, *slot.wanted] if re.search(r"[-_]", name)]
    return any(re.search(rf"(?<![\w-]){re.escape(sign)}", text) for sign in signs)


def _is_misplaced(cell: Cell, text: str, slot: Slot, filled: Filled) -> bool:
    if filled == Filled.PARTLY:  # only a comment on a line that is still open can tell
        still_open = [line for line in text.splitlines() if re.search(r"""= *(""|'')""", line)]
        return resemblance.text_could_be(_less_stub("\n".join(still_open), slot), slot)
    if cell.slip or names.syntax_error(cell.source) or blanks.is_empty(slot, [cell]):
        return resemblance.text_could_be(_less_stub(text, slot), slot)
    rest = [
        s.text for s in names.statements(cell.source) if not names.defined(s.text) & slot.wanted
    ]
    comments = [f"#{comment}" for comment in resemblance.comments_in(_less_stub(text, slot), slot)]
    extra = [code for code in rest if code not in slot.released]
    shows = resemblance.shown_number(cell.outputs, slot) is not None
    return shows or resemblance.code_could_be("\n".join(extra + comments), slot)


def _less_stub(text: str, slot: Slot) -> str:
    """Without the pieces of the stub that share a line with the student's words."""
    pieces = re.split(r"\n|(?=#)", slot.released)
    for piece in sorted(map(str.strip, pieces), key=len, reverse=True):
        if len(piece) > 3:
            text = text.replace(piece, "")
    return text


def _new_lines(text: str, known: set[str]) -> str:
    lines = [line for line in text.splitlines() if line.strip() not in known or not line.strip()]
    return dedent("\n".join(lines)).strip("\n").rstrip()


def _rounds_to(number: float, typed: str) -> bool:
    _, _, decimals = typed.partition(".")
    return abs(number - float(typed)) <= 10 ** -len(decimals)


def _fits_its_checksum(cell: Cell) -> bool:
    assert cell.slot
    return cell.slot.checksum_of(cell.typed) == dig(cell.metadata, "nbgrader", "checksum")


def _where(cell: Cell) -> str:
    if cell.copy_of:
        return f"under the question, in a copy of the cell {cell.copy_of.name}"
    if cell.role == Role.ADDED:
        return "in another cell near the question"
    if cell.role == Role.TEST:
        return "in the test cell"
    return "in a cell of the question"


def _stray(where: str, text: str, cell: Cell) -> Stray:
    short = EMBEDDED.sub(lambda found: f"picture {fingerprint(found[2].encode())}", text)
    if cell.attachments:
        short += f"\n(picture {fingerprint(ascii(cell.attachments).encode())})"
    return Stray(where, short, tuple(pasted_in(cell).values()))
