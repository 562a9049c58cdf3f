"""The Gradescope autograder's zip."""

import json
import sqlite3
import sys
from importlib import metadata
from pathlib import Path

from autograde import PACKAGES, STUDENT_PACKAGES
from autograde.course import Course
from autograde.intake.downloads import archives
from autograde.publish.archive import zipped
from autograde.publish.freshness import release_if_edited
from autograde.records import assignment
from autograde.records.database import OUR_TABLES

HERE = Path(__file__).resolve().parent
NEEDED = "course.toml secret.txt roster.json id-decisions.json nbgrader_config.py bank solutions"
PINNED = ["numpy", "pandas", "nbgrader"]  # so that code behaves there as it does here
PERSONAL = "grade comment submitted_notebook submitted_assignment student"


def autograder(course: Course, level: str, sandbox: bool) -> bytes:
    """dtcourse's own code, and the course without anybody's work or marks."""
    assignment.maxima(course, level)  # which refuses a level that is not released
    release_if_edited(course, level)
    parts = [course.root / name for name in NEEDED.split()]
    parts += [course.folder(step, level) for step in ("source", "release")]
    folders = {f"course/{path.relative_to(course.root)}/": path for path in parts if path.is_dir()}
    folders |= {f"package/{name}/": PACKAGES / name for name in ("autograde", *STUDENT_PACKAGES)}
    folders[""] = HERE / "templates" / "gradescope"
    files = {top + e.name: e.read() for top in folders for e in archives.listing(folders[top])}
    files |= {f"course/{path.name}": path.read_bytes() for path in parts if path.is_file()}
    files[f"course/{course.gradebook.relative_to(course.root)}"] = _empty_gradebook(course)
    files["settings.json"] = json.dumps([level, sandbox]).encode()
    files[".python-version"] = "{}.{}\n".format(*sys.version_info).encode()
    needs = [line for line in metadata.requires("dtcourse") or [] if "extra ==" not in line]
    needs += [f"{name}=={metadata.version(name)}" for name in PINNED]
    return zipped([*files.items(), ("requirements.txt", "\n".join(needs).encode())])


def _empty_gradebook(course: Course) -> bytes:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    copy.deserialize(course.gradebook.read_bytes())
    copy.executescript("".join(f"DELETE FROM {table};" for table in PERSONAL.split()))
    for table in OUR_TABLES.keys() - {"dtcourse_timeout"}:
        copy.execute(f"DROP TABLE IF EXISTS {table}")
    copy.execute("VACUUM")  # or deleted rows linger
    return copy.serialize()
