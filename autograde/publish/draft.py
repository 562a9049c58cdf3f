"""Building a whole release in a temporary folder, without touching the course."""

import json
import re
import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat

import autograde
from autograde.course import Course, write_whole
from autograde.exercises.level import Level, load
from autograde.exercises.reads import noting_reads, unnoted
from autograde.model.bank import Bank
from autograde.model.errors import CourseError
from autograde.publish.bans import check_bans, check_our_bans, found_sound_elsewhere
from autograde.publish.notebook import blank_notebook, instructors_copy
from autograde.publish.one_file import TOO_LARGE, files_are_too_large
from autograde.publish.paper_wording import unused_wordings
from autograde.publish.rehearsal import rehearse, sandbox_for
from autograde.publish.variants import (
    BankBuilder,
    for_students,
    numbers_digest,
    shared_with_reserved,
)
from autograde.records import notebook_file, reserved
from autograde.records import receipt as receipts
from autograde.records.cells import TrackedNotebook
from autograde.records.fingerprints import CLUTTER, Fingerprints, files_under, fingerprints
from autograde.records.receipt import Receipt


@dataclass(frozen=True)
class Draft:
    source: Path
    notebooks: list[TrackedNotebook]
    receipt: Receipt  # so far, with only what it was made from
    bank: Bank | None = None  # None for a plain assignment
    notes: list[str] = field(default_factory=list)

    @property
    def release(self) -> Path:
        return self.source.parent.with_name("release") / self.source.name


def draft_of_level(
    course: Course, name: str, folder: Path, earlier: Bank | None, redraw: bool
) -> Draft:
    """`earlier` is the bank whose numbers are kept."""
    seed = secrets.token_hex(32) if redraw else course.secret
    at_the_start = _all_solutions(course)
    _refuse_conflict_markers(course, name)
    holders = reserved.holders(course)
    checked = earlier.get("bans_checked", []) if earlier else []
    source = _source_in(folder, name)
    # Drawing fills one core. The sandbox and the check of the bans do their imports on another.
    with ExitStack() as stack, ThreadPoolExecutor(2) as meanwhile:
        with noting_reads(course.root) as read:
            level = load(course, name, afresh=True)
            check_our_bans(level)
            sound = meanwhile.submit(found_sound_elsewhere, level, checked)
            builder = BankBuilder(level, seed, earlier, holders.keys())
            functions = builder.functions()
            with unnoted():
                sandbox = stack.enter_context(sandbox_for(level, functions))
            bank = builder.whole()
        blank = blank_notebook(level, bank)
        _write_companions(source, level, bank)
        meanwhile.submit(import_module, "nbgrader")
        outputs = rehearse(sandbox, level, bank, blank, source)
    bank["bans_checked"], notes = check_bans(level, [*checked, *sound.result()])
    notes += [f"{word} is not in lesson.md, so it is left out." for word in level.unplaced]
    notes += shared_with_reserved(level, bank, holders)
    notes += unused_wordings(bank["exercises"])
    if files_are_too_large(source):
        notes.append(TOO_LARGE)
    write_notebook(source / f"{name}.ipynb", instructors_copy(blank, level, bank))
    inputs = _inputs(course, name, [*read, *level.modules], at_the_start)
    receipt = Receipt(version=autograde.__version__, inputs=inputs, numbers=numbers_digest(bank))
    return Draft(source, _generate(course, name, source, outputs), receipt, bank, notes)


def _refuse_conflict_markers(course: Course, level: str) -> None:
    """In prose they would reach students. In code they are a syntax error already."""
    for name, path in receipts.input_files(course, level, []).items():
        lines = path.read_bytes().splitlines() if path.suffix == ".md" and path.is_file() else []
        for number, line in enumerate(lines, 1):
            if line.startswith((b"<<<<<<< ", b">>>>>>> ")):
                raise CourseError(
                    f"{name}, line {number}, has the marker of a conflict. Keep the version that "
                    "you want, and delete the lines with <<<<<<<, ======= and >>>>>>>."
                )


def draft_of_assignment(course: Course, name: str, folder: Path) -> Draft:
    inputs = fingerprints(receipts.input_files(course, name, []))
    source = _source_in(folder, name)
    files = files_under(course.folder("source", name), receipts.ignored(course), follow_links=False)
    for file, path in files.items():
        is_assigned = file == path.name and path.suffix == ".ipynb"  # not one in a subfolder
        if is_assigned and notebook_file.cells_in(path) is None:
            raise CourseError(f"{path} is damaged. Mend it, or restore it from your backup.")
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, source / file)
    receipt = Receipt(version=autograde.__version__, inputs=inputs)
    return Draft(source, _generate(course, name, source, {}), receipt)


def write_notebook(path: Path, notebook: dict[str, Any]) -> None:
    write_whole(path, nbformat.writes(nbformat.from_dict(notebook)) + "\n")


def _source_in(folder: Path, name: str) -> Path:
    """The draft's `source` folder. nbgrader reads its path as a glob, so it has no wildcards."""
    return folder / "source" / re.sub(r"[][*?]", "_", name)


def _inputs(
    course: Course, name: str, used: list[Path], at_the_start: Fingerprints
) -> Fingerprints:
    """The files as they were at the start, so that an edit made meanwhile counts as unreleased."""
    names = [course.name_of(path) for path in used]
    now = fingerprints(receipts.input_files(course, name, names), at_the_start)
    return {file: at_the_start.get(file, found) for file, found in now.items()}


def _all_solutions(course: Course) -> Fingerprints:
    files = files_under(course.root / "solutions")
    return fingerprints({f"solutions/{name}": path for name, path in files.items()})


def _generate(course: Course, name: str, source: Path, outputs: dict) -> list[TrackedNotebook]:
    """Imported here, so that nbgrader can load during a level's rehearsal."""
    from autograde.publish.generate import generate

    return generate(course, name, source, outputs)


def _write_companions(folder: Path, level: Level, bank: Bank) -> None:
    """Write what the notebook needs. The zip has these files, and the set-up cell a copy."""
    unwanted = shutil.ignore_patterns(*CLUTTER)
    for package in autograde.STUDENT_PACKAGES:
        shutil.copytree(autograde.PACKAGES / package, folder / package, ignore=unwanted)
    if (level.folder / "files").is_dir():
        shutil.copytree(level.folder / "files", folder / "files", ignore=unwanted)
    shutil.copyfile(level.folder.parent / "start-here.md", folder / "START-HERE.md")
    write_whole(folder / f"{level.name}.json", json.dumps(for_students(level, bank)) + "\n")
