"""Keeping a release in step with its source, so that a mended exercise always counts."""

from msgspec.structs import replace

import autograde
from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import assignment, bank, notebook_file, unreceipted
from autograde.records import receipt as receipts
from autograde.records.fingerprints import (
    ABSENT,
    again,
    differing,
    files_under,
    fingerprint,
    fingerprints,
)
from autograde.records.key import key_under
from autograde.records.receipt import Receipt


def release_if_edited(course: Course, level: str) -> list[str]:
    """What the instructor should know of that. Costs almost nothing if there was no edit."""
    is_level = course.has_lesson(level)
    if level not in assignment.released(course):
        return [f"{level} is now released.", *_release(course, level)] if is_level else []
    receipt = receipts.load(course, level)
    if why := _out_of_step(course, level, receipt):
        same_numbers = ", with the same numbers" if is_level else ""
        return [f"{why}, so {level} was released again{same_numbers}.", *_release(course, level)]
    if receipt is None or not _zip_is_intact(course, level, receipt):
        _zip_as_it_stands(course, level)
    return []


def out_of_step(course: Course, level: str) -> str | None:
    """Why `grade` would release this released level again, if it would. Nothing is changed."""
    return _out_of_step(course, level, receipts.load(course, level))


def completed(course: Course, level: str, receipt: Receipt, earlier_bank: dict) -> Receipt:
    """The receipt, with the release and the gradebook's cells that are now in place."""
    if earlier := receipts.load(course, level):
        former_keys = earlier.former_keys
    elif course.has_lesson(level) and unreceipted.solutions_were_edited(
        course, level, earlier_bank
    ):
        former_keys = {}
    else:
        former_keys = {key_under(course, level, receipt): unreceipted.key_digest(course, level)}
    return replace(
        receipt,
        cells=assignment.cells_digest(course, level),
        release=fingerprints(
            files_under(course.folder("release", level), receipts.ignored(course))
        ),
        archive=fingerprint(receipts.archive_path(course, level)),
        former_keys=former_keys,
    )


def _release(course: Course, level: str) -> list[str]:
    from autograde.publish.release import release

    return release(course, level)[1]


def _out_of_step(course: Course, level: str, receipt: Receipt | None) -> str | None:
    is_level = course.has_lesson(level)
    if is_level:
        _refuse_what_a_release_cannot_mend(course, level, receipt)
    if level not in assignment.in_gradebook(course):
        return f"The gradebook did not have {level} or any of its marks"
    if receipt is None:
        return _no_receipt_of_level(course, level) if is_level else _no_receipt(course, level)
    now = fingerprints(receipts.input_files(course, level, receipt.inputs), receipt.inputs)
    if edited := differing(receipt.inputs, now, exactly=is_level):
        return f"{edited[0]} was edited"
    if is_level and receipt.version != autograde.__version__:
        return f"The zip held the code of dtcourse {receipt.version}"
    if assignment.cells_digest(course, level) != receipt.cells:
        return "The gradebook had the cells of another release"
    return _spoilt_output(course, level, receipt)


def _spoilt_output(course: Course, level: str, receipt: Receipt) -> str | None:
    if fingerprint(bank.path_of(course, level), receipt.bank).digest != receipt.bank.digest:
        return f"bank/{level}.json was replaced"
    for step, known in (("source", receipt.source), ("release", receipt.release)):
        exactly = step == "release" and course.has_lesson(level)  # its outputs are the figures
        if spoilt := differing(known, again(course.folder(step, level), known), exactly):
            return f"{step}/{level}/{spoilt[0]} was gone or changed"
    return None


def _refuse_what_a_release_cannot_mend(course: Course, level: str, receipt: Receipt | None) -> None:
    if not bank.path_of(course, level).exists():
        bank.load(course, level)  # which says what to do
    source = course.folder("source", level)
    notebook = f"{level}.ipynb"
    if receipt:
        now = again(source, receipt.source)
        edited = [n for n in differing(receipt.source, now, exactly=False) if now[n] != ABSENT]
    else:
        released = bank.find(course, level) or {}
        intact = unreceipted.generated_notebook_is_intact(course, level, released)
        edited = [notebook] if "source" in released and not intact else []
    if notebook in edited and notebook_file.cells_in(source / notebook) is None:
        edited.remove(notebook)  # it is damaged, and is simply made again
    if edited:
        raise CourseError(
            f"source/{level}/{edited[0]} was changed, but it is generated and does not decide "
            f"marks. Make the change under solutions/{level}, then run "
            f"`{command('release', level)}`."
        )


def _no_receipt_of_level(course: Course, level: str) -> str:
    released = bank.find(course, level) or {}
    if "source" not in released:
        return "The last release left no receipt"
    if unreceipted.solutions_were_edited(course, level, released):
        return "solutions/ was edited"
    return "The zip held the code of an earlier dtcourse"


def _no_receipt(course: Course, level: str) -> str | None:
    """Of a plain assignment. A release that stock nbgrader made is used while it is in step."""
    if edited := unreceipted.edited_notebooks(course, level):
        return f"source/{level}/{edited[0]} was edited"
    release = course.folder("release", level)
    for notebook in assignment.source_cells(course, level):
        if notebook_file.cells_in(release / f"{notebook}.ipynb") is None:
            return f"release/{level}/{notebook}.ipynb was gone or damaged"
    ignored = [*receipts.ignored(course), "*.ipynb"]
    shipped = fingerprints(files_under(course.folder("source", level), ignored, follow_links=False))
    stale = differing(shipped, again(release, shipped), exactly=True)
    return f"release/{level}/{stale[0]} was gone or outdated" if stale else None


def _zip_is_intact(course: Course, level: str, receipt: Receipt) -> bool:
    now = fingerprint(receipts.archive_path(course, level), receipt.archive)
    return now.digest == receipt.archive.digest


def _zip_as_it_stands(course: Course, level: str) -> None:
    """The release is in step. If it is stock's, it gets a receipt, so that later edits are seen."""
    from autograde.publish.archive import write_archive

    folder = course.folder("release", level)
    archive = receipts.archive_path(course, level)
    with course.lock():
        if receipt := receipts.load(course, level):
            write_archive(archive, folder, receipt.release)
            receipt = replace(receipt, archive=fingerprint(archive))
        else:
            write_archive(archive, folder, files_under(folder, receipts.ignored(course)))
            inputs = fingerprints(receipts.input_files(course, level, []))
            receipt = Receipt(version=autograde.__version__, inputs=inputs)
            receipt = completed(course, level, receipt, {})
        receipts.save(course, level, receipt)
