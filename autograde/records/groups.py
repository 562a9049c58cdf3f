"""Who works with whom on a level, and whose hand-in counts for whom.

Groups come from the instructor's file, or else from Moodle's grading worksheet. Work always lies
in one student's folder, and marks by hand stay with that folder, so regrouping moves nothing.
"""

from collections import Counter, defaultdict

from msgspec import Struct

from autograde.course import Course
from autograde.model.marks import Result
from autograde.records import downloads, stored
from autograde.records.downloads import Download

Listing = dict[str, str]  # a student -> the name of their group, or "" if they work alone


class Choice(Struct, frozen=True):
    """Which of a group's hand-ins counts. Each is named by the digest of its files."""

    files: str
    among: list[str]


class Decided(Struct, frozen=True, omit_defaults=True):
    listings: list[Listing] = []  # the last one holds; the others are kept for --undo
    choices: list[Choice] = []  # the oldest first
    undone: list[Listing] = []  # those that --undo took back, which may name an erased student

    @property
    def listing(self) -> Listing:
        return self.listings[-1] if self.listings else {}


class Group(Struct, frozen=True):
    name: str
    members: tuple[str, ...]  # with any who have dropped


class Grouping(Struct, frozen=True):
    by_student: dict[str, Group]  # nobody who works alone
    sent_for: dict[str, Group]  # by whose folder holds it: the Moodle group that uploaded it

    @property
    def groups(self) -> list[Group]:
        return sorted(set(self.by_student.values()), key=lambda group: group.members)

    def of(self, student: str) -> Group:
        return self.by_student.get(student) or Group("", (student,))

    def counts_for(self, holder: str) -> Group:
        """Whose work it is that lies in this student's folder.

        That is their own group. But Moodle does not say which member uploaded a group's files, so
        those go where most of that group's members are now.
        """
        if holder not in self.sent_for:
            return self.of(holder)
        votes = Counter(map(self.of, self.sent_for[holder].members))
        return max(votes, key=lambda group: (votes[group], holder in group.members))

    def partners(self, holder: str) -> list[str]:
        """The others on whose numbers the work in this folder may be."""
        return [member for member in self.counts_for(holder).members if member != holder]


FILE = stored.ByLevel("groups.json", Decided)
decided = FILE.load
save = FILE.save


def load(course: Course, level: str, download: Download | None = None) -> Grouping:
    """The file wins over each of Moodle's groups of which it lists a member."""
    download = download or downloads.load(course, level)
    listing = decided(course, level).listing
    in_moodle = of_moodle(download)
    unlisted = [group for group in in_moodle if listing.keys().isdisjoint(group.members)]
    groups = [group for group in [*unlisted, *gathered(listing)] if len(group.members) > 1]
    by_name = {moodle_name(group.name): group for group in in_moodle}
    sent_for = {
        holder: by_name[receipt.group]
        for holder, receipt in download.receipts.items()
        if receipt.group in by_name
    }
    return Grouping({member: group for group in groups for member in group.members}, sent_for)


def as_marked(grouping: Grouping, results: list[Result]) -> Grouping:
    """The groups under which these hand-ins were marked, if they have changed since."""
    partners = {result.student: result.marked_with for result in results if result.numbers_of}
    if all(theirs == grouping.partners(holder) for holder, theirs in partners.items()):
        return grouping
    former = [tuple(sorted([holder, *theirs])) for holder, theirs in partners.items() if theirs]
    by_student = {one: Group(", ".join(members), members) for members in former for one in members}
    return Grouping(by_student, sent_for={})


def of_moodle(download: Download) -> list[Group]:
    return gathered({student: row.get("group", "") for student, row in download.worksheet.items()})


def overruled(grouping: Grouping, download: Download) -> list[str]:
    """The names of Moodle's groups that the instructor's file has changed."""
    return [g.name for g in of_moodle(download) if grouping.of(g.members[0]).members != g.members]


def gathered(listing: Listing) -> list[Group]:
    members = defaultdict[str, list[str]](list)
    for student, name in sorted(listing.items()):
        members[name].append(student)
    return [Group(name, tuple(students)) for name, students in members.items() if name]


def moodle_name(name: str) -> str:
    """The same in the worksheet and in a folder's name, from which Moodle takes some signs."""
    kept = (sign for sign in name if sign not in "_&<>\"`|':\\/*?" and not sign.isspace())
    return "".join(kept).casefold() or name
