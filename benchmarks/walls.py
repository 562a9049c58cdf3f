"""`dtcourse grade` behind each wall, on copies of one class, taken in turn.

A container is timed if $ENGINE names one, once its image exists.
"""

import os
import shutil
import tempfile
from pathlib import Path

from classes import CHOSEN, CLASS, PLAIN, released, seconds, with_class

from autograde.course import Course
from autograde.sandbox import backends

ROUNDS = 2


def grading_seconds(course: Course, level: str, backend: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(course.root, Path(folder, "course"))
        return seconds(copy, "dtcourse", "grade", level, "--on", backend)


def main(levels: list[str]) -> None:
    names = [backend.name for backend in backends.LOCAL if not backend.obstacle()]
    names += os.environ.get("ENGINE", "").split()
    print(f"| Level | {' | '.join(names)} |")
    print("|---|" + "--:|" * len(names))
    for level in levels:
        with tempfile.TemporaryDirectory() as folder:
            course = with_class(released(Path(folder, "empty"), level), level, CLASS, "class")
            seconds(course.root, "dtcourse", "doctor", "--on", names[-1])  # builds any image
            rounds = [[grading_seconds(course, level, n) for n in names] for _ in range(ROUNDS)]
        best = [min(times) for times in zip(*rounds, strict=True)]
        cells = [f"{time:.1f} s, {time / best[0]:.2f}" for time in best]
        print(f"| {level} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(CHOSEN or ["1-recognition", "3-analysis", PLAIN])
