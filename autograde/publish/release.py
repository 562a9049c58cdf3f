"""Releasing a level: build all that students receive aside, then swap it in."""

import json
import sqlite3
import tempfile
from pathlib import Path

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.publish.draft import Draft, draft_of_assignment, draft_of_level
from autograde.publish.swap import swap_in
from autograde.records import assignment, bank
from autograde.records import receipt as receipts


def release(
    course: Course,
    name: str,
    redraw: bool = False,
    forget_marks: bool = False,
    new_gradebook: bool = False,
) -> tuple[Path, list[str]]:
    """Returns the zip to upload, and anything that the instructor should know."""
    _check_name(course, name)
    try:
        with course.lock(), tempfile.TemporaryDirectory() as folder:
            if not new_gradebook:
                assignment.released(course)  # which refuses a gradebook that was lost
            draft, earlier = _draft(course, name, Path(folder), redraw)
            notes = swap_in(course, name, draft, earlier, forget_marks)
    except (OSError, sqlite3.Error) as error:
        # A failed copy of a folder lists every file, and one says enough.
        cause = error.args[0][0][-1] if error.args and isinstance(error.args[0], list) else error
        raise CourseError(
            f"{name} could not be released: {cause}. If the course's disk or the temporary one is "
            f"full, make room. Then run `{command('release', name)}` again."
        ) from error
    return receipts.archive_path(course, name), draft.notes + notes


def _check_name(course: Course, name: str) -> None:
    """nbgrader takes no +. A level's name is also a Python package, and stands in its cells."""
    is_level = course.has_lesson(name)
    banned = '+."\\' if is_level else "+"
    if name != name.strip() or set(name) & set(banned):
        folder = course.root / "solutions" / name if is_level else course.folder("source", name)
        raise CourseError(
            f"The name {name!r} cannot hold {' or '.join(banned)}, nor begin or end in a space. "
            f"Rename {folder}."
        )


def _draft(course: Course, name: str, folder: Path, redraw: bool) -> tuple[Draft, dict]:
    """With the bank whose numbers it keeps."""
    if not course.has_lesson(name):
        return draft_of_assignment(course, name, folder), {}
    if redraw and course.submitters(name):
        raise CourseError(f"Students have handed in {name}, so its numbers must stay.")
    keeping = bank.path_of(course, name).exists() and not redraw
    earlier = bank.load(course, name) if keeping else {}
    draft = draft_of_level(course, name, folder, earlier, redraw)
    if not (keeping or redraw):
        _check_same_numbers(course, name, draft)
    return draft, earlier


def _check_same_numbers(course: Course, name: str, draft: Draft) -> None:
    """A lost bank comes back from the secret, unless it was redrawn or a draw was edited."""
    receipt = receipts.load(course, name)
    paths = [course.folder(step, name, f"{name}.json") for step in ("release", "source")]
    given_out = [_questions(path) for path in paths if path.exists()]
    if not (receipt or given_out):
        return  # the first release
    same_digest = receipt and receipt.numbers == draft.receipt.numbers
    if not (same_digest or _questions(draft.source / f"{name}.json") in given_out):
        raise CourseError(
            f"{bank.path_of(course, name)} is gone, and the secret now gives other questions than "
            "were released. Restore it from your backup, or undo your edits to the level. If no "
            f"student has the level yet, run `{command('release', name, '--redraw')}`."
        )
    draft.notes.append("The bank was gone. The secret gave the same numbers again.")


def _questions(path: Path) -> tuple[str, dict] | None:
    """The salt and the graded prompts in the students' file; None if that is damaged."""
    try:
        given = json.loads(path.read_bytes())
        exercises = given["exercises"].items()
        return given["salt"], {name: [v["prompt"] for v in e["variants"]] for name, e in exercises}
    except (ValueError, LookupError, TypeError):
        return None
