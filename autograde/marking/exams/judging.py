"""Marking a typed paper, by the same judges that mark a notebook."""

from dataclasses import replace
from functools import partial
from itertools import cycle

from autograde.course import Course
from autograde.exercises import Exercise
from autograde.exercises.level import load
from autograde.marking.exams import which_version
from autograde.marking.exams.boxes import (
    REST_BLANK,
    Cells,
    answers_in,
    boxes_of,
    tags_of,
    typed_after_blank_rest,
)
from autograde.marking.exams.tree_notation import as_outline, refuse_stray_word
from autograde.marking.exams.which_version import Places
from autograde.marking.exams.whose_paper import Owners
from autograde.model.marks import Mark, Result, unmarked
from autograde.model.names import Cause, Flag, Status
from autograde.records import bank, exams
from autograde.records.exams import ABSENT
from dtlesson.variants import Kind
from dtlesson.words import Unreadable

Answers = dict[str, list[str]]  # the text of each box, by question


class PaperMarker:
    def __init__(self, course: Course, exam: str) -> None:
        self.course = course
        self.exam = exam
        self.deal = exams.load_deal(course, exam)
        self.entries = bank.entries(course, exam)
        self.exercises = self._exercises()
        self.versions = {one: self._places(one) for one in exams.known_versions(course, self.deal)}
        self.owners = Owners(course, exam, self.deal)
        self.tags = {
            name: tags_of(number, entry)
            for number, (name, entry) in enumerate(self.entries.items(), 1)
        }

    def mark(self, student: str) -> Result:
        paper = exams.load_typed(self.course, self.exam, student)
        if paper.version == ABSENT:
            return Result(student, Status.MISSING, flags={Flag.ABSENT: ""})
        version = paper.version.removesuffix(exams.CHECKED)
        places = self._places(version) if version else {}
        marks = {name: self._mark(name, places.get(name), paper.boxes) for name in self.entries}
        if paper.version.endswith(exams.CHECKED):
            return Result(student, Status.GRADED, marks)
        answers = self._answers(paper.boxes)
        better = self._better_version(version, answers)
        shifted = _may_be_shifted(marks)
        if doubt := self.owners.doubt(student, version, better):
            marks = {name: mark.held(Cause.WHOSE_PAPER) for name, mark in marks.items()}
            return Result(student, Status.GRADED, marks, {Flag.WHOSE_PAPER: doubt + shifted})
        if doubt := _doubt(version, better):
            doubt += shifted
            marks |= {name: marks[name].held(Cause.WHICH_VERSION, doubt) for name in answers}
        return Result(student, Status.GRADED, marks)

    def _answers(self, cells: Cells) -> Answers:
        """Of the questions that are at least begun."""
        typed = {name: answers_in(cells, name, entry) for name, entry in self.entries.items()}
        begun = {name: texts for name, texts in typed.items() if set(texts) - {None}}
        return {name: [text or "" for text in texts] for name, texts in begun.items()}

    def _exercises(self) -> dict[str, Exercise]:
        """Each with the points that it has in the exam."""
        sources = {name: self.deal.sources[name].split("/") for name in self.entries}
        levels = {level: load(self.course, level).for_exams() for level, _ in sources.values()}
        return {
            name: replace(levels[level].exercises[exercise], points=self.entries[name]["points"])
            for name, (level, exercise) in sources.items()
        }

    def _places(self, version: str) -> Places:
        return {name: self.deal.place(version, entry) for name, entry in self.entries.items()}

    def _mark(self, name: str, place: int | None, cells: Cells) -> Mark:
        entry = self.entries[name]
        typed = answers_in(cells, name, entry)
        if not typed:
            return replace(unmarked(entry["points"]), variant=place)
        texts = [text or "" for text in typed]
        if place is None or set(typed) == {None}:
            mark = unmarked(entry["points"], Cause.WHICH_VERSION)
        else:
            mark = self._judged(name, place, texts)
        # It may be the typist's slip, or an answer such as "log 3" that a person can read.
        unread = [*_unread(mark, texts, self.tags[name]), *self._contradictions(name, cells)]
        if None in typed:
            mark = unmarked(entry["points"], Cause.NOT_TYPED, _untyped(typed, self.tags[name]))
        if unread:
            waiting = [_untyped(typed, self.tags[name])] if None in typed else []
            mark = mark.held(Cause.TYPED_UNREAD, " ".join([*unread, *waiting]))
            mark = replace(mark, message="")  # it was for the typist, not for the student
        pairs = zip(boxes_of(name, entry), texts, strict=True)
        as_typed = "\n".join(f"{box.label}: {text}" for box, text in pairs if text)
        return replace(mark, variant=place, answer=as_typed if len(texts) > 1 else texts[0])

    def _contradictions(self, name: str, cells: Cells) -> list[str]:
        places = typed_after_blank_rest(cells, name, self.entries[name])
        tags = [self.tags[name][place] for place in places]
        return [f"Box {tag} has an answer, though {REST_BLANK} is before it." for tag in tags]

    def _judged(self, name: str, place: int, texts: list[str]) -> Mark:
        exercise = self.exercises[name]
        variant = self.entries[name]["variants"][place]
        if exercise.kind == Kind.TREE:
            try:
                refuse_stray_word(texts[0], variant["numbers"]["table"])
                texts = [as_outline(texts[0])]
            except Unreadable as error:
                return exercise.mark(0, message=str(error))
        return exercise.judge(variant, dict(zip(exercise.variables, texts, strict=True)))

    def _better_version(self, version: str, answers: Answers) -> str | None:
        versions = self.versions | {version: self._places(version)} if version else self.versions
        odds = partial(self._odds, answers)
        return which_version.better_version(odds, list(answers), versions, version)

    def _odds(self, answers: Answers, name: str, place: int) -> float:
        variant = self.entries[name]["variants"][place]
        if self.entries[name]["kind"] != Kind.TREE:
            return which_version.odds_of_steps(variant, answers[name])
        judged = partial(self._judged, name, place, answers[name])
        return which_version.odds_of_tree(variant, answers[name][0], judged)


def _doubt(version: str, better: str | None) -> str:
    """Empty if the typed version can be trusted."""
    if not version:
        fits = f" The answers fit version {better}." if better else ""
        return f"The paper's version was not typed in.{fits}"
    if better:
        return f"The paper was typed in as version {version}, but fits version {better}."
    return ""


def _may_be_shifted(marks: dict[str, Mark]) -> str:
    """Answers that slipped into the next boxes may fit another version by chance."""
    awaited = (mark.awaits for mark in marks.values() if mark.awaits)
    unread = " ".join(one.detail for one in awaited if one.cause == Cause.TYPED_UNREAD)
    return unread and f" Or its answers are in the wrong boxes. {unread}"


def _untyped(typed: list[str | None], tags: list[str]) -> str:
    """Empty if the question is not even begun."""
    waiting = [tag for tag, text in zip(tags, typed, strict=True) if text is None]
    return f"Not typed in yet: {', '.join(waiting)}." if waiting != tags else ""


def _unread(mark: Mark, texts: list[str], tags: list[str]) -> list[str]:
    """What the judge could not read, if that cost marks. A tree's parts all have its one tag."""
    if any(texts) and not (mark.parts or mark.pending):
        return [f"Tree {tags[0]}, as it was typed in, cannot be read. {mark.message}"]
    return [
        f"Box {tag}: {part['given']!r} cannot be read as an answer."
        for tag, part in zip(cycle(tags), mark.parts)
        if part["given"] and part["value"] is None and not part["credit"]
    ]
