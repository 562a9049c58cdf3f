"""Making a course folder: a new one, or next year's from an earlier one."""

import re
import secrets
import tomllib
from collections.abc import Iterator
from pathlib import Path
from string import Template

import autograde
from autograde.course import Course, write_whole
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.settings import parse
from autograde.publish.upgrade import base as bases
from autograde.publish.upgrade.base import Base
from autograde.records import bank, exams, moves, settings_file, stored
from autograde.records.migrations import texts

Contents = dict[str, bytes]  # by their paths from the course folder

TEMPLATES = Path(__file__).resolve().parent / "templates"
SETTINGS = "course.toml"
CONFIG = "nbgrader_config.py"
OF_ONE_TERM = ("due", "sections", "extensions", "drafts")  # next year does not inherit these
COURSE_ID = re.compile(rb"""^(c\.CourseDirectory\.course_id *= *)(["']).*?\2""", re.MULTILINE)


def create(root: Path, roster: Path | None = None, secret: str | None = None) -> str:
    """Returns what became of the roster. Nothing that is already in `root` is overwritten."""
    shipped = bases.shipped()
    base = Base(autograde.__version__, bases.digest_of(shipped), shipped)
    contents = _within("solutions", shipped)
    contents[CONFIG] = _new_config(root)
    contents[SETTINGS] = (TEMPLATES / SETTINGS).read_bytes()
    return _make(root, contents, base, roster, secret)


def create_from(root: Path, old: Course, roster: Path | None = None) -> list[str]:
    """Next year's course. Returns what the instructor should know. `old` is only read."""
    _check_old(root, old)
    contents = _inherited(old)
    contents[SETTINGS] = settings_file.without(contents[SETTINGS], OF_ONE_TERM)
    _check_settings(old, contents[SETTINGS])
    contents[CONFIG] = _moved_config(root, old, contents.get(CONFIG))
    base = bases.load(old)
    # What was held back from a released level is on offer again.
    base = Base(base.version, bases.digest_of(base.files), base.files)
    enrolled = _make(root, contents, base, roster, secret=None)
    kept = f"The edits and settings of {old.root} were kept. Set this term's dates in {SETTINGS}."
    return [enrolled, kept, *_printing_again(old), *bases.conflict_lines(Course(root))]


def _printing_again(old: Course) -> Iterator[str]:
    for name in old.exams:
        if (deal := exams.find_deal(old, name)) and exams.plan_path(old, name).exists():
            papers = ["--personal"] if deal.is_personal else ["--versions", str(deal.printed)]
            yield f"To print {name} as before, with new numbers: {command('exam', name, *papers)}"


def _make(
    root: Path, contents: Contents, base: Base, roster: Path | None, secret: str | None
) -> str:
    for name in (SETTINGS, "solutions", "secret.txt"):
        if (root / name).exists():
            raise CourseError(f"{root} already has {name}. Choose another folder for a new course.")
    root.mkdir(parents=True, exist_ok=True)
    enrolled = _enrol(Course(root), roster)
    write_whole(root / "secret.txt", f"{secret or secrets.token_hex(32)}\n", mode=0o600)
    stored.write(bases.path_of(Course(root)), base)
    for name, data in contents.items():
        if not (root / name).exists():
            write_whole(root / name, data)
    return enrolled


def _enrol(course: Course, roster: Path | None) -> str:
    if not roster:
        return "No roster: students are added as they hand in."
    from autograde.intake.rosters.enrolling import enrol

    return enrol(course, roster)


def _new_config(root: Path) -> bytes:
    template = Template((TEMPLATES / f"{CONFIG}.txt").read_text("utf-8"))
    return template.substitute(course_id=_course_id(root)).encode()


def _course_id(root: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-") or "course"


def _check_old(root: Path, old: Course) -> None:
    if (old.root / moves.STAGING / moves.PLAN).exists():
        finish = command("--course", str(old.root), "status")
        raise CourseError(f"A command in {old.root} did not finish. Run `{finish}` first.")
    if not ((old.root / SETTINGS).is_file() and (old.root / "solutions").is_dir()):
        raise CourseError(
            f"{old.root} is not a course folder. After --from, name one that has {SETTINGS} and "
            "solutions/."
        )
    if root.is_relative_to(old.root):
        raise CourseError(f"{root} is within the old course. Choose a folder outside {old.root}.")


def _check_settings(old: Course, text: bytes) -> None:
    try:
        parse(tomllib.loads(text.decode("utf-8-sig")))
    except ValueError as error:
        raise CourseError(f"{old.root / SETTINGS}: {error}\nMend that file first.") from None


def _inherited(old: Course) -> Contents:
    """All that the instructor wrote, in today's format, and the conflicts that are still open."""
    contents = _within("source", _own_source(old))
    for folder in (old.root / "solutions", bases.conflicts_folder(old)):
        contents |= _within(old.name_of(folder), bases.read(folder))
    frame = old.nbgrader.get("IncludeHeaderFooter", {})
    for name in (SETTINGS, CONFIG, "autotests.yml", frame.get("header"), frame.get("footer")):
        if name and _is_inside(name) and (old.root / name).is_file():
            contents[name] = (old.root / name).read_bytes()
    for path in old.root.glob("exams/*/exam.toml"):  # the exam's questions, without its numbers
        contents[old.name_of(path)] = path.read_bytes()
    return {name: texts.migrated(name, data) for name, data in contents.items()}


def _own_source(old: Course) -> Contents:
    """A level's source is generated, and holds the old numbers."""
    own = {}
    for name, data in bases.read(old.folder("source")).items():
        folder = name.partition("/")[0]
        if not (old.has_lesson(folder) or bank.path_of(old, folder).exists()):
            own[name] = data
    return own


def _moved_config(root: Path, old: Course, config: bytes | None) -> bytes:
    """A path in the old config could make the new course share the old gradebook or submissions."""
    if config is None:
        return _new_config(root)
    config = COURSE_ID.sub(rb'\1"%s"' % _course_id(root).encode(), config)
    settings = old.nbgrader.get("CourseDirectory", {})
    places = [name for name in settings if name == "db_url" or name.endswith("_directory")]
    if "root" in settings and b"__file__" not in config:
        places.append("root")
    if places:
        config += b"\n# This course keeps all its files in its own folder.\n"
    for name in places:
        config += f'del c.CourseDirectory["{name}"]\n'.encode()
    return config


def _is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _within(folder: str, files: Contents) -> Contents:
    return {f"{folder}/{name}": data for name, data in files.items()}
