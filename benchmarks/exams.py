"""Making an exam in a new course: with keys, in versions or for each student. And quizzes."""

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


def exam_seconds(root: Path, size: int, *options: str) -> float:
    create(root)
    students = [roster.Student(f"s{n}", f"Simulated student {n}") for n in range(size)]
    roster.save(Course(root), students)
    return seconds(root, "dtcourse", "exam", "final", *QUESTIONS, *options)


def quiz_seconds(root: Path, level: str) -> float:
    return seconds(root, "dtcourse", "quiz", level, "--format", "moodle", "--out", "quiz.xml")


def main() -> None:
    tenth = CLASS // 10 or 1
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "versions")
        versions = exam_seconds(root, CLASS, "--versions", "3")
        few = exam_seconds(Path(folder, "few"), tenth, "--personal")
        many = exam_seconds(Path(folder, "many"), CLASS, "--personal")
        levels = [level for level in Course(root).levels if Course(root).has_lesson(level)]
        quiz = max(quiz_seconds(root, level) for level in levels)
    print("| Command | Time | Limit |\n|---|--:|--:|")
    print(f"| `exam`, 3 versions | {versions:.1f} s | 5 s |")
    print(f"| `exam`, {tenth} personal papers | {few:.1f} s | |")
    print(f"| `exam`, {CLASS} personal papers | {many:.1f} s | 30 s |")
    print(f"| `quiz`, the slowest level | {quiz:.1f} s | |")


if __name__ == "__main__":
    main()
