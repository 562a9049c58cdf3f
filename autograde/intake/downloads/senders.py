"""Who sent each file of a download, and when, as its name tells."""

import os
import re
import unicodedata
from dataclasses import dataclass, replace

from autograde.intake.downloads.archives import Entry
from autograde.records import downloads, policy, roster
from autograde.records.roster import Student

PATTERNS = {
    "moodle": r"(?P<reply>(?P<name>[^/]*?)_(?P<sender>\d+)_assignsubmission_[a-z]+(_?/|_))",
    "brightspace": r"(?P<reply>(?P<sender>\d+)-\d+ - (?P<name>[^/]+?) ?- "
    r"(?P<time>[^/-]*\b20\d\d\b(-\d\d-\d\d)?[^/-]*)(/| - ))",
    "blackboard": r"(?P<sender>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})_?(?=[^/]+$)",
    "canvas": r"(?P<name>[^/]*?)_(?P<late>LATE_|late_)?(?P<sender>\d+)_"
    r"((?P<serial>\d+)_|(?=(text|link)\.html$))(?=[^/]+$)",
}


@dataclass(frozen=True)
class Upload:
    entry: Entry
    lms: str  # empty for a plain file
    sender: str  # the LMS's ID for them, or a plain file's or folder's name
    file: str  # what the student called it
    name: str = ""
    receipt: downloads.Receipt = downloads.Receipt()
    reply: str = ""


def uploads(entries: list[Entry], level: str, students: list[Student]) -> tuple[list[Upload], str]:
    """Each file's origin, and the assignment's title if the names hold it."""
    known = roster.by_any_id(students)
    wrapper = ""
    lone = not known and sum(e.name.endswith((".ipynb", ".zip")) for e in entries) == 1
    # Unzipping and zipping again wraps a download in folders, unlike a lone student's own folder.
    for part in os.path.commonprefix([entry.name for entry in entries]).split("/")[:-1]:
        if roster.lookup(known, part) or lone or _origins(f"{part}/"):
            break
        wrapper += f"{part}/"
    found = [_upload(entry, entry.name.removeprefix(wrapper), level) for entry in entries]
    title = _title([u.sender for u in found if u.lms == "blackboard"], known)
    return [replace(u, sender=u.sender.removeprefix(title)) for u in found], title[:-1]


def named_in(reply: str) -> tuple[str, str]:
    """The LMS's ID and name for the student to whom a feedback file of this name would go."""
    matches = [match.groupdict("") for _, match in _origins(reply)]
    return (matches[0]["sender"], matches[0].get("name", "")) if matches else ("", "")


def _origins(path: str) -> list[tuple[str, re.Match]]:
    """The shortest match comes first, for the rest of a name is the student's own choice."""
    matches = [(lms, m) for lms, pattern in PATTERNS.items() if (m := re.match(pattern, path))]
    return sorted(matches, key=lambda found: found[1].end())


def _upload(entry: Entry, path: str, level: str) -> Upload:
    for lms, match in _origins(path):
        said = match.groupdict("")
        serial = int(said.get("serial") or 0)
        file = path[match.end() :]
        receipt = downloads.Receipt(iso_time(said.get("time", "")), bool(said.get("late")), serial)
        reply = path if serial else said.get("reply", "")
        return Upload(entry, lms, said["sender"], file, said.get("name", ""), receipt, reply)
    top, _, rest = path.partition("/")
    label = re.sub(re.escape(level), "", top if rest else top.rsplit(".", 1)[0], flags=re.I)
    return Upload(entry, "", label.strip(" _-") or top, rest or top)


def _title(heads: list[str], known: roster.Index) -> str:
    """Blackboard joins title and username with an underscore, and either may hold more."""
    common = os.path.commonprefix(heads)
    titles = [common[: cut.end()] for cut in re.finditer("_", common)]
    placed = {t: sum(bool(roster.lookup(known, h.removeprefix(t))) for h in heads) for t in titles}
    return max(titles if any(placed.values()) else titles[::-1], key=placed.__getitem__, default="")


def iso_time(text: str) -> str:
    """Empty if the text is not a time with one meaning."""
    text = unicodedata.normalize("NFKC", text).strip()
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-", r"\1 \2:\3:", text)  # Blackboard
    # A folder's name cannot hold a colon, so Brightspace writes 907 PM or 2107.
    text = re.sub(r"(?i)(\d{4}.* \d\d?)[_.h]?(\d\d)( ?[ap]\.?m\.?)?$", r"\1:\2\3", text)
    time = policy.moment(text) if ":" in text else None  # which would take a date for 23:59
    return time.isoformat() if time else ""
