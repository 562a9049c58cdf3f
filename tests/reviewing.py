"""A plain assignment with written answers, and what a marking page holds and saves."""

import csv
import json
import re
from itertools import count

from marking.plain import hand_in_answers, tracked, write_source

from autograde.course import Course
from autograde.publish.release import release
from autograde.publish.start import create
from autograde.records import gradebook, roster

LAB = "lab"
LINES = "- 2: Names overfitting.\n- 1: Gives a remedy, such as $\\alpha$-pruning."
COLUMNS = ["exercise", "mark", "comment", "ticks", "marker", "changed", "ref"]
_CLOCK = count(1)


def write_lab(course, lines=LINES, points=3):
    def prose(cell):
        return cell | {"cell_type": "markdown"}

    model = f"It overfits, so prune it.\n\nRubric:\n{lines}"
    cells = [
        prose(tracked("Why does the deep tree do worse?", "ask", locked=True)),
        prose(tracked(model, "why", solution=True, grade=True, points=points)),
        prose(tracked("Anything else?", "ask-more", locked=True)),
        prose(tracked("Nothing.", "more", solution=True, grade=True, points=12)),
    ]
    for cell in cells:
        del cell["outputs"], cell["execution_count"]
    write_source(course, lab=cells)


def lab_course(root, students, answers):
    """`answers` has, by student, the text of `why` or else the texts by exercise."""
    course = Course(root)
    create(root)
    roster.save(course, students)
    write_lab(course)
    release(course, LAB)
    for student, answer in answers.items():
        hand_in_answers(course, student, answer if isinstance(answer, dict) else {"why": answer})
    return course


def page_of(course, name="marker-1", level=LAB):
    return course.root / "marking" / level / f"{name}.html"


def data_in(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page.read_text("utf-8"))[1])


def answers_on(page):
    return [answer for question in data_in(page)["questions"] for answer in question["answers"]]


def row(page, words, given, comment=""):
    """For the answer with these words or this token: the numbers of the lines met, or a typed mark as text."""
    data = data_in(page)
    [(question, answer)] = [
        (q, a) for q in data["questions"] for a in q["answers"] if words in a["html"] + a["token"]
    ]
    mark, ticks = given, ""
    if not isinstance(given, str):
        earned = {
            line["key"]: round(line["points"], 4) if number in given else "no"
            for number, line in enumerate(question["lines"], 1)
        }
        mark = sum(points for points in earned.values() if points != "no")
        ticks = " ".join(f"{key}={points}" for key, points in earned.items())
    changed = f"2030-01-01T00:00:00.{next(_CLOCK):03}Z"
    ref = f"{answer['token']}/{question['points']:g}"
    return [question["exercise"], mark, comment, ticks, data["marker"], changed, ref]


def save(path, rows, encoding="utf-8-sig", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([COLUMNS, *rows])
    return path


def marks_of(course, exercise="why", level=LAB):
    return {r.student: r.marks[exercise] for r in gradebook.results(course, level) if r.marks}


def scores(course, exercise="why"):
    return {s: mark.score for s, mark in marks_of(course, exercise).items() if not mark.pending}
