"""Read when each student handed in, from a table that an LMS, a form or a person made."""

from datetime import datetime, timedelta
from pathlib import Path

from autograde.course import Course
from autograde.intake import tables
from autograde.intake.rosters import naming
from autograde.intake.written_times import Reader, Unclear
from autograde.model.errors import CourseError

# Folded headings. The first that a file has is used.
TIMES = """submitted submittedat submissiontime submitteddate submissiondate datesubmitted
timesubmitted submittedon submissiontimestamp handedin lastmodifiedsubmission timestamp
datetime date time""".split()  # noqa: SIM905
DATES_AND_TIMES = {"date": "time", "submissiondate": "submissiontime"}
DATES_AND_TIMES |= {"datesubmitted": "timesubmitted"}
ASSIGNMENTS = ["assignmentname", "assignment", "assignmentid"]
NO_TIME = {"", "-", "--", "n/a", "none", "null", "missing", "not submitted", "no submission"}
FAR = timedelta(days=21)  # from the due date. Swapping day and month moves a date by 27 or more
Rows = dict[str, dict[str, str]]  # by the words that name each


def read(
    course: Course, path: Path, day_first: bool | None, near: datetime | None
) -> tuple[dict[str, list[datetime]], list[str]]:
    """Each student's times, and how the file names those who are not on the roster."""
    table = tables.table(path, TIMES, naming.HEADINGS)
    naming.require_students(path, table)
    rows = {f"{path}, row {number}": row for number, row in table.by_heading().items()}
    rows = {where: row for where, row in rows.items() if _text(row) and naming.called(row)}
    _require_one_assignment(path, rows)
    texts = list(map(_text, rows.values()))
    reader = Reader(texts, day_first, course.settings.clock, near)
    if near and day_first is not None:
        other = Reader(texts, not day_first, course.settings.clock, near)
        _require_likely_order(path, texts, reader, other, near)
    students = naming.Class(course)
    times: dict[str, list[datetime]] = {}
    strangers = []
    for where, row in rows.items():
        try:
            time = reader.read(_text(row))
        except Unclear as cause:
            raise CourseError(f"{where}: {_text(row)!r} {cause} Nothing was changed.") from None
        if student := students.find(row, where):
            times.setdefault(student.id, []).append(time)
        else:
            strangers.append(naming.called(row))
    _require_times(path, [time for theirs in times.values() for time in theirs])
    return times, list(dict.fromkeys(strangers))


def _text(row: dict[str, str]) -> str:
    """The date and the time of day may have a column each."""
    key = next(key for key in TIMES if key in row)
    text = row[key]
    for date, time in DATES_AND_TIMES.items():
        if key in (date, time) and row.get(date) and row.get(time):
            day = row[date].removesuffix(" 00:00:00")  # a spreadsheet's date
            text = day if ":" in day else f"{day} {row[time]}"
    return "" if text.casefold() in NO_TIME else text


def _require_likely_order(
    path: Path, texts: list[str], asked: Reader, other: Reader, due: datetime
) -> None:
    """Refuse an order of day and month if the other puts more of the dates near the due date."""

    def far(reader: Reader) -> dict[str, datetime]:
        times = {text: reader.read(text) for text in texts}
        return {text: t for text, t in times.items() if abs(t.date() - due.date()) > FAR}

    try:
        as_asked = far(asked)
        otherwise = far(other)
    except Unclear:
        return
    if len(otherwise) < len(as_asked):
        text = next(text for text in as_asked if text not in otherwise)
        given, better = ("day", "month") if asked.day_first else ("month", "day")
        raise CourseError(
            f"{path}: with --{given}-first, {text!r} is {as_asked[text]:%d %b %Y}, but the work "
            f"was due on {due:%d %b %Y}. The dates fit --{better}-first. If they are right as they "
            f"were read, write them as {as_asked[text]:%Y-%m-%d %H:%M}. Nothing was changed."
        )


def _require_one_assignment(path: Path, rows: Rows) -> None:
    for key in ASSIGNMENTS:
        names = sorted({row[key] for row in rows.values() if row.get(key)})
        if len(names) > 1:
            raise CourseError(
                f"{path} has the times of several assignments, such as {names[0]!r} and "
                f"{names[1]!r}. Keep only this level's rows."
            )


def _require_times(path: Path, times: list[datetime]) -> None:
    if not times:
        raise CourseError(f"{path} has no time for anybody who is on the roster. Check the file.")
    if len(times) > 1 and all(f"{time:%H%M%S}" == "000000" for time in times):
        raise CourseError(f"{path} has dates, but each time of day is 00:00. Add the times.")
