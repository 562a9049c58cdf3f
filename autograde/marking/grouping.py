"""The instructor's decisions about groups: who is in them, and which hand-in counts."""

from collections import Counter
from collections.abc import Collection, Iterator, Set
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from autograde.course import Course
from autograde.intake.rosters import group_lists
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.marks import Result
from autograde.model.names import Cause, Status
from autograde.model.wording import counted, some
from autograde.records import (
    assignment,
    deadlines,
    downloads,
    forgotten,
    gradebook,
    groups,
    member_marks,
    roster,
)
from autograde.records.groups import Choice, Group, Grouping
from autograde.records.sharing import Folder


def give(course: Course, level: str, path: Path) -> list[str]:
    """The file takes the place of any earlier one."""
    listing = _with_stand_ins(course, level, group_lists.read(course, path))
    decided = groups.decided(course, level)
    earlier = decided.listings[:-1] if listing == decided.listing else decided.listings
    back = f"To take this back: {command('groups', level, '--undo')}"
    return _regroup(course, level, replace(decided, listings=[*earlier, listing]), back)


def _with_stand_ins(course: Course, level: str, listing: groups.Listing) -> groups.Listing:
    """No file lists an erased student, whose work may count. They stay if their partners do."""
    erased = forgotten.load(course).keys() - listing.keys()
    listed = {group.members: group.name for group in groups.gathered(listing)}
    kept = dict(listing)
    for group in _last_groups_of(erased, groups.decided(course, level)):
        others = tuple(member for member in group.members if member not in erased)
        if others in listed:
            kept |= dict.fromkeys(group.members, listed[others])
        elif len(others) == 1 < len(group.members) and not listing.get(others[0]):
            tag = f" ({min(erased.intersection(group.members))})"  # the file may reuse the name
            kept |= dict.fromkeys(group.members, group.name.removesuffix(tag) + tag)
    return kept


def _last_groups_of(students: Set[str], decided: groups.Decided) -> list[Group]:
    """The group in which each of them last had a partner."""
    listings = [*decided.undone, *decided.listings]
    shared = [g for listing in listings for g in groups.gathered(listing) if len(g.members) > 1]
    last = {member: group for group in shared for member in group.members if member in students}
    return list(dict.fromkeys(last.values()))


def undo(course: Course, level: str) -> list[str]:
    decided = groups.decided(course, level)
    if not decided.listings:
        raise CourseError(
            f"No file of groups was given for {level}. To change groups that came with Moodle's "
            f"worksheet, give one: `{command('groups', level, 'FILE')}`."
        )
    *earlier, last = decided.listings
    decided = replace(decided, listings=earlier, undone=[*decided.undone, last])
    return _regroup(course, level, decided, "To take this back, give that file again.")


def _regroup(course: Course, level: str, decided: groups.Decided, way_back: str) -> list[str]:
    before = groups.load(course, level)
    groups.save(course, level, decided)
    after = groups.load(course, level)
    lines = [_summary(course, level, after)]
    grouped = before.by_student | after.by_student if before.by_student else {}
    if moved := [s for s in grouped if before.of(s).members != after.of(s).members]:
        lines.append(f"Their group has changed: {some(sorted(moved))}.")
    held = {member for s in course.submitters(level) for member in after.counts_for(s).members}
    had = {member for s in course.submitters(level) for member in before.counts_for(s).members}
    if lost := sorted(had - held):
        lines.append(f"No hand-in counts for them now: {some(lost)}. {way_back}")
    if sooner := _due_sooner(course, level, sorted(had & held), before, after):
        lines.append(f"They lose a partner's later due date, so may now be late: {some(sooner)}.")
    if held and before != after:
        lines.append(f"Next: {command('grade', level)}")
    return lines


def _due_sooner(
    course: Course, level: str, students: list[str], before: Grouping, after: Grouping
) -> list[str]:
    with suppress(CourseError):  # a fault in the dates is told by the commands that need them
        dates = deadlines.load(course, level)
        pairs = {s: [dates.of(one.of(s).members) for one in (before, after)] for s in students}
        return [s for s, (old, new) in pairs.items() if new and (old is None or new < old)]
    return []


def _summary(course: Course, level: str, grouping: Grouping) -> str:
    sizes = Counter(len(group.members) for group in grouping.groups)
    if not sizes:
        return f"{level}: no groups. Everyone works alone."
    kinds = ", ".join(f"{count} of {size}" for size, count in sorted(sizes.items()))
    students = [s.id for s in roster.everyone(course).values() if not s.dropped]
    alone = [student for student in students if student not in grouping.by_student]
    others = f" Working alone: {some(alone)}." if alone else ""
    return f"{level}: {counted(sizes.total(), 'group')} ({kinds}).{others}"


def use(course: Course, level: str, named: Collection[str], undo: bool) -> list[str]:
    """Let these students' hand-ins count for their groups. `undo` leaves it to the rule again."""
    sharing = gradebook.sharing(course, level)
    decided = groups.decided(course, level)
    choices = decided.choices
    for student in (roster.find(course, typed).id for typed in named):
        folders = sharing.handed_in.get(sharing.grouping.counts_for(student), [])
        if any(folder.found.status == Status.UNGRADED for folder in folders):
            raise CourseError(f"Their work is not graded. Run `{command('grade', level)}` first.")
        digests = {folder.holder: folder.digest for folder in folders}
        if student not in digests or len(digests) < 2:
            raise CourseError(
                f"{student} is not one of several in a group who handed in. "
                f"`{command('groups', level)}` lists the hand-ins."
            )
        among = sorted(set(digests.values()))
        choices = [choice for choice in choices if not set(among) <= set(choice.among)]
        choices += [] if undo else [Choice(digests[student], among)]
    groups.save(course, level, replace(decided, choices=choices))
    concerned = {sharing.grouping.counts_for(roster.find(course, typed).id) for typed in named}
    return list(_described(course, level, sorted(concerned, key=lambda group: group.members)))


def listed(course: Course, level: str) -> list[str]:
    grouping = groups.load(course, level)
    lines = [*_described(course, level, grouping.groups), _summary(course, level, grouping)]
    if overruled := groups.overruled(grouping, downloads.load(course, level)):
        lines.append(f"Your file overrules Moodle's groups: {some(overruled)}.")
    return lines


def _described(course: Course, level: str, shown: list[Group]) -> Iterator[str]:
    if level not in assignment.released(course):
        yield from (f"{group.name}: {', '.join(group.members)}" for group in shown)
        return
    sharing = gradebook.sharing(course, level)
    results = {result.student: result for result in sharing.results(sharing.folders)}
    own_marks = member_marks.load(course, level)
    for group in shown:
        folders = sharing.handed_in.get(group, [])
        yield f"{group.name}: {', '.join(group.members)}{'' if folders else '; nothing handed in'}"
        for folder in folders:
            counting = results[min(results.keys() & group.members)]
            yield f"    {_about(course, level, folder, counting)}"
        for member in group.members:
            for name, mark in own_marks.get(member, {}).items():
                yield f"    {member} alone has {mark.score:g} of {mark.out_of:g} for {name}"


def _about(course: Course, level: str, folder: Folder, counting: Result) -> str:
    place = course.name_of(course.folder("submitted", folder.holder, level))
    if counting.status == Status.UNGRADED:
        return f"{place}: not graded"
    is_read = folder.found.status == Status.GRADED
    found = counted(folder.sure_score, "automatic point") if is_read else "unreadable"
    if any(mark.cause == Cause.WHICH_HAND_IN for mark in counting.marks.values()):
        return f"{place}: {found}. To count it: {command('groups', level, '--use', folder.holder)}"
    return f"{place}: {found}; {'counts' if folder.holder == counting.work_of else 'not counted'}"
