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
    started, peak = time.perf_counter(), 0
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        empty = released(Path(folder, "empty"), LEVEL)
        print(
            "| Students | `grade` | Peak memory | Nothing changed | `feedback` |",
            "|--:" * 5 + "|",
            sep="\n",
        )
        for size in (CLASS // 10 or 1, CLASS, CLASS * 10):
            course = with_class(empty, LEVEL, size, str(size))
            took, peak = grade_with_peak(course)
            again, pages = (
                seconds(course.root, "dtcourse", c, LEVEL) for c in ("grade", "feedback")
            )
            print(f"| {size:,} | {took:.1f} s | {peak:.0f} MiB | {again:.2f} s | {pages:.2f} s |")
        print("\n| `dtcourse` | Time | `nbgrader` | Time |\n|---|--:|---|--:|")
        for ours, theirs in PAIRS:
            mine, stock = (
                min(seconds(Path(folder, str(CLASS)), program, *words.split()) for _ in range(3))
                for program, words in [("dtcourse", ours), ("nbgrader", theirs)]
            )
            names = [words.split(f" {LEVEL}")[0] for words in (ours, theirs)]
            print(f"| `{names[0]}` | {mine:.2f} s | `{names[1]}` | {stock:.2f} s |")
        print(f"\nThe first practice check of a notebook: {practice_check(empty) * 1000:.1f} ms.")


if __name__ == "__main__":
    main()
