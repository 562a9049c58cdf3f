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

from autograde.course import Course, write_whole
from autograde.publish.archive import write_archive
from autograde.publish.draft import Draft
from autograde.publish.freshness import completed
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


def swap_in(course: Course, level: str, draft: Draft, earlier: dict, forget: bool) -> list[str]:
    """Returns what the instructor should know. `earlier` is the bank that is replaced."""
    source = course.folder("source", level)
    release = course.folder("release", level)
    archive = receipts.archive_path(course, level)
    with ExitStack() as stack:
        staged = {
            path: stack.enter_context(_staging(path)) for path in _targets(course, level, draft)
        }
        _stage(course, level, draft, staged)
        edited = _edited_folders(course, level, staged, earlier)
        notes = _record_cells(course, level, draft, forget)
        notes += [_keep_aside(course, folder) for folder in edited]
        for folder in (source, release):
            if folder in staged and folder.exists():
                folder.rename(staged[folder].parent.with_name("old"))
        receipt = draft.receipt
        if draft.bank:  # the numbers are safe before anyone can see them
            path = bank.path_of(course, level)
            staged[path].replace(path)
            generated = fingerprints(files_under(staged[source]))
            receipt = replace(receipt, bank=fingerprint(path), source=generated)
        staged[release].replace(release)
        staged[archive].replace(archive)
        receipts.save(course, level, completed(course, level, receipt, earlier))
        if draft.bank:
            staged[source].replace(source)
    return notes


def _targets(course: Course, level: str, draft: Draft) -> list[Path]:
    of_any = [course.folder("release", level), receipts.archive_path(course, level)]
    of_a_level = [course.folder("source", level), bank.path_of(course, level)]
    return of_any + of_a_level if draft.bank else of_any


@contextmanager
def _staging(target: Path) -> Iterator[Path]:
    """A hidden place on the target's own disk. It is cleared, also of what a killed run left."""
    folder = target.with_name(f".{target.name}.draft")
    parent_is_new = not target.parent.exists()
    shutil.rmtree(folder, ignore_errors=True)
    try:
        (folder / "new").mkdir(parents=True)
        yield folder / "new" / target.name
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if parent_is_new and target.parent.exists() and not any(target.parent.iterdir()):
            target.parent.rmdir()


def _stage(course: Course, level: str, draft: Draft, staged: dict[Path, Path]) -> None:
    shutil.copytree(draft.release, staged[course.folder("release", level)])
    archive = staged[receipts.archive_path(course, level)]
    write_archive(archive, draft.release, files_under(draft.release, ignored=()))
    if draft.bank:
        shutil.copytree(draft.source, staged[course.folder("source", level)])
        write_whole(staged[bank.path_of(course, level)], json.dumps(draft.bank), mode=0o600)


def _record_cells(course: Course, level: str, draft: Draft, forget: bool) -> list[str]:
    from autograde.publish.generate import create_gradebook

    if not assignment.has_tables(course):
        create_gradebook(course)
    return cells.record(course, level, draft.notebooks, forget)


def _edited_folders(
    course: Course, level: str, staged: dict[Path, Path], earlier: dict
) -> list[Path]:
    """The generated folders that hold something of a person's own."""
    receipt = receipts.load(course, level)
    source = course.folder("source", level)
    generated: dict[Path, Fingerprints] = {}
    if receipt:
        generated = {source: receipt.source, course.folder("release", level): receipt.release}
    elif not unreceipted.generated_notebook_is_intact(course, level, earlier):
        generated = {source: {}}
    return [
        folder
        for folder, known in generated.items()
        if folder in staged and _has_own_work(folder, known, staged[folder])
    ]


def _has_own_work(folder: Path, known: Fingerprints, new: Path) -> bool:
    """Whether a file is neither as it was generated last time, nor as it is generated now."""
    return any(
        found.text != known.get(name, ABSENT).text and found.text != fingerprint(new / name).text
        for name, found in fingerprints(files_under(folder, CLUTTER), known).items()
    )


def _keep_aside(course: Course, folder: Path) -> str:
    step = "source" if folder.parent == course.folder("source") else "release"
    kept = shutil.move(folder, tempfile.mkdtemp(prefix=f"edited-{step}-", dir=course.root))
    origin = "solutions/" if course.has_lesson(folder.name) else "source/"
    return f"{folder} is generated, so the changes to it were moved to {kept}. Edit {origin}."
