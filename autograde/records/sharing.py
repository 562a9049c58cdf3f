"""One hand-in for each group: which of them counts, with which marks, and each member's copy."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from autograde.course import Course
from autograde.model.marks import NO_ANSWER, Mark, Result
from autograde.model.names import Cause, Flag, Status
from autograde.records import groups, hand_in_times, member_marks
from autograde.records.downloads import Download, Receipt
from autograde.records.groups import Choice, Group, Grouping

CHANGED = "This was marked by hand in a partner's hand-in, which has another answer."


@dataclass(frozen=True)
class Folder:
    """What one student's folder holds."""

    found: Result  # by `grade`
    result: Result  # with what people have entered
    digest: str  # of the files that `grade` saw

    @property
    def holder(self) -> str:
        return self.result.student

    @property
    def answers(self) -> list[str]:
        return [mark.answer for mark in self.found.marks.values()]

    @property
    def rank(self) -> tuple[bool, bool]:
        return self.found.status == Status.GRADED, Flag.DRAFT not in self.result.flags

    @property
    def sure_score(self) -> float:
        """Without marks by hand, so that marking a hand-in never makes another one count."""
        final = [mark.score or 0 for mark in self.found.marks.values() if not mark.pending]
        return round(sum(final), 6)


class Sharing:
    def __init__(
        self,
        course: Course,
        level: str,
        download: Download,
        grouping: Grouping,
        folders: dict[str, Folder],
    ) -> None:
        self.grouping = grouping
        self.folders = folders
        self.receipts = download.receipts
        self.choices = groups.decided(course, level).choices
        self.member_marks = member_marks.load(course, level)
        has_groups = bool(grouping.by_student)
        self.times = hand_in_times.load(course, level, download, grouping) if has_groups else {}
        self.handed_in = defaultdict[Group, list[Folder]](list)
        for folder in folders.values():
            if folder.found.status != Status.MISSING:
                self.handed_in[grouping.counts_for(folder.holder)].append(folder)

    def hand_ins(self, students: Collection[str]) -> list[Result]:
        """The work that counts for these students, once each, under whose folder holds it."""
        return [result for result, _ in self._by_group(students)]

    def results(self, students: Collection[str]) -> list[Result]:
        found = {}
        for result, in_doubt in self._by_group(students):
            for student in result.students:
                found[student] = self._for_member(student, result, in_doubt)
        return [found[student] for student in students]

    def _for_member(self, student: str, result: Result, in_doubt: bool) -> Result:
        if not result.members:
            return result
        result = replace(result, student=student)
        if result.group:
            result = member_marks.laid_over(result, self.member_marks.get(student, {}))
        if in_doubt:
            held = {name: mark.held(Cause.WHICH_HAND_IN) for name, mark in result.marks.items()}
            return replace(result, marks=held)
        return result

    def _by_group(self, students: Collection[str]) -> Iterator[tuple[Result, bool]]:
        """Each result, and whether the instructor must say that it is the one that counts."""
        for group in dict.fromkeys(map(self.grouping.of, students)):
            members = [member for member in group.members if member in students]
            folders = self.handed_in.get(group, [])
            if not folders:
                yield from ((self._without_work(member, group), False) for member in members)
            elif (folders[0].holder,) == group.members and len(folders) == 1:
                yield folders[0].result, False
            else:
                result, in_doubt = self._counting(folders)
                whose = replace(result, group=group.name, members=members, work_of=result.student)
                yield whose, in_doubt

    def _without_work(self, student: str, group: Group) -> Result:
        """Their own folder may hold the work of a group that they have left."""
        own = self.folders[student]
        result = own.result
        if own.found.status != Status.MISSING:
            result = Result(student, Status.MISSING, max_score=result.max_score)
        for member in group.members if result.status == Status.MISSING else ():
            if member in self.folders and Flag.UNPLACED in self.folders[member].result.flags:
                result = replace(result, flags=self.folders[member].result.flags)
        return result

    def _counting(self, folders: list[Folder]) -> tuple[Result, bool]:
        for folder in folders:
            if folder.found.status == Status.UNGRADED:
                return folder.result, False
        chosen = _chosen(folders, self.choices)
        counting, in_doubt = (chosen, False) if chosen else self._by_default(folders)
        others = [folder for folder in folders if folder is not counting]
        result = _with_partners_marks(counting.result, [folder.result for folder in others])
        unused = [folder for folder in others if folder.answers != counting.answers]
        if unused and not (chosen or in_doubt):
            whose = ", ".join(folder.holder for folder in unused)
            note = f"The hand-in of {counting.holder} counts, and not that of {whose}."
            result = replace(result, flags=result.flags | {Flag.OTHER_HAND_IN: note})
        return result, in_doubt

    def _by_default(self, folders: list[Folder]) -> tuple[Folder, bool]:
        """The latest work counts. If it may cost the group marks, the instructor is asked.

        A hand-in that the grader failed on may be the best of them, so it is waited for.
        """
        for folder in folders:
            if Flag.NOT_MARKED in folder.found.flags:
                return folder, False
        best = max(folder.rank for folder in folders)
        usable = [folder for folder in folders if folder.rank == best]
        in_order = self._in_order(usable)
        wanted = in_order[-1] if in_order else max(usable, key=lambda folder: folder.sure_score)
        copies = [folder for folder in in_order or usable if folder.answers == wanted.answers]
        counting = max(copies, key=lambda folder: folder.sure_score)  # of equals, the earliest
        rivals = [folder for folder in usable if folder.answers != wanted.answers]
        return counting, any(not in_order or _has_more(rival, counting) for rival in rivals)

    def _in_order(self, folders: list[Folder]) -> list[Folder]:
        """The oldest first. Empty if nothing tells."""
        for tell in (self._time, self._serial):
            places = list(map(tell, folders))
            if all(places) and len(set(places)) == len(places):
                return sorted(folders, key=tell)
        return []

    def _time(self, folder: Folder) -> float:
        time = folder.found.handed_in_at or self.times.get(folder.holder)
        return time.timestamp() if time else 0

    def _serial(self, folder: Folder) -> float:
        return self.receipts.get(folder.holder, Receipt()).serial


def _chosen(folders: list[Folder], choices: list[Choice]) -> Folder | None:
    """A choice lapses when work comes in that it was not made among."""
    by_digest = {folder.digest: folder for folder in reversed(folders)}
    for choice in reversed(choices):
        if choice.files in by_digest and by_digest.keys() <= set(choice.among):
            return by_digest[choice.files]
    return None


def _has_more(one: Folder, other: Folder) -> bool:
    blanks = [name for name, mark in other.found.marks.items() if mark.message == NO_ANSWER]
    answered = {name for name, mark in one.found.marks.items() if mark.message != NO_ANSWER}
    fills_a_blank = not answered.isdisjoint(blanks)
    return fills_a_blank or one.sure_score > other.sure_score


def _with_partners_marks(result: Result, others: list[Result]) -> Result:
    marks = {
        name: _with_partners_mark(mark, [o.marks[name] for o in others if name in o.marks])
        for name, mark in result.marks.items()
    }
    return replace(result, marks=marks)


def _with_partners_mark(mark: Mark, others: list[Mark]) -> Mark:
    """A mark by hand follows its answer from one member's hand-in to another's."""
    given = [other for other in others if other.by_hand and not other.pending]
    if not given or mark.by_hand and not mark.pending:
        return mark
    for other in given:
        if (other.answer, other.variant) == (mark.answer, mark.variant):
            return other
    if mark.pending or mark.score == given[0].score:
        return mark
    return replace(mark.held(Cause.ANSWER_CHANGED, CHANGED), score=given[0].score, by_hand=True)
