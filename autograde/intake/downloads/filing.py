"""Make `submitted` and `earlier` agree with a level's collects, by moving folders only."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from autograde.course import Course
from autograde.intake.downloads import attempts, history
from autograde.intake.downloads.contents import Levels
from autograde.intake.downloads.history import History
from autograde.intake.file_names import sender_in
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

Histories = dict[str, History]  # by student
# A receipt as format 1 stored it.
SEEN = re.compile(
    r"time='(?P<time>.*?)', late=(?P<late>\w+), serial=(?P<serial>\d+), digest='(?P<digest>\w+)'"
)


@dataclass(frozen=True)
class Change:
    download: Download
    before: Histories
    after: Histories
    students: list[str]  # those whom it concerns

    @property
    def replaced(self) -> list[str]:
        both = [s for s in self.students if s in self.before and s in self.after]
        return [s for s in both if _digest(self.before[s]) != _digest(self.after[s])]

    @property
    def removed(self) -> list[str]:
        return [s for s in self.students if s in self.before and s not in self.after]


class Filing:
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
    ) -> tuple[Histories, Histories, list[Collect]]:
        kept = [
            collect for collect in self.collects if not any(collect is gone for gone in removed)
        ]
        collects = kept + added
        return history.histories(self.collects), history.histories(collects), collects

    def _changes_by_hand(self, students: list[str], histories: Histories) -> list[Attempt]:
        """Whatever is in `submitted` that we did not put there."""
        found = []
        for student in students:
            files, timestamp = attempts.read(self._submitted(student))
            digest = attempts.digest(files) if files else ""
            expected = histories.get(student)
            restamped = digest and timestamp != _timestamp(expected)
            if digest != _digest(expected) or restamped:
                receipt = Receipt(digest=digest, timestamp=timestamp)
                found.append(Attempt(student, receipt, self.levels.examine(files).content))
        return found

    def _settle(self, student: str, before: History | None, after: History | None) -> None:
        """Plan the moves that put the attempt to mark into `submitted`, and the rest away."""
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
                source = kept if kept.exists() else staged.get(wanted, kept)
                self._bring(source, submitted, after)
        for name, folder in staged.items():
            if name not in (held, wanted) and not (earlier / name).exists():
                self.moves.move(folder, earlier / name)

    def _bring(self, folder: Path, submitted: Path, past: History) -> None:
        if not folder.exists():
            raise CourseError(
                f"{folder} is gone, and it holds the attempt that would be marked. "
                "Restore it from your backup, or collect its download again."
            )
        self._stamp(folder, past)
        self.moves.move(folder, submitted)

    def _stamp(self, folder: Path, past: History) -> None:
        """Update timestamp.txt, as the same files may have come again with another time."""
        path = folder / attempts.TIMESTAMP
        wanted = _timestamp(past)
        present = path.read_text("utf-8", "replace").strip() if path.is_file() else ""
        if wanted == present:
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
        sender = sender_in(reply)
        matches = filter(None, map(SEEN.search, download.seen.get(student, [])))
        seen = [attempts.stamped(self.course, _receipt_of_format_1(match)) for match in matches]
        files, _ = attempts.read(self._submitted(student))
        held = self.levels.examine(files).content
        return [
            *(Attempt(student, r, Content.NO_NOTEBOOK, download.lms, sender) for r in seen),
            Attempt(student, download.receipts[student], held, download.lms, sender, reply),
        ]


def _receipt_of_format_1(seen: re.Match) -> Receipt:
    return Receipt(seen["time"], seen["late"] == "True", int(seen["serial"]), seen["digest"])


def _concerned(changed: list[Collect], before: Histories, after: Histories) -> list[str]:
    """The students of these collects, and any others whose folder is to change."""
    students = {attempt.student for collect in changed for attempt in collect.attempts}
    for student in before.keys() | after.keys():
        old = before.get(student)
        new = after.get(student)
        if _folder_name(old) != _folder_name(new) or _timestamp(old) != _timestamp(new):
            students.add(student)
    return sorted(students)


def _digest(past: History | None) -> str:
    return past.marked.digest if past and past.marked else ""


def _timestamp(past: History | None) -> str:
    if not (past and past.marked):
        return ""
    receipt = past.marked.attempt.receipt if past.marked.by_hand else past.receipt
    return receipt.timestamp if receipt else ""


def _folder_name(past: History | None) -> str:
    """The marked attempt's name under `earlier`. Empty if there is none."""
    if past and past.marked and past.marked.by_hand:
        return "by-hand-" + attempts.digest({_digest(past): _timestamp(past).encode()})
    return _digest(past)


def _unused(path: Path) -> Path:
    """`path`, or if that exists the first free one of `path-2`, `path-3` and so on."""
    if not path.exists():
        return path
    numbered = (path.with_name(f"{path.name}-{number}") for number in count(2))
    return next(other for other in numbered if not other.exists())
