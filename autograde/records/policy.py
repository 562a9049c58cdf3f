"""The late penalty and the levels' weights."""

import math
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from autograde.course import Course
from autograde.model.errors import CourseError
from autograde.model.lms import Lms
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.model.settings import Late
from autograde.model.times import local
from autograde.model.wording import duration
from autograde.records import deadlines, downloads, groups, hand_in_times

PROJECT_WEIGHT = 2.0
LESSON_WEIGHT = 3.6  # with five lessons and the project, 20 in all
MARK_LATE_WORK = (Lms.CANVAS, Lms.MOODLE)  # their downloads say who was late
MARKED_LATE = "Marked late by the LMS, with no time"


class Lateness(Struct, frozen=True):
    percent: float = 0.0  # of the score
    note: str = ""  # empty for work that is on time
    unsure: bool = False  # the policy needs a time that the LMS did not give
    unjudged: bool = False  # there is a penalty, but nothing says whether this work was late
    by_former_section: bool = False  # by their present section's date, it might be later


def lateness(course: Course, level: str) -> Callable[[Result], Lateness]:
    if course.has_exam(level):
        return lambda result: Lateness()
    rule = course.settings.late
    download = downloads.load(course, level)
    dates = deadlines.load(course, level)
    needs_dates = rule.deducts and download.lms not in MARK_LATE_WORK
    has_dates = dates.due or course.settings.due or course.settings.sections
    if needs_dates and not has_dates and course.submitters(level):
        raise CourseError(
            f"course.toml: [late] sets a penalty, but {level} has no due date, so nothing would "
            f"be deducted. Write {level} = 2026-03-04 23:59:00 under [due], or remove the penalty."
        )
    grouping = groups.load(course, level, download)
    listed = hand_in_times.load(course, level, download, grouping)

    def judge(result: Result) -> Lateness:
        if result.status == Status.MISSING:
            return Lateness()
        receipt = download.receipts.get(result.holder, downloads.Receipt())
        time = _handed_in(result, receipt, course.settings.clock) or listed.get(result.holder)
        members = grouping.of(result.student).members
        deadline = dates.of(members)
        if time and deadline:
            moved = rule.deducts and result.student in dates.moved
            return replace(_by_time(rule, time - deadline), by_former_section=moved)
        if receipt.late:
            # The LMS judged one member, by its own date for them.
            has_longer = deadline != dates.of([result.holder]) or result.holder in dates.moved
            return _by_marker(rule, has_longer or not dates.extended.keys().isdisjoint(members))
        return Lateness(unjudged=needs_dates)

    return judge


def weights(course: Course, levels: list[str]) -> dict[str, float]:
    chosen = {"6-project": PROJECT_WEIGHT} | course.settings.weights
    return {level: chosen.get(level, LESSON_WEIGHT) for level in levels}


def _handed_in(result: Result, receipt: downloads.Receipt, clock: tzinfo) -> datetime | None:
    if receipt.timestamp == f"{result.timestamp} UTC":
        return local(datetime.fromisoformat(receipt.time), clock)
    return result.handed_in_at and local(result.handed_in_at, clock)


def _by_time(rule: Late, delay: timedelta) -> Lateness:
    minutes = delay // timedelta(minutes=1)
    if minutes <= rule.grace_minutes:
        return Lateness()
    days = math.ceil(minutes / (24 * 60))
    return _late(rule, days, f"Handed in {duration(minutes)} late")


def _by_marker(rule: Late, extended: bool) -> Lateness:
    """With a marker alone, nobody knows how late it was, or whether an extension covers it."""
    if extended:
        return _late(Late(), 0, MARKED_LATE, unsure=True)
    return _late(rule, 0, MARKED_LATE, unsure=bool(rule.percent_a_day or rule.grace_minutes))


def _late(rule: Late, days: int, how: str, unsure: bool = False) -> Lateness:
    percent = min(rule.flat_percent + days * rule.percent_a_day, rule.most_percent, 100)
    cost = f"{percent:g}% of the score is deducted" if percent else "nothing is deducted"
    return Lateness(percent, f"{how}: {cost}.", unsure)
