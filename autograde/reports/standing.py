"""Where each level stands, and the one thing to do next."""

from collections import Counter

from autograde.course import Course
from autograde.model.marks import Result
from autograde.records import assignment, downloads, gradebook


def standing(course: Course, level: str) -> tuple[str, str]:
    if level not in assignment.released(course):
        return "not released", f"release {level}"
    return _standing(course, level, gradebook.results(course, level))


def _standing(course: Course, level: str, results: list[Result]) -> tuple[str, str]:
    download = downloads.load(course, level)
    counts = Counter(result.status for result in results)
    counts.update(pending=sum(r.pending for r in results), unplaced=len(download.unplaced))
    summary = ", ".join(f"{count} {what}" for what, count in sorted(counts.items()) if count)
    return summary or "released", _next(course, level, results, download.lms or "csv")


def closing_words(course: Course, level: str) -> tuple[list[list[str]], list[str]]:
    """After grading: who needs attention and why, with repairs last; then a summary."""
    results, concerns = gradebook.results(course, level), dict[str, list[str]]()
    for result in results:
        notes = ["Nothing was handed in."] if result.status == "missing" else result.flags.values()
        for note in [*notes, *(f"Repaired: {text}" for text in result.repairs)]:
            concerns.setdefault(note, []).append(result.student)
    order = sorted(concerns, key=lambda note: note.startswith("Repaired"))
    scores = [result.score for result in results if result.score is not None]
    mean = f"; mean {sum(scores) / len(scores):.1f} of {results[0].max_score:g}" if scores else ""
    summary, step = _standing(course, level, results)
    return [[_some(concerns[n]), n] for n in order], [f"{summary}{mean}.", f"Next: dtcourse {step}"]


def _some(students: list[str]) -> str:
    return ", ".join(students[:8]) + (f" and {len(students) - 8} more" if students[8:] else "")


def _next(course: Course, level: str, results: list[Result], lms: str) -> str:
    if any(result.status == "ungraded" for result in results):
        return f"grade {level}"
    if not any(result.marks for result in results):
        return f"collect {level} DOWNLOAD.zip"
    if any(result.pending for result in results):
        unknown = [r.student for r in results if r.pending and "unknown-id" in r.flags]
        return f"accept {level} {unknown[0]} (or reject)" if unknown else f"sheets {level}"
    answered = all(course.folder("feedback", r.student, level).exists() for r in results if r.marks)
    return f"export {level} --format {lms}" if answered else f"feedback {level}"
