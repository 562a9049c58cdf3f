"""Releasing again what was edited, so that a mended exercise always counts.

Several everyday commands start here, so the code that releases is imported only when it is needed.
"""

from msgspec.structs import replace

import autograde
from autograde.course import Course
from autograde.model.advice import command
from autograde.publish.freshness import completed_receipt, out_of_step
from autograde.records import assignment
from autograde.records import receipt as receipts
from autograde.records.fingerprints import files_under, fingerprint, fingerprints
from autograde.records.receipt import Receipt


def release_if_edited(course: Course, level: str) -> list[str]:
    """Bring the release in step with its source. Returns notes for the instructor."""
    is_level = course.has_lesson(level)
    if level not in assignment.released(course):
        return [f"{level} is now released.", *_release(course, level)] if is_level else []
    if why := out_of_step(course, level):
        if course.has_exam(level):
            return _key_again(course, level, why)
        same_numbers = ", with the same numbers" if is_level else ""
        return [f"{why}, so {level} was released again{same_numbers}.", *_release(course, level)]
    if not _zip_is_intact(course, level):
        with course.lock():
            _zip_again(course, level)
    return []


def _release(course: Course, level: str) -> list[str]:
    from autograde.publish.release import release

    _, notes = release(course, level)
    return notes


def _key_again(course: Course, exam: str, why: str) -> list[str]:
    from autograde.publish.exams.building import rebuild

    reprint = f"If you changed one of its questions, print it again: {command('exam', exam)}"
    return [
        f"{why}, so the key of {exam} was worked out again, for the same numbers.",
        *rebuild(course, exam),
        reprint,
    ]


def _zip_is_intact(course: Course, level: str) -> bool:
    receipt = receipts.load(course, level)
    if receipt is None:
        return False
    now = fingerprint(receipts.archive_path(course, level), receipt.archive)
    return now.digest == receipt.archive.digest


def _zip_again(course: Course, level: str) -> None:
    """Zip a release that is in step. One by stock nbgrader gets a receipt, to show later edits."""
    from autograde.publish.archive import write_archive

    folder = course.folder("release", level)
    archive = receipts.archive_path(course, level)
    if receipt := receipts.load(course, level):
        write_archive(archive, folder, receipt.release)
        receipt = replace(receipt, archive=fingerprint(archive))
    else:
        write_archive(archive, folder, files_under(folder, receipts.ignored(course)))
        inputs = fingerprints(receipts.input_files(course, level, []))
        receipt = Receipt(version=autograde.__version__, inputs=inputs)
        receipt = completed_receipt(course, level, receipt, earlier=None)
    receipts.save(course, level, receipt)
