"""What `dtcourse marks` does for an exam."""

from pathlib import Path

from autograde.course import Course
from autograde.marking.by_hand import rewording
from autograde.marking.by_hand.reading import files_to_read, still_open
from autograde.marking.typing_in import saving
from autograde.marking.typing_in.sheet_reading import SheetReader


def read_papers(
    course: Course, exam: str, paths: list[Path], keep_saved: bool, reworded: bool
) -> list[str]:
    """The two options are those of `read_sheets`."""
    paths = files_to_read(course, exam, paths)
    reader = SheetReader(course, exam)
    saving.mark_all(course, exam)
    typings = reader.read(paths)
    lines = saving.save(course, exam, typings, reader.rows_read, keep_saved)
    if reworded:
        lines += rewording.accept(course, exam)
    return [*reader.notes, *still_open(paths), *lines]
