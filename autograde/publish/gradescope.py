"""The Gradescope autograder's zip."""

import json
import sqlite3
import sys
from importlib import metadata
from pathlib import Path

from autograde import PACKAGES, STUDENT_PACKAGES
from autograde.course import Course
from autograde.intake.downloads import archives
from autograde.marking.gradescope_results import not_marked
from autograde.publish.archive import zipped
from autograde.publish.refresh import release_if_edited
from autograde.records import assignment, exams
from autograde.records.database import OUR_TABLES

SCRIPTS = Path(__file__).resolve().parent / "templates" / "gradescope"
COURSE_PARTS = [
    "course.toml",
    "secret.txt",
    "roster.json",
    "id-decisions.json",
    "groups.json",
    "remedies.json",
    "forgotten.json",
    "nbgrader_config.py",
    "bank",
    "solutions",
]
# The shipped lessons, and what upgrades them. Gradescope grades by the course's own `solutions`.
LEFT_OUT = ("package/autograde/solutions/", "package/autograde/publish/upgrade/")
SPARE_SECONDS = 30  # of Gradescope's time limit, for its own harness
# These get the versions installed here, so that code behaves there as it does here.
PINNED = ["numpy", "pandas", "nbgrader", "scikit-learn"]
PERSONAL_TABLES = ["grade", "comment", "submitted_notebook", "submitted_assignment", "student"]
Files = dict[str, bytes]  # by their names in the zip


def autograder(course: Course, level: str, sandbox: bool, minutes: int) -> bytes:
    """dtcourse's own code, and the course without anybody's work or marks."""
    exams.refuse_exam(course, level, "no code for an autograder to run")
    assignment.maxima(course, level)  # which refuses a level that is not released
    release_if_edited(course, level)
    files = _course_files(course, level) | _package_files() | _folder(SCRIPTS, "")
    files["settings.json"] = json.dumps([level, sandbox]).encode()
    files["not-marked.json"] = json.dumps(not_marked()).encode()
    files["seconds"] = f"{60 * minutes - SPARE_SECONDS}\n".encode()
    files[".python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n".encode()
    files["requirements.txt"] = _requirements().encode()
    return zipped(files.items())


def _course_files(course: Course, level: str) -> Files:
    paths = [course.root / name for name in COURSE_PARTS]
    paths += [course.folder(step, level) for step in ("source", "release")]
    files: Files = {}
    for path in paths:
        if path.is_dir():
            files |= _folder(path, f"course/{path.relative_to(course.root)}/")
        elif path.is_file():
            files[f"course/{path.name}"] = path.read_bytes()
    files[f"course/{course.gradebook.relative_to(course.root)}"] = _empty_gradebook(course)
    return _without_exams(course, files)


def _without_exams(course: Course, files: Files) -> Files:
    """Only their names go along, since course.toml may give them weights."""
    banks = [f"course/bank/{name}.json" for name in course.exams]
    secret = ("course/bank/reserved/", "course/bank/exams/", *banks)
    names = {f"course/exams/{name}/exam.toml": b"" for name in course.exams}
    return names | {name: data for name, data in files.items() if not name.startswith(secret)}


def _package_files() -> Files:
    files: Files = {}
    for package in ("autograde", *STUDENT_PACKAGES):
        files |= _folder(PACKAGES / package, f"package/{package}/")
    return {name: data for name, data in files.items() if not name.startswith(LEFT_OUT)}


def _folder(folder: Path, prefix: str) -> Files:
    return {prefix + file.name: file.read() for file in archives.listing(folder)}


def _requirements() -> str:
    declared = metadata.requires("dtcourse") or []
    lines = [line for line in declared if "extra ==" not in line]
    lines += [f"{name}=={metadata.version(name)}" for name in PINNED]
    return "\n".join(lines)


def _empty_gradebook(course: Course) -> bytes:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    copy.deserialize(course.gradebook.read_bytes())
    for table in PERSONAL_TABLES:
        copy.execute(f"DELETE FROM {table}")
    for table in OUR_TABLES.keys() - {"dtcourse_timeout"}:
        copy.execute(f"DROP TABLE IF EXISTS {table}")
    copy.execute("VACUUM")  # or deleted rows linger
    return copy.serialize()
