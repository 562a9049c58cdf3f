"""`dtcourse grade` and `feedback` beside stock nbgrader, on the same simulated submissions.

Stock is timed on the first student and on the first eleven, and the line through those two times is
extended to the whole class.
"""

import tempfile
from pathlib import Path

from bare import bare_seconds
from classes import CHOSEN, CLASS, PLAIN, released, seconds, with_class

from autograde.course import Course

LEVELS = ["1-recognition", "2-application", "3-analysis", "4-synthesis", "5-mastery", "6-project"]
SAMPLE = min(CLASS, 11)
LEAST_RATIO = 50
LARGEST_GAP = 1.5  # seconds above the students' own code


def stock_seconds(empty: Course, level: str) -> tuple[float, float]:
    """Estimated seconds to grade the class, and to write its feedback."""
    one = with_class(empty, level, 1, "stock-one")
    sample = with_class(empty, level, SAMPLE, "stock-sample")

    def estimate(command: str) -> float:
        for_one = seconds(one.root, "nbgrader", command, level)
        for_sample = seconds(sample.root, "nbgrader", command, level)
        per_student = (for_sample - for_one) / (SAMPLE - 1)
        return for_one + per_student * (CLASS - 1)

    return estimate("autograde"), estimate("generate_feedback")


def main(levels: list[str]) -> None:
    grading = f"`grade` | stock | Ratio (goal: {LEAST_RATIO}×)"
    floor = f"Students' code, bare | Gap (limit: {LARGEST_GAP} s)"
    print(f"| Level | {grading} | {floor} | Nothing changed | `feedback` | stock | Ratio |")
    print("|---|" + "--:|" * 9)
    for level in levels:
        with tempfile.TemporaryDirectory() as folder:
            empty = released(Path(folder, "empty"), level)
            course = with_class(empty, level, CLASS, "ours")
            grade = seconds(course.root, "dtcourse", "grade", level)
            bare = bare_seconds(course, level)
            again = seconds(course.root, "dtcourse", "grade", level)
            feedback = seconds(course.root, "dtcourse", "feedback", level)
            theirs, their_feedback = stock_seconds(empty, level)
            print(
                f"| {level} | {grade:.1f} s | {theirs:.0f} s | {theirs / grade:.0f}× "
                f"| {bare:.1f} s | {grade - bare:.1f} s | {again:.2f} s | {feedback:.2f} s "
                f"| {their_feedback:.0f} s | {their_feedback / feedback:.0f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main(CHOSEN or [*LEVELS, PLAIN])
