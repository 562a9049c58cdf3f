"""What students are finally given: marks less any late penalty, excusals, and the course total."""

from msgspec import Struct
from msgspec.structs import replace

from autograde.course import Course
from autograde.model import wording
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Mark, Result
from autograde.model.names import Cause, Flag, Status
from autograde.model.settings import DraftRule, Total
from autograde.records import assignment, columns, dropping, excusals, gradebook, policy, roster
from autograde.records.policy import Lateness
from autograde.records.roster import Student

TOTAL = "total"
MAY_HAVE_WORK = (Flag.UNPLACED, Flag.NOT_TYPED)  # though it is missing so far
BEAR_ON_TOTAL = (Flag.DRAFT, Flag.LATE_NO_TIME, Flag.NOT_MARKED, *MAY_HAVE_WORK)


class Part(Struct, frozen=True):
    """An exercise of a level, or a level of the total."""

    score: float | None
    max_score: float
    mistake: str | None = None
    pending: bool = False
    cause: Cause | None = None
    comment: str = ""  # the marker's

    @property
    def final(self) -> float | None:
        return None if self.pending else self.score


class Grade(Struct, frozen=True):
    student: Student
    status: Status
    score: float | None  # the marks so far, less the late penalty
    parts: dict[str, Part]
    flags: list[Flag] = []
    lateness: Lateness = Lateness()
    undecided_draft: bool = False
    excused_from: list[str] = []  # the levels that a total leaves out
    dropped: list[str] = []  # those that it leaves out as the lowest
    group: str = ""
    members: list[Student] = []

    @property
    def max_score(self) -> float:
        return round(sum(part.max_score for part in self.parts.values()), 6)

    @property
    def pending(self) -> bool:
        awaited = self.undecided_draft or any(part.pending for part in self.parts.values())
        return awaited and self.status != Status.EXCUSED

    @property
    def final(self) -> float | None:
        """The score, if we know it."""
        return None if self.pending else self.score

    @property
    def causes(self) -> list[Cause]:
        return list(dict.fromkeys(part.cause for part in self.parts.values() if part.cause))


def marked(course: Course, level: str) -> list[Result]:
    """The results, provided that `grade` has seen all that was handed in."""
    return _all_graded(level, gradebook.results(course, level))


def to_mark(course: Course, level: str) -> list[Result]:
    """As `marked`, with a group's work once. Marks by hand are given under these students."""
    return _all_graded(level, gradebook.hand_ins(course, level))


def _all_graded(level: str, results: list[Result]) -> list[Result]:
    if waiting := {result.holder for result in results if result.status == Status.UNGRADED}:
        hand_ins = wording.counted(len(waiting), "hand-in is", "hand-ins are")
        raise CourseError(f"{hand_ins} not graded. Run `{command('grade', level)}`.")
    return results


def of(
    course: Course, level: str, results: list[Result], zeros: bool = False, named: str = ""
) -> list[Grade]:
    """With `zeros`, work that was not handed in scores 0. `named` is the LMS's column."""
    students = roster.everyone(course)
    maxima = assignment.maxima(course, level)
    judge = policy.lateness(course, level)
    column = columns.excusing(course, level, named)
    excused = excusals.load(course, level)
    grades = []
    for result in results:
        grade = _earned(students[result.student], result, maxima, judge(result))
        if result.group:
            grade = replace(
                grade, group=result.group, members=[students[s] for s in result.members]
            )
        if Flag.DRAFT in result.flags:
            grade = _as_draft(grade, course.settings.drafts.get(level))
        is_excused = result.student in excused or column.excuses(grade.student)
        grades.append(_excused(grade) if is_excused else grade)
    return _with_zeros(course, level, column, grades) if zeros else grades


def counted(course: Course) -> dict[str, float]:
    """The weight of each level that has one and that anybody has handed in."""
    levels = [level for level in assignment.released(course) if course.submitters(level)]
    weights = {level: weight for level, weight in policy.weights(course, levels).items() if weight}
    if not weights:
        raise CourseError("No level that counts has been handed in. Collect and grade one first.")
    return weights


def totals(
    course: Course,
    weights: dict[str, float],
    results: dict[str, list[Result]],
    zeros: bool,
    named: str,
) -> list[Grade]:
    by_level = [of(course, level, results[level], zeros) for level in weights]
    column = columns.excusing(course, TOTAL, named)
    rows = (dict(zip(weights, row, strict=True)) for row in zip(*by_level, strict=True))
    rule = course.settings.total
    rule = replace(rule, never_drop=[*rule.never_drop, *course.exams])
    grades = (_total(row, weights, rule) for row in rows)
    return [_excused(grade) if column.excuses(grade.student) else grade for grade in grades]


def _earned(student: Student, result: Result, maxima: dict[str, float], late: Lateness) -> Grade:
    flags = list(result.flags)
    if late.note:
        flags.append(Flag.LATE)
    if late.unsure:
        flags.append(Flag.LATE_NO_TIME)
    score = result.score and round(result.score * (1 - late.percent / 100), 6)
    parts = {name: _part(result.marks.get(name), points) for name, points in maxima.items()}
    return Grade(student, result.status, score, parts, flags, late)


def _part(mark: Mark | None, points: float) -> Part:
    if mark is None:
        return Part(None, points)
    cause = mark.awaits.cause if mark.awaits else None
    return Part(mark.score, mark.max_score, mark.mistake, mark.pending, cause, mark.comment)


def _as_draft(grade: Grade, decision: DraftRule | None) -> Grade:
    if decision == DraftRule.MISSING:
        parts = {name: Part(None, part.max_score) for name, part in grade.parts.items()}
        return Grade(grade.student, Status.MISSING, None, parts, [Flag.DRAFT])
    return replace(grade, undecided_draft=decision is None)


def _excused(grade: Grade) -> Grade:
    return replace(grade, status=Status.EXCUSED, score=None)


def _with_zeros(
    course: Course, level: str, column: columns.Column, grades: list[Grade]
) -> list[Grade]:
    missing = [grade.student for grade in grades if grade.status == Status.MISSING]
    if not (column.fitting or column.title):
        _check_excusals(course, level, [student for student in missing if student.excused])
    return [replace(grade, score=0) if _surely_missing(grade) else grade for grade in grades]


def _surely_missing(grade: Grade) -> bool:
    return grade.status == Status.MISSING and set(MAY_HAVE_WORK).isdisjoint(grade.flags)


def _check_excusals(course: Course, level: str, students: list[Student]) -> None:
    """While we do not know a level's column, any column that is no other level's may be it."""
    others = course.levels if students else []
    taken = {heading for other in others for heading in columns.find(course, other).fitting}
    for student in students:
        for heading in sorted(set(student.excused) - taken):
            raise CourseError(
                f"{student.id} is excused in the column {heading!r}, which may be that of {level}. "
                f"Name that level's column once: {command('export', level, '--column', 'NAME')}"
            )


def _total(grades: dict[str, Grade], weights: dict[str, float], rule: Total) -> Grade:
    """A level that is excused or dropped is left out, and the others are scaled up."""
    student = next(iter(grades.values())).student
    parts = {level: _weighted(grade, weights[level]) for level, grade in grades.items()}
    owed = {level: grade for level, grade in grades.items() if grade.status != Status.EXCUSED}
    total = Grade(
        student,
        Status.EXCUSED,
        None,
        parts,
        flags=[flag for flag in BEAR_ON_TOTAL if any(flag in g.flags for g in owed.values())],
        undecided_draft=any(grade.undecided_draft for grade in owed.values()),
        excused_from=[level for level in grades if level not in owed],
    )
    if unknown := [grade for grade in owed.values() if grade.score is None]:
        return replace(total, status=unknown[0].status)
    if not owed:
        return total
    scores = {level: parts[level].score or 0 for level in owed}
    dropped = dropping.lowest(rule, scores, weights)
    kept = [level for level in owed if level not in dropped]
    scale = sum(weights.values()) / sum(weights[level] for level in kept)
    score = scale * sum(scores[level] for level in kept)
    return replace(total, status=Status.GRADED, score=round(score, 6), dropped=dropped)


def _weighted(grade: Grade, weight: float) -> Part:
    score = grade.score and round(weight * grade.score / (grade.max_score or 1), 6)
    cause = next(iter(grade.causes), None) if grade.pending else None
    return Part(score, weight, pending=grade.pending, cause=cause)
