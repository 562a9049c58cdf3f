"""Take a collect back."""

from pathlib import Path

from autograde.course import Course
from autograde.intake.downloads import archives, summary
from autograde.intake.downloads.collecting import recorded_path
from autograde.intake.downloads.filing import Filing
from autograde.intake.downloads.history import FOUND_IN_PLACE
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import moves
from autograde.records.downloads import Collect, Source


def undo(course: Course, level: str, path: Path | None) -> list[str]:
    """Take back every collect of this download, or without one the level's latest collect."""
    with moves.together(course) as planned:
        filing = Filing(course, level, planned)
        collects = _undoable(level, filing.collects)
        removed = _of_download(level, collects, path) if path else collects[-1:]
        change = filing.change(added=[], removed=removed)
    return summary.of_undo(course, level, change, removed[-1])


def _undoable(level: str, collects: list[Collect]) -> list[Collect]:
    if found := [collect for collect in collects if collect.source not in FOUND_IN_PLACE]:
        return found
    if any(collect.source == Source.FORMAT_1 for collect in collects):
        raise CourseError(
            f"What is left of {level} was collected by a version of dtcourse that kept no record "
            "to undo. Collect the right download, or a student's one notebook, over it."
        )
    raise CourseError(f"{level} has no collect to undo.")


def _of_download(level: str, collects: list[Collect], path: Path) -> list[Collect]:
    """A download is known by its content. A folder, or a file that is gone, also by its path."""
    files = archives.checksums(archives.listing(path)) if path.exists() else None
    found = [collect for collect in collects if collect.files == files]
    if not found and not path.is_file():
        here = [collect for collect in collects if collect.path == recorded_path(path)]
        if here:
            found = [collect for collect in collects if collect.files == here[-1].files]
    if not found:
        paths = ", ".join(dict.fromkeys(repr(collect.path) for collect in collects))
        raise CourseError(
            f"What {path} holds was not collected for {level}. These were: {paths}. "
            f"`{command('collect', level, '--undo')}` takes back the latest."
        )
    return found
