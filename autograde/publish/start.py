"""Making a course folder."""

import re
import secrets
import shutil
from pathlib import Path
from string import Template

from autograde import PACKAGES
from autograde.course import Course, write_whole
from autograde.model.errors import CourseError

TEMPLATES = Path(__file__).resolve().parent / "templates"
SOLUTIONS = PACKAGES / "solutions"


def create(root: Path, roster: Path | None = None, secret: str | None = None) -> str:
    """Returns what became of the roster. Nothing that is already in `root` is overwritten."""
    for name in ("course.toml", "solutions", "secret.txt"):
        if (root / name).exists():
            raise CourseError(f"{root} already has {name}. Choose another folder for a new course.")
    root.mkdir(parents=True, exist_ok=True)
    enrolled = "No roster: students are added as they hand in."
    if roster:
        from autograde.intake.rosters.enrolling import enrol

        enrolled = enrol(Course(root), roster)
    generated = shutil.ignore_patterns("*.ipynb", "__pycache__", ".*")
    shutil.copytree(SOLUTIONS, root / "solutions", ignore=generated, copy_function=shutil.copyfile)
    write_whole(root / "secret.txt", f"{secret or secrets.token_hex(32)}\n", mode=0o600)
    if not (root / "nbgrader_config.py").exists():
        config = Template((TEMPLATES / "nbgrader_config.py.txt").read_text("utf-8"))
        course_id = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-") or "course"
        write_whole(root / "nbgrader_config.py", config.substitute(course_id=course_id))
    shutil.copyfile(TEMPLATES / "course.toml", root / "course.toml")
    return enrolled
