"""What a sheet and a page both show: a column for each thing to type, and what is saved."""

from typing import NamedTuple

from autograde.course import Course
from autograde.marking.by_hand.typed import score_in
from autograde.marking.exams.boxes import (
    VERSION,
    Cells,
    boxes_of,
    comment_key,
    mark_key,
    tags_of,
    takes_a_mark,
)
from autograde.marking.typing_in import saving
from autograde.model.errors import CourseError
from autograde.records import exams
from dtlesson.variants import Entry, Kind


class Column(NamedTuple):
    key: str
    label: str = ""  # for the typist
    is_long: bool = False
    out_of: float = 0  # of a mark

    @property
    def heading(self) -> str:
        """By which it is read back. The points may have changed by then."""
        return f"{self.key} of {self.out_of:g}" if self.out_of else self.key

    def shown(self, cells: Cells) -> str:
        text = cells.get(self.key, "")
        return f"{score_in(text, self.out_of, self.key):.10g}" if text and self.out_of else text


VERSION_COLUMN = Column(VERSION, "Version")


def columns_of(number: int, question: str, entry: Entry) -> list[Column]:
    """`number` is the question's on the paper."""
    boxes = zip(tags_of(number, entry), boxes_of(question, entry), strict=False)
    is_tree = entry["kind"] == Kind.TREE
    columns = [Column(box.key, f"{tag} {box.label}", is_long=is_tree) for tag, box in boxes]
    if takes_a_mark(entry):
        points = entry["points"]
        columns.append(Column(mark_key(question), f"Mark of {points:g}", out_of=points))
        columns.append(Column(comment_key(question), "Comment", is_long=True))
    return columns


def cells_to_show(course: Course, exam: str) -> dict[str, Cells]:
    """For each student: what is saved, and their version if it is known beforehand."""
    deal = exams.load_deal(course, exam)
    saving.mark_all(course, exam)
    saved = saving.saved_cells(course, exam)
    if not saved:
        raise CourseError("Papers are typed in by student. Run `dtcourse roster FILE` first.")
    return {who: {VERSION: deal.usual_version(who)} | cells for who, cells in saved.items()}
