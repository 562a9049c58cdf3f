"""Where each student stands: what `grade` found, with what people have entered laid over it."""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from sqlite3 import Connection, Row

import msgspec

from autograde import __version__
from autograde.course import Course
from autograde.model.marks import Mark, Result, unmarked
from autograde.model.names import Cause, Flag, Status
from autograde.model.rubric import middle
from autograde.records import downloads, groups, hand_marks, remedies, roster, unplaced
from autograde.records.assignment import Item, items
from autograde.records.database import connect
from autograde.records.hand_marks import HandMark
from autograde.records.key import key_digest
from autograde.records.rubrics import Rubrics
from autograde.records.sharing import Folder, Sharing
from autograde.records.submissions import Submission, submissions

IN_LEVEL = """JOIN submitted_notebook sn ON sn.id = row.notebook_id
JOIN submitted_assignment s ON s.id = sn.assignment_id
JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ?"""
CELL_IN_LEVEL = """JOIN base_cell c ON c.id = row.cell_id JOIN notebook n ON n.id = c.notebook_id
JOIN assignment a ON a.id = n.assignment_id WHERE a.name = ?"""
CHANGED = "This was marked by hand, and the work has changed since."


@dataclass(frozen=True)
class Stored:
    """What `grade` last wrote about one student."""

    row: Row

    @cached_property
    def result(self) -> Result:
        return msgspec.json.decode(self.row["result"], type=Result)

    def is_of(self, submission: Submission) -> bool:
        """If the files' sizes and times are unchanged, skip hashing them."""
        return self.row["stamp"] == submission.stamp or self.row["digest"] == submission.digest

    def is_current(self, submission: Submission, key: str) -> bool:
        return self.row["key"] == key and self.is_of(submission)

    def about(self, exercise: str) -> str:
        """What a mark by hand on this exercise of this result is about."""
        if exercise not in self.result.marks:
            return self.row["digest"]
        answer = self.result.marks[exercise].answer
        return hand_marks.about_answer(self.result.student, exercise, answer)


@dataclass(frozen=True)
class Entered:
    """All that people have entered about one student, by cell id."""

    grades: dict[str, Row] = field(default_factory=dict)  # nbgrader's rows with a manual column set
    marks: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    comments: dict[str, str] = field(default_factory=dict)

    def touches(self, item: Item) -> bool:
        return item.cell_id in self.grades or item.cell_id in self.marks or bool(self.comment(item))

    def comment(self, item: Item) -> str:
        texts = [self.comments.get(item.comment_cell_id or ""), self.comments.get(item.cell_id)]
        return "\n\n".join(filter(None, texts))


def as_json(result: object) -> str:
    """Without the halves of surrogate pairs that a student's text may hold."""
    return json.dumps(result, default=vars, ensure_ascii=False).encode(errors="replace").decode()


def stored(course: Course, level: str) -> dict[str, Stored]:
    with connect(course) as db:
        return _stored(db, level)


def stored_of(course: Course, level: str, student: str) -> Stored | None:
    with connect(course) as db:
        return find_stored(db, level, student)


def find_stored(db: Connection, level: str, student: str) -> Stored | None:
    query = "SELECT * FROM dtcourse_result WHERE level = ? AND student = ?"
    row = db.execute(query, [level, student]).fetchone()
    return Stored(row) if row else None


def marked_by_earlier_version(course: Course, level: str) -> bool:
    query = "SELECT 1 FROM dtcourse_result WHERE level = ? AND version != ?"
    with connect(course) as db:
        return db.execute(query, [level, __version__]).fetchone() is not None


def entered(db: Connection, level: str) -> dict[str, Entered]:
    found = defaultdict[str, Entered](Entered)
    by_hand = "(manual_score IS NOT NULL OR extra_credit != 0)"
    query = f"SELECT s.student_id, row.* FROM grade row {IN_LEVEL} AND {by_hand}"
    for row in db.execute(query, [level]):
        found[row["student_id"]].grades[row["cell_id"]] = row
    query = f"SELECT row.* FROM dtcourse_mark row {CELL_IN_LEVEL} ORDER BY row.rowid"
    for row in db.execute(query, [level]):
        found[row["student"]].marks[row["cell_id"]].append(row)
    for query in (
        f"SELECT s.student_id, cell_id, manual_comment AS comment FROM comment row {IN_LEVEL}",
        f"SELECT student, cell_id, comment FROM dtcourse_comment row {CELL_IN_LEVEL}",
    ):
        for student, cell_id, comment in db.execute(f"{query} AND comment != ''", [level]):
            found[student].comments[cell_id] = comment
    return dict(found)


def results(course: Course, level: str) -> list[Result]:
    """Every student who has not dropped."""
    return _results(course, level, Work)


def as_last_graded(course: Course, level: str) -> list[Result]:
    """As if neither the key, the groups nor anyone's work had changed since `grade` last ran."""
    return _results(course, level, GradedWork)


def hand_ins(course: Course, level: str) -> list[Result]:
    """As `results`, but a group has one, under the student whose folder holds its work."""
    return remedies.applied(course, level, sharing(course, level).hand_ins(_enrolled(course)))


def _results(course: Course, level: str, view: type["Work"]) -> list[Result]:
    found = sharing(course, level, view).results(_enrolled(course))
    return remedies.applied(course, level, found)


def _enrolled(course: Course) -> dict[str, roster.Student]:
    return {s.id: s for s in roster.everyone(course).values() if not s.dropped}


def sharing(course: Course, level: str, view: type["Work"] | None = None) -> Sharing:
    """Each student's own folder. One who has dropped may hold the work of their group."""
    exercises = items(course, level)
    key = key_digest(course, level)
    download = downloads.load(course, level)
    handed_in = submissions(course, level)
    with connect(course) as db:
        before = _stored(db, level)
        by_hand = entered(db, level)
    total = sum(item.points for item in exercises.values())
    rubrics = Rubrics(course, level, exercises)
    is_exam = course.has_exam(level)
    grouping = groups.load(course, level, download)
    if view is GradedWork:
        grouping = groups.as_marked(grouping, [one.result for one in before.values()])
    folders = {}
    students = roster.everyone(course)
    claims = unplaced.claims(level, download, students.values())
    for student in students:
        work = (view or Work)(student, handed_in.get(student), before.get(student))
        result = found = work.among(grouping.partners(student), key)
        if student in by_hand and result.status != Status.UNGRADED:
            result = _with_entries(result, work, rubrics, by_hand[student])
        flags = result.flags | _flags_of(download, claims, result)
        if is_exam and result.status == Status.MISSING and student not in handed_in:
            flags[Flag.NOT_TYPED] = ""
        digest = work.stored.row["digest"] if work.stored else ""
        folders[student] = Folder(found, replace(result, flags=flags, max_score=total), digest)
    return Sharing(course, level, download, grouping, folders)


@dataclass(frozen=True)
class Work:
    """One student's files as they are now, and what `grade` last made of any."""

    student: str
    submission: Submission | None
    stored: Stored | None

    def result(self, key: str) -> Result:
        if self.submission is None:
            return Result(self.student, Status.MISSING)
        if self.stored and self.stored.is_current(self.submission, key):
            return self.stored.result
        return Result(self.student, Status.UNGRADED)

    def among(self, partners: list[str], key: str) -> Result:
        """Other partners bring other numbers, so the work must be marked again."""
        result = self.result(key)
        is_regrouped = result.numbers_of and result.marked_with != partners
        return Result(self.student, Status.UNGRADED) if is_regrouped else result

    def automatic(self, exercise: str) -> Mark | None:
        return self.stored.result.marks.get(exercise) if self.stored else None

    def shown(self, exercise: str) -> str:
        """What formgrader shows of this exercise."""
        return self.stored.about(exercise) if self.stored else self._files

    def subjects(self, exercise: str) -> list[str]:
        """What a mark must be about to count now. The most exact comes first."""
        if self.stored and self.submission and self.stored.is_of(self.submission):
            return [self.stored.about(exercise), self.stored.row["digest"]]
        return [self._files]

    @property
    def _files(self) -> str:
        return hand_marks.about_files(self.submission)


class GradedWork(Work):
    """The files that `grade` last saw, whatever has become of them."""

    def result(self, key: str) -> Result:
        return self.stored.result if self.stored else Result(self.student, Status.MISSING)

    def among(self, partners: list[str], key: str) -> Result:
        return self.result(key)

    def subjects(self, exercise: str) -> list[str]:
        if self.stored is None:
            return [hand_marks.NOTHING]
        return [self.stored.about(exercise), self.stored.row["digest"]]


def _flags_of(
    download: downloads.Download, claims: dict[str, str], result: Result
) -> dict[Flag, str]:
    flags = {}
    if result.status == Status.MISSING:
        if result.student in claims:
            flags[Flag.UNPLACED] = f"{claims[result.student]}  # if it is theirs. See also --ignore"
        return flags
    if why := download.passed_over.get(result.student):
        flags[Flag.PASSED_OVER] = why.capitalize()
    if download.receipts.get(result.student, downloads.Receipt()).draft:
        flags[Flag.DRAFT] = "Moodle says that it was never submitted."
    return flags


def _stored(db: Connection, level: str) -> dict[str, Stored]:
    rows = db.execute("SELECT * FROM dtcourse_result WHERE level = ?", [level])
    return {row["student"]: Stored(row) for row in rows}


def _with_entries(result: Result, work: Work, rubrics: Rubrics, own: Entered) -> Result:
    exercises = rubrics.items
    marks = {}
    for name, item in exercises.items():
        mark = result.marks.get(name) or unmarked(item.points)
        marks[name] = _with_entry(mark, work, name, rubrics, own) if own.touches(item) else mark
    all_by_hand = all(mark.by_hand and not mark.pending for mark in marks.values())
    if result.status != Status.GRADED and not all_by_hand:
        return result
    placed = {cell for item in exercises.values() for cell in (item.cell_id, item.comment_cell_id)}
    comments = [text for cell, text in own.comments.items() if cell not in placed]
    return replace(result, status=Status.GRADED, marks=marks, comments=comments)


def _with_entry(mark: Mark, work: Work, name: str, rubrics: Rubrics, own: Entered) -> Mark:
    item = rubrics.items[name]
    grade = own.grades.get(item.cell_id)
    manual_score = grade["manual_score"] if grade else None
    rows = own.marks.get(item.cell_id, [])
    history = hand_marks.history(rows, item, manual_score, work.shown(name))
    if about := hand_marks.latest_about(history, work.subjects(name)):
        mark = _as_given(mark, history[about], name, rubrics)
        if isinstance(work, GradedWork) and manual_score is not None:
            # The rubric too may have changed since.
            mark = replace(mark, score=history[about].score, awaits=None)
    elif history:
        latest = list(history.values())[-1].score
        mark = replace(mark.held(Cause.ANSWER_CHANGED, CHANGED), score=latest, by_hand=True)
    if grade and grade["extra_credit"] and mark.score is not None:
        mark = replace(mark, score=mark.score + grade["extra_credit"], by_hand=True)
    return replace(mark, comment=own.comment(item))


def _as_given(mark: Mark, given: HandMark, name: str, rubrics: Rubrics) -> Mark:
    mark = replace(mark, score=given.score, awaits=None, by_hand=True)
    mark = replace(mark, marker=given.set_by, is_set=bool(given.set_by))
    if not given.opinions:
        return mark
    rubric = rubrics[name]
    if not (now := given.under(rubric)):
        opinions = list(map(rubric.in_todays_words, given.opinions))
        return replace(mark.held(Cause.RUBRIC_CHANGED), opinions=opinions)
    mark = replace(mark, score=now.score, opinions=rubric.rescored(given.opinions))
    if backer := middle(given.backers(rubric)):
        mark = replace(mark, ticks=rubric.ticks(backer), marker=given.set_by or backer.marker)
    return mark
