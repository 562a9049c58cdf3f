"""The names of a level's cells. An exercise's answer cell has the exercise's own id."""

from enum import StrEnum

ID_CELL = "student-id"
SET_UP_CELL = "set-up"
LOCKED_PREFIX = "lesson-"  # then a digest of the cell's text


class Part(StrEnum):
    """The endings of an exercise's other cells."""

    QUESTION = "-question"
    TEST = "-test"

    def of(self, exercise: str) -> str:
        """The name of this part of an exercise."""
        return exercise + self.value

    def exercise_in(self, cell: str) -> str | None:
        """The exercise of which this cell is this part, if it is."""
        return cell.removesuffix(self.value) if cell.endswith(self.value) else None


SUMMARY_CELL = Part.QUESTION.of("summary")  # like a question's cell, it only shows something


def exercise_of(graded_cell: str) -> str:
    """A written answer is graded in its own cell, and any other exercise in its test."""
    return Part.TEST.exercise_in(graded_cell) or graded_cell


class Role(StrEnum):
    """What a cell of any nbgrader notebook is for."""

    ANSWER = "answer"
    TEST = "test"
    LOCKED = "locked"
    FREE = "free"  # released, and not tracked by nbgrader
    ADDED = "added"  # by the student
