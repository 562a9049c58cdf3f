"""What `dtcourse exam` does: make an exam, print it again, or delete it."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from autograde import disk
from autograde.course import Course, write_whole
from autograde.marking.by_hand.typed import files_of
from autograde.marking.typing_in.sheet_reading import has_news
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.publish.exams import building, pdfs
from autograde.publish.exams import plan as plans
from autograde.publish.exams.building import Exam
from autograde.publish.exams.choosing import Naming, choose
from autograde.records import assignment, bank, cells, exams, piles, reserved, roster
from autograde.records import receipt as receipts
from autograde.records.database import connect
from dtlesson.variants import Kind


def make(
    course: Course,
    name: str,
    sources: Sequence[str],
    printed: int | None,
    forget_marks: bool,
    naming: Naming = Naming.WHOLE_LIST,
) -> list[str]:
    """`printed` is as in `building.draw`. Returns what the instructor should know."""
    assignment.released(course)  # which refuses a gradebook that was lost
    if name not in course.exams:
        plans.check_new_name(course, name)
        if not sources or naming != Naming.WHOLE_LIST:
            example = command("exam", name, "2/number-entropy", "3/number-split")
            raise _no_exam(course, name, f"To make it, just name exercises: `{example}`.")
    if printed == 0 and all(student.dropped for student in roster.everyone(course).values()):
        raise CourseError("Personal papers need a class list. Run `dtcourse roster FILE` first.")
    _require_same_kind(course, name, printed)
    _refuse_another_exams_pdfs(course, name)
    choice = choose(course, name, sources, naming) if sources else None
    if choice and choice.changes and _is_sat(course, name):
        raise CourseError(
            f"Papers of {name} have been typed in, and it has other questions than these. Choose "
            f"another name, or edit {exams.plan_path(course, name)} if you do mean to change it."
        )
    exam = building.draw(course, name, choice.plan if choice else plans.load(course, name), printed)
    files = pdfs.files_of(course, exam)
    disk.require_closed(pdfs.printed_before(course, name))
    if choice:
        write_whole(exams.plan_path(course, name), choice.text)
    notes = [*(choice.changes if choice else ()), *building.record(course, exam, forget_marks)]
    return [*notes, *pdfs.write(course, name, files), *_caveats(course, exam)]


def delete(course: Course, name: str) -> list[str]:
    """Its numbers stay out of every draw, since students may have seen them."""
    if name not in course.exams:
        raise _no_exam(course, name, "`dtcourse status` lists the exams.")
    if typed := course.submitters(name):
        raise CourseError(
            f"Papers of {name} have been typed in ({len(typed)}), so it stays. To leave it out of "
            f"the total, write {name} = 0 under [weights] in course.toml."
        )
    if name in course.settings.weights:
        raise CourseError(f"First take {name} out of [weights] in course.toml.")
    for path in _unread(course, name):
        raise CourseError(
            f"{path} has papers typed into it, so {name} stays. Read them with "
            f"`{command('marks', name)}`, or delete that file if it was a trial."
        )
    for path in [*files_of(course, name), *piles.folder(course, name).glob("*.html")]:
        path.unlink()
    (piles.folder(course, name) / piles.FILE).unlink(missing_ok=True)
    if name in assignment.in_gradebook(course):
        cells.record(course, name, [], forget=True)
        with connect(course, writing=True) as db:
            db.execute("DELETE FROM dtcourse_sheet_row WHERE level = ?", [name])
            its_own = "SELECT id FROM assignment WHERE name = ?"
            db.execute(
                f"DELETE FROM submitted_assignment WHERE assignment_id = ({its_own})", [name]
            )
            db.execute("DELETE FROM assignment WHERE name = ?", [name])
    plan = exams.plan_path(course, name)
    derived = [bank.path_of(course, name), receipts.folder(course) / f"{name}.json"]
    reserved.retire(course, exams.reservation_of(name))
    for path in [*pdfs.printed_before(course, name), *derived, exams.deal_path(course, name), plan]:
        path.unlink(missing_ok=True)
    for folder in (plan.parent, piles.folder(course, name)):
        with suppress(OSError):  # it stays if the instructor has put anything into it
            folder.rmdir()
    return [f"Deleted {name}. No later exam, quiz or homework will have its numbers."]


def _no_exam(course: Course, name: str, advice: str) -> CourseError:
    by_spelling = {exam.casefold(): exam for exam in course.exams}
    near = difflib.get_close_matches(name.casefold(), by_spelling, n=1)
    guess = f" Did you mean {by_spelling[near[0]]}?" if near else ""
    return CourseError(f"There is no exam {name!r}.{guess} {advice}")


def _unread(course: Course, name: str) -> Iterator[Path]:
    """The files with something typed into them that `marks` has not saved."""
    return (path for path in files_of(course, name) if has_news(course, name, path))


def _is_sat(course: Course, name: str) -> bool:
    return bool(course.submitters(name)) or any(_unread(course, name))


def _require_same_kind(course: Course, name: str, printed: int | None) -> None:
    deal = exams.find_deal(course, name)
    if (
        deal
        and printed is not None
        and deal.is_personal != (printed == 0)
        and _is_sat(course, name)
    ):
        kind = "personal papers" if deal.is_personal else "lettered versions"
        raise CourseError(
            f"Papers of {name} have been typed in, so it keeps its {kind}. For another sitting, "
            "make an exam with another name."
        )


def _refuse_another_exams_pdfs(course: Course, name: str) -> None:
    """Numbers go with an exam's name, so those of a renamed folder would be printed over."""
    is_new = not (exams.find_deal(course, name) or bank.path_of(course, name).exists())
    if is_new and (found := pdfs.printed_before(course, name)):
        raise CourseError(
            f"{found[0].parent} has PDFs, but {name} was never printed, and would get other "
            "numbers. If you renamed that folder, give it its old name again. If it is a copy for "
            "a new exam, take the PDFs out of it."
        )


def _caveats(course: Course, exam: Exam) -> Iterator[str]:
    if kept := pdfs.letters_still_needed(course, exam):
        yield f"Note: papers of version {', '.join(kept)} are typed in, so those PDFs stay."
    placed = {
        n: one for n, one in exam.questions.items() if one.exercise.id not in one.level.unplaced
    }
    fixed = [name for name, fresh in placed.items() if not fresh.has_own_numbers]
    choices = [name for name in fixed if exam.questions[name].entry["kind"] == Kind.CHOICE]
    if choices:
        yield (
            f"Note: no question is to spare in the pool of {', '.join(choices)}, so a student may "
            "have met theirs in the notebook."
        )
    if others := [name for name in fixed if name not in choices]:
        yield f"Note: worded as in the notebook, and alike on every paper: {', '.join(others)}."
    for name, fresh in exam.questions.items():
        if not fresh.has_own_numbers:
            continue
        entry = exam.entries[name]
        dealt = len({exam.deal.place(letter, entry) for letter in exam.deal.letters})
        pool = exam.deal.pools[entry["numbers_of"]] if exam.deal.is_personal else dealt
        if pool < (exam.deal.printed or building.PERSONAL_VARIANTS):
            yield f"Note: {name} has only {pool} sets of numbers to spare, so papers share them."
