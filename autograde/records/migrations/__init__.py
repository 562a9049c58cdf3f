"""Opening a course folder that an earlier release stored.

Each file is told by its own shape, so that one restored from an old backup is migrated again.
What is changed is first copied to `backups/`.
"""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.records import bank, id_decisions, moves
from autograde.records.fingerprints import files_under
from autograde.records.migrations import digests, marks, texts


def migrate(course: Course) -> Path | None:
    """Gives the folder of the backup, if anything had to be changed."""
    moves.finish(course)  # a killed upgrade may have left solutions/ half replaced
    if not _outdated(course):
        return None
    with course.lock():
        backup = _migrate(course)
    vars(course).pop("nbgrader", None)  # it was cached before, and names the old modules
    return backup


def _migrate(course: Course) -> Path | None:
    if not (outdated := _outdated(course)):
        return None  # another command was quicker
    backup = _backed_up(course, outdated)
    if course.gradebook in outdated:
        marks.migrate_gradebook(course)
        digests.carry_over(course)
    if id_decisions.path(course) in outdated:
        marks.migrate_id_decisions(course)
    if rewritten := _rewritten_solutions(course):
        with digests.following(course):
            _write(rewritten)
    _write(_rewritten_settings(course))
    return backup


def _outdated(course: Course) -> list[Path]:
    found = [*_rewritten_settings(course), *_rewritten_solutions(course)]
    if marks.gradebook_is_outdated(course):
        found.append(course.gradebook)
    if marks.id_decisions_are_outdated(course):
        found.append(id_decisions.path(course))
    return found


def _rewritten_settings(course: Course) -> dict[Path, bytes]:
    names = ("nbgrader_config.py", "course.toml")
    paths = [course.root / name for name in names]
    return _rewritten(filter(Path.exists, paths), course)


def _rewritten_solutions(course: Course) -> dict[Path, bytes]:
    paths = files_under(course.root / "solutions").values()
    return _rewritten(filter(texts.may_hold_code, paths), course)


def _rewritten(paths: Iterable[Path], course: Course) -> dict[Path, bytes]:
    """The new text of each file that needs one."""
    found = {}
    for path in paths:
        old = path.read_bytes()
        new = texts.migrated(path.relative_to(course.root).as_posix(), old)
        if new != old:
            found[path] = new
    return found


def _write(files: dict[Path, bytes]) -> None:
    for path, text in files.items():
        write_whole(path, text)


def _backed_up(course: Course, outdated: list[Path]) -> Path:
    """Each file keeps its path. A change to solutions/ also changes the digests of it."""
    paths = set(outdated)
    if any(path.is_relative_to(course.root / "solutions") for path in outdated):
        paths.add(course.gradebook)
        paths.update(bank.path_of(course, level) for level in course.levels)
    (course.root / "backups").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="format-1-", dir=course.root / "backups"))
    for path in filter(Path.exists, paths):
        name = path.name if path == course.gradebook else path.relative_to(course.root)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, folder / name)
    return folder
