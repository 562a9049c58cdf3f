"""Simulated students' papers, and a typist who puts them into an exam's sheet."""

import json

from openpyxl import load_workbook

from autograde.exercises.level import load
from autograde.marking.exams.boxes import boxes_of
from autograde.records import bank, exams

EXAM = "midterm"
QUESTIONS = ["2/number-entropy", "3/number-split", "2/choice-range", "3/written-weights"]
STUDENTS = ["001", "002", "003", "004"]


def variant_on(course, version, question, exam=EXAM):
    entry = bank.entries(course, exam)[question]
    return entry["variants"][exams.load_deal(course, exam).place(version, entry)]


def written_on(course, version, mistakes=None, exam=EXAM):
    """The boxes of a student who makes these mistakes, by question, and no others."""
    deal = exams.load_deal(course, exam)
    cells = {}
    for question, entry in bank.entries(course, exam).items():
        if boxes := boxes_of(question, entry):
            level, name = deal.sources[question].split("/")
            exercise = load(course, level).exercises[name]
            variant = entry["variants"][deal.place(version, entry)]
            exec(exercise.solved(variant, (mistakes or {}).get(question)), values := {})
            texts = [values[variable] or "-" for variable in exercise.variables]
            cells |= {box.key: text for box, text in zip(boxes, texts, strict=True)}
    return cells


def sheet_of(course, exam=EXAM):
    return course.root / "marking" / exam / "papers.xlsx"


def cells_of(book):
    """By student, then by heading."""
    rows = list(book.worksheets[0].iter_rows())
    top = next(place for place, row in enumerate(rows) if row[0].value == "student")
    headings = [cell.value for cell in rows[top]]
    return {row[0].value: dict(zip(headings, row, strict=True)) for row in rows[top + 1 :]}


def type_in(path, papers, save_as=None):
    """`papers` has each student's cells, by heading."""
    book = load_workbook(path)
    cells = cells_of(book)
    for student, typed in papers.items():
        for heading, text in typed.items():
            cells[student][heading].value = text
    book.save(save_as or path)


def exported(dtcourse, course, name=EXAM, *options):
    text = dtcourse(course, "export", name, "--format", "json", *options).stdout
    return {entry["student"]: entry for entry in json.loads(text)}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
