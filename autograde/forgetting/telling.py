"""What `forget` says before it erases, and after."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from autograde.course import Course
from autograde.forgetting.erasing import Plan
from autograde.forgetting.files import owner_of
from autograde.records import downloads, piles, unplaced

AFTER = [
    "Erased. Run `report`, `review` or `exam` to write a deleted page or paper again.",
    "Your backups, your LMS and files that you sent to markers still have this student.",
]


def before(plan: Plan) -> Iterator[str]:
    subject = plan.subject
    course = subject.course
    who = f"{subject.student.name} ({subject.id})" if subject.student.name else subject.id
    yield f"This erases {who}, with their marks and comments in {course.gradebook.name}."
    yield from _listed("It deletes:", _places(course, plan.deleted))
    yield from _listed("It takes them out of:", _places(course, plan.changed))
    for level, partners in subject.partners.items():
        yield (
            f"Their group's work on {level} stays, as it counts for {', '.join(partners)}. "
            f"It will name them only as {subject.stand_in}."
        )
    for level in course.levels:
        claims = unplaced.claims(level, downloads.load(course, level), [subject.student])
        if subject.id in claims:
            yield f"An unplaced file may be theirs. If so, first run: {claims[subject.id]}"
    if with_pages := [level for level in course.levels if piles.load(course, level).piles]:
        yield (
            f"If markers of {', '.join(with_pages)} have work that you have not read in, run "
            "`marks` on it first. A comment that arrives later may name this student again."
        )
    yield from _listed("It cannot search these, so look at them yourself:", _unsearched(plan))


def _unsearched(plan: Plan) -> list[str]:
    """Papers that are alike for everyone name nobody."""
    names = map(PurePosixPath, plan.unsearched)
    return [str(name) for name in names if not name.match("exams/*/*-[A-Z].pdf")]


def _places(course: Course, paths: Iterable[Path]) -> list[str]:
    """A student's folder is named once."""
    names = (PurePosixPath(course.name_of(path)) for path in paths)
    return sorted(set(map(_folder_or_file, names)))


def _folder_or_file(name: PurePosixPath) -> str:
    owner = owner_of(name)
    if owner is None:
        return str(name)
    with_level = owner.place + (1 if owner.step == "earlier" else 2)
    return "/".join(name.parts[:with_level])


def _listed(heading: str, names: list[str]) -> Iterator[str]:
    if names:
        yield heading
    yield from (f"    {name}" for name in names)
