"""Sort a download into `submitted`: whose each file is, and which attempts it holds."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from autograde.course import Course
from autograde.intake.downloads import (
    archives,
    attempts,
    group_uploads,
    history,
    ignoring,
    owners,
    senders,
    summary,
    typed_ids,
)
from autograde.intake.downloads.contents import FOREIGN, Finding
from autograde.intake.downloads.filing import Filing
from autograde.intake.downloads.group_uploads import Worksheet
from autograde.intake.downloads.owners import Owners
from autograde.intake.downloads.senders import Upload
from autograde.intake.rosters import enrolling
from autograde.model import windows
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.model.lms import Lms
from autograde.model.wording import some
from autograde.records import downloads, groups, moves, roster, stored
from autograde.records.downloads import Attempt, Collect, Content, Receipt, Source, Unplaced
from autograde.records.roster import Student

INDEX = "index.html"  # Brightspace's list of the download's files


@dataclass
class Sorting:
    """What comes to light while a download is sorted."""

    unplaced: dict[str, Unplaced]
    attempts: list[Attempt] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)  # of each student's latest attempt
    remarks: dict[str, list[str]] = field(default_factory=dict)

    def leave(self, upload: Upload, why: str, candidates: list[str]) -> None:
        sender = upload.sender if upload.lms else ""
        ids = typed_ids.found_in(upload)
        self.unplaced[upload.entry.name] = Unplaced(why, sender, candidates, upload.sender, ids)


def collect(
    course: Course,
    level: str,
    path: Path,
    worksheet: Path | None,
    assign: dict[str, str],
    ignore: Collection[str] = (),
) -> list[str]:
    """Place what can be placed, and return the lines that tell the instructor of it."""
    with moves.together(course) as planned:
        filing = Filing(course, level, planned)
        everywhere = downloads.load_all(course)
        new, sorting = _sort(filing, path, worksheet, assign, everywhere)
        new = ignoring.applied(new, ignore, filing.collects)
        _check_level(course, level, new, list(sorting.findings.values()))
        if not new.attempts and not course.submitters(level):
            lost = summary.not_placed(course, level, history.derive([new], {}))
            raise CourseError("\n".join(["Nothing was collected. Check the download.", *lost]))
        change = filing.change(added=[new], removed=[])
    other_levels = {name: download for name, download in everywhere.items() if name != level}
    misfiled = summary.filed_elsewhere(new, other_levels)
    return [*summary.of_collect(course, level, change, sorting.remarks), *misfiled]


def _sort(
    filing: Filing,
    path: Path,
    worksheet: Path | None,
    assign: dict[str, str],
    everywhere: dict[str, downloads.Download],
) -> tuple[Collect, Sorting]:
    course = filing.course
    entries = archives.listing(path)
    files = archives.checksums(entries)
    unsafe = {
        name: Unplaced("its path is unsafe") for name in files if archives.UNSAFE.search(name)
    }
    entries = [entry for entry in entries if entry.name not in unsafe and entry.name != INDEX]
    sorting = Sorting(unsafe)
    students = _class(filing, worksheet)
    found, title = senders.uploads(entries, filing.level, students)
    found = _earlier_attempt(filing, path) or found
    lms = _commonest_lms(found)
    rows = _worksheet(worksheet, students, found) if lms == Lms.MOODLE else {}
    found = group_uploads.marked_as_groups(found, rows)
    assigned = _assigned(course, found, assign, students)
    collects = [collect for download in everywhere.values() for collect in download.collects]
    whose = _owners(course, found, students, rows)
    whose |= group_uploads.in_moodle(found, rows, filing.collects)
    whose |= group_uploads.in_canvas(found, students, groups.decided(course, filing.level).listing)
    whose |= _remembered(filing, found, files, collects)
    whose |= _as_assigned(found, assigned)
    for student, sent in _by_student(found, whose, sorting).items():
        timed = [_timed(upload, group_uploads.row_of(upload, student, rows)) for upload in sent]
        for uploads in attempts.split(timed):
            _stage(filing, student, uploads, sorting)
    new = Collect(
        Source.ONE_FILE if archives.is_notebook(path.name) else Source.DOWNLOAD,
        sorting.attempts,
        number=1 + max((collect.number for collect in collects), default=0),
        path=recorded_path(path),
        files=files,
        lms=lms,
        title=title,
        worksheet=rows,
        assigned=assigned,
        unplaced=sorting.unplaced,
    )
    return new, sorting


def _commonest_lms(found: list[Upload]) -> str:
    counts = Counter(upload.lms for upload in found)
    return max(counts, key=counts.__getitem__, default="")


def recorded_path(path: Path) -> str:
    """A download's path as its collect records it."""
    return str(path.resolve()).encode(errors="replace").decode()


def _class(filing: Filing, worksheet: Path | None) -> list[Student]:
    """Empty without a roster. Moodle's worksheet will do for one."""
    if roster.load(filing.course):
        return list(roster.everyone(filing.course).values())
    if not worksheet:
        return []
    listed, _ = enrolling.read(worksheet, roster.everyone(filing.course))
    students = list(listed.values())
    stored.write(filing.moves.replacement(roster.path(filing.course)), students)
    return students


def _earlier_attempt(filing: Filing, path: Path) -> list[Upload]:
    """A notebook under `earlier/ID` stands for that student's whole attempt."""
    earlier = downloads.folder(filing.course, filing.level, "earlier").resolve()
    path = path.resolve()
    if not (archives.is_notebook(path.name) and path.parent.parent.is_relative_to(earlier)):
        return []
    student = path.relative_to(earlier).parts[0]
    entries = [e for e in archives.listing(path.parent) if e.name not in attempts.RESERVED]
    return [Upload(entry, "", student, entry.name) for entry in entries]


def _owners(
    course: Course, found: list[Upload], students: list[Student], rows: Worksheet
) -> Owners:
    if not students:
        return owners.newcomers(found, list(roster.everyone(course).values()))
    whose = owners.candidates([upload for upload in found if upload.lms != Lms.MOODLE], students)
    for student, row in rows.items():
        whose[Lms.MOODLE, _participant(row)] = [Student(student)]
    return whose


def _worksheet(path: Path | None, students: list[Student], found: list[Upload]) -> Worksheet:
    """Moodle numbers students afresh for each assignment; its worksheet says who is who."""
    known = {student.id: student for student in students}
    people = enrolling.read(path, known)[0] if path else known
    rows = {s.id: s.columns for s in people.values() if s.id in known and "identifier" in s.columns}
    rows = group_uploads.with_groups(rows, path) if path else rows
    senders = {upload.sender for upload in found}
    by_groups = any(upload.receipt.group for upload in group_uploads.marked_as_groups(found, rows))
    if not by_groups and senders.isdisjoint(map(_participant, rows.values())):
        cause = f"{path} lists nobody in this zip. It" if path else "This Moodle zip"
        raise CourseError(
            f"{cause} needs --worksheet FILE: the grading worksheet of the same assignment, "
            "in English, with emails or ID numbers that the roster has too."
        )
    return rows


def _participant(row: dict[str, str]) -> str:
    return re.sub(r"\D", "", row["identifier"])


def _assigned(
    course: Course, found: list[Upload], assign: dict[str, str], students: list[Student]
) -> dict[str, str]:
    senders = sorted({upload.sender for upload in found})
    for sender in assign.keys() - senders:
        listed = some([repr(one) for one in senders])
        raise CourseError(f"No file here is from {sender!r}. Before the =, write one of: {listed}.")
    known = roster.by_any_id(students)
    return {
        sender: (roster.find_in(known, typed) or roster.find(course, typed)).id
        for sender, typed in assign.items()
    }


def _remembered(
    filing: Filing, found: list[Upload], files: dict[str, int], collects: list[Collect]
) -> Owners:
    """Earlier `--assign`s. They last all term for an LMS's ID, else for that download."""
    all_term = downloads.assigned(filing.course, collects)
    this_download: dict[str, str] = {}
    for collect in filing.collects:
        if collect.files == files:
            this_download |= collect.assigned
    from_lms = [upload for upload in found if upload.lms]
    plain = [upload for upload in found if not upload.lms]
    return _as_assigned(from_lms, all_term) | _as_assigned(plain, this_download)


def _as_assigned(found: list[Upload], assigned: dict[str, str]) -> Owners:
    return {
        (upload.lms, upload.sender): [Student(assigned[upload.sender])]
        for upload in found
        if upload.sender in assigned
    }


def _by_student(found: list[Upload], whose: Owners, sorting: Sorting) -> dict[str, list[Upload]]:
    placed: dict[str, list[Upload]] = {}
    for upload in found:
        ids = [student.id for student in whose.get((upload.lms, upload.sender), [])]
        if len(ids) == 1:
            placed.setdefault(ids[0], []).append(upload)
        else:
            candidates = sorted(set(ids))
            why = f"may be {' or '.join(candidates)}" if ids else "is not on the roster"
            sorting.leave(upload, f"sender {upload.sender!r} {why}", candidates)
    return placed


def _timed(upload: Upload, row: dict[str, str]) -> Upload:
    """Moodle's file names hold no time, so the receipt comes from the worksheet's row."""
    if upload.lms != Lms.MOODLE:
        return upload
    status = row.get("status", "").lower().split()
    time = senders.iso_time(row.get("lastmodifiedsubmission", ""))
    receipt = Receipt(time, "late" in status, draft="draft" in status, group=upload.receipt.group)
    return replace(upload, receipt=receipt)


def _stage(filing: Filing, student: str, uploads: list[Upload], sorting: Sorting) -> None:
    """Write one attempt into the staging folder, or else list its files as unplaced."""
    remarks = sorting.remarks.setdefault(student, [])
    try:
        if windows.storable(student) != student:  # the roster was imported on another system
            raise CourseError(f"Windows cannot name a folder {student!r}. Change that ID.")
        files = attempts.opened(uploads, filing.levels, remarks)
    except CourseError as error:
        for upload in uploads:
            sorting.leave(upload, str(error), [student])
        return
    first = uploads[0]
    receipt = replace(first.receipt, digest=attempts.digest(files))
    receipt = attempts.stamped(filing.course, receipt)
    timestamp = {attempts.TIMESTAMP: receipt.timestamp.encode()} if receipt.timestamp else {}
    attempts.write(filing.staged(student, receipt.digest), files | timestamp)
    finding = filing.levels.examine(files)
    sorting.findings[student] = finding
    reply = attempts.reply(uploads)
    sorting.attempts.append(
        Attempt(student, receipt, finding.content, first.lms, first.sender, reply)
    )
    if first.lms and first.lms != Lms.CANVAS and not receipt.time:  # Canvas never gives one
        remarks.append("the time could not be read; download with the LMS set to English.")


def _check_level(course: Course, level: str, new: Collect, findings: list[Finding]) -> None:
    """Refuse another week's download. Names count only if no notebook is known by its content."""
    others = Counter(f.level for f in findings if f.content == Content.OTHER_LEVEL)
    notebooks = sum(finding.content != Content.NO_NOTEBOOK for finding in findings)
    if others.total() > notebooks / 2:
        [(commonest, _)] = others.most_common(1)
        raise _wrong_level("from", commonest, level, new)
    if any(finding.content == Content.THIS_LEVEL for finding in findings):
        return
    names = [name.rpartition("/")[2] for name in new.files if archives.is_notebook(name)]
    named = {other: sum(_mentions(name, other) for name in names) for other in course.levels}
    likeliest = max(named, key=named.__getitem__)
    if not named[level] and named[likeliest] > len(names) / 2:
        raise _wrong_level("named for", likeliest, level, new)


def _mentions(name: str, level: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(level)}(?![^\W_])", name))


def _wrong_level(how: str, other: str, level: str, new: Collect) -> CourseError:
    step = (
        "Check the download."
        if other == FOREIGN
        else f"Run `{command('collect', other, new.path)}`."
    )
    return CourseError(
        f"These notebooks are {how} {other}, not {level}. Nothing was changed. {step}"
    )
