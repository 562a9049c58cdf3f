"""Printing a midterm of eight questions, of every kind: three versions, and 300 personal papers."""

import tempfile
import time
from pathlib import Path

from autograde.course import Course
from autograde.exercises.level import load
from autograde.publish.printing import Paper, Question, keys_pdf, papers_pdf
from autograde.publish.start import create
from autograde.publish.variants import build_bank

EXERCISES = {
    "2-application": ["number-entropy", "choice-gini", "code-entropy"],
    "3-analysis": ["number-split", "number-slip", "written-weights"],
    "5-mastery": ["number-contest", "tree-mushrooms"],
}
STUDENTS = 300


def questions(entries: dict, place: int) -> list[Question]:
    return [
        Question(name, entry, entry["variants"][place % len(entry["variants"])], entry["points"])
        for name, entry in entries.items()
    ]


def report(words: str, files: list[list[Paper]], limit: float) -> None:
    start = time.perf_counter()
    processor_start = time.process_time()
    for papers in files:
        papers_pdf(papers)
        keys_pdf(papers)
    seconds = time.perf_counter() - start
    processor = time.process_time() - processor_start
    print(f"{words}, with keys: {seconds:.1f} s (limit {limit} s), {processor:.1f} s of processor")


def main() -> None:
    entries = {}
    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder) / "course")
        create(course.root, secret="benchmark")
        for level, names in EXERCISES.items():
            bank = build_bank(load(course, level), course.secret, None)
            entries |= {name: bank["exercises"][name] for name in names}
    versions = [[Paper("Midterm", questions(entries, n), version=v)] for n, v in enumerate("ABC")]
    report("Three versions", versions, limit=1)
    personal = [
        Paper("Midterm", questions(entries, n), student_name=f"Student {n}", student_id=f"s{n}")
        for n in range(STUDENTS)
    ]
    report(f"{STUDENTS} personal papers", [personal], limit=12)


if __name__ == "__main__":
    main()
