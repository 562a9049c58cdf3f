"""Giving, listing and taking back the times of hand-ins whose download had none."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from autograde.course import Course
from autograde.intake import time_lists
from autograde.model.errors import CourseError
from autograde.model.times import local
from autograde.model.wording import agreeing, counted, some
from autograde.records import assignment, deadlines, downloads, groups, hand_in_times
from autograde.records.hand_in_times import FIRST, HandIns

MINUTE = timedelta(minutes=1)


def give(course: Course, level: str, path: Path, day_first: bool | None) -> list[str]:
    if not course.settings.timezone:
        raise CourseError(
            "course.toml has no timezone, so the times could be on any clock. "
            'Write one at the top of the file, as in timezone = "Europe/London".'
        )
    times, strangers = time_lists.read(course, path, day_first, deadlines.stated(course, level))
    hand_ins = hand_in_times.hand_ins(course, level, downloads.load(course, level))
    known = _times(course, level)
    new = {
        student: _about(hand_ins.get(student), _in_order(course, theirs), known.get(student))
        for student, theirs in times.items()
    }
    earlier = hand_in_times.given(course, level)
    earlier = earlier[:-1] if earlier[-1:] == [new] else earlier
    hand_in_times.save(course, level, [*earlier, new])
    lines = [f"Students with a time in the file: {len(new)}."]
    if strangers:
        lines.append(f"Left out, as they are not on the roster: {some(strangers)}.")
    return [*lines, *_summary(course, level)]


def _in_order(course: Course, times: list[datetime]) -> list[datetime]:
    return sorted(set(times), key=lambda time: local(time, course.settings.clock).timestamp())


def _about(own: HandIns | None, times: list[datetime], known: datetime | None) -> dict[str, str]:
    """The latest time is that of the newest work. The others count if each has its attempt.

    `known` is the time that the marked work has. If a later one follows it, newer work is to come.
    """
    if own is None:
        return {FIRST: times[-1].isoformat()}
    is_newest = own.marked == own.collected[-1]
    if known and is_newest and any(_is_same(time, known) for time in times[:-1]):
        return {hand_in_times.after(own.marked): times[-1].isoformat()}
    count = len(times) if len(times) == len(own.collected) else 1
    pairs = zip(own.collected[-count:], times[-count:], strict=True)
    return {hand_in: time.isoformat() for hand_in, time in pairs}


def _is_same(time: datetime, known: datetime) -> bool:
    return time.replace(tzinfo=time.tzinfo or known.tzinfo).timestamp() == known.timestamp()


def undo(course: Course, level: str) -> list[str]:
    if not (files := hand_in_times.given(course, level)):
        raise CourseError(f"No file of times was given for {level}.")
    hand_in_times.save(course, level, files[:-1])
    return ["Took back the latest file of times.", *_summary(course, level)]


def listed(course: Course, level: str) -> list[str]:
    times = _times(course, level)
    rows = [f"{student}\t{time:%Y-%m-%d %H:%M %Z}" for student, time in times.items()]
    return [*rows, *_summary(course, level)]


def _times(course: Course, level: str) -> dict[str, datetime]:
    """Those that are used."""
    download = downloads.load(course, level)
    times = hand_in_times.load(course, level, download, groups.load(course, level, download))
    return {s: time for s, time in times.items() if not _has_own_time(course, level, s)}


def _has_own_time(course: Course, level: str, student: str) -> bool:
    return course.folder("submitted", student, level, "timestamp.txt").exists()


def _summary(course: Course, level: str) -> Iterator[str]:
    times = _times(course, level)
    handed_in = course.submitters(level)
    if not handed_in:
        yield "Each time will be that of the first work that is collected from its student."
        return
    shown = [f"{time:%d %b %Y %H:%M %Z}" for time in sorted(times.values())]
    span = f", from {shown[0]} to {shown[-1]}" if shown else ""
    have = agreeing(len(times), "has its", "have their")
    hand_ins = counted(len(handed_in), "hand-in")
    yield f"{level}: {len(times)} of {hand_ins} {have} time from a file{span}."
    dated = [student for student in handed_in if _has_own_time(course, level, student)]
    if dated:
        yield f"These came with a time, which they keep: {some(dated)}."
    if undated := sorted(set(handed_in) - set(dated) - times.keys()):
        yield f"These have no time: {some(undated)}."
    if times and level in assignment.released(course):
        yield from _against_late_markers(course, level, times)


def _against_late_markers(course: Course, level: str, times: dict[str, datetime]) -> Iterator[str]:
    """The LMS may not know of an extension. Only Canvas's files show that they were not late."""
    receipts = downloads.load(course, level).receipts
    dates = deadlines.load(course, level)
    grouping = groups.load(course, level)
    on_time = []
    late = []
    for student in sorted(times.keys() & receipts.keys() - dates.extended.keys()):
        due = dates.of(grouping.counts_for(student).members)
        receipt = receipts[student]
        if due and receipt.late and times[student] <= due:
            on_time.append(student)
        elif due and receipt.serial and not receipt.late and times[student] - due >= MINUTE:
            late.append(student)
    check = "The file's time counts, so check it and the due date."
    if on_time:
        yield f"On time by the file, but the LMS marked them late: {', '.join(on_time)}. {check}"
    if late:
        yield f"Late by the file, but the LMS did not mark them late: {', '.join(late)}. {check}"
