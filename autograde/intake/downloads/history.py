"""What follows from a level's collects: above all, which attempt of each student is marked.

Nothing here touches the disk. To undo a collect is to leave it out and ask again.
"""

import re
from dataclasses import dataclass, field

from autograde.records.downloads import (
    Attempt,
    Collect,
    Content,
    Download,
    Receipt,
    Source,
    Unplaced,
)

RANK = {
    Content.NO_NOTEBOOK: 0,
    Content.OTHER_LEVEL: 1,
    Content.DAMAGED: 2,
    Content.UNKNOWN: 3,  # it may be this level's, saved by an editor that strips metadata
    Content.THIS_LEVEL: 3,
}
FLAWS = {
    Content.NO_NOTEBOOK: "has no notebook",
    Content.OTHER_LEVEL: "is another level's notebook",
    Content.DAMAGED: "is cut off or damaged",
}
FOUND_IN_PLACE = (Source.BY_HAND, Source.FORMAT_1)
UTC_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? UTC")


@dataclass(frozen=True)
class Arrival:
    attempt: Attempt
    collect: Collect

    @property
    def digest(self) -> str:
        return self.attempt.receipt.digest

    @property
    def rank(self) -> int:
        return RANK[self.attempt.content]

    @property
    def by_hand(self) -> bool:
        return self.collect.source == Source.BY_HAND


@dataclass
class History:
    """One student's attempts for a level."""

    arrivals: list[Arrival] = field(default_factory=list)
    marked: Arrival | None = None
    passed_over: Arrival | None = None  # newer than the marked one, but of no use
    collected: str = ""  # the digest of the marked one, or of the one that was changed by hand
    # By digest, what the LMS last said of those files. A late marker, for one, may be lifted.
    reported: dict[str, Attempt] = field(default_factory=dict)

    def add(self, new: Arrival, outdated_download: bool) -> None:
        if not new.by_hand and self._is_latest_report(new, outdated_download):
            self.reported[new.digest] = new.attempt
        if self._displaces(new):
            self._mark(new)
        elif self.marked and new.rank < self.marked.rank and self._is_news(new):
            self.passed_over = new
        self.arrivals.append(new)

    @property
    def receipt(self) -> Receipt | None:
        return self.reported[self.collected].receipt if self.collected else None

    @property
    def reply(self) -> str:
        """Work that came by email is answered through the LMS, if that has anything of theirs."""
        own = self.reported[self.collected].reply if self.collected else ""
        return own or next((a.attempt.reply for a in self.arrivals[::-1] if a.attempt.reply), "")

    def _displaces(self, new: Arrival) -> bool:
        """The better content wins. Of equals, the newer does, or one that was collected singly."""
        if not self.marked or new.collect.source in FOUND_IN_PLACE:
            return True
        if new.rank < self.marked.rank:
            return False
        if new.collect.source == Source.ONE_FILE:
            return not (self.marked.by_hand and new.digest == self.marked.digest)
        if new.rank > self.marked.rank:
            return self.marked.attempt.content == Content.OTHER_LEVEL or not self._is_repeat(new)
        return self._is_news(new)

    def _mark(self, new: Arrival) -> None:
        flawed = [old for old in (self.passed_over, self.marked) if old and old.rank < new.rank]
        newer = (old for old in flawed if is_later(old.attempt.receipt, new.attempt.receipt))
        self.passed_over = next(newer, None) if new.collect.source == Source.DOWNLOAD else None
        self.marked = new
        if not new.by_hand:
            self.collected = new.digest

    def _is_news(self, new: Arrival) -> bool:
        """Whether it is neither a repeat nor older than an attempt that is as good."""
        as_good = (old.attempt.receipt for old in self.arrivals if old.rank >= new.rank)
        outdated = any(is_later(other, new.attempt.receipt) for other in as_good)
        return not outdated and not self._is_repeat(new)

    def _is_repeat(self, new: Arrival) -> bool:
        """The same files came before, and nothing shows that they were handed in anew."""
        when = _when(new.attempt.receipt)
        is_undated = not any(when)
        return any(
            is_undated
            or when == _when(old.attempt.receipt)
            or old.collect.files == new.collect.files
            for old in self.arrivals
            if old.digest == new.digest
        )

    def _is_latest_report(self, new: Arrival, outdated_download: bool) -> bool:
        old = self.reported.get(new.digest)
        if not old or not old.lms or new.collect.source == Source.FORMAT_1:
            return True
        if not new.attempt.lms:
            return False
        if new.collect.source == Source.ONE_FILE:
            return True
        return not outdated_download and not is_later(old.receipt, new.attempt.receipt)


def is_later(one: Receipt, other: Receipt) -> bool:
    """False unless both carry the same kind of evidence."""
    if one.time and other.time:
        return one.time > other.time
    if one.serial and other.serial:
        return one.serial > other.serial
    comparable = UTC_TIME.fullmatch(one.timestamp) and UTC_TIME.fullmatch(other.timestamp)
    return bool(comparable) and one.timestamp > other.timestamp


def _when(receipt: Receipt) -> tuple[str, int]:
    return receipt.time, receipt.serial


def origin(attempt: Attempt) -> tuple[str, str]:
    """Attempts of one origin are one person's: an LMS's account, or one and the same plain file."""
    return attempt.sender, attempt.lms or attempt.receipt.digest


def histories(collects: list[Collect]) -> dict[str, History]:
    """By student. An attempt that was later said to be someone else's is not theirs."""
    owners = {origin(a): a.student for collect in collects for a in collect.attempts if a.sender}
    found: dict[str, History] = {}
    for collect, outdated in zip(collects, _outdated(collects), strict=True):
        for attempt in collect.attempts:
            if not attempt.receipt.digest:
                found.pop(attempt.student, None)
            elif owners.get(origin(attempt), attempt.student) == attempt.student:
                history = found.setdefault(attempt.student, History())
                history.add(Arrival(attempt, collect), outdated)
    return found


def _outdated(collects: list[Collect]) -> list[bool]:
    """For each, whether it is an old download, whose late markers may no longer be true."""
    reports = [{_report(attempt) for attempt in collect.attempts} for collect in collects]
    verdicts = []
    for place, behind in enumerate(_behind(collects)):
        again = any(_same_download(collects[place], old) for old in collects[:place])
        nothing_new = any(reports[place] <= old for old in reports[:place])
        verdicts.append(behind or again or nothing_new)
    return verdicts


def _behind(collects: list[Collect]) -> list[bool]:
    """For each, whether one before it already had a later attempt of one of its senders."""
    newest: dict[tuple[str, str], Receipt] = {}
    verdicts = []
    for collect in collects:
        latest = {origin(a): a.receipt for a in collect.attempts if a.lms}
        behind = {key for key in latest.keys() & newest if is_later(newest[key], latest[key])}
        newest |= {key: receipt for key, receipt in latest.items() if key not in behind}
        verdicts.append(bool(behind))
    return verdicts


def _report(attempt: Attempt) -> tuple:
    receipt = attempt.receipt
    return (
        attempt.student,
        receipt.digest,
        receipt.time,
        receipt.serial,
        receipt.late,
        receipt.draft,
    )


def _same_download(one: Collect, other: Collect) -> bool:
    return one.files == other.files and one.worksheet == other.worksheet


def derive(collects: list[Collect], students: dict[str, History]) -> Download:
    """What the other commands need to know of a level's collects."""
    unplaced = _unplaced(collects)
    download = Download(collects=collects)
    download.unplaced = {name: file.why for name, file in unplaced.items()}
    behind = _behind(collects)
    for place, collect in enumerate(collects):
        download.lms = collect.lms or download.lms
        download.title = collect.title or download.title
        is_repeat = any(collect.worksheet == old.worksheet for old in collects[:place])
        if behind[place] or is_repeat:  # an old worksheet only fills gaps
            download.worksheet = collect.worksheet | download.worksheet
        else:
            download.worksheet |= collect.worksheet
    for student, history in students.items():
        if history.receipt:
            download.receipts[student] = history.receipt
        if history.reply:
            download.replies[student] = history.reply
        if history.passed_over:
            flaw = FLAWS[history.passed_over.attempt.content]
            download.passed_over[student] = f"a newer attempt {flaw}, so an earlier one is marked."
    return download


def _unplaced(collects: list[Collect]) -> dict[str, Unplaced]:
    """A file is listed until a later collect brings it, or its sender, again."""
    waiting: dict[str, Collect] = {}
    for collect in collects:
        senders = {attempt.sender for attempt in collect.attempts if attempt.lms}
        senders |= {file.sender for file in collect.unplaced.values() if file.sender}
        checksums = set(collect.files.values())
        for name, old in list(waiting.items()):
            sender = old.unplaced[name].sender
            superseded = (sender in senders) if sender else bool(old.lms and collect.lms)
            if superseded or name in collect.files or old.files.get(name) in checksums:
                del waiting[name]
        waiting |= dict.fromkeys(collect.unplaced, collect)
    return {name: collect.unplaced[name] for name, collect in waiting.items()}
