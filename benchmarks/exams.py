"""Making an exam in a new course: three versions with their keys, and a paper for each student."""

import tempfile
from pathlib import Path

from classes import CLASS, seconds

from autograde.course import Course
from autograde.publish.start import create
from autograde.records import roster

# Every kind of exercise, from four levels.
QUESTIONS = [
    "2/number-entropy",
    "2/choice-range",
    "3/number-split",
    "4/number-uneven",
    "5/tree-mushrooms",
    "3/written-weights",
    "2/code-gini",
]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        create(root)
        students = [roster.Student(f"s{n}", f"Simulated student {n}") for n in range(CLASS)]
        roster.save(Course(root), students)
        versions = seconds(root, "dtcourse", "exam", "midterm", *QUESTIONS, "--versions", "3")
        personal = seconds(root, "dtcourse", "exam", "final", *QUESTIONS, "--personal")
    print(f"| An exam of {len(QUESTIONS)} questions | Time | Limit |\n|---|--:|--:|")
    print(f"| 3 versions with keys | {versions:.1f} s | 5 s |")
    print(f"| {CLASS} personal papers with keys | {personal:.1f} s | 30 s |")


if __name__ == "__main__":
    main()
