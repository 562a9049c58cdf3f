"""Due dates, extensions, the late penalty and level weights, as `course.toml` sets them."""

import difflib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from autograde.course import Course, CourseError
from autograde.model.marks import Result
from autograde.records import downloads, roster

SETTINGS = ["timezone", "due", "late", "extensions", "weights"]
LATE = {"flat_percent": 0.0, "percent_a_day": 0.0, "most_percent": 100.0, "grace_minutes": 0.0}
PROJECT_WEIGHT, LESSON_WEIGHT = 2.0, 3.6  # with five lessons, 20 in all


@dataclass(frozen=True)
class Lateness:
    percent: float = 0.0  # of the score
    note: str = ""  # empty for work that is on time
    unsure: bool = False  # the policy needs a time that the LMS did not give


def zone(course: Course) -> tzinfo:
    name = course.settings.get("timezone")
    try:
        return UTC if name is None else ZoneInfo(name)
    except (KeyError, ValueError, TypeError, OSError):
        raise _fault("timezone", name, 'a zone such as "Europe/London"') from None


def moment(text: str) -> datetime | None:
    """A date and time in any spelling with one meaning. A bare date lasts to its last minute."""
    from dateutil.parser import parse

    text += "" if re.search(r"(?i):|\d ?[ap]m", text) else " 23:59"
    year_first = re.match(r"\d{4}\D", text)  # dateutil would swap day and month even here
    try:
        one = parse(text, default=datetime(2000, 1, 1))
        other = parse(text, default=datetime(2004, 3, 3), dayfirst=not year_first)
    except (ValueError, OverflowError):
        return None
    return one if one == other else None


def lateness(course: Course, level: str) -> Callable[[Result], Lateness]:
    rule, clock = _late_rule(course), zone(course)
    receipts, extensions = downloads.load(course, level).receipts, _extensions(course, level)
    dates = _by_level(course, "due")
    due = _deadline(course, f"due.{level}", dates[level]) if level in dates else None

    def judge(result: Result) -> Lateness:
        receipt = receipts.get(result.student, downloads.Receipt())
        deadline, time = extensions.get(result.student, due), _handed_in(result, receipt, clock)
        if time and deadline:
            minutes = (time - deadline) // timedelta(minutes=1)
            how = f"Handed in {minutes // 60} h {minutes % 60} min late"
            days = math.ceil(minutes / (24 * 60))
            return _late(rule, days, how) if minutes > rule["grace_minutes"] else Lateness()
        # With a marker alone, nobody knows how late it was, or whether an extension covers it.
        extended, how = result.student in extensions, "Marked late by the LMS, with no time"
        unsure = extended or bool(rule["percent_a_day"] or rule["grace_minutes"])
        return _late(LATE if extended else rule, 0, how, unsure) if receipt.late else Lateness()

    return judge


def late_note(course: Course, level: str) -> Callable[[Result], str]:
    judge = lateness(course, level)
    return lambda result: judge(result).note


def weights(course: Course, levels: list[str]) -> dict[str, float]:
    chosen = {"6-project": PROJECT_WEIGHT} | _by_level(course, "weights")
    return {n: _amount(f"weights.{n}", chosen.get(n, LESSON_WEIGHT)) for n in levels}


def _handed_in(result: Result, receipt: downloads.Receipt, clock: tzinfo) -> datetime | None:
    if receipt.timestamp == f"{result.timestamp} UTC":
        return local(datetime.fromisoformat(receipt.time), clock)
    stamp = result.timestamp
    return local(datetime.fromisoformat(f"{stamp}Z"), clock) if stamp else None


def local(time: datetime, clock: tzinfo) -> datetime:
    """Two such times subtract by the wall clock: a day stays a day when the clocks change."""
    return time.astimezone(clock) if time.tzinfo else time.replace(tzinfo=clock)


def _late(rule: dict[str, float], days: int, how: str, unsure: bool = False) -> Lateness:
    percent = min(rule["flat_percent"] + days * rule["percent_a_day"], rule["most_percent"], 100)
    cost = f"{percent:g}% of the score is deducted" if percent else "nothing is deducted"
    return Lateness(percent, f"{how}: {cost}.", unsure)


def _late_rule(course: Course) -> dict[str, float]:
    rule = LATE | _table("late", course.settings.get("late", {}))
    # A misspelt setting would otherwise change marks in silence.
    for key in course.settings.keys() - SETTINGS:
        if meant := difflib.get_close_matches(key.lower(), SETTINGS, cutoff=0.75):
            raise CourseError(f"course.toml has no setting {key!r}. Write {meant[0]!r}.")
    for key in rule.keys() - LATE:
        raise CourseError(f"course.toml has no setting late.{key}. Use: {', '.join(LATE)}.")
    return {key: _amount(f"late.{key}", value) for key, value in rule.items()}


def _extensions(course: Course, level: str) -> dict[str, datetime]:
    dates = _table(f"extensions.{level}", _by_level(course, "extensions").get(level, {}))
    students, found = roster.by_any_id(roster.everyone(course).values()), {}
    for typed, date in dates.items():
        if len(named := students.get(typed.casefold(), [])) != 1:
            raise _fault(f"extensions.{level}", typed, "a student's ID, in quotes")
        found[named[0].id] = _deadline(course, f"extensions.{level}.{typed}", date)
    return found


def _deadline(course: Course, key: str, value: Any) -> datetime:
    if "timezone" not in course.settings:
        raise CourseError(f"course.toml sets {key} but no timezone. Set it at the top of the file.")
    if not (time := moment(str(value))):
        raise _fault(key, value, "a date with one meaning, such as 2026-03-04 23:59:00")
    return local(time, zone(course))


def _by_level(course: Course, name: str) -> dict[str, Any]:
    table = _table(name, course.settings.get(name, {}))
    for key in table.keys() - course.levels:
        raise _fault(f"[{name}]", key, f"one of {', '.join(course.levels)}")
    return table


def _table(key: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _fault(key, value, f"a table, under a line [{key}]")
    return value


def _amount(key: str, value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise _fault(key, value, "a number from 0 up, without quotes")
    return value


def _fault(key: str, value: Any, wanted: str) -> CourseError:
    return CourseError(f"course.toml: {key} has {str(value)!r}. Write {wanted}.")
