"""Marking a typed paper, by the same judges that mark a notebook."""

from dataclasses import replace
from functools import partial

from autograde.course import Course
from autograde.exercises import Exercise
from autograde.exercises.level import load
from autograde.marking.exams import which_version
from autograde.marking.exams.boxes import CHECKED, answers_in, boxes_of
from autograde.marking.exams.tree_notation import as_outline
from autograde.marking.exams.which_version import Places
from autograde.model.marks import Mark, Result, unmarked
from autograde.model.names import Cause, Status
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

    def mark(self, student: str) -> Result:
        paper = exams.load_typed(self.course, self.exam, student)
        if paper.version == ABSENT:
            return Result(student, Status.MISSING)
        typed = {name: answers_in(paper.boxes, name, entry) for name, entry in self.entries.items()}
        answers = {name: texts for name, texts in typed.items() if texts is not None}
        version = paper.version.removesuffix(CHECKED)
        places = self._places(version) if version else {}
        marks = {name: self._mark(name, places.get(name), typed[name]) for name in self.entries}
        if not paper.version.endswith(CHECKED) and (doubt := self._doubt(version, answers)):
            marks |= {name: marks[name].held(Cause.WHICH_VERSION, doubt) for name in answers}
        return Result(student, Status.GRADED, marks)

    def _exercises(self) -> dict[str, Exercise]:
        """Each with the points that it has in the exam."""
        sources = {name: self.deal.sources[name].split("/") for name in self.entries}
        levels = {level: load(self.course, level) for level, _ in sources.values()}
        return {
            name: replace(levels[level].exercises[exercise], points=self.entries[name]["points"])
            for name, (level, exercise) in sources.items()
        }

    def _places(self, version: str) -> Places:
        return {name: self.deal.place(version, entry) for name, entry in self.entries.items()}

    def _mark(self, name: str, place: int | None, texts: list[str] | None) -> Mark:
        entry = self.entries[name]
        if texts is None:
            cause = Cause.NOT_TYPED if boxes_of(name, entry) else Cause.TO_MARK
            return replace(unmarked(entry["points"], cause), variant=place)
        if place is None:
            mark = unmarked(entry["points"], Cause.WHICH_VERSION)
        else:
            mark = self._judged(name, place, texts)
            # It may be the typist's slip, or an answer such as "log 3" that a person can read.
            if why := _unread(mark, texts):
                mark = mark.held(Cause.TYPED_UNREAD, why)
        pairs = zip(boxes_of(name, entry), texts, strict=True)
        as_typed = "\n".join(f"{box.label}: {text}" for box, text in pairs if text)
        return replace(mark, variant=place, answer=as_typed if len(texts) > 1 else texts[0])

    def _judged(self, name: str, place: int, texts: list[str]) -> Mark:
        exercise = self.exercises[name]
        try:
            texts = list(map(as_outline, texts)) if exercise.kind == Kind.TREE else texts
        except Unreadable as error:
            return exercise.mark(0, message=str(error))
        seen = dict(zip(exercise.variables, texts, strict=True))
        return exercise.judge(self.entries[name]["variants"][place], seen)

    def _doubt(self, version: str, answers: Answers) -> str:
        """Empty if the typed version can be trusted."""
        versions = self.versions | {version: self._places(version)} if version else self.versions
        odds = partial(self._odds, answers)
        better = which_version.better_version(odds, list(answers), versions, version)
        if not version:
            fits = f" The answers fit version {better}." if better else ""
            return f"The paper's version was not typed in.{fits}"
        if better:
            return f"The paper was typed in as version {version}, but fits version {better}."
        return ""

    def _odds(self, answers: Answers, name: str, place: int) -> float:
        variant = self.entries[name]["variants"][place]
        if self.entries[name]["kind"] != Kind.TREE:
            return which_version.odds_of_steps(variant, answers[name])
        judged = partial(self._judged, name, place, answers[name])
        return which_version.odds_of_tree(variant, answers[name][0], judged)


def _unread(mark: Mark, texts: list[str]) -> str:
    """What the judge could not read, if that cost marks."""
    if any(texts) and not mark.parts:
        return f"The tree, as it was typed in, cannot be read. {mark.message}"
    unread = [p for p in mark.parts if p["given"] and p["value"] is None and not p["credit"]]
    return " ".join(f"{p['label']}: {p['given']!r} cannot be read as an answer." for p in unread)
