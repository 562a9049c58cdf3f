"""What students are finally given: their marks less any late penalty, and the course total."""

from typing import Any

from autograde.course import Course, CourseError
from autograde.model.marks import Mark, Pending, Result, unmarked
from autograde.model.names import Cause, Status
from autograde.records import assignment, gradebook, policy

Grade = dict[str, Any]  # one entry of the JSON export
Grades = tuple[dict[str, float], list[Grade]]  # each exercise's points, and a grade a student


def marked(course: Course, level: str) -> list[Result]:
    """The results, provided that `grade` has seen all that was handed in."""
    results = gradebook.results(course, level)
    if waiting := sum(result.status == "ungraded" for result in results):
        raise CourseError(f"{waiting} submissions are not graded. Run `dtcourse grade {level}`.")
    return results


def of(course: Course, level: str, zeros: bool) -> Grades:
    """For a level, or for "total". With `zeros`, work that was not handed in scores 0."""
    if level == "total":
        return _total(course, zeros)
    maxima, judge = assignment.maxima(course, level), policy.lateness(course, level)
    return maxima, [_grade(r, maxima, judge(r), zeros) for r in marked(course, level)]


def _total(course: Course, zeros: bool) -> Grades:
    """Each level handed in so far counts as one exercise that is worth its weight."""
    levels = [level for level in assignment.released(course) if course.submitters(level)]
    weights = {level: weight for level, weight in policy.weights(course, levels).items() if weight}
    if not weights:
        raise CourseError("No level that counts has been handed in. Collect and grade one first.")
    totals = []
    for row in zip(*(of(course, level, zeros)[1] for level in weights), strict=True):
        marks = dict(zip(weights, map(_weighted, row, weights.values()), strict=True))
        status = next((grade["status"] for grade in row if grade["score"] is None), "graded")
        totals.append(Result(row[0]["student"], Status(status), marks))
    return weights, [_grade(total, weights, policy.Lateness()) for total in totals]


def _weighted(grade: Grade, weight: float) -> Mark:
    score = grade["score"] and round(weight * grade["score"] / grade["max_score"], 6)
    awaits = Pending(Cause.TO_MARK) if grade["pending"] or score is None else None
    return Mark(score, weight, message="Weighted.", awaits=awaits)


def _grade(result: Result, maxima: dict, lateness: policy.Lateness, zeros: bool = False) -> Grade:
    score = 0 if zeros and result.status == "missing" else result.score
    late = {"late": lateness.note, "late-no-time": lateness.unsure}
    marks = {name: result.marks.get(name, unmarked(points)) for name, points in maxima.items()}
    return {
        "student": result.student,
        "status": result.status,
        "flags": [*result.flags, *filter(late.get, late)],
        "score": score and round(score * (1 - lateness.percent / 100), 6),
        "max_score": round(sum(maxima.values()), 6),
        "late_percent": lateness.percent,
        "pending": result.pending,
        "exercises": {
            name: {key: getattr(mark, key) for key in ("score", "max_score", "mistake", "pending")}
            for name, mark in marks.items()
        },
    }
