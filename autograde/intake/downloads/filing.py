"""Make `submitted` and `earlier` agree with a level's collects, by moving folders only."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from autograde.course import Course
from autograde.intake.downloads import attempts, history, senders
from autograde.intake.downloads.contents import Levels
from autograde.intake.downloads.history import Record
from autograde.model.errors import CourseError
from autograde.records import downloads, stored
from autograde.records.downloads import (
    Attempt,
    Collect,
    Content,
    Download,
    Receipt,
    Source,
    Unplaced,
)
from autograde.records.moves import Moves

Records = dict[str, Record]  # by student
SEEN = re.compile(r"time='(.*?)', late=(\w+), serial=(\d+), digest='(\w+)'")


@dataclass(frozen=True)
class Change:
    download: Download
    before: Records
    after: Records
    students: list[str]  # those whom it concerns

    @property
    def replaced(self) -> list[str]:
        both = [s for s in self.students if s in self.before and s in self.after]
        return [s for s in both if _digest(self.before[s]) != _digest(self.after[s])]

    @property
    def removed(self) -> list[str]:
        return [s for s in self.students if s in self.before and s not in self.after]


class Shelves:
    """Where one level's attempts lie: each in `submitted` or in `earlier`, never in both."""

    def __init__(self, course: Course, level: str, moves: Moves) -> None:
        self.course = course
        self.level = level
        self.moves = moves
        self.levels = Levels(course, level)
        download = downloads.load(course, level)
        self.collects = download.collects or self._of_format_1(download)

    def staged(self, student: str, digest: str) -> Path:
        return self.moves.staging / "attempts" / student / digest

    def change(self, added: list[Collect], removed: list[Collect]) -> Change:
        """Plan the moves after which it is as if just these collects had been added or removed."""
        before, after, collects = self._outcome(added, removed)
        students = _concerned([*added, *removed], before, after)
        if by_hand := self._changes_by_hand(students, before):
            self.collects = [*self.collects, Collect(Source.BY_HAND, by_hand)]
            before, after, collects = self._outcome(added, removed)
        for student in students:
            self._settle(student, before.get(student), after.get(student))
        download = history.derive(collects, after)
        stored.write(self.moves.replacement(downloads.path(self.course, self.level)), download)
        return Change(download, before, after, students)

    def _outcome(
        self, added: list[Collect], removed: list[Collect]
    ) -> tuple[Records, Records, list[Collect]]:
        collects = [c for c in self.collects if not any(c is gone for gone in removed)] + added
        return history.records(self.collects), history.records(collects), collects

    def _changes_by_hand(self, students: list[str], records: Records) -> list[Attempt]:
        """Whatever is in `submitted` that we did not put there."""
        found = []
        for student in students:
            files, timestamp = attempts.read(self._submitted(student))
            digest = attempts.digest(files) if files else ""
            expected = records.get(student)
            if digest != _digest(expected) or (digest and timestamp != _timestamp(expected)):
                receipt = Receipt(digest=digest, timestamp=timestamp)
                found.append(Attempt(student, receipt, self.levels.examine(files).content))
        return found

    def _settle(self, student: str, before: Record | None, after: Record | None) -> None:
        submitted = self._submitted(student)
        earlier = downloads.folder(self.course, self.level, "earlier", student)
        held = _folder_name(before)
        wanted = _folder_name(after)
        staged = {path.name: path for path in self.staged(student, "").glob("*")}
        if held == wanted and after:
            self._stamp(submitted, after)
        elif held != wanted:
            if submitted.exists():
                self.moves.move(submitted, _unused(earlier / (held or "empty")))
            if after:
                kept = earlier / wanted
                self._bring(kept if kept.exists() else staged.get(wanted, kept), submitted, after)
        for name, folder in staged.items():
            if name not in (held, wanted) and not (earlier / name).exists():
                self.moves.move(folder, earlier / name)

    def _bring(self, folder: Path, submitted: Path, record: Record) -> None:
        if not folder.exists():
            raise CourseError(
                f"{folder} is gone, and it holds the attempt that would be marked. "
                "Restore it from your backup, or collect its download again."
            )
        self._stamp(folder, record)
        self.moves.move(folder, submitted)

    def _stamp(self, folder: Path, record: Record) -> None:
        """The same files may have come again with another time."""
        path = folder / attempts.TIMESTAMP
        wanted = _timestamp(record)
        if wanted == (path.read_text("utf-8", "replace").strip() if path.is_file() else ""):
            return
        if wanted:
            self.moves.replacement(path).write_text(wanted, "utf-8")
        else:
            self.moves.discard(path)

    def _submitted(self, student: str) -> Path:
        return self.course.folder("submitted", student, self.level)

    def _of_format_1(self, download: Download) -> list[Collect]:
        """Format 1 kept only the outcome of its collects, so they count as one."""
        if download == Download():
            return []
        found = [a for student in download.receipts for a in self._attempts_of(student, download)]
        collect = Collect(
            Source.FORMAT_1,
            found,
            lms=download.lms,
            title=download.title,
            worksheet=download.worksheet,
            unplaced={name: Unplaced(why) for name, why in download.unplaced.items()},
        )
        return [collect]

    def _attempts_of(self, student: str, download: Download) -> list[Attempt]:
        """Those that format 1 had seen, and last the one that it had in `submitted`."""
        reply = download.replies.get(student, "")
        sender, _ = senders.named_in(reply)
        matches = filter(None, map(SEEN.search, download.seen.get(student, [])))
        seen = [Receipt(m[1], m[2] == "True", int(m[3]), m[4]) for m in matches]
        seen = [attempts.stamped(self.course, receipt) for receipt in seen]
        files, _ = attempts.read(self._submitted(student))
        held = self.levels.examine(files).content
        return [
            *(Attempt(student, r, Content.NO_NOTEBOOK, download.lms, sender) for r in seen),
            Attempt(student, download.receipts[student], held, download.lms, sender, reply),
        ]


def _concerned(changed: list[Collect], before: Records, after: Records) -> list[str]:
    """The students of these collects, and any others whose folder is to change."""
    students = {attempt.student for collect in changed for attempt in collect.attempts}
    for student in before.keys() | after.keys():
        old = before.get(student)
        new = after.get(student)
        if _folder_name(old) != _folder_name(new) or _timestamp(old) != _timestamp(new):
            students.add(student)
    return sorted(students)


def _digest(record: Record | None) -> str:
    return record.marked.digest if record and record.marked else ""


def _timestamp(record: Record | None) -> str:
    if not (record and record.marked):
        return ""
    receipt = record.marked.attempt.receipt if record.marked.by_hand else record.receipt
    return receipt.timestamp if receipt else ""


def _folder_name(record: Record | None) -> str:
    """The marked attempt's name under `earlier`. Empty if there is none."""
    if record and record.marked and record.marked.by_hand:
        return "by-hand-" + attempts.digest({_digest(record): _timestamp(record).encode()})
    return _digest(record)


def _unused(path: Path) -> Path:
    names = (path.with_name(f"{path.name}-{number}") for number in count(2))
    return next(name for name in names if not name.exists()) if path.exists() else path
