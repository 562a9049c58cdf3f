"""Taking a student out of each JSON record of a course folder.

They are read as plain JSON, so that a backup of an earlier format is cleaned by the same code.
"""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from autograde.forgetting.subject import Subject
from dtlesson.ids import plain_id

Cleaner = Callable[[Subject, Any, PurePosixPath], Any]
BY_STUDENT = ("receipts", "passed_over", "seen")  # the parts of a download that are of one's work


def cleaned(subject: Subject, data: Any, path: PurePosixPath) -> Any:
    for pattern, cleaner in CLEANERS.items():
        if path.match(pattern):
            return subject.traces.scrubbed_json(cleaner(subject, data, path))
    if isinstance(data, list):  # as an export is
        data = [
            row for row in data if not isinstance(row, dict) or row.get("student") != subject.id
        ]
    return subject.traces.scrubbed_json(data)


def class_list(subject: Subject, students: list[dict]) -> list[dict]:
    """Nobody else's row changes, whatever it shares with theirs."""
    return [_stand_in(subject, row) if row["id"] == subject.id else row for row in students]


def _stand_in(subject: Subject, row: dict) -> dict:
    """Its section stays, since a partner's due date may come from it."""
    ids = [subject.traces.renamed(name) for name in [*row.get("aliases", []), row.get("email", "")]]
    aliases = [name for name in ids if name in subject.traces.stand_ins.values()]
    return {
        "id": subject.stand_in,
        "aliases": [name for name in dict.fromkeys(aliases) if name != subject.stand_in],
        "columns": {"section": subject.student.section},
        "former_sections": row.get("former_sections", []),
        "dropped": True,
    }


def _id_decisions(subject: Subject, decisions: Any, path: PurePosixPath) -> Any:
    renamed = subject.traces.renamed
    if isinstance(decisions, dict):  # format 1
        others = _without(decisions, subject.id).items()
        return {s: {renamed(name): said for name, said in own.items()} for s, own in others}
    return [
        one | {"student": subject.renamed(one["student"])}
        for one in decisions
        if one["student"] != subject.id or subject.partners
    ]


def _groups(subject: Subject, levels: dict, path: PurePosixPath) -> dict:
    def renamed(listing: dict) -> dict:
        return {subject.renamed(student): group for student, group in listing.items()}

    def listings(decided: dict) -> dict:
        kinds = decided.keys() & {"listings", "undone"}
        return {kind: list(map(renamed, decided[kind])) for kind in kinds}

    return {level: decided | listings(decided) for level, decided in levels.items()}


def _member_marks(subject: Subject, levels: dict, path: PurePosixPath) -> dict:
    return {level: _without(marks, subject.id) for level, marks in levels.items()}


def _excusals(subject: Subject, levels: dict, path: PurePosixPath) -> dict:
    return {level: [s for s in excused if s != subject.id] for level, excused in levels.items()}


def _times(subject: Subject, levels: dict, path: PurePosixPath) -> dict:
    return {level: [subject.by_student(one, level) for one in levels[level]] for level in levels}


def _returned(subject: Subject, shares: dict, path: PurePosixPath) -> dict:
    return _without(shares, subject.id)


def _marking_pages(subject: Subject, handout: dict, path: PurePosixPath) -> dict:
    def others(tokens: list[str]) -> list[str]:
        return [token for token in tokens if token not in subject.refs]

    return handout | {
        "students": subject.by_student(handout.get("students", {}), path.parent.name),
        "shared": others(handout.get("shared", [])),
        "piles": [pile | {"tokens": others(pile["tokens"])} for pile in handout.get("piles", [])],
    }


def _rows_read(subject: Subject, rows: dict, path: PurePosixPath) -> dict:
    """Format 1 noted them in a file, each under its sheet and its ref."""
    return {place: cells for place, cells in rows.items() if not subject.is_ref(place.split()[-1])}


def _assigned(subject: Subject, students: dict, path: PurePosixPath) -> dict:
    return {sender: student for sender, student in students.items() if student != subject.id}


def _download(subject: Subject, download: dict, path: PurePosixPath) -> dict:
    level = path.parent.name
    replies = subject.by_student(download.get("replies", {}), level)
    if not download.get("receipts", {}).get(subject.id, {}).get("group"):
        replies.pop(subject.stand_in, None)  # it holds their number in the LMS
    collects = [_collect(subject, one, path) for one in download.get("collects", [])]
    return download | {
        **{part: subject.by_student(download.get(part, {}), level) for part in BY_STUDENT},
        "replies": replies,
        "worksheet": _worksheet(subject, download.get("worksheet", {})),
        "unplaced": _unplaced(subject, download.get("unplaced", {})),
        "collects": [one for one in collects if one["attempts"] or one["files"]],
    }


def _collect(subject: Subject, collect: dict, path: PurePosixPath) -> dict:
    kept = [
        one for one in collect["attempts"] if not subject.is_gone(one["student"], path.parent.name)
    ]
    unplaced = {
        name: file | {"candidates": [s for s in file["candidates"] if s != subject.id]}
        for name, file in collect["unplaced"].items()
    }
    whys = _unplaced(subject, {name: file["why"] for name, file in unplaced.items()})
    return collect | {
        "attempts": [_attempt(subject, attempt) for attempt in kept],
        "files": {name: crc for name, crc in collect["files"].items() if not subject.sent(name)},
        "ignored": [name for name in collect.get("ignored", []) if not subject.sent(name)],
        "worksheet": _worksheet(subject, collect["worksheet"]),
        "assigned": _assigned(subject, collect["assigned"], path),
        "unplaced": {name: unplaced[name] | {"why": why} for name, why in whys.items()},
    }


def _attempt(subject: Subject, attempt: dict) -> dict:
    if attempt["student"] != subject.id or attempt["receipt"].get("group"):
        return attempt
    return attempt | {"sender": subject.stand_in, "reply": ""}


def _worksheet(subject: Subject, rows: dict) -> dict:
    """Of their row only the group stays, because Moodle's groups are read from it."""
    group = rows.get(subject.id, {}).get("group")
    return _without(rows, subject.id) | ({subject.stand_in: {"group": group}} if group else {})


def _unplaced(subject: Subject, whys: dict[str, str]) -> dict[str, str]:
    others = {name: why for name, why in whys.items() if not subject.sent(name)}
    return {name: subject.traces.scrubbed_of_any_id(why) for name, why in others.items()}


def _without(records: dict, student: str) -> dict:
    return {name: one for name, one in records.items() if plain_id(name) != plain_id(student)}


CLEANERS: dict[str, Cleaner] = {
    "id-decisions.json": _id_decisions,
    "groups.json": _groups,
    "member-marks.json": _member_marks,
    "excusals.json": _excusals,
    "times.json": _times,
    "returned/*.json": _returned,
    "marking/*/pages.json": _marking_pages,
    "marking/*/.read.json": _rows_read,
    "collected/assigned.json": _assigned,
    "collected/*/download.json": _download,
}
