"""After marking: a mark stays final only if the student's work explains it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograde.course import Course
from autograde.intake.repair import blanks, layout, spare_files
from autograde.intake.repair.blanks import Filled
from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell, CellsByName
from autograde.intake.repair.pictures import pasted_in
from autograde.intake.repair.strays import Search, Stray
from autograde.intake.repair.template import Slot, Template
from autograde.marking.libraries import Versions
from autograde.marking.losses import Losses, may_have_losses
from autograde.marking.obstacles import Obstacle, Obstacles
from autograde.marking.other_version import OtherVersion
from autograde.model.cells import Part
from autograde.model.marks import LONGEST_ANSWER, Mark, Result
from autograde.model.names import Cause, Flag
from autograde.records.assignment import Item
from autograde.records.submissions import files_in
from autograde.sandbox.results import was_not_reached

STRAY = "Work that may be this answer was found {}. A person will look at it."
ABSENT = "This exercise is not in the notebook. It may have been added after that was handed out."
MOST_PICTURES = 3
MOST_PASTED = 10


@dataclass(frozen=True)
class Question:
    """An exercise, as cells of the released notebook."""

    template: Template
    graded: Slot  # its test, or the answer that a person marks
    answers: list[Slot]


class Doubts:
    """Looks for what else may explain the marks that were lost in one level."""

    def __init__(
        self, course: Course, level: str, templates: list[Template], items: dict[str, Item]
    ) -> None:
        self.is_level = course.has_lesson(level)
        self.templates = templates
        self.questions = _questions(templates, items)
        self.released = set(files_in(course.folder("release", level), []))
        self.handed_out = {Path(name).name for name in self.released}

    def raised(self, result: Result, hand_in: HandIn, forbidden: list[Path]) -> Result:
        """The result, with each mark held that the work does not explain.

        `forbidden` is what the sandbox refuses on purpose. Such a refusal holds no mark.
        """
        notebooks = {
            template: MarkedNotebook(self, hand_in, template, forbidden, result.libraries)
            for template in self.templates
        }
        for name, mark in result.marks.items():
            question = self.questions.get(name)
            if question and not mark.is_full:
                result = _doubted(result, name, question, notebooks[question.template])
        return _flagged(result)


class MarkedNotebook:
    """One notebook of one student, after it ran. Nothing is worked out until a mark needs it."""

    def __init__(
        self,
        doubts: Doubts,
        hand_in: HandIn,
        template: Template,
        forbidden: list[Path],
        libraries: Versions,
    ) -> None:
        self.doubts = doubts
        self.hand_in = hand_in
        self.template = template
        self.forbidden = forbidden
        self.libraries = libraries
        self.cells = hand_in.notebooks[template.name]
        self._named = CellsByName(self.cells)

    def obstacles_to(self, question: Question, mark: Mark) -> set[Obstacle]:
        found = self._met.get(question.graded, set()) | self._met_when_called(question)
        if not found or mark.mistake == Flag.READY_MADE or self._is_blank(question):
            return set()
        return found

    def lacks(self, question: Question) -> bool:
        """Whether the notebook came without the answer's cell, its test and its question."""
        names = {slot.name for slot in [question.graded, *question.answers]}
        names |= {Part.QUESTION.of(name) for name in names}
        return bool(self._search) and names.isdisjoint(self._handed_in)

    def stopped_before(self, question: Question) -> bool:
        """Whether the run was given up before it came to an answer that is there."""
        cells = self._cells_of([question.graded, *question.answers])
        errors = [error for cell in cells for error in [*cell.errors, *cell.call_errors]]
        return any(map(was_not_reached, errors)) and not self._is_blank(question)

    def _cells_of(self, slots: list[Slot]) -> list[Cell]:
        return [cell for cell in self.cells if cell.slot in slots]

    def _is_blank(self, question: Question) -> bool:
        empty = [blanks.is_empty(slot, self._named[slot.name]) for slot in question.answers]
        return bool(empty) and all(empty)

    def strays_for(self, question: Question) -> list[Stray]:
        return [stray for slot in question.answers for stray in self._strays(slot, question)]

    def pasted_in(self, question: Question) -> dict[str, str]:
        written = [slot for slot in question.answers if slot.kind != "code"]
        cells = [cell for slot in written for cell in self._named[slot.name]]
        return dict([found for cell in cells for found in pasted_in(cell).items()][:MOST_PASTED])

    def _met_when_called(self, question: Question) -> set[Obstacle]:
        """The first obstacle that the function met. More could spell out its hidden inputs."""
        cells = [cell for slot in question.answers for cell in self._named[slot.name]]
        for error in dict.fromkeys(error for cell in cells for error in cell.call_errors):
            if found := self._obstacles.in_text(error):
                return {min(found)}
        return set()

    def _strays(self, slot: Slot, question: Question) -> list[Stray]:
        filled = blanks.filled(slot, self._named[slot.name])
        if filled == Filled.WHOLLY:  # a person who marks it must still see all of it
            by_hand = slot is question.graded and slot.kind != "code"
            return self._search.around(slot) if by_hand and self._search else []
        found: list[Stray] = []
        if self._search:
            found += self._search.within(slot, filled)
            found += self._search.around(slot)
            found += self._search.elsewhere(slot)
        found += spare_files.in_other_notebooks(self.hand_in, self.template, slot)
        found += spare_files.in_other_files(
            self.hand_in, self.template, slot, self.doubts.handed_out
        )
        return found

    @cached_property
    def _handed_in(self) -> set[str]:
        return {cell.name for cell in self.cells if not cell.was_put_back}

    @cached_property
    def _search(self) -> Search | None:
        """None if the notebook was not handed in."""
        readings = self.hand_in.readings.get(self.template.name)
        return Search(self.template, readings[0]) if readings else None

    @cached_property
    def _obstacles(self) -> Obstacles:
        files = self.doubts.released | self.hand_in.companions.keys()
        return Obstacles(
            self.cells, self.forbidden, files, OtherVersion(self.cells, self.libraries)
        )

    @cached_property
    def _met(self) -> dict[Slot, set[Obstacle]]:
        """The obstacles in the way of each cell of the course."""
        code = [cell for cell in self.cells if cell.kind == "code"]
        if not may_have_losses(code, self._obstacles):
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


def _doubted(result: Result, name: str, question: Question, notebook: MarkedNotebook) -> Result:
    """The first cause that is found is the one that the mark keeps."""
    mark = result.marks[name]
    if obstacles := notebook.obstacles_to(question, mark):
        mark = _held_for_obstacles(mark, obstacles)
        result = _with_obstacles(result, obstacles)
    if strays := notebook.strays_for(question):
        mark = _held_for_strays(mark, strays)
    if pasted := notebook.pasted_in(question):
        mark = replace(mark, pasted=pasted)
    if notebook.lacks(question):
        mark = _held(mark, Cause.NOT_ON_PAPER, ABSENT)
    if notebook.stopped_before(question):
        mark = _held(mark, Cause.NOT_REACHED, "")
    return replace(result, marks=result.marks | {name: mark})


def _held_for_obstacles(mark: Mark, obstacles: set[Obstacle]) -> Mark:
    cause = min((obstacle.cause for obstacle in obstacles), key=list(Cause).index)
    return _held(mark, cause, " ".join(sorted({obstacle.detail for obstacle in obstacles})))


def _with_obstacles(result: Result, obstacles: set[Obstacle]) -> Result:
    """Flag them, and note the packages whose arrival is to start a regrade."""
    flags = dict(result.flags)
    for obstacle in sorted(obstacles):
        flag = Flag(obstacle.cause)
        told = flags.get(flag, "")
        if obstacle.detail not in told:
            flags[flag] = f"{told} {obstacle.detail}".strip()
    # A dotted name is part of a package that is installed already, so waiting for it is no use.
    packages = {module for module in _missing_modules(obstacles) if "." not in module}
    return replace(result, flags=flags, missing=sorted({*result.missing, *packages}))


def _missing_modules(obstacles: set[Obstacle]) -> set[str]:
    return {obstacle.subject for obstacle in obstacles if obstacle.cause == Cause.MISSING_PACKAGE}


def _held_for_strays(mark: Mark, strays: list[Stray]) -> Mark:
    """Hold the mark, and add to its answer whatever the marker would not otherwise see."""
    mark = _held(mark, Cause.STRAY_WORK, STRAY.format(strays[0].where))
    unseen = [stray for stray in dict.fromkeys(strays) if not _is_shown(stray, mark)]
    found = [f"# Found {stray.where}\n{stray.text}" for stray in unseen]
    answer = "\n\n".join([mark.answer, *found]).strip()
    mark = replace(mark, answer=answer[:LONGEST_ANSWER])
    return _with_pictures(mark, [picture for stray in strays for picture in stray.pictures])


def _is_shown(stray: Stray, mark: Mark) -> bool:
    return set(stray.text.splitlines()) <= set(mark.answer.splitlines())


def _with_pictures(mark: Mark, pictures: list[str]) -> Mark:
    if not pictures:
        return mark
    return replace(mark, pictures=list(dict.fromkeys(mark.pictures + pictures))[:MOST_PICTURES])


def _held(mark: Mark, cause: Cause, detail: str) -> Mark:
    return mark if mark.pending else mark.held(cause, detail)


def _flagged(result: Result) -> Result:
    held = [name for name, mark in result.marks.items() if mark.cause == Cause.STRAY_WORK]
    if not held:
        return result
    why = f"Work that could not be placed may answer {', '.join(held)}."
    return replace(result, flags=result.flags | {Flag.STRAY_WORK: why})
