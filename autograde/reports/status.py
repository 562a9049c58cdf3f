"""Where each level stands, and the one thing to do next."""

from collections import Counter

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.lms import Lms
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.model.wording import counted
from autograde.publish import freshness
from autograde.records import assignment, columns, downloads, excusals, gradebook, pages
from autograde.reports import attention

MATCH_BY_TITLE = (Lms.CANVAS, Lms.BRIGHTSPACE)  # so an export must know the column's points


def of_level(course: Course, level: str) -> tuple[str, str]:
    if course.has_exam(level) and level not in assignment.released(course):
        return "not printed", command("exam", level)
    if level not in assignment.released(course):
        return "not released", command("release", level)
    try:
        if why := freshness.out_of_step(course, level):
            return f"{why}.", command("grade", level)
        return _status(course, level, gradebook.results(course, level))
    except CourseError as error:  # the other levels can still be told
        return str(error), command("status")


def after_grading(course: Course, level: str, results: list[Result]) -> tuple[str, str]:
    summary, step = _status(course, level, results)
    scores = [r.score for r in results if r.score is not None]
    mean = f"; mean {sum(scores) / len(scores):.1f} of {results[0].max_score:g}" if scores else ""
    so_far = " so far" if any(result.pending for result in results) else ""
    return f"{summary}{mean}{so_far}.", step


def _status(course: Course, level: str, results: list[Result]) -> tuple[str, str]:
    download = downloads.load(course, level)
    expected = excusals.not_missing(course, level, results)
    counts = Counter(map(_standing, expected))
    counts.update(unplaced=len(download.unplaced))
    parts = {what: f"{count} {what}" for what, count in sorted(counts.items()) if count}
    if pending := sum(result.pending and result.status == Status.GRADED for result in expected):
        parts[Status.GRADED] += f" ({pending} of them pending)"
    summary = ", ".join(parts.values())
    if in_groups := [result for result in results if result.group]:
        hand_ins = len({result.holder for result in in_groups})
        summary += f" ({len(in_groups)} in groups, with {counted(hand_ins, 'hand-in')})"
    return summary or "released", _next(course, level, results, download.lms or "csv")


def _standing(result: Result) -> str:
    if Flag.ABSENT in result.flags:
        return "absent"
    return "not typed in" if Flag.NOT_TYPED in result.flags else result.status


def _next(course: Course, level: str, results: list[Result], lms: str) -> str:
    ungraded = any(result.status == Status.UNGRADED for result in results)
    if ungraded or gradebook.marked_by_earlier_version(course, level):
        return command("grade", level)
    for result in excusals.not_missing(course, level, results):
        if Flag.UNPLACED in result.flags:
            return result.flags[Flag.UNPLACED]
    if all(result.status == Status.MISSING for result in results):
        if course.has_exam(level):
            return command("review", level)
        return command("collect", level, "DOWNLOAD.zip")
    for concern, notes in attention.groups(results).items():
        if concern in attention.PENDING.values():
            return attention.advice(concern, level, notes)
    if pages.stale(course, level, results):
        return command("feedback", level)
    export = command("export", level, "--format", lms)
    if lms in MATCH_BY_TITLE and not columns.find(course, level).fitting:
        return f"{export} --points N  # its points in the LMS"
    return f"{export}  # upload it before the feedback zip" if lms == Lms.MOODLE else export
