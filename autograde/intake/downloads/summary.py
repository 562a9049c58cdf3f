"""What the instructor is told after a collect, or after taking one back."""

from pathlib import Path

from autograde.course import Course
from autograde.intake.downloads import history
from autograde.intake.downloads.filing import Change
from autograde.intake.file_names import prefix_of
from autograde.model.advice import command
from autograde.model.wording import agreeing, counted, some
from autograde.records import downloads, groups, hand_in_times, roster, unplaced
from autograde.records.downloads import Collect, Content, Download

MOST_NAMED = 8
REMARKS = {
    Content.NO_NOTEBOOK: "no notebook was found.",
    Content.OTHER_LEVEL: "their notebook is another level's.",
    Content.DAMAGED: "their notebook is cut off or damaged.",
}


def of_collect(
    course: Course, level: str, change: Change, remarks: dict[str, list[str]]
) -> list[str]:
    lines = [_head(course, level)]
    if change.replaced:
        undo = command("collect", level, "--undo")
        lines.append(
            f"This replaced the work of {_some(change.replaced)}. To take it back, run `{undo}`."
        )
    for student in sorted({*remarks, *change.students}):
        said = [*dict.fromkeys(remarks.get(student, [])), *_remarks(student, change)]
        if said:
            lines.append(f"{student}: {' '.join(said)}")
    if change.download.passed_over:
        earlier = downloads.folder(course, level, "earlier")
        lines.append(f"Attempts that are not marked are in {earlier}.")
    if ignored := change.download.collects[-1].ignored:
        lines.append(f"Ignored, as no student's work: {some(list(map(repr, ignored)))}.")
    lines += _about_groups(course, level, change.download)
    lines += _about_times(course, level, change)
    return [*lines, *_dropped(course, level), *not_placed(course, level, change.download)]


def of_undo(course: Course, level: str, change: Change, undone: Collect) -> list[str]:
    lines = [
        f"Took back {Path(undone.path).name!r}. Its files are kept, and it can be collected again.",
    ]
    if change.replaced:
        lines.append(f"Earlier work is back for {_some(change.replaced)}.")
    if change.removed:
        lines.append(f"Nothing is left for {_some(change.removed)}.")
    marked = {s: past.marked for s in change.students if (past := change.after.get(s))}
    edited = [s for s, arrival in marked.items() if arrival and arrival.by_hand]
    if stays := sorted(set(edited) - set(change.replaced)):
        lines.append(f"What `forget` or a person changed in submitted/ stays, for {_some(stays)}.")
    if any(collect.files == undone.files for collect in change.download.collects):
        again = command("collect", level, "--undo", undone.path)
        lines.append(f"It was collected before as well. To take that back too, run `{again}`.")
    return [*lines, _head(course, level)]


def not_placed(course: Course, level: str, download: Download) -> list[str]:
    lines = [f"Not placed: {name!r}: {why}" for name, why in download.unplaced.items()]
    if not lines:
        return []
    claims = unplaced.claims(level, download, roster.everyone(course).values())
    absent = _absent(course, level)
    lines += [f"If it is {s}'s, run: {claims[s]}" for s in absent if s in claims]
    them = agreeing(len(download.unplaced), "it", "them")
    how = f"To place {them}, update the roster or add --assign SENDER=ID."
    return [*lines, f"{how} For a file that is no student's, add --ignore SENDER."]


def filed_elsewhere(new: Collect, others: dict[str, Download]) -> list[str]:
    """Other levels in which one of these LMS accounts is still taken for someone else."""
    now = {history.origin(a): a.student for a in new.attempts if a.lms}
    lines = []
    for level, download in others.items():
        then = {history.origin(a): a for collect in download.collects for a in collect.attempts}
        lines += [
            f"In {level}, the files of sender {old.sender!r} are still {old.student}'s. "
            f"To make them {now[key]}'s, collect that level's download again."
            for key, old in then.items()
            if now.get(key, old.student) != old.student
        ]
    return lines


def _head(course: Course, level: str) -> str:
    """A student who has dropped is in neither count."""
    absent = len(_absent(course, level))
    enrolled = sum(not student.dropped for student in roster.everyone(course).values())
    handed_in = counted(enrolled - absent, "student has", "students have")
    return f"{level}: {handed_in} handed in, {counted(absent, 'has', 'have')} not."


def _absent(course: Course, level: str) -> list[str]:
    grouping = groups.load(course, level)
    handed_in = {s for one in course.submitters(level) for s in grouping.counts_for(one).members}
    students = roster.everyone(course).values()
    return [s.id for s in students if not s.dropped and s.id not in handed_in]


def _about_groups(course: Course, level: str, download: Download) -> list[str]:
    grouping = groups.load(course, level, download)
    if overruled := groups.overruled(grouping, download):
        return [f"Your file of groups overrules Moodle's: {', '.join(overruled)}."]
    students = roster.everyone(course)
    prefixes = {s: prefix_of(reply) for s, reply in download.replies.items() if s in students}
    named = {s: prefix.name for s, prefix in prefixes.items() if prefix and prefix.serial}
    strange = [s for s, name in named.items() if not roster.names_agree(name, students[s].name)]
    if grouping.by_student or len(strange) <= len(named) / 2:
        return []
    return [
        "These files seem to be named after groups, and Canvas does not say who is in them. "
        f"Export the group set, and run `{command('groups', level, 'FILE')}`."
    ]


def _about_times(course: Course, level: str, change: Change) -> list[str]:
    if not hand_in_times.given(course, level):
        return []
    download = change.download
    times = hand_in_times.load(course, level, download, groups.load(course, level, download))
    undated = [s for s, receipt in download.receipts.items() if not receipt.time and s not in times]
    again = command("times", level, "FILE")
    return [f"This work has no time: {some(undated)}. Run `{again}` again."] if undated else []


def _remarks(student: str, change: Change) -> list[str]:
    past = change.after.get(student)
    if not (past and past.marked):
        return ["their files are now another student's."] if student in change.before else []
    content = past.marked.attempt.content
    remarks = [REMARKS.get(content), change.download.passed_over.get(student)]
    old = change.before[student].marked if student in change.before else None
    if content == Content.UNKNOWN and old and old.attempt.content == Content.THIS_LEVEL:
        remarks.append("their new notebook does not show that it is this level's; check it.")
    if past.receipt and past.receipt.draft:
        remarks.append("Moodle has this as a draft, which they have not submitted.")
    return [remark for remark in remarks if remark]


def _dropped(course: Course, level: str) -> list[str]:
    dropped = [s.id for s in roster.load(course) if s.dropped]
    left = [s for s in dropped if course.folder("submitted", s, level).is_dir()]
    partners = groups.load(course, level).partners
    left = [s for s in left if set(partners(s)) <= set(dropped)]  # or their work still counts
    return [f"{student}: dropped, so left out of the grades." for student in left]


def _some(students: list[str]) -> str:
    count = counted(len(students), "student")
    more = ", ..." if len(students) > MOST_NAMED else ""
    return f"{count} ({', '.join(students[:MOST_NAMED])}{more})"
