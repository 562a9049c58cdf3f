"""The everyday commands beside nbgrader's, and how grading grows with the class."""

import contextlib
import io
import subprocess
import tempfile
import time
import timeit
from pathlib import Path

import psutil
from classes import CLASS, SCRIPTS, released, seconds, with_class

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


def grade_with_peak(course: Course) -> tuple[float, float]:
    """Seconds, and the most MiB that the command and all its processes held at once."""
    peak = 0
    started = time.perf_counter()
    run = psutil.Popen(
        [SCRIPTS / "dtcourse", "grade", LEVEL], cwd=course.root, stdout=subprocess.DEVNULL
    )
    while run.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [run, *run.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(0.05)
    return time.perf_counter() - started, peak / 2**20


def practice_check(course: Course) -> float:
    def check() -> None:
        lesson = Lesson(str(course.folder("release", LEVEL, f"{LEVEL}.json")), {})
        lesson.practice("number-entropy", answer="0.562")

    with contextlib.redirect_stdout(io.StringIO()):
        return min(timeit.repeat(check, number=1, repeat=5))


def print_growth(empty: Course) -> None:
    print("| Students | `grade` | Peak memory | Nothing changed | `feedback` |")
    print("|--:|--:|--:|--:|--:|")
    for size in (CLASS // 10 or 1, CLASS, CLASS * 10):
        course = with_class(empty, LEVEL, size, str(size))
        took, peak = grade_with_peak(course)
        again = seconds(course.root, "dtcourse", "grade", LEVEL)
        pages = seconds(course.root, "dtcourse", "feedback", LEVEL)
        print(f"| {size:,} | {took:.1f} s | {peak:.0f} MiB | {again:.2f} s | {pages:.2f} s |")


def print_pairs(root: Path) -> None:
    print("\n| `dtcourse` | Time | `nbgrader` | Time |\n|---|--:|---|--:|")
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
        print_growth(empty)
        print_pairs(Path(folder, str(CLASS)))
        print(f"\nThe first practice check of a notebook: {practice_check(empty) * 1000:.1f} ms.")


if __name__ == "__main__":
    main()
