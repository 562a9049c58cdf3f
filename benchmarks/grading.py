"""`dtcourse grade` and `feedback` beside stock nbgrader, on the same simulated submissions.

Stock is timed on the first student and on the first eleven, and the line through those two times is
extended to the whole class. Usage: python benchmarks/grading.py [LEVEL ...]
"""

import contextlib
import io
import json
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from classes import CLASS, PLAIN, released, seconds, with_class

from autograde.course import Course
from autograde.intake.repair.template import grade_id
from autograde.records import bank
from dtlesson.values import unpack

LEVELS = ["1-recognition", "2-application", "3-analysis", "4-synthesis", "5-mastery", "6-project"]
SAMPLE = min(CLASS, 11)


def stock(empty: Course, level: str) -> list[float]:
    """Estimated seconds to grade the class, and to write its feedback."""
    times = []
    for size in (1, SAMPLE):
        root = with_class(empty, level, size, f"stock-{size}").root
        times.append(
            [seconds(root, "nbgrader", c, level) for c in ("autograde", "generate_feedback")]
        )
    return [
        one + (some - one) / (SAMPLE - 1) * (CLASS - 1) for one, some in zip(*times, strict=True)
    ]


def run_bare(job: tuple[list[Path], dict]) -> None:
    """The students' own code and the hidden calls: no process, confinement, judging or record."""
    paths, functions = job
    sys.stdout = sys.stderr = io.StringIO()
    for path in paths:
        namespace: dict = {}
        for cell in json.loads(path.read_bytes())["cells"]:
            name = grade_id(cell)
            skipped = name.endswith(("-test", "-question")) if functions is not None else False
            if cell["cell_type"] == "code" and name and not skipped:
                with contextlib.suppress(Exception):
                    exec("".join(cell["source"]), namespace)
        for name, cases in (functions or {}).items():
            for case in cases:
                with contextlib.suppress(Exception):
                    namespace[name](*unpack(case))


def bare(course: Course, level: str) -> float:
    keys, cores = bank.load(course, level), len(os.sched_getaffinity(0))
    cases = bank.hidden_cases(keys).items()
    functions = {keys["exercises"][n]["variables"][0]: c for n, c in cases} if keys else None
    paths = sorted(course.folder("submitted").rglob("*.ipynb"))
    with (
        contextlib.chdir(course.folder("source", level)),
        multiprocessing.get_context("fork").Pool(cores) as pool,
    ):
        started = time.perf_counter()
        pool.map(run_bare, [(paths[start::30], functions) for start in range(30)])
        return time.perf_counter() - started


def main(levels: list[str]) -> None:
    grading = "`grade` | stock | Ratio | Students' code, bare | Nothing changed"
    print(f"| Level | {grading} | `feedback` | stock | Ratio |")
    print("|---|" + "--:|" * 8)
    for level in levels:
        with tempfile.TemporaryDirectory() as folder:
            empty = released(Path(folder, "empty"), level)
            course = with_class(empty, level, CLASS, "ours")
            grade, again, feedback = (
                seconds(course.root, "dtcourse", c, level) for c in ("grade", "grade", "feedback")
            )
            theirs, their_feedback = stock(empty, level)
            print(
                f"| {level} | {grade:.1f} s | {theirs:.0f} s | {theirs / grade:.0f}× "
                f"| {bare(course, level):.1f} s | {again:.2f} s | {feedback:.2f} s "
                f"| {their_feedback:.0f} s | {their_feedback / feedback:.0f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or [*LEVELS, PLAIN])
