"""Keeping stored marks current while the migration rewrites `solutions/`.

Format 1's results and banks name their key by a digest of those files. A rewritten import changes
the digest but no mark, so whatever named the old digest is made to name the new one.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.model.errors import CourseError
from autograde.records import assignment, bank, database, stored, unreceipted


@contextmanager
def following(course: Course) -> Iterator[None]:
    """Around a rewrite of `solutions/` that changes no mark."""
    levels = list(filter(course.has_lesson, assignment.in_gradebook(course)))
    keys = {level: unreceipted.key_digest(course, level) for level in levels}
    unedited = [level for level in levels if _is_as_released(course, level)]
    yield
    renamed = {key: unreceipted.key_digest(course, level) for level, key in keys.items()}
    if renamed:
        stored.write(_path(course), _renamed_keys(course) | renamed)
        carry_over(course)
    for level in unedited:
        released = bank.load(course, level)
        released["source"] = unreceipted.solutions_digest(course, level, "*")
        write_whole(bank.path_of(course, level), json.dumps(released), mode=0o600)


def carry_over(course: Course) -> None:
    """Also needed when an old gradebook is restored beside solutions that are migrated."""
    with database.connect(course, writing=True) as db:
        for old, new in _renamed_keys(course).items():
            db.execute("UPDATE dtcourse_result SET key = ? WHERE key = ?", [new, old])


def _is_as_released(course: Course, level: str) -> bool:
    try:
        released = bank.load(course, level)
    except CourseError:
        return False  # the commands that need this bank say what to do
    return not unreceipted.solutions_were_edited(course, level, released)


def _renamed_keys(course: Course) -> dict[str, str]:
    return stored.read(_path(course), dict[str, str], {})


def _path(course: Course) -> Path:
    return course.root / "bank" / "format-1" / "keys.json"
