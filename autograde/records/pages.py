"""What each feedback page is made from, and which pages no longer match that.

A page ends in a seal: a digest of all that went into it. So a page that was restored, cut short
or written by stock nbgrader is told from a current one without rendering anything.
"""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import Struct

from autograde import __version__
from autograde.course import Course
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Status
from autograde.records import assignment, downloads, grades
from autograde.records.grades import Grade
from autograde.records.submissions import RECEIPTS, digest_of

SEAL = re.compile(rb"<!-- dtcourse (marks|solutions) \w+ -->$")
SECRET = "submission_secret.txt"
MOST_NAMES = 30  # of one student's notebooks that get a copy of the page
LONGEST_NAME = 240  # bytes; with our endings, within what file systems allow


class Page(Struct, frozen=True):
    result: Result
    grade: Grade
    files: list[Path]  # the page itself, then its copies under other names
    receipts: dict[str, bytes]  # what the exchange needs beside it
    digest: str

    def seal(self, solutions: bool) -> str:
        return f"<!-- dtcourse {'solutions' if solutions else 'marks'} {self.digest} -->"


def wanted(course: Course, level: str, results: list[Result]) -> dict[str, Page]:
    """The page that each student should have now."""
    notebooks = list(assignment.source_cells(course, level))
    download = downloads.load(course, level)
    shared = [__version__, _questions(course, level), download.lms]
    pages = {}
    for result, grade in zip(results, grades.of(course, level, results), strict=True):
        if Status.MISSING in (result.status, grade.status):
            continue
        submitted = course.folder("submitted", result.student, level)
        receipts = _receipts(submitted)
        # The exchange returns a page only under the name that the student gave their notebook.
        names = [level, *notebooks, *(_notebooks_in(submitted) if SECRET in receipts else [])]
        folder = course.folder("feedback", result.student, level)
        files = [folder / f"{name}.html" for name in dict.fromkeys(names)]
        reply = [download.replies.get(student) for student in (result.holder, *result.students)]
        digest = _digest([shared, _without_markers(result), _shown_of(grade), receipts, reply])
        pages[result.student] = Page(result, grade, files, receipts, digest)
    return pages


def stale(course: Course, level: str, results: list[Result]) -> list[str]:
    """The students whose page is absent, outdated or not ours, or should no longer exist."""
    everyone = [result.student for result in results if result.status != Status.MISSING]
    if not (existing := written(course, level)):
        return everyone
    try:
        pages = wanted(course, level, results)
    except CourseError:  # no page can be vouched for; `feedback` will name the cause
        return everyone
    seals = {student: set(map(seal_of, page.files)) for student, page in pages.items()}
    # The whole class has the worked solutions or nobody does, unless a run was cut short.
    solutions = any(seals[student] == {page.seal(True)} for student, page in pages.items())
    outdated = [s for s, page in pages.items() if seals[s] != {page.seal(solutions)}]
    return sorted([*outdated, *(existing.keys() - pages.keys())])


def written(course: Course, level: str) -> dict[str, list[Path]]:
    """Each student's pages, ours or stock nbgrader's. Any other file there is the instructor's."""
    names = {level, *assignment.source_cells(course, level)}
    found: dict[str, list[Path]] = {}
    for folder in course.folder("feedback").glob("*"):
        for file in _pages_in(folder / level):
            if file.stem in names or seal_of(file):
                found.setdefault(folder.name, []).append(file)
    return found


def any_written(course: Course, level: str) -> bool:
    return any(_pages_in(folder / level) for folder in course.folder("feedback").glob("*"))


def _pages_in(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in _entries(folder) if entry.name.endswith(".html")]


def _entries(folder: Path) -> list[os.DirEntry]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(entries)
    return []


def seal_of(file: Path) -> str:
    with suppress(OSError), file.open("rb") as page:
        page.seek(-100, os.SEEK_END)
        if seal := SEAL.search(page.read()):
            return seal[0].decode()
    return ""


def _questions(course: Course, level: str) -> str:
    if course.has_lesson(level) or course.has_exam(level):
        return digest_of({level: course.root / "bank" / f"{level}.json"})
    notebooks = sorted(course.folder("release", level).glob("*.ipynb"), key=str)  # also on Windows
    return digest_of({path.name: path for path in notebooks})


def _without_markers(result: Result) -> Result:
    """A page does not say who marked it, nor what other markers thought."""
    unsigned = {
        name: replace(mark, marker="", opinions=[], is_set=False)
        for name, mark in result.marks.items()
        if mark.by_hand
    }
    return replace(result, marks=result.marks | unsigned) if unsigned else result


def _shown_of(grade: Grade) -> list[object]:
    names = [student.name for student in grade.members or [grade.student]]
    return [*names, grade.status, grade.score, grade.lateness.note, grade.pending]


def _digest(inputs: list[object]) -> str:
    try:
        text = msgspec.json.encode(inputs)
    except UnicodeEncodeError:  # a student's text may hold half of a surrogate pair
        text = ascii(inputs).encode()
    return hashlib.sha256(text).hexdigest()[:32]


def _receipts(submitted: Path) -> dict[str, bytes]:
    files = [entry for entry in _entries(submitted) if entry.is_file(follow_symlinks=False)]
    read = {file.name: Path(file).read_bytes() for file in files if file.name in RECEIPTS}
    return {name: read[name] for name in RECEIPTS if read.get(name)}


def _notebooks_in(submitted: Path) -> list[str]:
    names = sorted(file.stem for file in submitted.glob("[!.]*.ipynb"))
    return [name for name in names if len(os.fsencode(name)) <= LONGEST_NAME][:MOST_NAMES]
