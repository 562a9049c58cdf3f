"""Saving what markers typed: all of it, or on a fault or a conflict none."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.course import Course
from autograde.marking.by_hand import opinions, outcome, refs, rewording, typed
from autograde.marking.by_hand.typed import Typed
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Mark, Result
from autograde.model.names import Status
from autograde.model.rubric import Rubric, is_same_score, middle
from autograde.model.wording import counted
from autograde.records import assignment, gradebook, grades, piles, remedies, roster
from autograde.records.entry import Given, Ledger, Opinions
from autograde.records.hand_marks import about_answer
from autograde.records.rubrics import Rubrics

IF_BACK = "It will count if the earlier answer comes back."
STILL_OPEN = "{} seems to be open. If it has unsaved marks, save it and run this again."


@dataclass(frozen=True)
class Target:
    """The work that a row is about."""

    student: str
    exercise: str
    points: float
    about: str
    mark: Mark | None  # as it stands; None if that answer is no longer the one handed in


@dataclass(frozen=True)
class Reading:
    level: str
    rubrics: Rubrics
    keep_saved: bool
    team: set[str]  # the markers who have a page now

    def refuse(self, row: Typed, target: Target, saved: Mark, score: float) -> None:
        """The row differs from a mark that its marker never saw."""
        if self.keep_saved:
            return
        settle = command("override", self.level, target.student, target.exercise, f"{score:g}")
        raise CourseError(
            f"{row.place} is marked differently from the {saved.score:g} that was saved after this "
            f"{'page' if row.page else 'sheet'} was made. Let it win with `{settle}`, or keep the "
            "saved mark by adding --keep-saved. Nothing was saved."
        )


def read_sheets(
    course: Course, level: str, paths: list[Path], keep_saved: bool = False, reworded: bool = False
) -> list[str]:
    """With `keep_saved`, a row that differs from a mark which its marker never saw gives way."""
    paths = files_to_read(course, level, paths)
    rows = typed.unread(course, level, paths)
    before = grades.to_mark(course, level)
    by_target, lines = _sorted_out(course, level, before, rows)
    ledger = Ledger(course, level)
    team = {pile.marker for pile in piles.load(course, level).piles}
    reading = Reading(level, ledger.rubrics, keep_saved, team)
    given: list[Given | Opinions] = []
    marked = 0
    for target, theirs in by_target:
        new = _decided(reading, target, theirs)
        given += new
        lines += _flagged_without_mark(target, theirs, ledger.rubrics[target.exercise])
        marked += bool(target.mark) and any(map(_holds_a_mark, new))
    ledger.give(given, [row.note for row in rows])
    if reworded:
        lines += rewording.accept(course, level)
    after = grades.to_mark(course, level) if given or reworded else before
    lines += outcome.lines(course, level, before, after)
    lines += still_open(paths)
    if reworded and not rows:
        return lines
    if not paths:
        return [*lines, f"No sheet or saved file lies in {piles.folder(course, level)}."]
    return [*lines, f"Saved {counted(marked, 'mark')} from {counted(len(paths), 'file')}."]


def override(
    course: Course, level: str, who: str, exercise: str, mark: str, comment: str | None
) -> str:
    student = roster.find(course, who).id
    maxima = assignment.maxima(course, level)
    if exercise not in maxima:
        raise CourseError(f"{level} has no exercise {exercise!r}, only: {', '.join(maxima)}.")
    score = None if mark == typed.TAKE_BACK else typed.score_in(mark, maxima[exercise], exercise)
    Ledger(course, level).give([Given(student, exercise, score, comment)])
    if caveat := if_credited(course, level, exercise):
        return f"Saved.{caveat}"
    if not course.folder("submitted", student, level).is_dir():
        return "Saved. Missing work counts only once all their exercises have marks."
    stored = gradebook.stored_of(course, level, student)
    if stored and stored.result.status == Status.UNREADABLE:
        return "Saved. Unreadable work counts only once all their exercises have marks."
    return "\n".join(["Saved.", *outcome.on_twins(course, level, student, exercise)])


def if_credited(course: Course, level: str, exercise: str) -> str:
    if exercise not in remedies.load(course, level).credited:
        return ""
    undo = command("credit", level, exercise, "--undo")
    return f" Everyone has full marks for {exercise}, so this counts only after `{undo}`."


def files_to_read(course: Course, level: str, named: list[Path]) -> list[Path]:
    if not named:
        return [*typed.files_of(course, level), *typed.kept_since_backup(course, level)]
    named = [file for path in named for file in (typed.files_in(path) if path.is_dir() else [path])]
    if not named:
        raise CourseError("That folder holds no sheet, and no file that a page has saved.")
    if all(map(typed.is_page, named)):
        raise CourseError(
            f"{named[0]} is the page itself, which holds no marks. Its marker must press Save on "
            "it, and send you the .csv file that this downloads."
        )
    return list(filter(typed.may_hold_marks, named))


def _flagged_without_mark(target: Target, rows: list[Typed], rubric: Rubric) -> list[str]:
    """No opinion keeps such a flag, so it is told as it is read."""
    return [
        f"{target.student}, {target.exercise}: flagged for you by {marker}, with no mark."
        for marker, (row, opinion) in opinions.newest(rows, rubric).items()
        if opinion is None and row.page and row.page.is_flagged
    ]


def _holds_a_mark(new: Given | Opinions) -> bool:
    return isinstance(new, Given) or new.comment is not None or any(new.by_marker.values())


def still_open(paths: list[Path]) -> list[str]:
    return [STILL_OPEN.format(path.name) for path in paths if _is_open(path)]


def _is_open(sheet: Path) -> bool:
    """Excel and LibreOffice each keep a lock file beside it."""
    locks = (f"~${sheet.name}", f".~lock.{sheet.name}#")
    return any(sheet.with_name(lock).exists() for lock in locks)


def _sorted_out(
    course: Course, level: str, results: list[Result], rows: list[Typed]
) -> tuple[list[tuple[Target, list[Typed]]], list[str]]:
    """The rows by what they are about, and a line for each that counts for nothing now."""
    maxima = assignment.maxima(course, level)
    current = {
        target.about: target
        for result in results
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
        elif ref.whose in owners and (row.mark or row.page):
            student, name = owners[ref.whose]
            targets[ref.about] = Target(student, name, maxima[name], ref.about, None)
            lines.append(f"{row.place} is left out: {student} has another answer now. {IF_BACK}")
        else:
            lines.append(f"{row.place} is left out: it fits no answer now handed in for {level}.")
            continue
        grouped[ref.about].append(row)
    return [(targets[about], theirs) for about, theirs in grouped.items()], list(
        dict.fromkeys(lines)
    )


def _target(student: str, exercise: str, mark: Mark) -> Target:
    about = about_answer(student, exercise, mark.answer)
    return Target(student, exercise, mark.max_score, about, mark)


def _decided(reading: Reading, target: Target, rows: list[Typed]) -> list[Given | Opinions]:
    """What pages say of an answer, and then what sheets say of it."""
    from_sheets = [row for row in rows if not row.page]
    if len(from_sheets) == len(rows):
        return _agreed(reading, target, rows)
    newest = opinions.newest(rows, reading.rubrics[target.exercise])
    saved = target.mark
    for row, opinion in newest.values():
        if opinion is None or row.page and row.page.is_shared:
            continue
        for other in (other for other in from_sheets if other.mark):
            if not is_same_score(other.score(target.points), opinion.score):
                raise typed.differently(row, other)
        if saved and saved.is_set and not saved.pending:
            known = [saved.score, *(o.score for o in saved.opinions if o.marker == row.marker)]
            if not any(is_same_score(score, opinion.score) for score in known):
                reading.refuse(row, target, saved, opinion.score)
    by_marker = {marker: opinion for marker, (_, opinion) in newest.items()}
    rubric = reading.rubrics[target.exercise]
    if rubric.rescored(filter(None, by_marker.values())):
        by_marker = dict.fromkeys(opinions.outdated(saved, rubric, reading.team)) | by_marker
    new = Opinions(target.student, target.exercise, target.about, by_marker)
    counting = middle([opinion for opinion in by_marker.values() if opinion])
    if from_sheets and counting and saved and not saved.is_set:  # as if read one after the other
        saved = replace(saved, score=counting.score, by_hand=True, awaits=None)
        saved = replace(saved, comment=counting.comment, opinions=[counting])
    return [new, *_agreed(reading, replace(target, mark=saved), from_sheets)]


def _agreed(reading: Reading, target: Target, rows: list[Typed]) -> list[Given | Opinions]:
    """A row may replace a saved mark or comment only if its marker saw that, or typed it."""
    if not rows:
        return []
    known = rows
    rows = _latest(rows)
    score = _score(target, rows[0])
    for row in rows[1:]:
        if not math.isclose(_score(target, row), score):
            raise typed.differently(row, rows[0])
    comments = [row.comment for row in rows]
    saved = target.mark
    if saved and saved.by_hand and not saved.pending and not _knew(target, saved, known):
        if not is_same_score(saved.score, score):
            reading.refuse(rows[0], target, saved, score)
            return []
        comments.insert(0, saved.comment)
    elif saved and any(row.before for row in rows):
        own = next(row.before[1] for row in rows if row.before)
        comments[:0] = [text for text in saved.comment.split("\n\n") if own and text not in own]
    comment = "\n\n".join(dict.fromkeys(filter(None, comments)))
    said = comment if any(row.comment for row in rows) else None
    is_from_page = saved and saved.opinions and not saved.is_set and not saved.pending
    if saved and is_from_page and is_same_score(saved.score, score):  # so its ticks still hold
        return [Opinions(target.student, target.exercise, target.about, {}, said)]
    marker = " and ".join(sorted({row.marker for row in rows}))
    return [Given(target.student, target.exercise, score, said, target.about, marker)]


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
    return row.score(target.points)


def _knew(target: Target, saved: Mark, rows: list[Typed]) -> bool:
    known = []
    for row in rows:
        ref = refs.parse(row.ref)
        if row.before and row.before[0]:
            known.append(typed.in_points(row.before[0], row, target.points))
        elif ref.saved is not None:
            known.append(ref.saved * target.points / (ref.out_of or target.points or 1))
    return any(math.isclose(score, saved.score or 0, abs_tol=1e-4) for score in known)
