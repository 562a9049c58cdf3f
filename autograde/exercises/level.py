"""Loading a level's exercises from the course folder's own copy of `solutions`."""

import contextlib
import importlib
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograde.course import Course
from autograde.exercises import Exercise
from autograde.exercises.reads import unnoted
from autograde.model.errors import CourseError
from autograde.records.fingerprints import digest, files_under

MARKER = re.compile(r"^\{\{\s*([\w-]+)(?:\s+(practice|graded))?\s*\}\}[ \t]*$", re.MULTILINE)
FIXTURES = ("start", "flashcards", "finish")


@dataclass(frozen=True)
class Level:
    name: str
    folder: Path
    lesson: str
    exercises: dict[str, Exercise]  # in the order of the lesson
    graded: dict[str, Exercise]
    unplaced: list[str]  # declared, but not in the lesson
    package: str = ""  # the name under which `solutions` was imported

    @property
    def modules(self) -> list[Path]:
        """The files of `solutions` that have been imported for this level so far."""
        files = (getattr(sys.modules[name], "__file__", None) for name in _imported(self.package))
        return [Path(file) for file in files if file]

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)", self.lesson, re.MULTILINE)
        return heading[1].strip() if heading else self.name


def load(course: Course, name: str, afresh: bool = False) -> Level:
    """With `afresh`, its modules run again even if this process has imported them."""
    folder = course.root / "solutions" / name
    try:
        lesson = (folder / "lesson.md").read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{folder / 'lesson.md'} is not UTF-8. Save it as UTF-8.") from None
    package = _package_name(course, name)
    for module in _imported(package) if afresh else []:
        del sys.modules[module]
    with blaming(f"{folder / 'exercises.py'} cannot be loaded"):
        declared = _declared(_import(course, name, package))
    markers = [(word, half) for word, half in MARKER.findall(lesson) if word not in FIXTURES]
    _check_markers(folder, lesson, markers, declared)
    placed = {word: declared[word] for word, _ in markers}
    graded = {w: placed[w] for w, half in markers if half != "practice" and placed[w].points}
    unplaced = [word for word in declared if word not in placed]
    return Level(name, folder, lesson, placed, graded, unplaced, package)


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


def _package_name(course: Course, level: str) -> str:
    """Two courses, two levels, or two edits of one level never share modules."""
    with unnoted():
        stats = [path.stat() for path in files_under(course.root / "solutions").values()]
    stamps = [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
    return f"solutions_{digest([str(course.root), level, stamps])[:16]}"


def _imported(package: str) -> list[str]:
    return [name for name in list(sys.modules) if name.partition(".")[0] == package]


def _import(course: Course, level: str, name: str) -> ModuleType:
    package = sys.modules.setdefault(name, ModuleType(name))
    package.__path__ = [str(course.root / "solutions")]
    importlib.invalidate_caches()
    # Cached bytecode would hide an edit of the same length made within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return importlib.import_module(f"{name}.{level}.exercises")
    finally:
        sys.dont_write_bytecode = before


def _declared(module: ModuleType) -> dict[str, Exercise]:
    declared: dict[str, Exercise] = {}
    for item in vars(module).values():
        if not isinstance(item, Exercise):
            continue
        if not re.fullmatch(rf"{item.kind}(-[a-z0-9]+)+(?<!-test)(?<!-question)", item.id):
            raise ValueError(f"the id {item.id!r} should look like '{item.kind}-some-words'")
        if declared.setdefault(item.id, item) is not item:
            raise ValueError(f"two exercises have the id {item.id!r}")
        if not item.points >= 0:
            raise ValueError(f"{item.id} has negative points")
    return declared


def _check_markers(folder: Path, lesson: str, markers: list, declared: dict) -> None:
    if [word for word, _ in MARKER.findall(lesson)][:1] != ["start"]:
        raise CourseError(
            f"{folder / 'lesson.md'} needs a line {{{{ start }}}} before any exercise."
        )
    for line in MARKER.sub("", lesson).splitlines():
        if re.fullmatch(r"\W*\{+\s*[\w -]+\W*|\W*[\w -]+\}\}\W*", line) and {*declared} & {
            *re.findall(r"[\w-]+", line)
        }:
            raise CourseError(
                f"{folder / 'lesson.md'}: write {line.strip()!r} as {{{{ its-id }}}}."
            )
    halves = [
        (word, h) for word, half in markers for h in ([half] if half else ["practice", "graded"])
    ]
    for word, half in halves:
        if word not in declared:
            raise CourseError(
                f"{folder / 'lesson.md'} places {word}, which exercises.py does not declare. "
                f"Delete that line, or use one of: {', '.join(declared)}."
            )
        if halves.count((word, half)) > 1:
            raise CourseError(f"{folder / 'lesson.md'} places {word} twice. Delete one line.")
