"""What `dtcourse marks` does for an exam."""

from pathlib import Path

from autograde.course import Course
from autograde.marking.by_hand.typed import files_of
from autograde.marking.typing_in import saving
from autograde.marking.typing_in.sheet_reading import SheetReader


def read_papers(course: Course, exam: str, paths: list[Path]) -> list[str]:
    paths = paths or files_of(course, exam)
    reader = SheetReader(course, exam)
    saving.mark_all(course, exam)
    typings = [typing for path in paths for typing in reader.read(path)]
    return [*reader.notes, *saving.save(course, exam, typings, reader.rows_read)]
