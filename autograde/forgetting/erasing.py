"""Working out all that erasing a student would change, and then making those changes together."""

import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograde import disk
from autograde.course import Course
from autograde.forgetting import database, digests
from autograde.forgetting.files import BY_STUDENT, LESSONS, MOST_BYTES, Cleaner, owner_of
from autograde.forgetting.subject import Subject, find
from autograde.marking.by_hand import typed
from autograde.marking.by_hand.typed import Typed
from autograde.model.errors import CourseError
from autograde.records import assignment, bank, forgotten, moves, stored
from autograde.records.database import transaction
from autograde.records.entry import Ledger
from autograde.records.submissions import OUR_STAMP
from dtlesson.ids import pick

NOT_OURS = ("pyvenv.cfg", "conda-meta")  # a folder that has one of these is an environment
PASSED_OVER = (".git", moves.STAGING)


@dataclass
class Plan:
    subject: Subject
    deleted: list[Path] = field(default_factory=list)
    changed: dict[Path, bytes] = field(default_factory=dict)  # with their new contents
    moved: dict[Path, Path] = field(default_factory=dict)
    unsearched: list[str] = field(default_factory=list)
    levels: set[str] = field(default_factory=set)  # on which work that stays may need their numbers


def plan(course: Course, who: str) -> Plan:
    """Nothing is changed yet."""
    subject = find(course, who)
    made = Plan(subject, levels=set(subject.partners))
    cleaner = Cleaner(subject, made.unsearched)
    files = dict(_files(course))
    work = {path: name for path, name in files.items() if owner_of(name)}
    # The work comes first, as the other files hold its digests.
    for path, name in work.items():
        _plan_file(made, cleaner, path, name)
    subject.new_digests = digests.of_answers(subject) | digests.of_files(subject, made.changed)
    for path, name in files.items():
        if path not in work:
            _plan_file(made, cleaner, path, name)
        elif name.name == OUR_STAMP and path not in made.deleted:
            _restamp(made, path)
    return made


def carry_out(made: Plan) -> None:
    subject = made.subject
    course = subject.course
    disk.require_closed([*made.deleted, *made.changed])
    unread = {(row.sheet, row.number) for _, row in _unread_rows(course, made.changed)}
    with moves.together(course) as planned:
        for path, data in made.changed.items():
            if path in made.moved:
                planned.discard(path)
            planned.replacement(made.moved.get(path, path)).write_bytes(data)
        for path in made.deleted:
            planned.discard(path)
        erased = forgotten.load(course) | {subject.stand_in: _numbers(made)}
        stored.write(planned.replacement(forgotten.path(course)), erased)
        if assignment.has_tables(course):
            _erase_from_gradebook(subject)
    _remove_empty_folders(subject)
    _note_as_read(course, made.changed, unread)


def _files(course: Course) -> Iterator[tuple[Path, PurePosixPath]]:
    """Each with its usual path. nbgrader's settings may rename a folder, or put it elsewhere."""
    folders = {course.folder(step): step for step in BY_STUDENT}
    apart = {*folders, course.gradebook, *map(course.folder, ("source", "release"))}
    apart |= {course.root / name for name in LESSONS}
    for top, name in {**folders, course.root: ""}.items():
        for folder, inner, files in os.walk(top):
            here = Path(folder)
            inner[:] = [one for one in inner if here / one not in apart and _is_ours(here / one)]
            for path in (here / file for file in sorted(files)):
                if path not in apart and not path.is_symlink() and path.is_file():
                    yield path, PurePosixPath(name, path.relative_to(top).as_posix())


def _is_ours(folder: Path) -> bool:
    return folder.name not in PASSED_OVER and not any((folder / n).exists() for n in NOT_OURS)


def _plan_file(made: Plan, cleaner: Cleaner, path: Path, name: PurePosixPath) -> None:
    new_name = cleaner.new_path(name)
    if new_name is None:
        made.deleted.append(path)
        return
    if path.stat().st_size > MOST_BYTES:
        made.unsearched.append(str(name))
        return
    data = path.read_bytes()
    new = cleaner.cleaned(name, data)
    if new is None:
        made.deleted.append(path)
    elif new != data or new_name != name:
        made.changed[path] = new
        if new_name != name:
            made.moved[path] = path.parents[len(name.parts) - 2].joinpath(*new_name.parts[1:])
        if owner := owner_of(name):
            made.levels.add(owner.level)


def _restamp(made: Plan, path: Path) -> None:
    """It begins with the digest of the files that formgrader shows."""
    stamp = path.read_text("utf-8")
    for old, new in made.subject.new_digests.items():
        if stamp.startswith(old):
            made.changed[path] = stamp.replace(old, new).encode()


def _numbers(made: Plan) -> forgotten.StandIns:
    subject = made.subject
    levels = [level for level in sorted(made.levels) if subject.course.has_lesson(level)]
    banks = {level: found for level in levels if (found := bank.find(subject.course, level))}

    def places(level: str, name: str) -> forgotten.Places:
        drawn = [entry for entry in banks[level]["exercises"].values() if entry["variants"]]
        return {entry["numbers_of"]: pick(banks[level]["salt"], entry, name) for entry in drawn}

    stand_ins = subject.traces.stand_ins.items()
    return {new: {level: places(level, old) for level in banks} for old, new in stand_ins}


def _erase_from_gradebook(subject: Subject) -> None:
    """In place, since formgrader may have it open."""
    with transaction(subject.course, writing=True) as db:
        database.erase(subject, db)
    with closing(sqlite3.connect(subject.course.gradebook, timeout=120)) as db:
        db.execute("VACUUM")  # or deleted rows linger in its free pages


def _unread_rows(course: Course, changed: Collection[Path]) -> Iterator[tuple[str, Typed]]:
    """Of the markers' files that change, each with its level."""
    for level in (name for name in assignment.in_gradebook(course) if not course.has_exam(name)):
        for path in (path for path in typed.files_of(course, level) if path in changed):
            with suppress(CourseError):  # then `marks` cannot read it either
                yield from ((level, row) for row in typed.unread(course, level, [path]))


def _note_as_read(course: Course, changed: Collection[Path], unread: set[tuple[str, int]]) -> None:
    """A row whose comment has lost a name is no new word from its marker."""
    for level, row in list(_unread_rows(course, changed)):
        if (row.sheet, row.number) not in unread:
            Ledger(course, level).give([], [row.note])


def _remove_empty_folders(subject: Subject) -> None:
    course = subject.course
    tops = [course.root, *map(course.folder, BY_STUDENT)]
    for folder, _, _ in (found for top in tops for found in os.walk(top, topdown=False)):
        if subject.names_folder(course.name_of(Path(folder))):
            with suppress(OSError):
                Path(folder).rmdir()
