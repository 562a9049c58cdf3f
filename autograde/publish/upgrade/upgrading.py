"""`upgrade` and its undo. Each merges a change into solutions/, tries it, and then makes it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from msgspec import Struct

import autograde
from autograde.course import Course, write_whole
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.publish.upgrade import base as bases
from autograde.publish.upgrade.base import Base, Files
from autograde.publish.upgrade.holding import Guard, held_back, outline, outline_to_keep
from autograde.publish.upgrade.merging import Merge, changed, merge
from autograde.publish.upgrade.scratch import Scratch, scratch_copy
from autograde.publish.upgrade.trial import Trial, try_out
from autograde.records import assignment, moves, stored
from autograde.records.moves import Moves
from autograde.sandbox import opening
from autograde.sandbox.interface import Backend

DRY_RUN = "This was a dry run: no lesson and no mark was changed."


@dataclass(frozen=True)
class Options:
    backends: list[Backend]  # for marking the submissions
    dry_run: bool = False
    keep: tuple[str, ...] = ()  # files and folders of solutions/ to leave as they are


@dataclass(frozen=True)
class Outcome:
    lines: list[str]
    ending: str
    moved: list[list[str]] = field(default_factory=list)


class Journal(Struct, frozen=True):
    """What one upgrade did, so that it can be undone."""

    base: Base  # the one that it replaced
    before: Files  # only the files that it changed
    after: Files
    conflicts: Files  # by their paths within the conflicts' folder


@dataclass(frozen=True)
class Change:
    """A merge that has passed its trial."""

    yours: Files  # solutions/ before it
    taken: Files  # what was offered, less what was held back
    merged: Merge
    trial: Trial
    notes: list[str]


def upgrade(course: Course, options: Options) -> Outcome:
    with course.lock():
        base = _base_to_upgrade(course)
        shipped = bases.shipped()
        change = _prepare(course, base.files, shipped, options)
        if options.dry_run:
            return _outcome(change, DRY_RUN)
        new_base = Base(autograde.__version__, bases.digest_of(shipped), change.taken)
        if new_base != base:
            with moves.together(course) as planned:
                conflicts = _plan(course, planned, change, new_base)
                _plan_journal(course, planned, change, base, conflicts)
    return _outcome(change, _next_step(change))


def undo(course: Course, options: Options) -> Outcome:
    """The upgrade is merged in backwards, so edits made since then stay."""
    if options.keep:
        raise CourseError(
            "--undo takes back the whole upgrade, so it has no --keep. To have only a part, undo "
            "it, then upgrade again with --keep for the rest."
        )
    with course.lock():
        path, journal = _last_journal(course)
        change = _prepare(course, journal.after, journal.before, options)
        if options.dry_run:
            return _outcome(change, DRY_RUN)
        with moves.together(course) as planned:
            _plan(course, planned, change, journal.base)
            planned.discard(path)
            present = bases.read(bases.conflicts_folder(course))
            for name, _ in journal.conflicts.items() & present.items():  # unless it was edited
                planned.discard(bases.conflicts_folder(course) / name)
    return _outcome(change, f"The last upgrade is undone. {_next_step(change)}")


def _base_to_upgrade(course: Course) -> Base:
    if not (course.root / "solutions").is_dir():
        raise CourseError(
            f"{course.root} has no solutions/ to upgrade. Go to a course folder, or name one with "
            "`dtcourse --course DIR`."
        )
    base = bases.load(course)
    if bases.is_newer(base):
        raise CourseError(
            f"This course has the lessons of dtcourse {base.version}, and this is "
            f"{autograde.__version__}. Install that version or a later one."
        )
    return base


def _prepare(course: Course, base: Files, offered: Files, options: Options) -> Change:
    yours = bases.read(course.root / "solutions")
    kept = [name for path in options.keep for name in _under(path, [*base, *offered, *yours])]
    offered = held_back(base, offered, kept)
    merged = merge(base, yours, offered)
    if merged.files == yours:
        return Change(yours, offered, merged, Trial(), [])
    if course.submitters():
        opening.require(options.backends)
    with scratch_copy(course) as scratch:
        try:
            return _tried(scratch, base, yours, offered, options.backends)
        except CourseError as error:
            raise CourseError(
                f"After the merge, {scratch.as_original(error)}\nNothing was changed. Mend that, "
                "or upgrade with `--keep PATH` to leave a file or folder of solutions/ as it is."
            ) from None


def _under(path: str, names: list[str]) -> list[str]:
    top = PurePath(path)
    if top.is_relative_to("solutions"):
        top = top.relative_to("solutions")
    found = [name for name in names if PurePath(name).is_relative_to(top)]
    if not found:
        raise CourseError(f"solutions/ has no {path!r} to keep. Give a path such as 6-project.")
    return found


def _tried(
    scratch: Scratch, base: Files, yours: Files, offered: Files, backends: list[Backend]
) -> Change:
    course = scratch.original
    levels = filter(course.has_lesson, assignment.released(course))
    outlines = {level: outline_to_keep(course, level) for level in levels}
    notes = []
    for level, wanted in outlines.items():
        offered, held = Guard(scratch, level, wanted, base, yours).narrowed(offered)
        notes += held
    merged = merge(base, yours, offered)
    scratch.use(merged.files)
    for level, wanted in outlines.items():  # what one level held back may have changed another
        if outline(scratch, level) != wanted:
            raise CourseError(f"{level} is released, and its graded exercises would change.")
    return Change(yours, offered, merged, try_out(scratch, yours, merged.files, backends), notes)


def _plan(course: Course, planned: Moves, change: Change, base: Base) -> Files:
    """Returns the conflicts, by the paths that they get."""
    folder = course.root / "solutions"
    if edited := changed(change.yours, bases.read(folder)):
        raise CourseError(
            f"solutions/{edited[0]} was edited meanwhile, so nothing was changed. "
            "Run the command again."
        )
    for name in changed(change.yours, change.merged.files):
        if name in change.merged.files:
            write_whole(planned.replacement(folder / name), change.merged.files[name])
        else:
            planned.discard(folder / name)
    stored.write(planned.replacement(bases.path_of(course)), base)
    return _plan_conflicts(course, planned, change.merged.conflicts)


def _plan_conflicts(course: Course, planned: Moves, conflicts: Files) -> Files:
    """Each run gets its own numbered folder, so none overwrites a conflict that is still open."""
    folder = bases.conflicts_folder(course)
    number = _highest_number(folder) + 1
    numbered = {f"{number}/{name}": text for name, text in conflicts.items()}
    for name, text in numbered.items():
        write_whole(planned.replacement(folder / name), text)
    return numbered


def _plan_journal(
    course: Course, planned: Moves, change: Change, base: Base, conflicts: Files
) -> None:
    names = changed(change.yours, change.merged.files)
    if not (names or conflicts):
        return
    before = {name: data for name, data in change.yours.items() if name in names}
    after = {name: data for name, data in change.merged.files.items() if name in names}
    path = _journals(course) / f"{_highest_number(_journals(course)) + 1}.json"
    stored.write(planned.replacement(path), Journal(base, before, after, conflicts))


def _last_journal(course: Course) -> tuple[Path, Journal]:
    path = _journals(course) / f"{_highest_number(_journals(course))}.json"
    if journal := stored.read(path, Journal, None):
        return path, journal
    raise CourseError("There is no upgrade to undo.")


def _journals(course: Course) -> Path:
    return course.root / "upgrades" / "undo"


def _highest_number(folder: Path) -> int:
    return max((int(path.stem) for path in folder.glob("*") if path.stem.isdecimal()), default=0)


def _outcome(change: Change, ending: str) -> Outcome:
    lines = [*_file_lines(change), *change.notes, *change.trial.notes]
    if not lines:
        lines.append("There is nothing to take.")
    if change.trial.released and not change.trial.moved:
        lines.append("Grading again would move no mark.")
    return Outcome(lines, ending, change.trial.moved)


def _file_lines(change: Change) -> Iterator[str]:
    merged = change.merged
    renamed = {old: new for old, new in merged.renames.items() if old in change.yours}
    for name in changed(change.yours, merged.files):
        if name in renamed:
            yield f"renamed   {name} to {renamed[name]}"
        elif name not in merged.files:
            yield f"removed   {name}"
        elif name in change.yours:
            yield f"updated   {name}"
        elif name not in renamed.values():
            yield f"added     {name}"
    for name in merged.conflicts:
        yield f"conflict  {name}"


def _next_step(change: Change) -> str:
    steps = [command("grade", level) for level in [*change.trial.released, *change.trial.typed_in]]
    return f"Next: {', then '.join(steps) or command('status')}"
