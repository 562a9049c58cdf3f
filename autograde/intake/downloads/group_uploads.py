"""Files that an LMS names after a group. Each group's go into the folder of one member."""

from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from autograde.intake import tables
from autograde.intake.downloads.owners import Owners
from autograde.intake.downloads.senders import Upload
from autograde.intake.rosters.group_lists import group_in
from autograde.model.errors import CourseError
from autograde.model.lms import Lms
from autograde.records import groups, roster
from autograde.records.downloads import Collect
from autograde.records.groups import Listing, moodle_name
from autograde.records.roster import Student

Worksheet = dict[str, dict[str, str]]  # Moodle's rows, by student


def with_groups(rows: Worksheet, worksheet: Path) -> Worksheet:
    """Moodle's rows, with their groups if the assignment has any."""
    _, listed = tables.read(worksheet, ["identifier"])
    names = {row["identifier"]: group_in(row) for row in listed.values() if "group" in row}
    return {
        student: row | {"group": names[row["identifier"]]} if row["identifier"] in names else row
        for student, row in rows.items()
    }


def marked_as_groups(found: list[Upload], rows: Worksheet) -> list[Upload]:
    """Moodle numbers groups and participants apart, so only the name tells a group's folder."""
    names = {moodle_name(row["group"]) for row in rows.values() if row.get("group")}

    def marked(upload: Upload) -> Upload:
        name = moodle_name(upload.name)
        if upload.lms != Lms.MOODLE or name not in names:
            return upload
        receipt = replace(upload.receipt, group=name)
        return replace(upload, sender=f"group-{upload.sender}", receipt=receipt)

    return list(map(marked, found))


def in_moodle(found: list[Upload], rows: Worksheet, earlier: list[Collect]) -> Owners:
    """A group keeps its folder, and so its marks, unless that student's new group needs it."""
    listing = {student: moodle_name(row.get("group", "")) for student, row in rows.items()}
    members = {group.name: group.members for group in groups.gathered(listing)}
    senders = {upload.sender: upload.receipt.group for upload in found if upload.receipt.group}
    for name, count in Counter(senders.values()).items():
        if count > 1:
            raise CourseError(
                f"Two of Moodle's groups are called {name!r}. Rename one, and download again."
            )
    before = {a.sender: a.student for collect in earlier for a in collect.attempts if a.lms}
    holders = {sender: before[sender] for sender in senders.keys() & before}
    waiting = sorted(senders.keys() - holders)
    while waiting:
        sender = waiting.pop()
        taken = {student: other for other, student in holders.items()}
        holder = min(members[senders[sender]], key=lambda member: member in taken)
        if holder in taken:
            waiting.append(taken[holder])
            del holders[taken[holder]]
        holders[sender] = holder
    return {(Lms.MOODLE, sender): [Student(holder)] for sender, holder in holders.items()}


def row_of(upload: Upload, student: str, rows: Worksheet) -> dict[str, str]:
    """The row that has an upload's time. Of a group's, that of a member for whom it is not late."""
    if not upload.receipt.group:
        return rows.get(student, {})
    theirs = [r for r in rows.values() if moodle_name(r.get("group", "")) == upload.receipt.group]
    return min(theirs, key=lambda row: "late" in row.get("status", "").lower().split())


def in_canvas(found: list[Upload], students: list[Student], listing: Listing) -> Owners:
    """For a roster without Canvas's numbers, where the name in a file must vouch for its ID."""
    known = roster.by_any_id([student for student in students if "canvasid" not in student.columns])
    return {
        (upload.lms, upload.sender): [student]
        for upload in found
        if upload.lms == Lms.CANVAS and (student := roster.find_in(known, upload.sender))
        if listing.get(student.id)
        if roster.folded(listing[student.id]) == roster.folded(upload.name)
    }
