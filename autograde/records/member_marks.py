"""Marks that one member of a group was given, in place of the group's."""

from dataclasses import replace

from msgspec import Struct

from autograde.course import Course
from autograde.model.marks import Mark, Result
from autograde.model.names import Cause
from autograde.records import stored
from autograde.records.fingerprints import digest
from autograde.records.hand_marks import INSTRUCTOR


class MemberMark(Struct, frozen=True):
    about: str  # a digest of the group's answer
    score: float
    out_of: float
    comment: str = ""


Marks = dict[str, dict[str, MemberMark]]  # by student, then by exercise
FILE = stored.ByLevel("member-marks.json", Marks)
load = FILE.load


def give(course: Course, level: str, student: str, exercise: str, new: MemberMark | None) -> None:
    """None takes it back."""
    marks = load(course, level)
    theirs = marks.pop(student, {})
    theirs.pop(exercise, None)
    if new:
        theirs[exercise] = new
    FILE.save(course, level, marks | {student: theirs} if theirs else marks)


def about(mark: Mark) -> str:
    return digest([mark.answer])


def laid_over(result: Result, own: dict[str, MemberMark]) -> Result:
    changed = {name: _as_given(result.marks[name], own[name]) for name in own.keys() & result.marks}
    return replace(result, marks=result.marks | changed)


def _as_given(mark: Mark, given: MemberMark) -> Mark:
    """It keeps its share when the exercise's points change."""
    score = round(given.score * mark.max_score / given.out_of, 6) if given.out_of else given.score
    comment = "\n\n".join(filter(None, [mark.comment, given.comment]))
    mark = replace(mark, score=score, awaits=None, by_hand=True, comment=comment, is_own=True)
    mark = replace(mark, ticks=[], marker=INSTRUCTOR, is_set=True)  # the ticks explain the group's
    return mark if given.about == about(mark) else mark.held(Cause.OWN_MARK)
