"""A course of one short level, and the files that people would bring to it."""

import json
import shutil
import zipfile
from dataclasses import dataclass

from notebook_edits import rewrite

from autograde.course import Course
from autograde.publish.exams import making
from autograde.publish.notebook import variant_for
from autograde.publish.release import release
from autograde.publish.start import create
from autograde.simulation import Simulator

LEVEL = "1-short"
EXAM = "mid"
STUDENTS = {"ann": 11, "bo": 12, "cy": 13}  # by login: the Canvas ID, which is the course's
EXERCISES = ["number-product", "written-why"]
LESSON = (
    "# Short\n\n{{ start }}\n\n{{ number-product }}\n\n{{ code-double }}\n\n{{ written-why }}\n"
)
DECLARATIONS = """
from autograde.exercises import Function, Number, Written

product = Number("number-product", points=2, prompt="{{a}} times {{b}}?", practice={{"a": 1, "b": 2}},
                 draw=lambda random: {{"a": random.randint(3, 99), "b": random.randint(3, 99)}},
                 answer=lambda a, b: a * b + {offset}, variants=30)

def double(x):
    return x + x

code = Function("code-double", points=2, prompt="Double it.", solution=double, answer=lambda x: 2 * x,
                examples={{"one": (1,)}}, ordinary=[lambda random: random.randint(3, 99)] * 3)
why = Written("written-why", points={points}, prompt="Why?", rubric=list(zip({weights}, ["Why.", "{words}"])), model="Because.")
"""
# A student's drafts: the ID typed, how far the number is off, and the written answer.
DRAFTS = {
    "right": ("{}", 0, "A first reason."),
    "slip": ("{}", 1, "A first reason."),
    "reworded": ("{}", 0, "A second reason."),
    "by-email": ("{}@x.edu", 0, "A third reason."),
    "typo": ("{}-typo", 0, "A second reason."),
    "borrowed": ("ann", 0, "A first reason."),
}


@dataclass(frozen=True)
class Key:
    offset: int = 0  # with 1, it is the slip that is right
    points: int = 2  # of the written answer
    weights: tuple = (1, 1)  # of its rubric's lines
    words: str = "How"  # of its second line

    def points_of(self, exercise):
        return self.points if exercise == "written-why" else 2

    def write(self, course):
        path = course.root / "solutions" / LEVEL / "exercises.py"
        path.write_text(DECLARATIONS.format(**vars(self)))


class Shelf:
    """Released courses and students' notebooks, each made once."""

    def __init__(self, folder, with_exam=False):
        self.with_exam = with_exam
        self.folder = folder
        self.simulator = Simulator(self._released(Key()), LEVEL)

    def _released(self, key):
        course = Course(self.folder / f"key-{key.offset}-{key.points}-{key.weights[0]}-{key.words}")
        if course.root.exists():
            return course
        if key == Key():
            create(course.root, secret="a short course")
            for level in course.levels:
                shutil.rmtree(course.root / "solutions" / level)
            (course.root / "solutions" / LEVEL).mkdir()
            (course.root / "solutions" / LEVEL / "lesson.md").write_text(LESSON)
            (course.root / "course.toml").write_text("[late]\nflat_percent = 50\n")
        else:
            shutil.copytree(self._released(Key()).root, course.root)
        key.write(course)
        release(course, LEVEL)
        if self.with_exam and key == Key():
            making.make(course, EXAM, [f"{LEVEL}/number-product"], 1, forget_marks=False)
        return course

    def course(self, key, root):
        return Course(shutil.copytree(self._released(key).root, root))

    def answers(self, student, draft):
        typed, off, words = DRAFTS[draft]
        typed = typed.format(student)
        variant = variant_for(self.simulator.bank, "number-product", typed)
        value = variant["steps"][0]["value"] + off
        return typed, {"number-product": f'number_product = "{value}"', "written-why": words}

    def notebook(self, student, draft):
        typed, answers = self.answers(student, draft)
        notebook = self.simulator.notebook(typed)
        for name, source in answers.items():
            rewrite(notebook, name, source)
        return json.dumps(notebook)


def roster_file(path, students, with_email, sections):
    rows = [
        f"{name.title()},{STUDENTS[name]},{name},{sections[name]},{f'{name}@x.edu' if name in with_email else ''}\n"
        for name in students
    ]
    path.write_text("Student,ID,SIS Login ID,Section,Email\n" + "".join(rows))
    return path


def canvas_zip(path, uploads):
    """`uploads` has each student's file ID, late marker and notebook."""
    with zipfile.ZipFile(path, "w") as archive:
        for student, (serial, late, text) in uploads.items():
            marker = "LATE_" if late else ""
            archive.writestr(f"{student}_{marker}{STUDENTS[student]}_{serial}_work.ipynb", text)
    return path
