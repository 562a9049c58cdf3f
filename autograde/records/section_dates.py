"""Each student's due date by their section."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache

from autograde.course import Course, refusing_bad_settings
from autograde.model.settings import fault
from autograde.model.times import local
from autograde.records import roster, sections
from autograde.records.roster import Student


class SectionDates:
    """`due` is the date for the rest of the class. All are on the course's clock."""

    def __init__(self, course: Course, level: str, due: datetime | None) -> None:
        stated = course.settings.sections.get(level, {})
        self.due = due
        self.dates = {name: local(date, course.settings.clock) for name, date in stated.items()}
        self.students = roster.load(course) if stated else []
        self.of_cell = cache(self._of_cell)
        self._check(level)

    def of(self, student: Student) -> datetime | None:
        now = self.of_cell(student.section)
        return now and max([now, *self._former(student, now)])

    def is_from_former_section(self, student: Student) -> bool:
        return self.of(student) != self.of_cell(student.section)

    def _former(self, student: Student, now: datetime) -> Iterator[datetime]:
        """A move makes no work late: they keep the date of a section that they were still in."""
        since = None
        for stay in student.former_sections:
            then = self.of_cell(stay.section)
            if then and now <= stay.until and (since is None or since <= then):
                yield then
            since = stay.until

    def _of_cell(self, cell: str) -> datetime | None:
        """Of several sections, the latest date counts."""
        named = [name for name in self.dates if sections.holds(cell, name)]
        dates = [self.dates[name] for name in named]
        covered = {part for name in named for part in sections.parts(name)}
        others = [part for part in sections.parts(cell) if part not in covered]
        if self.due and (not named or any(map(self._goes_by_the_rest, others))):
            dates.append(self.due)
        return max(dates, default=None)

    def _goes_by_the_rest(self, section: str) -> bool:
        """False for a lecture whose students mostly have the dates of their labs."""
        cells = [s.section for s in self.students if sections.holds(s.section, section)]
        dated = [cell for cell in cells if any(sections.holds(cell, name) for name in self.dates)]
        return len(dated) <= len(cells) / 2

    def _check(self, level: str) -> None:
        """Only here, so that a section that is still unknown does not stop `roster` adding it."""
        cells = {student.section for student in self.students}
        cells |= {stay.section for student in self.students for stay in student.former_sections}
        spellings = [sections.parts(name) for name in self.dates]
        with refusing_bad_settings():
            for name in self.dates:
                if not any(sections.holds(cell, name) for cell in cells):
                    wanted = f"a section's name, in quotes. {sections.choices(self.students)}"
                    raise fault(("sections", level), name, wanted.removesuffix("."))
                if spellings.count(sections.parts(name)) > 1:
                    raise fault(("sections", level), name, "one date only for that section")
