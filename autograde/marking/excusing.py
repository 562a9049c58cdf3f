"""Excusing students from a level, and taking that back."""

from collections.abc import Collection

from autograde.course import Course
from autograde.model.advice import command
from autograde.records import downloads, excusals, roster


def excuse(course: Course, level: str, named: Collection[str], undo: bool) -> list[str]:
    """Ends with all who are excused now."""
    students = {roster.find(course, typed).id for typed in named}
    before = excusals.load(course, level)
    after = before - students if undo else before | students
    if after != before:
        excusals.save(course, level, after)
    in_lms = excusals.in_lms(course, level)
    lines = [f"Excused from {level}: {', '.join(sorted(after | in_lms)) or 'nobody'}."]
    if undo and (never := sorted(students - before - in_lms)):
        lines.insert(0, f"They were not excused: {', '.join(never)}.")
    if in_lms:
        lines.append(
            f"The LMS's gradebook excuses {', '.join(sorted(in_lms))}. To take that back, change "
            f"it there and run `{command('roster', 'FILE')}`."
        )
    if after - before - in_lms and downloads.columns(course):
        lines.append("An export leaves them out, so the LMS keeps any grade that it has for them.")
    return lines
