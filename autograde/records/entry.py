"""Writing into the gradebook: the results of `grade`, and the marks that people give."""

from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from autograde import __version__
from autograde.course import Course
from autograde.model.marks import NO_ANSWER, Mark, Result
from autograde.model.rubric import Opinion
from autograde.records import assignment, hand_marks, roster, stock_runs
from autograde.records.comments import ITS_ROW, CommentBox, exchanged
from autograde.records.database import connect, upsert
from autograde.records.gradebook import Work, as_json, find_stored
from autograde.records.hand_marks import FORMGRADER, INSTRUCTOR, History
from autograde.records.key import key_digest
from autograde.records.roster import Student
from autograde.records.rubrics import Rubrics
from autograde.records.submissions import Submission, submissions

# For a submitted notebook ?1 of notebook ?2: the rows that nbgrader would have made with it.
EMPTY_ROWS = [
    """INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
    SELECT substr(?1, 1, 16) || substr(id, 1, 16), ?1, id, 1 FROM base_cell
    WHERE notebook_id = ?2 AND type != 'SolutionCell'""",
    """INSERT OR IGNORE INTO comment (id, notebook_id, cell_id)
    SELECT substr(?1, 1, 16) || substr(id, 1, 16), ?1, id FROM base_cell
    WHERE notebook_id = ?2 AND type != 'GradeCell'""",
]


class Given(NamedTuple):
    """A person's mark on one exercise of one student."""

    student: str
    exercise: str
    score: float | None  # None takes back every mark by hand
    comment: str | None = None  # None leaves the comment as it is
    about: str | None = None  # None: the work as it is now
    marker: str = INSTRUCTOR


class Opinions(NamedTuple):
    """What marking pages say of one answer, by marker. None takes an opinion back."""

    student: str
    exercise: str
    about: str
    by_marker: Mapping[str, Opinion | None]
    comment: str | None = None  # in place of what the answer has, and of the markers' own


class Marked(NamedTuple):
    submission: Submission
    result: Result
    setup: str  # the settings and decisions that it was marked under


class Ledger:
    """Writes one level's part of the gradebook."""

    def __init__(self, course: Course, level: str) -> None:
        self.course = course
        self.level = level
        self.students = roster.everyone(course)
        self.items = assignment.items(course, level)
        self.key = key_digest(course, level)
        self.rubrics = Rubrics(course, level, self.items)

    def enter(self, batch: Iterable[Marked]) -> None:
        with connect(self.course, writing=True) as db:
            for submission, result, setup in batch:
                before = self._work(db, result.student, submission)
                row = [self.level, result.student, submission.stamp, submission.digest, self.key]
                row += [__version__, setup, as_json(result)]
                db.execute("INSERT OR REPLACE INTO dtcourse_result VALUES (?,?,?,?,?,?,?,?)", row)
                self._follow(db, before, result.marks, result.timestamp)

    def withdraw(self, students: Iterable[str]) -> None:
        """Their files are gone, so their results go. What people entered is kept."""
        with connect(self.course, writing=True) as db:
            for student in students:
                before = self._work(db, student, None)
                whose = [self.level, student]
                db.execute("DELETE FROM dtcourse_result WHERE level = ? AND student = ?", whose)
                self._follow(db, before, {}, None)

    def give(
        self, marks: Iterable[Given | Opinions], sheet_rows: Iterable[Sequence[str]] = ()
    ) -> None:
        """`sheet_rows` are noted as read in the same transaction: sheet, ref, mark and comment."""
        handed_in = submissions(self.course, self.level)
        stock_runs.take_in_marks(self.course, self.level, handed_in)
        with connect(self.course, writing=True) as db:
            for given in marks:
                work = self._work(db, given.student, handed_in.get(given.student))
                notebook = self._rows(db, given.student, {})[self.items[given.exercise].notebook_id]
                if isinstance(given, Opinions):
                    given = self._give_opinions(db, work, notebook, given)
                else:
                    self._give_score(db, work, notebook, given)
                self._give_comment(db, work, notebook, given)
            note = "INSERT OR REPLACE INTO dtcourse_sheet_row VALUES (?, ?, ?, ?, ?)"
            db.executemany(note, ([self.level, *row] for row in sheet_rows))

    def _give_score(self, db: Connection, work: Work, notebook: str, given: Given) -> None:
        name = given.exercise
        history: History = {}
        if given.score is not None:
            history = self._history(db, work, name, notebook)
            about = given.about or work.subjects(name)[0]
            history = hand_marks.with_latest(history, about, given.score, given.marker)
        self._write(db, work, name, notebook, work.automatic(name), history)

    def _give_opinions(self, db: Connection, work: Work, notebook: str, new: Opinions) -> Opinions:
        """Returns them with the comment that the answer is to have."""
        name, about = new.exercise, new.about
        before = self._history(db, work, name, notebook)
        after = hand_marks.with_opinions(before, about, new.by_marker)
        self._write(db, work, name, notebook, work.automatic(name), after)
        if new.comment is not None or about not in before | after:
            return new
        box = self._box(db, work, name, notebook)
        comment = box.read() if about in work.subjects(name) else box.kept().get(about, "")
        if about not in before and comment in box.kept().values():
            comment = ""  # it was about the answer that this one replaced
        old, now = (
            h[about].backers(self.rubrics[name]) if about in h else [] for h in (before, after)
        )
        return new._replace(comment=exchanged(comment, old, now))

    def _give_comment(
        self, db: Connection, work: Work, notebook: str, given: Given | Opinions
    ) -> None:
        if given.comment is None:
            return
        box = self._box(db, work, given.exercise, notebook)
        if given.about is None or given.about in work.subjects(given.exercise):
            box.write(given.comment)
        else:
            box.keep(given.about, given.comment)

    def _box(self, db: Connection, work: Work, name: str, notebook: str) -> CommentBox:
        return CommentBox(db, work.student, notebook, self.items[name], self.items.values())

    def _follow(
        self, db: Connection, before: Work, marks: dict[str, Mark], timestamp: str | None
    ) -> None:
        """Bring nbgrader's rows in step with a new result."""
        now = self._work(db, before.student, before.submission)
        notebooks = self._rows(db, before.student, {"timestamp": timestamp})
        for name, item in self.items.items():
            notebook = notebooks[item.notebook_id]
            history = self._history(db, before, name, notebook)
            if before.stored and before.shown(name) not in now.subjects(name):
                history = self._with_extra_credit(db, before, name, notebook, history)
            if history:
                self._move_comment(db, before, now, name, notebook, history)
            self._write(db, now, name, notebook, marks.get(name), history)

    def _with_extra_credit(
        self, db: Connection, before: Work, name: str, notebook: str, history: History
    ) -> History:
        """Extra credit was given for the answer that is leaving, so it joins that one's mark."""
        its_row = [self.items[name].cell_id, notebook]
        (extra,) = db.execute(f"SELECT extra_credit FROM grade {ITS_ROW}", its_row).fetchone()
        if not extra or before.stored is None:
            return history
        mark = history.get(before.shown(name)) or before.automatic(name)
        if mark is None or mark.score is None:
            return history
        db.execute(f"UPDATE grade SET extra_credit = NULL {ITS_ROW}", its_row)
        return hand_marks.with_latest(history, before.shown(name), mark.score + extra, FORMGRADER)

    def _move_comment(
        self, db: Connection, before: Work, now: Work, name: str, notebook: str, history: History
    ) -> None:
        shown = before.shown(name) if before.stored else hand_marks.NOTHING
        counting = hand_marks.latest_about(history, now.subjects(name))
        if shown not in now.subjects(name):
            self._box(db, now, name, notebook).follow(shown if shown in history else None, counting)

    def _history(self, db: Connection, work: Work, name: str, notebook: str) -> History:
        item = self.items[name]
        query = f"SELECT manual_score FROM grade {ITS_ROW}"
        (manual_score,) = db.execute(query, [item.cell_id, notebook]).fetchone()
        rows = hand_marks.rows_of(db, work.student, item)
        if manual_score is None and not rows:
            return {}
        return hand_marks.history(rows, item, manual_score, work.shown(name))

    def _write(
        self,
        db: Connection,
        work: Work,
        name: str,
        notebook: str,
        automatic: Mark | None,
        history: History,
    ) -> None:
        """A mark on other work leaves formgrader's box, so that typing it again is a change."""
        item = self.items[name]
        history, counting = _pinned(history, work.subjects(name)) if history else ({}, None)
        note = None if counting else _note(automatic, history)
        if counting and history[counting].opinions:
            if rescored := history[counting].under(self.rubrics[name]):
                history = history | {counting: rescored}
            else:
                counting, note = None, "The rubric has changed since this was marked."
        hand_marks.save(db, work.student, item, history, counting)
        unsettled = bool(history) or automatic is None or automatic.pending
        db.execute(
            f"UPDATE grade SET auto_score = ?, manual_score = ?, needs_manual_grade = ? {ITS_ROW}",
            [
                automatic.score if automatic else None,
                history[counting].score if counting else None,
                unsettled and not counting,
                item.cell_id,
                notebook,
            ],
        )
        change = f"UPDATE comment SET auto_comment = ? {ITS_ROW}"
        db.execute(change, [note, item.comment_cell_id, notebook])

    def _work(self, db: Connection, student: str, submission: Submission | None) -> Work:
        return Work(student, submission, find_stored(db, self.level, student))

    def _rows(self, db: Connection, name: str, values: dict) -> dict[str, str]:
        """Make the rows that nbgrader expects of a submission. Gives its row for each notebook."""
        student = self.students.get(name, Student(name))
        known = {"first_name": student.name, "last_name": "", "email": student.email or None}
        upsert(db, "student", {"id": student.id}, {}, known if student.name else {})
        query = "SELECT id FROM assignment WHERE name = ?"
        (level_id,) = db.execute(query, [self.level]).fetchone()
        key = {"assignment_id": level_id, "student_id": student.id}
        submitted = upsert(db, "submitted_assignment", key, values)
        rows = {}
        query = "SELECT id FROM notebook WHERE assignment_id = ?"
        for (notebook,) in db.execute(query, [level_id]).fetchall():
            key = {"notebook_id": notebook, "assignment_id": submitted}
            rows[notebook] = upsert(db, "submitted_notebook", key, {}, {"flagged": False})
            for statement in EMPTY_ROWS:
                db.execute(statement, [rows[notebook], notebook])
        return rows


def _pinned(history: History, subjects: list[str]) -> tuple[History, str | None]:
    """With the mark that counts, if one does, tied to the most exact of its subjects."""
    about = hand_marks.latest_about(history, subjects)
    if about is None:
        return history, None
    others = {other: score for other, score in history.items() if other not in subjects}
    return others | {subjects[0]: history[about]}, subjects[0]


def _note(automatic: Mark | None, history: History) -> str | None:
    """What formgrader shows in the empty comment box."""
    if history:
        latest = list(history.values())[-1]
        return f"The work has changed since it was given {latest.score:g} by hand."
    if automatic and automatic.awaits:
        return automatic.awaits.detail.encode(errors="replace").decode() or None
    return "No response." if automatic and automatic.message == NO_ANSWER else None
