"""Releasing a level: draw, rehearse, and write what students receive."""

import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat

from autograde import PACKAGES, STUDENT_PACKAGES
from autograde.build.level import Level, load
from autograde.build.notebook import blank_notebook, instructors_copy
from autograde.build.rehearsal import rehearse
from autograde.build.variants import build_bank, for_students
from autograde.course import Course, CourseError, write_whole
from autograde.records import assignment, gradebook
from autograde.records import bank as banks


def release(
    course: Course, name: str, redraw: bool = False, forget_marks: bool = False
) -> tuple[Path, list[str]]:
    """Returns the zip to upload, and anything that the instructor should know."""
    with course.lock():
        if not course.has_lesson(name):
            _generate(course, name)
            return _zip(course, name), []
        if redraw and course.submitters(name):
            raise CourseError(f"Students have handed in {name}, so its numbers must stay.")
        level, earlier = load(course, name), banks.load(course, name)
        notes = [f"{word} is not in lesson.md, so it is left out." for word in level.unplaced]
        notes += _guard_marks_by_hand(course, level, forget_marks)
        bank = build_bank(level, course.secret, {} if redraw else earlier)
        blank = blank_notebook(level, bank)
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as meanwhile:
            draft = Path(folder, name)
            _write_companions(draft, level, bank)
            meanwhile.submit(import_module, "nbgrader")
            outputs = rehearse(level, bank, blank, draft)
            write_notebook(draft / f"{name}.ipynb", instructors_copy(blank, level, bank))
            notes += _clear_source(course, name, earlier)
            shutil.copytree(draft, course.folder("source", name))
        bank["generated"] = banks.generated_digest(course, name)
        banks.save(course, name, bank)  # the numbers are safe before anyone can see them
        _generate(course, name)
        _add_outputs(course.folder("release", name, f"{name}.ipynb"), outputs)
        archive = _zip(course, name)
        banks.save(course, name, bank | {"source": banks.source_digest(course, name)})
    return archive, notes


def write_notebook(path: Path, notebook: dict[str, Any]) -> None:
    write_whole(path, nbformat.writes(nbformat.from_dict(notebook)) + "\n")


def _generate(course: Course, name: str) -> None:
    """nbgrader takes most of a second to import, so a level does that during its rehearsal."""
    from autograde.build.generate import generate

    generate(course, name)


def _guard_marks_by_hand(course: Course, level: Level, forget: bool) -> list[str]:
    notes = []
    for name, count in gradebook.marked_by_hand(course, level.name).items():
        if name not in level.graded and not forget:
            raise CourseError(
                f"{name} is no longer graded in {level.name}, but has {count} marks given by hand. "
                f"Put it back, or delete them with `dtcourse release {level.name} --forget-marks`."
            )
        if (
            name in level.graded
            and level.graded[name].points != assignment.maxima(course, level.name)[name]
        ):
            notes.append(f"{count} marks given by hand in {name} were scaled to its new points.")
    return notes


def _write_companions(folder: Path, level: Level, bank: dict) -> None:
    """All that the notebook needs beside it."""
    unwanted = shutil.ignore_patterns("__pycache__", ".*")
    for package in STUDENT_PACKAGES:
        shutil.copytree(PACKAGES / package, folder / package, ignore=unwanted)
    if (level.folder / "files").is_dir():
        shutil.copytree(level.folder / "files", folder / "files", ignore=unwanted)
    shutil.copyfile(level.folder.parent / "start-here.md", folder / "START-HERE.md")
    write_whole(folder / f"{level.name}.json", json.dumps(for_students(level, bank)) + "\n")


def _clear_source(course: Course, name: str, earlier: dict) -> list[str]:
    """Someone used to nbgrader may have edited the generated notebook. Their work is kept."""
    source = course.folder("source", name)
    if not source.exists() or banks.generated_digest(course, name) == earlier.get("generated"):
        shutil.rmtree(source, ignore_errors=True)
        return []
    kept = shutil.move(source, tempfile.mkdtemp(prefix="edited-source-", dir=course.root))
    return [f"{source} is generated, so your edits to it were moved to {kept}. Edit solutions/."]


def _add_outputs(path: Path, outputs: dict[str, list]) -> None:
    """So that the figures are there before the first run, and for readers with no kernel."""
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = outputs.get(cell["id"], [])
    write_notebook(path, notebook)


def _zip(course: Course, name: str) -> Path:
    folder = course.folder("release")
    return Path(shutil.make_archive(str(folder / name), "zip", root_dir=folder, base_dir=name))
