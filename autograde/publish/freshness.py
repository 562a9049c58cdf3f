"""Telling whether a release is still in step with its source. Nothing here changes the course."""

from msgspec.structs import replace

import autograde
from autograde.course import Course
from autograde.model.advice import command
from autograde.model.bank import Bank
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


def out_of_step(course: Course, level: str) -> str | None:
    """Why `grade` would release this released level again, if it would."""
    receipt = receipts.load(course, level)
    is_level = course.has_lesson(level)
    if is_level:
        _refuse_what_a_release_cannot_mend(course, level, receipt)
    if level not in assignment.in_gradebook(course):
        return f"The gradebook did not have {level} or any of its marks"
    if receipt is None and course.has_exam(level):
        return "The last printing left no receipt"
    if receipt is None:
        check = _unreceipted_level if is_level else _unreceipted_assignment
        return check(course, level)
    now = fingerprints(receipts.input_files(course, level, receipt.inputs), receipt.inputs)
    if edited := differing(receipt.inputs, now, exactly=is_level):
        return f"{edited[0]} {'is gone' if now.get(edited[0]) == ABSENT else 'has changed'}"
    if is_level and receipt.version != autograde.__version__:
        return f"The notebook was built by dtcourse {receipt.version}"
    if is_level and (changed := _changed_library(receipt)):
        return f"The notebook held another {changed[0]}"
    if assignment.cells_digest(course, level) != receipt.cells:
        return "The gradebook had the cells of another release"
    return _spoilt_output(course, level, receipt)


def _changed_library(receipt: Receipt) -> list[str]:
    """The files of dtlib and dtlesson that are no longer as they were released."""
    changed = []
    for package in autograde.STUDENT_PACKAGES:
        files = files_under(autograde.PACKAGES / package)
        now = fingerprints({f"{package}/{name}": path for name, path in files.items()})
        then = {n: known for n, known in receipt.source.items() if n.startswith(f"{package}/")}
        changed += differing(then, now, exactly=True)
    return changed


def completed_receipt(
    course: Course, level: str, receipt: Receipt, earlier: Bank | None
) -> Receipt:
    """Add the release and the gradebook's cells that are now in place, for `out_of_step`."""
    released = files_under(course.folder("release", level), receipts.ignored(course))
    return replace(
        receipt,
        former_keys=_former_keys(course, level, receipt, earlier),
        cells=assignment.cells_digest(course, level),
        release=fingerprints(released),
        archive=fingerprint(receipts.archive_path(course, level)),
    )


def _former_keys(
    course: Course, level: str, receipt: Receipt, earlier: Bank | None
) -> dict[str, str]:
    """Results from before the first receipt stay valid, unless the key was edited since."""
    if last := receipts.load(course, level):
        return last.former_keys
    is_unedited = earlier and not unreceipted.solutions_were_edited(course, level, earlier)
    if course.has_lesson(level) and not is_unedited:
        return {}
    return {key_under(course, level, receipt): unreceipted.key_digest(course, level)}


def _spoilt_output(course: Course, level: str, receipt: Receipt) -> str | None:
    if fingerprint(bank.path_of(course, level), receipt.bank).digest != receipt.bank.digest:
        return f"bank/{level}.json was replaced"
    for step, known in (("source", receipt.source), ("release", receipt.release)):
        # In a level's released notebook the outputs count too, since they hold the figures.
        exactly = step == "release" and course.has_lesson(level)
        now = again(course.folder(step, level), known)
        if spoilt := differing(known, now, exactly):
            return f"{step}/{level}/{spoilt[0]} was gone or changed"
    return None


def _refuse_what_a_release_cannot_mend(course: Course, level: str, receipt: Receipt | None) -> None:
    """A lost bank, or an edit to a generated file under `source`."""
    if not bank.path_of(course, level).exists():
        bank.load(course, level)  # which says what to do
    edited = _edited_source(course, level, receipt)
    notebook = course.folder("source", level, f"{level}.ipynb")
    if notebook.name in edited and notebook_file.cells_in(notebook) is None:
        edited.remove(notebook.name)  # it is damaged, and is simply made again
    if edited:
        raise CourseError(
            f"source/{level}/{edited[0]} was changed, but it is generated and does not decide "
            f"marks. Make the change under solutions/{level}, then run "
            f"`{command('release', level)}`."
        )


def _edited_source(course: Course, level: str, receipt: Receipt | None) -> list[str]:
    """The files of a level's `source` that are still there, but not as they were generated."""
    if receipt:
        now = again(course.folder("source", level), receipt.source)
        changed = differing(receipt.source, now, exactly=False)
        return [name for name in changed if now[name] != ABSENT]
    released = _bank_of_format_1(course, level)
    if released and not unreceipted.generated_notebook_is_intact(course, level, released):
        return [f"{level}.ipynb"]
    return []


def _bank_of_format_1(course: Course, level: str) -> Bank | None:
    """Such a bank holds digests of its source, in place of a receipt."""
    released = bank.find(course, level)
    return released if released and "source" in released else None


def _unreceipted_level(course: Course, level: str) -> str | None:
    released = _bank_of_format_1(course, level)
    if released is None:
        return "The last release left no receipt"
    if unreceipted.solutions_were_edited(course, level, released):
        return "solutions/ has changed"
    return "The notebook was built by an earlier dtcourse"


def _unreceipted_assignment(course: Course, level: str) -> str | None:
    """A release that stock nbgrader made is used for as long as it is in step."""
    if edited := unreceipted.edited_notebooks(course, level):
        return f"source/{level}/{edited[0]} has changed"
    release = course.folder("release", level)
    for notebook in assignment.source_cells(course, level):
        if notebook_file.cells_in(release / f"{notebook}.ipynb") is None:
            return f"release/{level}/{notebook}.ipynb was gone or damaged"
    ignored = [*receipts.ignored(course), "*.ipynb"]
    shipped = fingerprints(files_under(course.folder("source", level), ignored, follow_links=False))
    stale = differing(shipped, again(release, shipped), exactly=True)
    return f"release/{level}/{stale[0]} was gone or outdated" if stale else None
