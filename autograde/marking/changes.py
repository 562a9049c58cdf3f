"""Whose marks have moved, and why. These are the marks that students get, by hand or not."""

from collections.abc import Mapping

from autograde import __version__
from autograde.course import Course
from autograde.marking import libraries
from autograde.model.errors import CourseError
from autograde.model.marks import Mark, Result
from autograde.model.names import Status
from autograde.model.wording import some
from autograde.records import gradebook
from autograde.records.entry import Marked

COLUMNS = ["Student", "Was", "Now", "Why"]


def before_grading(course: Course, level: str) -> list[Result]:
    """Nothing, if the level is in such a state that `grade` must first mend it."""
    try:
        return gradebook.as_last_graded(course, level) if gradebook.stored(course, level) else []
    except CourseError:
        return []


def cause(stored: gradebook.Stored, marked: Marked, key: str) -> str:
    """Why the work was marked again. Of several changes, any may be what moved a mark."""
    if stored.row["digest"] != marked.submission.digest:
        return "New submission"
    if stored.result.marked_with != marked.result.marked_with:
        return "Other partners"
    if stored.result.numbers_of != marked.result.numbers_of:
        return "Other numbers"
    causes = libraries.changes(stored.result.libraries, marked.result.libraries)
    if stored.row["version"] != __version__:
        causes.append("New dtcourse")
    if stored.row["key"] != key or not causes:
        causes.insert(0, "Key or limits changed")
    return ", ".join(causes)


def rows(before: list[Result], after: list[Result], causes: Mapping[str, str]) -> list[list[str]]:
    """`causes` is by whose folder holds the work. Work that is new has no mark to move."""
    earlier = {result.student: result for result in before if result.status != Status.MISSING}
    pairs = [(earlier[new.student], new) for new in after if new.student in earlier]
    return [_row(old, new, causes.get(new.holder)) for old, new in pairs if _between(old, new)]


def _row(old: Result, new: Result, cause: str | None) -> list[str]:
    why = ": ".join(filter(None, [cause, _between(old, new)]))
    if new.status != Status.GRADED:
        why = f"The work is now {new.status}"
    was = "pending" if old.pending and not new.pending else _points(old.score)
    now = "pending" if new.pending and not old.pending else _points(new.score)
    return [new.student, was, now, why]


def new_maximum(before: list[Result], after: list[Result]) -> list[str]:
    """An LMS gets a share of the level's points, which may fall although no score does."""
    earlier = {result.student: result for result in before if _out_of(result)}
    pairs = [(earlier[new.student], new) for new in after if new.student in earlier]
    pairs = [(old, new) for old, new in pairs if _out_of(new) not in (0, _out_of(old))]
    if not pairs:
        return []
    known = [(old, new) for old, new in pairs if not (old.pending or new.pending)]
    lower = [new.student for old, new in known if _share(new) < _share(old)]
    was, now = map(_out_of, pairs[0])
    line = f"The maximum goes from {was:g} to {now:g}."
    if lower:
        line += (
            f" Students whose percentage falls, and so their grade in an LMS: {len(lower)}"
            f" ({some(lower)}). `keep` does not prevent that."
        )
    return [line]


def _out_of(result: Result) -> float:
    return round(sum(mark.max_score for mark in result.marks.values()), 6)


def _share(result: Result) -> float:
    return round((result.score or 0) / _out_of(result), 4)


def _between(old: Result, new: Result) -> str:
    changes = []
    for name in new.marks | old.marks:
        was = _shown(old.marks.get(name))
        now = _shown(new.marks.get(name))
        if was != now:
            changes.append(f"{name} {was} → {now}")
    return "; ".join(changes)


def _shown(mark: Mark | None) -> str:
    if mark and mark.pending:
        return "pending"
    return _points(mark.score if mark else None)


def _points(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"
