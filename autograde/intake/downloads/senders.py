"""Who sent each file of a download, and when, as its name tells."""

import os
import re
import unicodedata

from msgspec import Struct
from msgspec.structs import replace

from autograde.intake.downloads.archives import Entry
from autograde.intake.file_names import prefix_of
from autograde.model.lms import Lms
from autograde.model.times import moment
from autograde.records import downloads, roster
from autograde.records.roster import Student


class Upload(Struct, frozen=True):
    entry: Entry
    lms: str  # an Lms, or empty for a plain file
    sender: str  # the LMS's ID for them, or a plain file's or folder's name
    file: str  # what the student called it
    name: str = ""
    receipt: downloads.Receipt = downloads.Receipt()
    reply: str = ""


def uploads(entries: list[Entry], level: str, students: list[Student]) -> tuple[list[Upload], str]:
    """Each file's origin, and the assignment's title if the names hold it."""
    known = roster.by_any_id(students)
    wrapper = _wrapper(entries, known)
    found = [_upload(entry, entry.name.removeprefix(wrapper), level) for entry in entries]
    title = _title([upload.sender for upload in found if upload.lms == Lms.BLACKBOARD], known)
    found = [replace(upload, sender=upload.sender.removeprefix(title)) for upload in found]
    found = [_with_numbered_group(upload, known) for upload in found]
    return found, title.removesuffix("_")


def _with_numbered_group(upload: Upload, known: roster.Index) -> Upload:
    """In Canvas's `pair_3_4821_90311_hw.ipynb`, the 3 belongs to the name of the group."""
    numbered = re.fullmatch(r"(?s)(\d+)_(.+)", upload.file) if upload.lms == Lms.CANVAS else None
    sender = str(upload.receipt.serial)
    if not (numbered and len(upload.sender) <= 3 and roster.lookup(known, sender)):
        return upload
    if any(roster.names_agree(s.name, upload.name) for s in roster.lookup(known, upload.sender)):
        return upload
    receipt = replace(upload.receipt, serial=int(numbered[1]))
    name = f"{upload.name}_{upload.sender}"
    return replace(upload, sender=sender, file=numbered[2], name=name, receipt=receipt)


def _wrapper(entries: list[Entry], known: roster.Index) -> str:
    """The folders around all files, as after unzipping and zipping again. A student's is none."""
    hand_ins = sum(entry.name.endswith((".ipynb", ".zip")) for entry in entries)
    if not known and hand_ins == 1:
        return ""
    *folders, _ = os.path.commonprefix([entry.name for entry in entries]).split("/")
    wrapper = ""
    for folder in folders:
        if roster.lookup(known, folder) or prefix_of(f"{folder}/"):
            break
        wrapper += f"{folder}/"
    return wrapper


def _upload(entry: Entry, path: str, level: str) -> Upload:
    prefix = prefix_of(path)
    if not prefix:
        return _plain_upload(entry, path, level)
    serial = int(prefix.serial or 0)
    receipt = downloads.Receipt(iso_time(prefix.time), bool(prefix.late), serial)
    reply = path if serial else prefix.reply
    file = path[prefix.length :]
    return Upload(entry, prefix.lms, prefix.sender, file, prefix.name, receipt, reply)


def _plain_upload(entry: Entry, path: str, level: str) -> Upload:
    """The sender is the name of its folder, or else its own, less the name of the level."""
    top, _, rest = path.partition("/")
    name = top if rest else top.rsplit(".", 1)[0]
    sender = re.sub(re.escape(level), "", name, flags=re.IGNORECASE).strip(" _-")
    return Upload(entry, "", sender or top, rest or top)


def _title(heads: list[str], known: roster.Index) -> str:
    """The title in Blackboard's `TITLE_USERNAME`, with its underscore. Either may hold more.

    It is the one that leaves the most known usernames, or the longest if none leaves any.
    """

    def known_usernames(title: str) -> int:
        return sum(bool(roster.lookup(known, head.removeprefix(title))) for head in heads)

    common = os.path.commonprefix(heads)
    titles = [common[: underscore.end()] for underscore in re.finditer("_", common)]
    if not titles:
        return ""
    best = max(titles, key=known_usernames)
    return best if known_usernames(best) else titles[-1]


def iso_time(text: str) -> str:
    """Empty if the text is not a time with one meaning."""
    text = unicodedata.normalize("NFKC", text).strip()
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-", r"\1 \2:\3:", text)  # Blackboard
    # A folder's name cannot hold a colon, so Brightspace writes 907 PM or 2107.
    text = re.sub(r"(?i)(\d{4}.* \d\d?)[_.h]?(\d\d)( ?[ap]\.?m\.?)?$", r"\1:\2\3", text)
    if ":" not in text:  # `moment` would take a bare date for 23:59
        return ""
    time = moment(text)
    return time.isoformat() if time else ""
