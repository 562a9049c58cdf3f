"""Which upload each feedback page answers. One that a group made is answered once, to all."""

import re

from autograde.intake.file_names import prefix_of
from autograde.model.lms import Lms
from autograde.model.names import Status
from autograde.records import roster
from autograde.records.downloads import Download, Receipt
from autograde.records.groups import Grouping
from autograde.records.pages import Page
from autograde.records.roster import Student


class Replies:
    def __init__(self, download: Download, grouping: Grouping, students: dict[str, Student]):
        self.download = download
        self.grouping = grouping
        self.students = students

    def to(self, page: Page) -> str | None:
        """How its file's name must begin: "" if we know of no upload, None if it must not be sent.

        All that a group is sent, each member sees. So a page that says more than the others stays
        out, as does the page of a group that the LMS does not know.
        """
        result = page.result
        members = self.grouping.of(result.student).members
        holders = [s for s in {*members, result.work_of} if self._is_groups(s)]
        if not holders:
            return self.download.replies.get(result.student) or self._by_worksheet(page)
        fitting = [holder for holder in holders if self._reaches(holder) == members]
        if not fitting or len(members) > 1 and _is_personal(page):
            return None
        newest = max(sorted(fitting), key=lambda holder: self._receipt(holder).serial)
        return self.download.replies[newest]

    def _receipt(self, holder: str) -> Receipt:
        return self.download.receipts.get(holder, Receipt())

    def _is_groups(self, holder: str) -> bool:
        """Canvas puts the group's name where the student's would be."""
        if not (prefix := prefix_of(self.download.replies.get(holder, ""))):
            return False
        if prefix.lms != Lms.CANVAS or holder not in self.grouping.by_student:
            return bool(self._receipt(holder).group)
        is_groups_name = roster.folded(prefix.name) == roster.folded(self.grouping.of(holder).name)
        return is_groups_name or not roster.names_agree(prefix.name, self.students[holder].name)

    def _reaches(self, holder: str) -> tuple[str, ...]:
        return self.grouping.sent_for.get(holder, self.grouping.of(holder)).members

    def _by_worksheet(self, page: Page) -> str:
        """Moodle takes feedback for a partner who uploaded nothing, under their own number."""
        row = self.download.worksheet.get(page.result.student)
        if not (row and page.result.group) or "group" in row:
            return ""
        name = " ".join(re.findall(r"[^\W_]+", page.grade.student.name)) or "Participant"
        number = re.sub(r"\D", "", row["identifier"])
        return f"{name}_{number}_assignsubmission_file/"


def _is_personal(page: Page) -> bool:
    has_own_mark = any(mark.is_own for mark in page.result.marks.values())
    return has_own_mark or page.grade.status == Status.EXCUSED
