"""The class report: how a level went, what to reteach, and who needs attention."""

import statistics
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.model.wording import counted
from autograde.records import assignment, bank, grades, roster, sections
from autograde.records.grades import Grade
from autograde.reports import agreement, same_words, similarity
from autograde.reports.causes import for_staff
from autograde.reports.letters import questions_of
from autograde.reports.rendering import render
from dtlesson.explanations import explain
from dtlesson.variants import Entry

BANDS = 10  # of the histogram
LOW_SHARE = 0.5  # of the marks: a student below it needs attention, and an exercise is hard
EASY_SHARE = 0.9  # an exercise above it cannot be expected to discriminate
LOW_DISCRIMINATION = 0.1
Exercises = dict[str, list[str]]  # by student


@dataclass(frozen=True)
class ExerciseRow:
    name: str
    pending: int
    mean: float | None  # as a share of its points
    discrimination: float | None  # its correlation with the rest of each student's score

    @property
    def remark(self) -> str:
        if self.pending:
            return f"{self.pending} pending"
        if self.mean is None or self.mean >= EASY_SHARE:
            return ""
        if self.mean < LOW_SHARE:
            return "hard"
        is_weak = self.discrimination is not None and self.discrimination < LOW_DISCRIMINATION
        return "check the wording" if is_weak else ""


@dataclass(frozen=True)
class MistakeRow:
    name: str
    sentence: str
    students: set[str] = field(default_factory=set)
    hints: dict[str, Counter[str]] = field(default_factory=dict)  # how many got each, by exercise


@dataclass(frozen=True)
class Groups:
    """The students who need attention, by reason."""

    missing: list[str]
    absent: list[str]  # from an exam
    not_typed: list[str]
    unreadable: list[str]
    low: list[str]
    flagged: list[str]
    late: list[str]
    drafts: list[str]
    excused: list[str]

    @property
    def are_empty(self) -> bool:
        return not any(vars(self).values())


def report(course: Course, level: str, out: Path, section: str = "") -> None:
    """A section's work is still compared with that of the whole class."""
    results = grades.marked(course, level)
    shown = sections.members(course, section) if section else {r.student for r in results}
    given = {g.student.id: g for g in grades.of(course, level, results) if g.student.id in shown}
    graded = [r for r in results if r.student in shown and given[r.student].status == Status.GRADED]
    within = f", section {section}" if section else ""
    if not graded and course.has_exam(level):
        raise CourseError(
            f"No paper of {level}{within} is typed in. Run `{command('review', level)}`."
        )
    if not graded:
        collect = command("collect", level, "DOWNLOAD.zip")
        raise CourseError(f"Nothing is graded for {level}{within}. Run `{collect}`, then `grade`.")
    released = bank.find(course, level)
    entries = released["exercises"] if released else {}
    students = roster.everyone(course)
    shares = _shares(graded)
    # Work that does not count, such as an excused student's, may still have been copied.
    comparable = _once_each([result for result in results if result.status == Status.GRADED])
    findings = similarity.findings(comparable, entries, roster.by_any_id(students.values()))
    findings += same_words.findings(comparable, questions_of(course, level))
    concerned = {s for result in results if result.student in shown for s in result.students}
    hand_ins = _once_each(graded)
    page = render(
        "report.html",
        title=(released["title"] if released else level) + within,
        entries=entries,
        is_exam=course.has_exam(level),
        students=students,
        results={result.student: result for result in results},
        graded=graded,
        hand_ins=hand_ins,
        grades=given,
        groups=_groups(given, graded, shares),
        waiting=sum(grade.pending for grade in given.values()),
        shares=shares,
        median=statistics.median(shares.values() or [0]),
        bands=Counter(map(_band, shares.values())),
        pending=_pending(graded),
        details=_details,
        counted=counted,
        agreement=agreement.of(course, level, _as_the_groups(course, level, hand_ins), entries),
        exercises=[_exercise(name, hand_ins) for name in assignment.maxima(course, level)],
        mistakes=_mistakes(graded, entries),
        findings=[finding for finding in findings if concerned.intersection(finding.students)],
        Likeness=similarity.Likeness,
    )
    write_whole(out, page)


def _once_each(results: list[Result]) -> list[Result]:
    """A group's work is one piece of evidence. The member who handed it in stands for it."""
    in_order = sorted(results, key=lambda result: result.student == result.holder)
    by_holder = {result.holder: result for result in in_order}
    return sorted(by_holder.values(), key=lambda result: result.student)


def _as_the_groups(course: Course, level: str, hand_ins: list[Result]) -> list[Result]:
    """A mark that one member has alone settles nothing between the markers."""
    if not any(mark.is_own for result in hand_ins for mark in result.marks.values()):
        return hand_ins
    shared = {result.holder: result.marks for result in grades.to_mark(course, level)}
    return [replace(result, marks=shared[result.holder]) for result in hand_ins]


def _groups(given: dict[str, Grade], graded: list[Result], shares: dict[str, float]) -> Groups:
    def with_status(status: Status) -> list[str]:
        return [student for student, grade in given.items() if grade.status == status]

    def with_flag(flag: Flag) -> list[str]:
        return [student for student, grade in given.items() if flag in grade.flags]

    missing = with_status(Status.MISSING)
    absent = [student for student in missing if Flag.ABSENT in given[student].flags]
    not_typed = [student for student in missing if Flag.NOT_TYPED in given[student].flags]
    low = [student for student, share in shares.items() if share < LOW_SHARE]
    return Groups(
        missing=[student for student in missing if student not in absent + not_typed],
        absent=absent,
        not_typed=not_typed,
        unreadable=with_status(Status.UNREADABLE),
        low=sorted(low, key=shares.__getitem__),
        flagged=[result.student for result in graded if result.flags],
        late=with_flag(Flag.LATE),
        drafts=with_flag(Flag.DRAFT),
        excused=with_status(Status.EXCUSED),
    )


def _band(share: float) -> int:
    """Full marks fall into the top band. The small term undoes floating-point error."""
    return min(int(share * BANDS + 1e-9), BANDS - 1)


def _shares(graded: list[Result]) -> dict[str, float]:
    """Each student's share of the marks that are final. A pending mark is not a zero."""
    shares = {}
    for result in graded:
        final = [mark for mark in result.marks.values() if not mark.pending]
        if most := sum(mark.max_score for mark in final):
            shares[result.student] = sum(mark.score or 0 for mark in final) / most
    return shares


def _pending(graded: list[Result]) -> dict[str, Exercises]:
    """For each cause, whose marks wait on it, in which exercises."""
    found: dict[str, Exercises] = {}
    for result in graded:
        for name, mark in result.marks.items():
            if mark.awaits:
                theirs = found.setdefault(for_staff(mark.awaits.cause), {})
                theirs.setdefault(result.student, []).append(name)
    return found


def _details(result: Result, names: list[str]) -> list[str]:
    """The different sentences that say why these marks are pending."""
    awaited = (result.marks[name].awaits for name in names)
    return list(dict.fromkeys(awaits.detail for awaits in awaited if awaits))


def _exercise(name: str, graded: list[Result]) -> ExerciseRow:
    final = [result for result in graded if not result.marks[name].pending]
    pending = len(graded) - len(final)
    # Until a person has marked the written answers, only the blank ones are final.
    if not final or any(result.marks[name].score is None for result in graded):
        return ExerciseRow(name, pending, None, None)
    own = []
    rest = []
    for result in final:
        score = result.marks[name].score or 0
        own.append(score / (result.marks[name].max_score or 1))
        rest.append(round((result.score or 0) - score, 6))
    both_vary = len(set(own)) > 1 and len(set(rest)) > 1
    discrimination = statistics.correlation(own, rest) if both_vary else None
    return ExerciseRow(name, pending, statistics.fmean(own), discrimination)


def _sentence(entries: dict[str, Entry], exercise: str, mistake: str) -> str:
    known = entries[exercise].get("explanations", {}) if exercise in entries else {}
    return explain(mistake, known)["sentence"]


def _mistakes(graded: list[Result], entries: dict[str, Entry]) -> list[MistakeRow]:
    """The commonest first. One id has a row for each sentence that students are given for it.

    A pending mark names none, since it may rest on the wrong numbers.
    """
    rows: dict[tuple[str, str], MistakeRow] = {}
    for result in graded:
        for name, mark in result.marks.items():
            for mistake, hint in () if mark.pending else mark.mistakes.items():
                sentence = _sentence(entries, name, mistake)
                row = rows.setdefault((mistake, sentence), MistakeRow(mistake, sentence))
                row.students.add(result.student)
                row.hints.setdefault(name, Counter())[hint] += 1
    return sorted(rows.values(), key=lambda row: (-len(row.students), row.name))
