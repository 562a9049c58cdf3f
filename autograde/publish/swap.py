"""Swapping a finished draft into the course.

All that needs room on the disk or can be refused comes first. Then only renames are left, in an
order that lets the next command tell an unfinished swap from an edit, and release again.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from autograde import disk
from autograde.course import Course, write_whole
from autograde.model.bank import Bank
from autograde.publish.archive import write_archive
from autograde.publish.draft import Draft
from autograde.publish.freshness import completed_receipt
from autograde.records import assignment, bank, cells, unreceipted
from autograde.records import receipt as receipts
from autograde.records.fingerprints import (
    ABSENT,
    CLUTTER,
    Fingerprints,
    files_under,
    fingerprint,
    fingerprints,
)

Staged = dict[Path, Path]  # for each path in the course, where its new version waits


def swap_in(
    course: Course, level: str, draft: Draft, earlier: Bank | None, forget_marks: bool
) -> list[str]:
    """Returns notes for the instructor. `earlier` is the bank that is replaced."""
    with ExitStack() as stack:
        targets = _targets(course, level, draft)
        staged = {path: stack.enter_context(_staging(path)) for path in targets}
        _stage(course, level, draft, staged)
        disk.require_closed(file for path in targets for file in [path, *path.rglob("*")])
        edited = _edited_folders(course, level, staged, earlier)
        notes = _record_cells(course, level, draft, forget_marks)
        notes += [_keep_aside(course, folder) for folder in edited]
        _move_into_place(course, level, draft, staged, earlier)
    return notes


def _move_into_place(
    course: Course, level: str, draft: Draft, staged: Staged, earlier: Bank | None
) -> None:
    source = course.folder("source", level)
    release = course.folder("release", level)
    archive = receipts.archive_path(course, level)
    for folder in (source, release):
        if folder in staged and folder.exists():
            old = staged[folder].parent.with_name("old")  # deleted with the staging folder
            disk.patiently(folder.rename, old)
    receipt = draft.receipt
    if draft.bank:  # first, so that the numbers are safe before anyone can see them
        path = bank.path_of(course, level)
        disk.patiently(staged[path].replace, path)
        generated = fingerprints(files_under(staged[source]))
        receipt = replace(receipt, bank=fingerprint(path), source=generated)
    disk.patiently(staged[release].replace, release)
    disk.patiently(staged[archive].replace, archive)
    receipts.save(course, level, completed_receipt(course, level, receipt, earlier))
    if draft.bank:  # last, or the old receipt would take the new source for a person's edit
        disk.patiently(staged[source].replace, source)


def _targets(course: Course, level: str, draft: Draft) -> list[Path]:
    targets = [course.folder("release", level), receipts.archive_path(course, level)]
    if draft.bank:
        targets += [course.folder("source", level), bank.path_of(course, level)]
    return targets


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A hidden path beside the target, so that a rename moves it. Any leftovers are deleted."""
    folder = target.with_name(f".{target.name}.draft")
    parent_is_new = not target.parent.exists()
    disk.tidy_away(folder)
    try:
        (folder / "new").mkdir(parents=True)
        yield folder / "new" / target.name
    finally:
        disk.tidy_away(folder)
        if parent_is_new and target.parent.exists() and not any(target.parent.iterdir()):
            target.parent.rmdir()


def _stage(course: Course, level: str, draft: Draft, staged: Staged) -> None:
    shutil.copytree(draft.release, staged[course.folder("release", level)])
    archive = staged[receipts.archive_path(course, level)]
    write_archive(archive, draft.release, files_under(draft.release, ignored=()))
    if draft.bank:
        shutil.copytree(draft.source, staged[course.folder("source", level)])
        write_whole(staged[bank.path_of(course, level)], json.dumps(draft.bank), mode=0o600)


def require_gradebook(course: Course) -> None:
    if not assignment.has_tables(course):
        from autograde.publish.generate import create_gradebook  # nbgrader is slow to import

        create_gradebook(course)


def _record_cells(course: Course, level: str, draft: Draft, forget_marks: bool) -> list[str]:
    require_gradebook(course)
    return cells.record(course, level, draft.notebooks, forget_marks)


def _edited_folders(course: Course, level: str, staged: Staged, earlier: Bank | None) -> list[Path]:
    """The generated folders that a person has edited."""
    receipt = receipts.load(course, level)
    source = course.folder("source", level)
    generated: dict[Path, Fingerprints] = {}
    if receipt:
        generated = {source: receipt.source, course.folder("release", level): receipt.release}
    elif not (earlier and unreceipted.generated_notebook_is_intact(course, level, earlier)):
        generated = {source: {}}
    return [
        folder
        for folder, known in generated.items()
        if folder in staged and _has_own_work(folder, known, staged[folder])
    ]


def _has_own_work(folder: Path, known: Fingerprints, new: Path) -> bool:
    """Whether a file is neither as it was generated last time, nor as it is generated now."""
    for name, found in fingerprints(files_under(folder, CLUTTER), known).items():
        has_changed = found.text != known.get(name, ABSENT).text
        if has_changed and found.text != fingerprint(new / name).text:
            return True
    return False


def _keep_aside(course: Course, folder: Path) -> str:
    step = "source" if folder.parent == course.folder("source") else "release"
    kept = shutil.move(folder, tempfile.mkdtemp(prefix=f"edited-{step}-", dir=course.root))
    origin = "solutions/" if course.has_lesson(folder.name) else "source/"
    return f"{folder} is generated, so the changes to it were moved to {kept}. Edit {origin}."
