"""A week's commands as a state machine, with a model of the facts and decisions that they leave."""

import copy
import json
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from any_order.small_course import (
    DRAFTS,
    EXERCISES,
    LEVEL,
    STUDENTS,
    Key,
    canvas_zip,
    roster_file,
)
from click.testing import CliRunner
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
)
from nbgrader.api import Gradebook, MissingEntry
from notebook_edits import stock
from openpyxl import load_workbook

from autograde.cli import main
from autograde.records import assignment, gradebook
from autograde.records.database import connect

students = st.sampled_from(list(STUDENTS))
exercises = st.sampled_from(EXERCISES)
shares = st.sampled_from([0, 0.25, 0.5, 1])
downloads = st.dictionaries(
    students, st.tuples(st.sampled_from(list(DRAFTS)), st.booleans()), min_size=1
)
NOTHING = "nothing"


@dataclass
class Entered:
    """What people have put into the gradebook. A restored gradebook takes it back in time."""

    marks: dict = field(default_factory=dict)  # (student, exercise) -> {what it is about: share}
    comments: dict = field(default_factory=dict)
    rows_read: set = field(default_factory=set)
    graded: dict = field(default_factory=dict)  # student -> the draft that `grade` last saw

    def give(self, student, exercise, about, share):
        history = self.marks.setdefault((student, exercise), {})
        history.pop(about, None)
        history[about] = share


def run(course, *words):
    note(f"dtcourse {' '.join(map(str, words))}")
    arguments = ["--course", course.root, *words]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def succeed(course, *words):
    result = run(course, *words)
    assert result.exit_code == 0, result.output
    return result


def exported(course, level):
    """Without comments, which the fresh course is not given."""
    entries = json.loads(succeed(course, "export", level, "--format", "json").stdout)
    for part in (part for entry in entries for part in entry["exercises"].values()):
        part.pop("comment", None)
    return entries


def files_of(course):
    paths = (path for path in course.root.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in paths}


def _comments_on(course, student):
    """Those that are shown, and those that wait for their answer to come back."""
    with connect(course) as db:
        own = gradebook.entered(db, LEVEL)[str(STUDENTS[student])]
        query = "SELECT comment FROM dtcourse_kept_comment WHERE student = ?"
        return [
            *own.comments.values(),
            *(c for (c,) in db.execute(query, [str(STUDENTS[student])])),
        ]


class Week(RuleBasedStateMachine):
    def __init__(self, shelf):
        super().__init__()
        self.shelf = shelf
        self.folder = Path(tempfile.mkdtemp(dir=shelf.folder))
        self.key = Key()
        self.course = shelf.course(self.key, self.folder / "course")
        self.enrolled = set(STUDENTS)
        self.with_email = set()
        self.sections = {"ann": "A", "bo": "A", "cy": "B"}
        self.zips = []  # every download made: its path, and each student's draft and late marker
        self.collected = []  # places in `zips`, of those that stand
        self.entered = Entered()
        self.backup = None
        self.id_decisions = {}  # (student, typed) -> "accept" or "reject"
        self.shown = {}  # student -> the draft in formgrader
        self.typed_rows = []  # ref, student, answer, share, and the share that the marker saw

    # The facts

    def handed_in(self):
        """Each student's draft and late marker, from the newest download that stands."""
        return {
            s: sent for place in sorted(self.collected) for s, sent in self.zips[place][1].items()
        }

    def serial(self, student):
        return 100 + max(place for place in self.collected if student in self.zips[place][1])

    def grouped(self):
        return set()

    def alone(self):
        """Those who are enrolled, and whose own hand-in counts."""
        return sorted(self.enrolled & self.handed_in().keys() - self.grouped())

    def draft(self, student):
        return self.handed_in().get(student, [None])[0]

    def answer(self, student, draft, exercise):
        return self.shelf.answers(student, draft)[1][exercise]

    def subjects(self, student, exercise):
        draft = self.draft(student)
        if draft is None:
            return [NOTHING]
        return [
            self.answer(student, draft, exercise),
            ("files", self.shelf.notebook(student, draft)),
        ]

    def counting(self, student, exercise):
        history = self.entered.marks.get((student, exercise), {})
        subjects = self.subjects(student, exercise)
        return next((history[about] for about in reversed(history) if about in subjects), None)

    def share(self, given):
        """Ticks are a tuple of the rubric's lines, and are worth what the key now says."""
        if not isinstance(given, tuple):
            return given
        return sum(self.key.weights[line - 1] for line in given) / sum(self.key.weights)

    def refused(self, *words):
        before = files_of(self.course)
        assert run(self.course, *words).exit_code == 1
        assert files_of(self.course) == before

    # Rosters and downloads

    def enrol(self, course, listed, with_email, *options):
        path = roster_file(self.folder / "r.csv", sorted(listed), with_email, self.sections)
        succeed(course, "roster", path, "--all-term", *options)

    @initialize(sent=downloads)
    def begin(self, sent):
        self.enrol(self.course, STUDENTS, set())
        self.download(sent)

    @rule(listed=st.sets(students, min_size=1), with_email=st.sets(students), drop=st.booleans())
    def change_roster(self, listed, with_email, drop):
        self.enrol(self.course, listed, with_email, *(["--drop-others"] if drop else []))
        self.enrolled = listed if drop else self.enrolled | listed
        self.with_email |= listed & with_email

    @rule(sent=downloads)
    def download(self, sent):
        place = len(self.zips)
        uploads = {
            s: (100 + place, late, self.shelf.notebook(s, d)) for s, (d, late) in sent.items()
        }
        self.zips.append((canvas_zip(self.folder / f"{place}.zip", uploads), sent))
        self.collect_again(place)

    @rule(number=st.integers(0, 9))
    def collect_again(self, number):
        place = number % len(self.zips)
        succeed(self.course, "collect", LEVEL, self.zips[place][0])
        if place not in self.collected:
            self.collected.append(place)

    @precondition(lambda self: self.collected)
    @rule(number=st.integers(0, 9))
    def undo(self, number):
        place = self.collected.pop(number % len(self.collected))
        succeed(self.course, "collect", LEVEL, "--undo", self.zips[place][0])

    @rule()
    def wrong_download(self):
        other = json.dumps({"cells": [], "metadata": {"dtcourse": {"level": "2-other"}}})
        uploads = dict.fromkeys(STUDENTS, (900, False, other))
        self.refused("collect", LEVEL, canvas_zip(self.folder / "wrong.zip", uploads))

    # The key, and grading

    @rule(offset=st.sampled_from([0, 1]), points=st.sampled_from([2, 4]))
    def edit_key(self, offset, points):
        self.key = replace(self.key, offset=offset, points=points)
        self.key.write(self.course)

    @rule()
    def grade(self):
        succeed(self.course, "grade", LEVEL)
        self.entered.graded = {student: draft for student, (draft, _) in self.handed_in().items()}
        self.shown = dict(self.entered.graded)
        for student, exercise in self.entered.marks:
            self.pin(student, exercise)

    def pin(self, student, exercise):
        """A mark on some files becomes one on their answer, once that is known."""
        share = self.counting(student, exercise)
        if share is not None:
            subjects = self.subjects(student, exercise)
            self.entered.marks[student, exercise].pop(subjects[-1], None)
            self.entered.give(student, exercise, subjects[0], share)

    @precondition(lambda self: self.doubtful(self.alone()))
    @rule(data=st.data(), verb=st.sampled_from(["accept", "reject"]))
    def decide(self, data, verb):
        student, typed = data.draw(st.sampled_from(self.doubtful(self.alone())))
        self.grade()
        succeed(self.course, verb, LEVEL, student)
        self.id_decisions[student, typed] = verb

    def doubtful(self, among):
        typed = {s: self.shelf.answers(s, draft)[0] for s, (draft, _) in self.handed_in().items()}
        own = {s: {s, f"{s}@x.edu" if s in self.with_email else s} for s in typed}
        return sorted((s, typed[s]) for s in among if typed[s] not in own[s])

    @precondition(lambda self: self.handed_in() and self.is_released())
    @rule(data=st.data())
    def stock_autograde(self, data):
        student = data.draw(st.sampled_from(sorted(self.handed_in())))
        note(f"nbgrader autograde {student}")
        stock(self.course, "autograde", LEVEL, "--force", "--student", STUDENTS[student])
        self.shown[student] = self.draft(student)

    def is_released(self):
        """Whether the gradebook has the points of the key as it is now."""
        with Gradebook(f"sqlite:///{self.course.gradebook}") as book:
            recorded = book.find_grade_cell("written-why", LEVEL, LEVEL).max_score
        source = json.loads(self.course.folder("source", LEVEL, f"{LEVEL}.ipynb").read_bytes())
        return recorded == self.key.points == source["cells"][-1]["metadata"]["nbgrader"]["points"]

    @precondition(lambda self: self.shown)
    @rule()
    def stock_feedback(self):
        self.grade()
        if self.shown:
            stock(self.course, "generate_feedback", LEVEL, "--force")

    @rule(command=st.sampled_from(["feedback", "export", "report"]))
    def ask(self, command):
        before = files_of(self.course)
        if run(self.course, command, LEVEL).exit_code:
            assert files_of(self.course) == before

    # Marks by hand

    def out_of(self, exercise):
        with Gradebook(f"sqlite:///{self.course.gradebook}") as book:
            cell = exercise if exercise == "written-why" else f"{exercise}-test"
            return book.find_grade_cell(cell, LEVEL, LEVEL).max_score, cell

    @rule(student=students, exercise=exercises, share=st.none() | shares, comment=st.booleans())
    def override(self, student, exercise, share, comment):
        if student in self.grouped():
            return
        mark = "auto" if share is None else share * self.key.points_of(exercise)
        words = ["--comment", f"Given {share}."] if comment else []
        succeed(self.course, "override", LEVEL, student, exercise, mark, *words)
        if comment:
            self.entered.comments.setdefault((student, exercise), []).append(words[1])
        if share is None:
            self.entered.marks.pop((student, exercise), None)
            return
        self.entered.give(student, exercise, self.subjects(student, exercise)[-1], share)
        if self.entered.graded.get(student) == self.draft(student):
            self.pin(student, exercise)

    @precondition(lambda self: self.shown)
    @rule(data=st.data(), exercise=exercises, share=shares)
    def mark_in_formgrader(self, data, exercise, share):
        student = data.draw(st.sampled_from(sorted(self.shown)))
        points, cell = self.out_of(exercise)
        note(f"formgrader {student} {exercise} {share}")
        with Gradebook(f"sqlite:///{self.course.gradebook}") as book:
            try:
                grade = book.find_grade(cell, LEVEL, LEVEL, str(STUDENTS[student]))
            except MissingEntry:
                return  # a restored gradebook does not list them
            if grade.manual_score == share * points:
                return  # its page saves only a box that has changed
            grade.manual_score = share * points
            grade.needs_manual_grade = False
            book.db.commit()
        self.entered.give(
            student, exercise, self.answer(student, self.shown[student], exercise), share
        )

    @precondition(lambda self: self.alone())
    @rule(data=st.data(), share=shares)
    def type_in_a_sheet(self, data, share):
        student = data.draw(st.sampled_from(self.alone()))
        self.read_the_sheet()
        succeed(self.course, "sheets", LEVEL)
        ref = self.fill(student, share * self.key.points)
        about = self.subjects(student, "written-why")[0]
        seen = self.share(self.counting(student, "written-why"))
        self.typed_rows.append((ref, student, about, share, seen))

    def fill(self, student, mark):
        path = self.course.root / "marking" / LEVEL / "written-why.xlsx"
        book = load_workbook(path)
        [row] = [row for row in book.active.iter_rows() if row[0].value == str(STUDENTS[student])]
        row[2].value = mark
        book.save(path)
        return row[5].value

    @precondition(lambda self: self.typed_rows)
    @rule()
    def read_the_sheet(self):
        self.grade()
        unread = defaultdict(list)
        for row in self.typed_rows:
            if row[0] not in self.entered.rows_read:
                unread[row[1:3]].append(row)
        for (student, about), rows in list(unread.items()):
            saved = self.share(self.entered.marks.get((student, "written-why"), {}).get(about))
            counts = saved is not None and about in self.subjects(student, "written-why")
            if (
                counts
                and student in self.on_the_sheets()
                and saved not in [rows[-1][3], *(r[4] for r in rows)]
            ):
                self.refused("marks", LEVEL)
                self.clear(unread.pop((student, about)))
        succeed(self.course, "marks", LEVEL)
        for (student, about), rows in unread.items():
            self.entered.rows_read |= {row[0] for row in rows}
            self.entered.give(student, "written-why", about, rows[-1][3])

    def on_the_sheets(self):
        return self.enrolled

    def clear(self, rows):
        """The marker gives way, in whichever sheets hold these rows."""
        self.typed_rows = [row for row in self.typed_rows if row not in rows]
        for path in (self.course.root / "marking").rglob("*.xlsx"):
            book = load_workbook(path)
            for cells in book.active.iter_rows():
                if cells[5].value in [row[0] for row in rows]:
                    cells[2].value = None
            book.save(path)

    @rule()
    def back_up(self):
        self.backup = (self.course.gradebook.read_bytes(), copy.deepcopy(self.entered))

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        note("gradebook.db is restored")
        self.course.gradebook.write_bytes(self.backup[0])
        self.entered = copy.deepcopy(self.backup[1])

    # The end

    def fresh_course(self):
        course = self.shelf.course(self.key, self.folder / "fresh")
        self.enrol(course, STUDENTS, self.with_email)

        def override(student, exercise, given):
            mark = self.share(given) * self.key.points_of(exercise)
            succeed(course, "override", LEVEL, student, exercise, mark)

        for (student, exercise), history in self.entered.marks.items():
            if self.draft(student) and self.counting(student, exercise) is None:
                override(student, exercise, list(history.values())[-1])  # on other work than this
        if sent := self.handed_in():
            uploads = {
                s: (self.serial(s), late, self.shelf.notebook(s, draft))
                for s, (draft, late) in sent.items()
            }
            succeed(course, "collect", LEVEL, canvas_zip(self.folder / "final.zip", uploads))
        succeed(course, "grade", LEVEL)
        for student, typed in self.doubtful(self.handed_in()):
            if verb := self.id_decisions.get((student, typed)):
                succeed(course, verb, LEVEL, student)
        for student, exercise in self.entered.marks:
            if (share := self.counting(student, exercise)) is not None:
                override(student, exercise, share)
        self.enrol(course, self.enrolled, self.with_email, "--drop-others")
        return course

    def compare(self, fresh):
        assert exported(self.course, LEVEL) == exported(fresh, LEVEL)

    def with_a_page(self):
        return self.enrolled & self.handed_in().keys()

    def teardown(self):
        if not self.zips:
            return
        self.read_the_sheet()
        self.compare(self.fresh_course())
        succeed(self.course, "feedback", LEVEL)
        pages = {
            path.parents[1].name: path for path in self.course.folder("feedback").glob("*/*/*.html")
        }
        assert pages.keys() == {str(STUDENTS[s]) for s in self.with_a_page()}
        for (student, _), comments in self.entered.comments.items():
            text = "\n".join(_comments_on(self.course, student))
            assert comments[-1] in text
        touched = self.entered.marks.keys() | self.entered.comments.keys()
        with connect(self.course) as db:
            entered = gradebook.entered(db, LEVEL)
        items = assignment.items(self.course, LEVEL)
        kept = {
            (s, e)
            for s, n in STUDENTS.items()
            for e in EXERCISES
            if str(n) in entered and entered[str(n)].touches(items[e])
        }
        assert kept >= self.entered.marks.keys()
        assert kept <= touched
        self.finish()

    def finish(self):
        shutil.rmtree(self.folder)
