"""Times of handing in that came from a file, for work whose download had none.

A time is about one hand-in, so work that replaces it has no time until a file gives one.
"""

from datetime import datetime

from msgspec import Struct

from autograde.course import Course
from autograde.model.times import local
from autograde.records import stored
from autograde.records.downloads import Download, Receipt, Source
from autograde.records.groups import Grouping
from autograde.records.submissions import IGNORED, digest_of, files_in

FIRST = "first"  # given before they had any work: it is about the first that is collected
Times = dict[str, dict[str, str]]  # by student, then by hand-in: ISO, as the file had it


class HandIns(Struct, frozen=True):
    """One student's, each by a name that tells it from the others."""

    collected: list[str]  # the oldest first
    first: str  # the newest of those in the first download that had any
    marked: str

    @property
    def awaited(self) -> str:
        """What the marked one was called before it was collected, unless it is the first."""
        place = self.collected.index(self.marked) if self.marked in self.collected else 0
        return after(self.collected[place - 1]) if place else ""


def after(hand_in: str) -> str:
    """The name of the one that follows it, which is not collected yet."""
    return f"after {hand_in}"


FILE = stored.ByLevel("times.json", list[Times])  # what each file said; a later one wins
given = FILE.load
save = FILE.save


def load(course: Course, level: str, download: Download, grouping: Grouping) -> dict[str, datetime]:
    """The time of the work in each folder. It may have been listed under a partner's name."""
    files = given(course, level)
    found = {}
    for holder, own in hand_ins(course, level, download).items() if files else ():
        said = [file.get(partner, {}) for file in files for partner in grouping.partners(holder)]
        said = [times for times in said if FIRST in times]
        said += [file.get(holder, {}) for file in files]
        early = [times[FIRST] for times in said if FIRST in times and own.marked == own.first]
        early += [times[own.awaited] for times in said if own.awaited in times]
        exact = [times[own.marked] for times in said if own.marked in times]
        if known := early + exact:
            found[holder] = local(datetime.fromisoformat(known[-1]), course.settings.clock)
    return found


def pin(course: Course, level: str, download: Download) -> None:
    """No collect records work that was put into `submitted`, so note now which came first."""
    files = given(course, level)
    waiting = [(s, times) for file in files for s, times in file.items() if FIRST in times]
    found = hand_ins(course, level, download) if waiting else {}
    placed = [(s, times) for s, times in waiting if s in found and s not in download.receipts]
    for student, times in placed:
        times[found[student].marked] = times.pop(FIRST)
    if placed:
        save(course, level, files)


def hand_ins(course: Course, level: str, download: Download) -> dict[str, HandIns]:
    """By whose folder holds the work."""
    collects: dict[str, dict[int, list[Receipt]]] = {}
    for place, collect in enumerate(download.collects):
        for attempt in collect.attempts if collect.source != Source.BY_HAND else ():
            theirs = collects.setdefault(attempt.student, {})
            theirs.setdefault(place, []).append(attempt.receipt)
    found = {}
    for student in course.submitters(level):
        if student in download.receipts and student in collects:
            found[student] = _collected(
                list(collects[student].values()), download.receipts[student]
            )
        else:
            name = digest_of(files_in(course.folder("submitted", student, level), IGNORED))
            found[student] = HandIns([name], name, name)
    return found


def _collected(collects: list[list[Receipt]], marked: Receipt) -> HandIns:
    receipts = [receipt for collect in collects for receipt in collect]
    if all(receipt.serial for receipt in receipts):  # an old download may be collected last
        receipts.sort(key=lambda receipt: receipt.serial)
    names = list(dict.fromkeys(map(_name, receipts)))
    return HandIns(names, _name(collects[0][-1]), _name(marked))


def _name(receipt: Receipt) -> str:
    """Canvas's number if there is one: the same file, uploaded again, is a new hand-in."""
    return str(receipt.serial or receipt.digest)
