"""The Gradescope autograder: the zip to upload, and what it does with each submission."""

import json
import shutil
import sqlite3
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from autograde import PACKAGES, STUDENT_PACKAGES, grading
from autograde.build.freshness import release_if_edited
from autograde.course import Course, write_whole
from autograde.intake import archives, attempts, senders
from autograde.model.marks import Mark
from autograde.model.names import Flag
from autograde.records import assignment, downloads, gradebook, roster
from autograde.reports.packing import zipped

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
    copy.executescript("DROP TABLE IF EXISTS dtcourse_result; VACUUM")  # or deleted rows linger
    return copy.serialize()


def run(root: Path) -> None:
    level, sandbox = json.loads((root / "source/settings.json").read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        course = Course(shutil.copytree(root / "source/course", Path(scratch, "course")))
        student = _submitter(course, downloads.recall(root / "submission_metadata.json"))
        sent = [senders.Upload(e, "", "", e.name) for e in archives.listing(root / "submission")]
        attempts.store(course, level, student, sent, downloads.Download())
        grading.grade(course, level, sandbox=sandbox)
        [result] = [r for r in gradebook.results(course, level) if r.student == student]
    problem = f"NOT MARKED: {result.flags.get(Flag.UNREADABLE, 'no notebook.')} Hand it in again."
    results = {
        "score": result.score or 0,  # Gradescope must have a number
        "output": problem if result.score is None else "Received. Marks come with publication.",
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": [_test(name, mark) for name, mark in result.marks.items()],
    }
    write_whole(root / "results/results.json", json.dumps(results, indent=1))


def _submitter(course: Course, about: dict) -> str:
    """Whoever Gradescope names. In a group, any member's ID counts as the submitter's own."""
    students = roster.load(course)
    named = [u[key] for u in about.get("users", []) for key in ("sid", "email") if u.get(key)]
    members = [s for name in named for s in roster.by_any_id(students).get(name.casefold(), [])]
    own = members[0].id if members else next(filter(roster.can_be_id, named), "student")
    aliases = named + [name for member in members for name in [member.id, *member.aliases]]
    others = [student for student in students if student.id != own]
    roster.save(course, [*others, roster.Student(own, aliases=aliases)])
    return own


def _test(name: str, mark: Mark) -> dict:
    steps = [f"{part['label']}: {part['hint']}" for part in mark.parts if part["hint"]]
    said = ["A person marks this." if mark.score is None else mark.message, *(steps or [mark.hint])]
    test = {"name": name, "output": "\n".join(said).strip(), "visibility": "after_published"}
    return test | ({} if mark.score is None else {"score": mark.score, "max_score": mark.max_score})
