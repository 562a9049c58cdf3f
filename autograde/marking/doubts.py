"""After marking: a mark stays final only if the student's work explains it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from autograde.course import Course
from autograde.intake.repair import blanks, layout, spare_files
from autograde.intake.repair.blanks import Filled
from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.strays import Search, Stray, cells_of_answer, pictures_in
from autograde.intake.repair.template import Slot, Template
from autograde.marking.losses import INNER_IMPORT, Losses
from autograde.marking.obstacles import Obstacle, Obstacles
from autograde.model.marks import LONGEST_ANSWER, Mark, Result
from autograde.model.names import Cause, Flag
from autograde.records.assignment import Item
from autograde.records.submissions import files_in
from autograde.sandbox import access
from autograde.sandbox.tries import was_not_reached

STRAY = "Work that may be this answer was found {}. A person will look at it."
ABSENT = "This exercise is not in the notebook. It may have been added after that was handed out."
MOST_PICTURES = 3


@dataclass(frozen=True)
class Question:
    """An exercise, as cells of the released notebook."""

    template: Template
    graded: Slot  # its test, or the answer that a person marks
    answers: list[Slot]


class Doubts:
    def __init__(
        self, course: Course, level: str, templates: list[Template], items: dict[str, Item]
    ) -> None:
        self.is_level = course.has_lesson(level)
        self.templates = templates
        self.questions = _questions(templates, items)
        self.private = [*access.private_paths(course.private_paths), *access.SHIPPED, Path("/proc")]
        self.released = set(files_in(course.folder("release", level), []))
        self.handed_out = {Path(name).name for name in self.released}

    def raised(self, result: Result, work: HandIn) -> Result:
        """The result, with each mark held that the work does not explain."""
        notebooks = {template: MarkedNotebook(self, work, template) for template in self.templates}
        for name, mark in result.marks.items():
            question = self.questions.get(name)
            if question and not mark.is_full:
                notebook = notebooks[question.template]
                result = _with_obstacles(result, name, notebook.obstacles_to(question, mark))
                result = _with_strays(result, name, notebook.strays_for(question))
                result = _with_pictures(result, name, notebook.pasted_in(question))
                if notebook.lacks(question):
                    result = _holding(result, name, Cause.NOT_ON_PAPER, ABSENT)
                if notebook.stopped_before(question):
                    result = _holding(result, name, Cause.NOT_REACHED, "")
        return _flagged(result)


class MarkedNotebook:
    """One notebook of one student, after it ran. Nothing is worked out until a mark needs it."""

    def __init__(self, doubts: Doubts, work: HandIn, template: Template) -> None:
        self.doubts = doubts
        self.work = work
        self.template = template
        self.cells = work.notebooks[template.name]

    def obstacles_to(self, question: Question, mark: Mark) -> set[Obstacle]:
        found = self._met.get(question.graded, set()) | self._met_when_called(question)
        if not found or mark.mistake == "ready-made":
            return set()
        return set() if self._is_blank(question) else found

    def lacks(self, question: Question) -> bool:
        """Whether the notebook came without the answer's cell, its test and its question."""
        names = {slot.name for slot in [question.graded, *question.answers]}
        names |= {f"{name}-question" for name in names}
        cells = [cell for cell in self.cells if cell.name in names]
        return bool(self._search) and all(cell.was_put_back for cell in cells)

    def stopped_before(self, question: Question) -> bool:
        slots = [question.graded, *question.answers]
        errors = [e for c in self.cells if c.slot in slots for e in [*c.errors, *c.call_errors]]
        return any(map(was_not_reached, errors)) and not self._is_blank(question)

    def _is_blank(self, question: Question) -> bool:
        empty = [blanks.is_empty(slot, self._own(slot)) for slot in question.answers]
        return bool(empty) and all(empty)

    def strays_for(self, question: Question) -> list[Stray]:
        return [stray for slot in question.answers for stray in self._strays(slot, question)]

    def pasted_in(self, question: Question) -> list[str]:
        written = [slot for slot in question.answers if slot.kind != "code"]
        return [data for slot in written for cell in self._own(slot) for data in pictures_in(cell)]

    def _met_when_called(self, question: Question) -> set[Obstacle]:
        """Only the first, since a function could spell out hidden inputs in a series of errors."""
        errors = [e for slot in question.answers for c in self._own(slot) for e in c.call_errors]
        found = (
            obstacle for error in errors for obstacle in sorted(self._obstacles.in_text(error))
        )
        return set(islice(found, 1))

    def _strays(self, slot: Slot, question: Question) -> list[Stray]:
        filled = blanks.filled(slot, self._own(slot))
        if filled == Filled.WHOLLY:  # a person who marks it must still see all of it
            by_hand = slot is question.graded and slot.kind != "code"
            return self._search.around(slot) if by_hand and self._search else []
        found: list[Stray] = []
        if self._search:
            found += self._search.within(slot, filled)
            found += self._search.around(slot)
            found += self._search.elsewhere(slot)
        found += spare_files.in_other_notebooks(self.work, self.template, slot)
        found += spare_files.in_other_files(self.work, self.template, slot, self.doubts.handed_out)
        return found

    def _own(self, slot: Slot) -> list[Cell]:
        return cells_of_answer(slot, self.cells)

    @cached_property
    def _search(self) -> Search | None:
        """None if the notebook was not handed in."""
        readings = self.work.readings.get(self.template.name)
        return Search(self.template, readings[0]) if readings else None

    @cached_property
    def _obstacles(self) -> Obstacles:
        files = self.doubts.released | self.work.companions.keys()
        return Obstacles(self.cells, self.doubts.private, files)

    @cached_property
    def _met(self) -> dict[Slot, set[Obstacle]]:
        """The obstacles in the way of each cell of the course."""
        code = [cell for cell in self.cells if cell.kind == "code"]
        if not any(self._obstacles.in_cell(c) or INNER_IMPORT.search(c.source) for c in code):
            return {}
        losses = Losses(self._obstacles, definitions_survive=self.doubts.is_level)
        if self.doubts.is_level:
            return self._met_in_level(code, losses)
        met: dict[Slot, set[Obstacle]] = {}
        for cell in code:
            found = losses.follow(cell)
            if slot := cell.part_of or cell.slot:
                met.setdefault(slot, set()).update(found)
        return met

    def _met_in_level(self, code: list[Cell], losses: Losses) -> dict[Slot, set[Obstacle]]:
        """A level's test only reads the answer's names. A function is tried at the end, too."""
        wanted = {
            question.graded: {name for slot in question.answers for name in slot.wanted}
            for question in self.doubts.questions.values()
        }
        met = {}
        for cell in code:
            if cell.slot and cell.slot in wanted:
                met[cell.slot] = losses.behind(wanted[cell.slot])
            else:
                losses.follow(cell)
        return {test: found | losses.behind_calls(wanted[test]) for test, found in met.items()}


def _questions(templates: list[Template], items: dict[str, Item]) -> dict[str, Question]:
    by_name = {template.name: template for template in templates}
    questions = {}
    for name, item in items.items():
        template = by_name[item.notebook]
        if graded := template.by_name.get(item.cell):
            questions[name] = Question(template, graded, layout.answers_for(template, graded))
    return questions


def _holding(result: Result, name: str, cause: Cause, detail: str) -> Result:
    return replace(result, marks=result.marks | {name: _held(result.marks[name], cause, detail)})


def _with_obstacles(result: Result, name: str, obstacles: set[Obstacle]) -> Result:
    if not obstacles:
        return result
    flags = dict(result.flags)
    for obstacle in sorted(obstacles):
        told = flags.get(Flag(obstacle.cause), "")
        if obstacle.detail not in told:
            flags[Flag(obstacle.cause)] = f"{told} {obstacle.detail}".strip()
    # A dotted name is part of a package that is there already, so that waiting for it is no use.
    modules = {o.subject for o in obstacles if o.cause == Cause.MISSING_PACKAGE}
    missing = sorted({*result.missing, *(module for module in modules if "." not in module)})
    cause = Cause.MISSING_PACKAGE if modules else Cause.DENIED
    detail = " ".join(sorted({obstacle.detail for obstacle in obstacles}))
    mark = _held(result.marks[name], cause, detail)
    return replace(result, marks=result.marks | {name: mark}, flags=flags, missing=missing)


def _with_strays(result: Result, name: str, strays: list[Stray]) -> Result:
    if not strays:
        return result
    mark = _held(result.marks[name], Cause.STRAY_WORK, STRAY.format(strays[0].where))
    unseen = [stray for stray in dict.fromkeys(strays) if not _is_shown(stray, mark)]
    answer = "\n\n".join([mark.answer, *(f"# Found {s.where}\n{s.text}" for s in unseen)])
    mark = replace(mark, answer=answer.strip()[:LONGEST_ANSWER])
    result = replace(result, marks=result.marks | {name: mark})
    return _with_pictures(result, name, [data for stray in strays for data in stray.pictures])


def _is_shown(stray: Stray, mark: Mark) -> bool:
    return set(stray.text.splitlines()) <= set(mark.answer.splitlines())


def _with_pictures(result: Result, name: str, pictures: list[str]) -> Result:
    if not pictures:
        return result
    mark = result.marks[name]
    shown = list(dict.fromkeys(mark.pictures + pictures))[:MOST_PICTURES]
    return replace(result, marks=result.marks | {name: replace(mark, pictures=shown)})


def _held(mark: Mark, cause: Cause, detail: str) -> Mark:
    return mark if mark.pending else mark.held(cause, detail)


def _flagged(result: Result) -> Result:
    causes = {name: mark.awaits.cause for name, mark in result.marks.items() if mark.awaits}
    held = [name for name, cause in causes.items() if cause == Cause.STRAY_WORK]
    if not held:
        return result
    why = f"Work that could not be placed may answer {', '.join(held)}."
    return replace(result, flags=result.flags | {Flag.STRAY_WORK: why})
