"""Export grades in one of the formats of `formats.py`, with what the instructor should know."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.model.wording import agreeing, counted, some
from autograde.records import assignment, downloads, gradebook, grades, pages
from autograde.records.grades import TOTAL, Grade
from autograde.reports import lms_tables
from autograde.reports.causes import for_staff
from autograde.reports.formats import FORMATS, Listing, status_in_words
from autograde.reports.lms_tables import LmsFormat, Request, named

DRAFTS = 'a draft; under [drafts] in course.toml, set the level to "count" or "missing"'


class Export(Struct, frozen=True):
    text: str
    notes: list[str]  # what the instructor should know of it
    results: dict[str, list[Result]] = {}  # what it was made from, by level


def export(
    course: Course, level: str, form: str, column: str, zeros: bool, points: float | None
) -> Export:
    """`form` is a key of FORMATS. With `zeros`, work that was not handed in scores 0."""
    chosen = FORMATS[form]
    _check_points(points, chosen)
    if level == TOTAL:
        maxima = grades.counted(course)
        results = {name: grades.marked(course, name) for name in maxima}
        given = grades.totals(course, maxima, results, zeros, column)
        notes = [f"The total counts {', '.join(maxima)}.", *_earlier_version(course, list(maxima))]
        notes += _unweighted(course, maxima)
    else:
        maxima = assignment.maxima(course, level)
        results = {level: grades.marked(course, level)}
        given = grades.of(course, level, results[level], zeros, column)
        notes = [*_stale_pages(course, level, results[level]), *_earlier_version(course, [level])]
    if zeros:
        notes += _unplaced(course, list(results))
    if isinstance(chosen, Listing):
        made = _listing(chosen, given, list(maxima))
    else:
        made = _for_lms(course, chosen, Request(level, given, sum(maxima.values()), column, points))
    return Export(made.text, [*made.notes, *_remarks(given), *notes], results)


def _listing(form: Listing, given: list[Grade], parts: list[str]) -> Export:
    notes = (
        list(_unknown(given, "has", "have", "an empty grade")) if form.omits_unknown_grades else []
    )
    return Export(form.write(given, parts), notes)


def _for_lms(course: Course, form: LmsFormat, request: Request) -> Export:
    table = lms_tables.table(course, form, request)
    notes = [*table.notes, *_unknown(request.grades, "is", "are", "left out")]
    return Export(lms_tables.as_csv(table.rows, quoting=form.quoting), notes)


def _check_points(points: float | None, form: Listing | LmsFormat) -> None:
    if points is None:
        return
    if not 0 < points < 1e9:
        raise CourseError(f"--points is {points:g}. Give a positive number.")
    if isinstance(form, Listing):
        raise CourseError("--points is for an LMS's column. Add --format with your LMS's name.")


def _unknown(given: list[Grade], one: str, several: str, fate: str) -> Iterator[str]:
    """How many have no grade to give, and then who, by cause."""
    unknown = [grade for grade in given if grade.final is None]
    if counts := Counter(map(status_in_words, unknown)):
        statuses = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
        verb = agreeing(len(unknown), one, several)
        yield f"{len(unknown)} of {counted(len(given), 'student')} {verb} {fate}: {statuses}."
    by_reason: dict[str, list[Grade]] = {}
    for grade in unknown:
        for reason in _reasons(grade):
            by_reason.setdefault(reason, []).append(grade)
    for reason, theirs in sorted(by_reason.items()):
        yield f"  {reason}: {named(theirs)}"


def _reasons(grade: Grade) -> list[str]:
    if grade.status == Status.UNREADABLE and Flag.NOT_MARKED in grade.flags:
        return ["unreadable (the grader failed; run `grade` again)"]
    if grade.status == Status.MISSING and Flag.UNPLACED in grade.flags:
        return ["missing (a file that `collect` could not place may be theirs)"]
    if grade.status == Status.MISSING and Flag.NOT_TYPED in grade.flags:
        return ["missing (their paper is neither typed in nor noted as absent)"]
    if grade.status != Status.GRADED:
        return [grade.status]
    reasons = list(map(for_staff, grade.causes))
    if grade.undecided_draft:
        reasons.append(DRAFTS)
    return [f"pending ({reason})" for reason in reasons]


def _remarks(given: list[Grade]) -> Iterator[str]:
    graded = [grade for grade in given if grade.status == Status.GRADED]
    if unsure := [grade.student.id for grade in graded if Flag.LATE_NO_TIME in grade.flags]:
        yield f"Late, but with no time for your policy to go by: {', '.join(unsure)}."
    if unjudged := sum(grade.lateness.unjudged for grade in graded):
        students = counted(unjudged, "student")
        yield f"Taken as on time, for lack of a due date or a time of hand-in: {students}."
    if moved := [grade for grade in graded if grade.lateness.by_former_section]:
        yield f"Judged by the later date of a section that they have left: {named(moved)}."
        yield f"  If they were never in it: {command('roster', 'FILE', '--all-term')}"
    if dropped := Counter(level for g in graded if not g.pending for level in g.dropped):
        counts = ", ".join(f"{level} for {count}" for level, count in sorted(dropped.items()))
        yield f"Dropped as a student's lowest: {counts}. The CSV says for whom."
    if scaled := [grade for grade in graded if grade.excused_from]:
        yield f"Excused from a level, so the others are scaled up: {named(scaled)}."


def _unplaced(course: Course, levels: list[str]) -> Iterator[str]:
    for level in levels:
        if names := list(map(repr, downloads.load(course, level).unplaced)):
            yield (
                f"{counted(len(names), 'file is', 'files are')} still unplaced in {level}: "
                f"{some(names)}. Check that none is the work of a student who was given 0."
            )


def _unweighted(course: Course, weights: dict[str, float]) -> Iterator[str]:
    for exam in course.exams:
        if exam in weights and exam not in course.settings.weights:
            yield (
                f"{exam} counts {weights[exam]:g}, as a lesson does. To change that, write "
                f"{exam} = 20, say, under [weights] in course.toml."
            )


def _earlier_version(course: Course, levels: list[str]) -> Iterator[str]:
    for level in levels:
        if gradebook.marked_by_earlier_version(course, level):
            yield f"An earlier dtcourse marked {level}. `{command('grade', level)}` marks it anew."


def _stale_pages(course: Course, level: str, results: list[Result]) -> Iterator[str]:
    if not pages.written(course, level):
        return
    if stale := pages.stale(course, level, results):
        yield (
            f"The feedback of {counted(len(stale), 'student')} is stale. "
            f"Run `{command('feedback', level)}` before you return it."
        )
