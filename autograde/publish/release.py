"""Releasing a level: build all that students receive aside, then swap it in."""

import json
import sqlite3
import tempfile
from dataclasses import replace
from pathlib import Path

from autograde import disk
from autograde.course import Course
from autograde.model.advice import command
from autograde.model.bank import Bank
from autograde.model.errors import CourseError
from autograde.publish.draft import Draft, draft_of_assignment, draft_of_level
from autograde.publish.swap import swap_in
from autograde.records import assignment, bank, exams
from autograde.records import receipt as receipts


def release(
    course: Course,
    name: str,
    redraw: bool = False,
    forget_marks: bool = False,
    new_gradebook: bool = False,
) -> tuple[Path, list[str]]:
    """Returns the zip to upload, and anything that the instructor should know."""
    exams.refuse_exam(course, name, "nothing to release, and students must not get it early")
    _check_name(course, name)
    try:
        with course.lock(), tempfile.TemporaryDirectory() as folder:
            if not new_gradebook:
                assignment.released(course)  # which refuses a gradebook that was lost
            earlier = _bank_to_keep(course, name, redraw)
            draft = _draft(course, name, Path(folder), earlier, redraw)
            notes = swap_in(course, name, draft, earlier, forget_marks)
    except (OSError, sqlite3.Error) as error:
        step = disk.remedy(error, "If the course's disk or the temporary one is full, make room.")
        raise CourseError(
            f"{name} could not be released: {_cause(error)}. {step} "
            f"Then run `{command('release', name)}` again."
        ) from error
    return receipts.archive_path(course, name), draft.notes + notes


def _cause(error: Exception) -> object:
    """A failed copy of a folder lists a cause for every file. The first says enough."""
    if error.args and isinstance(error.args[0], list):
        _source, _target, cause = error.args[0][0]
        return cause
    return error


def _check_name(course: Course, name: str) -> None:
    """nbgrader refuses a +. A level's name is also imported, and quoted in its cells' code."""
    is_level = course.has_lesson(name)
    banned = '+."\\' if is_level else "+"
    if name != name.strip() or set(name) & set(banned):
        folder = course.root / "solutions" / name if is_level else course.folder("source", name)
        raise CourseError(
            f"The name {name!r} cannot hold {' or '.join(banned)}, nor begin or end in a space. "
            f"Rename {folder}."
        )


def _bank_to_keep(course: Course, name: str, redraw: bool) -> Bank | None:
    if redraw or not course.has_lesson(name) or not bank.path_of(course, name).exists():
        return None
    return bank.load(course, name)


def _draft(course: Course, name: str, folder: Path, earlier: Bank | None, redraw: bool) -> Draft:
    if not course.has_lesson(name):
        return draft_of_assignment(course, name, folder)
    if redraw and course.submitters(name):
        raise CourseError(f"Students have handed in {name}, so its numbers must stay.")
    draft = draft_of_level(course, name, folder, earlier, redraw)
    if earlier or redraw:
        return draft
    return replace(draft, notes=draft.notes + _check_same_numbers(course, name, draft))


def _check_same_numbers(course: Course, name: str, draft: Draft) -> list[str]:
    """A lost bank comes back from the secret, unless it was redrawn or a draw was edited."""
    receipt = receipts.load(course, name)
    paths = [course.folder(step, name, f"{name}.json") for step in ("release", "source")]
    given_out = [_questions(path) for path in paths if path.exists()]
    if not (receipt or given_out):
        return []  # the first release
    same_digest = receipt and receipt.numbers == draft.receipt.numbers
    if not (same_digest or _questions(draft.source / f"{name}.json") in given_out):
        raise CourseError(
            f"{bank.path_of(course, name)} is gone, and the secret now gives other questions than "
            "were released. Restore it from your backup, or undo your edits to the level. If no "
            f"student has the level yet, run `{command('release', name, '--redraw')}`."
        )
    return ["The bank was gone. The secret gave the same numbers again."]


def _questions(path: Path) -> tuple[str, dict[str, list[str]]] | None:
    """The salt and the graded prompts in the students' file; None if that is damaged."""
    try:
        given = json.loads(path.read_bytes())
        prompts = {
            name: [variant["prompt"] for variant in entry["variants"]]
            for name, entry in given["exercises"].items()
        }
        return given["salt"], prompts
    except (ValueError, LookupError, TypeError):
        return None
