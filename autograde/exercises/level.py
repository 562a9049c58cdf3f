"""Loading a level's exercises from the course folder's own copy of `solutions`."""

import contextlib
import re
import traceback
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from types import ModuleType

from autograde.course import Course
from autograde.exercises import Exercise, importing
from autograde.model.cells import Part
from autograde.model.errors import CourseError

MARKER = re.compile(r"^\{\{\s*([\w-]+)(?:\s+(practice|graded))?\s*\}\}[ \t]*$", re.MULTILINE)
NEARLY_A_MARKER = re.compile(r"\W*\{+\s*[\w -]+\W*|\W*[\w -]+\}\}\W*")
POINTS = re.compile(r"\{\{\s*points(?:\s+of\s+([^{}]+?))?\s*\}\}")
FIXTURES = ("start", "flashcards", "finish")


@dataclass(frozen=True)
class Level:
    name: str
    folder: Path
    lesson: str
    exercises: dict[str, Exercise]  # in the order of the lesson
    graded: dict[str, Exercise]
    unplaced: dict[str, Exercise]  # declared, but not in the lesson
    package: str = ""  # the name under which `solutions` was imported

    @property
    def modules(self) -> list[Path]:
        """The files of `solutions` that have been imported for this level so far."""
        return importing.files_of(self.package)

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.lesson, re.MULTILINE)
        return heading[1].strip() if heading else self.name

    def for_exams(self) -> "Level":
        """An exam may also ask an exercise that the lesson leaves out."""
        return replace(self, exercises=self.exercises | self.unplaced)


@dataclass(frozen=True)
class Placement:
    """One half of an exercise, as a line of the lesson places it."""

    exercise: str
    is_graded: bool


def load(course: Course, name: str, afresh: bool = False) -> Level:
    """With `afresh`, its modules run again even if this process has imported them."""
    folder = course.root / "solutions" / name
    path = folder / "lesson.md"
    lesson = _read_lesson(path)
    package = importing.package_for(folder, afresh)
    with blaming(f"{folder / 'exercises.py'} cannot be loaded"):
        declared = _declared(import_module(f"{package}.{name}.exercises"))
    layout = POINTS.sub("0", lesson)
    placements = list(_placements(layout))
    _check_start(path, layout)
    _check_braces(path, layout, declared)
    _check_placements(path, placements, declared)
    placed = {p.exercise: declared[p.exercise] for p in placements}
    graded_ids = [p.exercise for p in placements if p.is_graded]
    graded = {word: placed[word] for word in graded_ids if placed[word].points}
    unplaced = {word: exercise for word, exercise in declared.items() if word not in placed}
    lesson = POINTS.sub(lambda field: _points(field[1] or "*", graded), lesson)
    return Level(name, folder, lesson, placed, graded, unplaced, package)


def _points(patterns: str, graded: dict[str, Exercise]) -> str:
    """What the exercises with such ids are worth together. A `*` stands for any text."""
    wanted = [name for name in graded if any(fnmatchcase(name, p) for p in patterns.split())]
    return f"{round(sum(graded[name].points for name in wanted), 6):g}"


def _read_lesson(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def _placements(lesson: str) -> Iterator[Placement]:
    for word, half in MARKER.findall(lesson):
        if word in FIXTURES:
            continue
        if half != "graded":
            yield Placement(word, is_graded=False)
        if half != "practice":
            yield Placement(word, is_graded=True)


@contextlib.contextmanager
def blaming(subject: str) -> Iterator[None]:
    """Turn a fault in an author's code into a message that says where it is."""
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if "solutions" in Path(frame.filename).parts]
        where = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
        raise CourseError(f"{subject}: {type(error).__name__}: {error}{where}") from error


def _declared(module: ModuleType) -> dict[str, Exercise]:
    declared: dict[str, Exercise] = {}
    for item in vars(module).values():
        if not isinstance(item, Exercise):
            continue
        _check_id(item)
        if declared.setdefault(item.id, item) is not item:
            raise ValueError(f"two exercises have the id {item.id!r}")
        if not item.points >= 0:
            raise ValueError(f"{item.id} has negative points")
    return declared


def _check_id(exercise: Exercise) -> None:
    well_formed = re.fullmatch(rf"{exercise.kind}(-[a-z0-9]+)+", exercise.id)
    names_another_cell = any(part.exercise_in(exercise.id) for part in Part)
    if not well_formed or names_another_cell:
        raise ValueError(f"the id {exercise.id!r} should look like '{exercise.kind}-some-words'")


def _check_start(path: Path, lesson: str) -> None:
    first = MARKER.search(lesson)
    if not first or first[1] != "start":
        raise CourseError(f"{path} needs a line {{{{ start }}}} before any exercise.")


def _check_braces(path: Path, lesson: str, declared: dict[str, Exercise]) -> None:
    """A mistyped placement would silently leave its exercise out."""
    for line in MARKER.sub("", lesson).splitlines():
        names_an_exercise = declared.keys() & re.findall(r"[\w-]+", line)
        if names_an_exercise and NEARLY_A_MARKER.fullmatch(line):
            raise CourseError(f"{path}: write {line.strip()!r} as {{{{ its-id }}}}.")


def _check_placements(path: Path, placements: list[Placement], declared: Collection[str]) -> None:
    for placement in placements:
        if placement.exercise not in declared:
            raise CourseError(
                f"{path} places {placement.exercise}, which exercises.py does not declare. "
                f"Delete that line, or use one of: {', '.join(declared)}."
            )
        if placements.count(placement) > 1:
            raise CourseError(f"{path} places {placement.exercise} twice. Delete one line.")
