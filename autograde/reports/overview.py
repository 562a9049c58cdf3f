"""The class report: how a level went, what to reteach, and who needs attention."""

import statistics
from collections import Counter
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.records import assignment, bank, grades, roster
from autograde.reports import pages, pairs
from autograde.reports.causes import for_staff


def report(course: Course, level: str, out: Path) -> None:
    results = grades.marked(course, level)
    given = {grade.student.id: grade for grade in grades.of(course, level, results)}
    graded = [result for result in results if given[result.student].status == Status.GRADED]
    if not graded:
        collect = command("collect", level, "DOWNLOAD.zip")
        raise CourseError(f"Nothing is graded for {level}. Run `{collect}`, then `grade`.")
    about = bank.find(course, level) or {}
    exercises = about.get("exercises", {})
    students = roster.everyone(course)
    shares = _shares(graded)
    page = pages.render(
        "report.html",
        title=about.get("title", level),
        about=exercises,
        hints=about.get("hints", {}),
        students=students,
        results={result.student: result for result in results},
        graded=graded,
        grades=given,
        with_status=lambda status: [s for s, grade in given.items() if grade.status == status],
        with_flag=lambda flag: [s for s, grade in given.items() if flag in grade.flags],
        shares=shares,
        median=statistics.median(shares.values() or [0]),
        bands=Counter(min(int(share * 10 + 1e-9), 9) for share in shares.values()),
        pending=_pending(graded),
        details=_details,
        exercises=[_exercise(name, graded) for name in assignment.maxima(course, level)],
        mistakes=_mistakes(graded),
        findings=pairs.findings(
            [result for result in results if result.status == Status.GRADED],
            exercises,
            roster.by_any_id(students.values()),
        ),
    )
    write_whole(out, page)


def _shares(graded: list[Result]) -> dict[str, float]:
    """Of the marks that are final: a pending one is not a zero."""
    shares = {}
    for result in graded:
        final = [mark for mark in result.marks.values() if not mark.pending]
        if most := sum(mark.max_score for mark in final):
            shares[result.student] = sum(mark.score or 0 for mark in final) / most
    return shares


def _pending(graded: list[Result]) -> dict[str, dict[str, list[str]]]:
    """For each cause, whose marks wait on it, in which exercises."""
    found: dict[str, dict[str, list[str]]] = {}
    for result in graded:
        for name, mark in result.marks.items():
            if mark.awaits:
                theirs = found.setdefault(for_staff(mark.awaits.cause), {})
                theirs.setdefault(result.student, []).append(name)
    return found


def _details(result: Result, names: list[str]) -> list[str]:
    awaited = (result.marks[name].awaits for name in names)
    return list(dict.fromkeys(awaits.detail for awaits in awaited if awaits))


def _exercise(name: str, graded: list[Result]) -> dict[str, object]:
    """Discrimination is the correlation between this mark and the rest of the student's score."""
    final = [(r.marks[name], r.score or 0) for r in graded if not r.marks[name].pending]
    own = [(mark.score or 0) / (mark.max_score or 1) for mark, _ in final]
    rest = [round(score - (mark.score or 0), 6) for mark, score in final]
    # Until a person has marked the written answers, only the blank ones are final.
    known = bool(final) and all(result.marks[name].score is not None for result in graded)
    varied = len(set(own)) > 1 and len(set(rest)) > 1
    return {
        "name": name,
        "pending": len(graded) - len(final),
        "mean": statistics.fmean(own) if known else None,
        "discrimination": statistics.correlation(own, rest) if known and varied else None,
    }


def _mistakes(graded: list[Result]) -> list[tuple[str, dict[str, list[str]]]]:
    """Each mistake with who made it in which exercises, the commonest first."""
    made: dict[str, dict[str, list[str]]] = {}
    for result in graded:
        for name, mark in result.marks.items():
            for mistake in {mark.mistake, *(part.get("mistake") for part in mark.parts)} - {None}:
                made.setdefault(str(mistake), {}).setdefault(result.student, []).append(name)
    return sorted(made.items(), key=lambda item: (-len(item[1]), item[0]))
