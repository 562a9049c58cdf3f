"""The class report: how a level went, what to reteach, and who needs attention."""

import statistics
from collections import Counter
from pathlib import Path

from autograde.course import Course, CourseError, write_whole
from autograde.model.marks import Result
from autograde.records import assignment, bank, grades, policy, roster
from autograde.reports import pages, pairs


def report(course: Course, level: str, out: Path) -> None:
    results, maxima = grades.marked(course, level), assignment.maxima(course, level)
    if not (graded := [result for result in results if result.status == "graded"]):
        raise CourseError(f"Nothing is graded for {level}. Run `dtcourse collect`, then `grade`.")
    about, students = bank.load(course, level), roster.everyone(course)
    exercises, shares = about.get("exercises", {}), {r.student: _share(r) for r in graded}
    page = pages.render(
        "report.html",
        title=about.get("title", level),
        about=exercises,
        hints=about.get("hints", {}),
        students=students,
        results={result.student: result for result in results},
        lateness=policy.lateness(course, level),
        shares=shares,
        median=statistics.median(shares.values()),
        bands=Counter(min(int(share * 10 + 1e-9), 9) for share in shares.values()),
        exercises=[_exercise(name, graded) for name in maxima],
        mistakes=_mistakes(graded),
        findings=pairs.findings(graded, exercises, roster.by_any_id(students.values())),
    )
    write_whole(out, page)


def _share(result: Result) -> float:
    """Of the points marked so far: an answer that awaits a person is not a zero."""
    marked = sum(mark.max_score for mark in result.marks.values() if mark.score is not None)
    return (result.score or 0) / (marked or 1)


def _exercise(name: str, graded: list[Result]) -> dict[str, object]:
    """Discrimination is the correlation between this mark and the rest of the student's score."""
    marks = [(r.marks[name], r.score or 0) for r in graded]
    own = [m.score / (m.max_score or 1) for m, _ in marks if m.score is not None]
    rest = [round(score - m.score, 6) for m, score in marks if m.score is not None]
    unmarked, varied = len(marks) - len(own), len(set(own)) > 1 and len(set(rest)) > 1
    return {
        "name": name,
        "unmarked": unmarked,
        "mean": None if unmarked else statistics.fmean(own),  # blanks alone would make it 0
        "discrimination": statistics.correlation(own, rest) if varied and not unmarked else None,
    }


def _mistakes(graded: list[Result]) -> list[tuple[str, dict[str, list[str]]]]:
    """Each mistake with who made it in which exercises, the commonest first."""
    made: dict[str, dict[str, list[str]]] = {}
    for result in graded:
        for name, mark in result.marks.items():
            for mistake in {mark.mistake, *(part.get("mistake") for part in mark.parts)} - {None}:
                made.setdefault(str(mistake), {}).setdefault(result.student, []).append(name)
    return sorted(made.items(), key=lambda item: (-len(item[1]), item[0]))
