"""Saving what markers typed: all of it, or on a fault or a conflict none."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.course import Course
from autograde.marking.by_hand import refs, typed
from autograde.marking.by_hand.typed import Typed
from autograde.model import windows
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Mark
from autograde.model.names import Status
from autograde.records import assignment, gradebook, grades, remedies, roster
from autograde.records.entry import Given, Ledger
from autograde.records.hand_marks import about_answer

TAKE_BACK = "auto"
STILL_OPEN = "{} seems to be open. If it has unsaved marks, save it and run this again."


@dataclass(frozen=True)
class Target:
    """The work that a row is about."""

    student: str
    exercise: str
    points: float
    about: str
    mark: Mark | None  # as it stands; None if that answer is no longer the one handed in


def read_sheets(course: Course, level: str, paths: list[Path]) -> list[str]:
    paths = paths or [*_sheets_of(course, level), *typed.kept_since_backup(course, level)]
    paths = [path for path in paths if not _is_clutter(path)]
    rows = typed.unread(course, level, paths)
    by_target, lines = _sorted_out(course, level, rows)
    given = [_agreed(level, target, theirs) for target, theirs in by_target]
    read = [(row.sheet, row.ref, row.mark, row.comment) for row in rows]
    Ledger(course, level).give(given, read)
    current = [(t, new) for (t, _), new in zip(by_target, given, strict=True) if t.mark]
    lines += [line for target, new in current if (line := _change(target, new))]
    lines += [STILL_OPEN.format(path.name) for path in paths if _is_open(path)]
    return [*lines, f"Saved {len(current)} marks from {len(paths)} sheets."]


def override(
    course: Course, level: str, who: str, exercise: str, mark: str, comment: str | None
) -> str:
    student = roster.find(course, who).id
    maxima = assignment.maxima(course, level)
    if exercise not in maxima:
        raise CourseError(f"{level} has no exercise {exercise!r}, only: {', '.join(maxima)}.")
    score = None if mark == TAKE_BACK else typed.score_in(mark, maxima[exercise], exercise)
    Ledger(course, level).give([Given(student, exercise, score, comment)])
    if exercise in remedies.load(course, level).credited:
        undo = command("credit", level, exercise, "--undo")
        return f"Saved. Everyone has full marks for {exercise}, so this counts only after `{undo}`."
    if not course.folder("submitted", student, level).is_dir():
        return "Saved. Missing work counts only once all their exercises have marks."
    stored = gradebook.stored_of(course, level, student)
    if stored and stored.result.status == Status.UNREADABLE:
        return "Saved. Unreadable work counts only once all their exercises have marks."
    return "Saved."


def _sheets_of(course: Course, level: str) -> list[Path]:
    """Without the lock files that editors leave beside them."""
    folder = course.root / "marking" / level
    return sorted(path for path in folder.glob("[!.~]*") if path.is_file())


def _is_clutter(path: Path) -> bool:
    return any(map(path.match, windows.LEFT_BEHIND))


def _is_open(sheet: Path) -> bool:
    """Excel and LibreOffice each keep a lock file beside it."""
    locks = (f"~${sheet.name}", f".~lock.{sheet.name}#")
    return any(sheet.with_name(lock).exists() for lock in locks)


def _sorted_out(
    course: Course, level: str, rows: list[Typed]
) -> tuple[list[tuple[Target, list[Typed]]], list[str]]:
    """The rows by what they are about, and a line for each that counts for nothing now."""
    maxima = assignment.maxima(course, level)
    current = {
        target.about: target
        for result in grades.marked(course, level)
        for name, mark in result.marks.items()
        if (target := _target(result.student, name, mark))
    }
    owners = {refs.whose(s, name): (s, name) for s in roster.everyone(course) for name in maxima}
    targets: dict[str, Target] = {}
    grouped = defaultdict[str, list[Typed]](list)
    lines = []
    for row in rows:
        ref = refs.parse(row.ref)
        if ref.about in current:
            targets[ref.about] = current[ref.about]
        elif ref.whose in owners and row.mark:
            student, name = owners[ref.whose]
            targets[ref.about] = Target(student, name, maxima[name], ref.about, None)
            lines.append(f"{row.place} is left out: {student} has another answer now. It is kept.")
        else:
            lines.append(f"{row.place} is left out: it fits no answer now handed in for {level}.")
            continue
        grouped[ref.about].append(row)
    return [(targets[about], theirs) for about, theirs in grouped.items()], lines


def _target(student: str, exercise: str, mark: Mark) -> Target:
    about = about_answer(student, exercise, mark.answer)
    return Target(student, exercise, mark.max_score, about, mark)


def _agreed(level: str, target: Target, rows: list[Typed]) -> Given:
    """A row may replace a saved mark or comment only if its marker saw that, or typed it."""
    known = rows
    rows = _latest(rows)
    score = _score(target, rows[0])
    for row in rows[1:]:
        if not math.isclose(_score(target, row), score):
            raise CourseError(
                f"{row.place} is marked differently in {rows[0].place}. "
                "Clear one. Nothing was saved."
            )
    comments = [row.comment for row in rows]
    saved = target.mark
    if saved and saved.by_hand and not saved.pending and not _knew(target, saved, known):
        if not math.isclose(saved.score or 0, score):
            settle = command("override", level, target.student, target.exercise, f"{score:g}")
            raise CourseError(
                f"{rows[0].place} is marked differently from the {saved.score:g} that was saved "
                f"after this sheet was made. Clear the row, or let it win with `{settle}`. "
                "Nothing was saved."
            )
        comments.insert(0, saved.comment)
    elif saved and any(row.before for row in rows):
        own = next(row.before[1] for row in rows if row.before)
        comments[:0] = [text for text in saved.comment.split("\n\n") if own and text not in own]
    comment = "\n\n".join(dict.fromkeys(filter(None, comments)))
    is_typed = any(row.comment for row in rows)
    return Given(
        target.student, target.exercise, score, comment if is_typed else None, target.about
    )


def _latest(rows: list[Typed]) -> list[Typed]:
    """A sheet that was kept aside gives way to those made after it, and passes its comment on."""
    in_order = sorted(rows, key=lambda row: refs.parse(row.ref).edition)
    last = refs.parse(in_order[-1].ref).edition
    outdated = [row for row in in_order if row.is_kept and refs.parse(row.ref).edition < last]
    comment = next((row.comment for row in reversed(outdated) if row.comment), "")
    mark = next((row.mark for row in reversed(outdated) if row.mark), "")
    latest = [row for row in rows if row not in outdated]
    return [replace(r, mark=r.mark or mark, comment=r.comment or comment) for r in latest]


def _score(target: Target, row: Typed) -> float:
    saved = target.mark
    if not row.mark and saved and saved.score is not None and not saved.pending:
        return saved.score  # only the comment is new
    if not row.mark:
        raise CourseError(f"{row.place} has a comment and no mark. Give it one. Nothing was saved.")
    return _in_points(target, row, row.mark)


def _in_points(target: Target, row: Typed, text: str) -> float:
    """The exercise's points may have changed since the sheet was made."""
    out_of = refs.parse(row.ref).out_of or target.points
    score = typed.score_in(text, out_of, row.place)
    return score if out_of == target.points else round(score * target.points / out_of, 6)


def _knew(target: Target, saved: Mark, rows: list[Typed]) -> bool:
    known = []
    for row in rows:
        ref = refs.parse(row.ref)
        if row.before and row.before[0]:
            known.append(_in_points(target, row, row.before[0]))
        elif ref.saved is not None:
            known.append(ref.saved * target.points / (ref.out_of or target.points or 1))
    return any(math.isclose(score, saved.score or 0, abs_tol=1e-4) for score in known)


def _change(target: Target, new: Given) -> str:
    old = target.mark
    if old and old.by_hand and not old.pending and old.score != new.score:
        return f"{target.student}, {target.exercise}: {old.score:g} is now {new.score:g}."
    return ""
