"""The everyday commands beside nbgrader's."""

import contextlib
import io
import tempfile
import timeit
from pathlib import Path

from classes import CLASS, released, seconds, with_class

from autograde.course import Course
from dtlesson.lesson import Lesson

LEVEL = "2-application"
PAIRS = [
    ("--help", "--help"),
    ("status", "db assignment list"),
    (f"release {LEVEL}", f"generate_assignment {LEVEL} --force"),
    (f"key {LEVEL} --student s1 --out key.ipynb", f"generate_solution {LEVEL} --force"),
    (f"export {LEVEL} --format csv", "export"),
]


def practice_check(course: Course) -> float:
    def check() -> None:
        lesson = Lesson(str(course.folder("release", LEVEL, f"{LEVEL}.json")), {})
        lesson.practice("number-entropy", answer="0.562")

    with contextlib.redirect_stdout(io.StringIO()):
        return min(timeit.repeat(check, number=1, repeat=5))


def print_pairs(root: Path) -> None:
    print("| `dtcourse` | Time | `nbgrader` | Time |\n|---|--:|---|--:|")
    for ours, theirs in PAIRS:
        left = best_of_three(root, "dtcourse", ours)
        right = best_of_three(root, "nbgrader", theirs)
        print(f"| {left} | {right} |")


def best_of_three(root: Path, program: str, command: str) -> str:
    """Two cells of the table: the command's name, and its time."""
    name, _, _ = command.partition(f" {LEVEL}")
    took = min(seconds(root, program, *command.split()) for _ in range(3))
    return f"`{name}` | {took:.2f} s"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty = released(Path(folder, "empty"), LEVEL)
        course = with_class(empty, LEVEL, CLASS, "class")
        seconds(course.root, "dtcourse", "grade", LEVEL)
        print_pairs(course.root)
        print(f"\nThe first practice check of a notebook: {practice_check(empty) * 1000:.1f} ms.")


if __name__ == "__main__":
    main()
