"""Files beside the marked notebook that may hold an answer which it lacks."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from autograde.intake.repair import blanks, notebooks, resemblance
from autograde.intake.repair.blanks import Filled
from autograde.intake.repair.handin import HandIn
from autograde.intake.repair.notebooks import Cell, CellsByName
from autograde.intake.repair.pictures import fingerprint
from autograde.intake.repair.resemblance import Form
from autograde.intake.repair.strays import Stray
from autograde.intake.repair.template import Slot, Template
from autograde.model.cells import Role
from autograde.records.submissions import RECEIPTS

TEXTS = {".txt", ".md", ".tex", ".py"}
PICTURES = {".png", ".jpg", ".jpeg", ".heic", ".gif", ".webp", ".bmp", ".tif", ".tiff"}
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".html", ".htm"}
ARCHIVES = {".zip", ".rar", ".7z"}
NOT_WORK = {*RECEIPTS, "requirements.txt"}
LONGEST_EXCERPT = 4000


def in_other_notebooks(hand_in: HandIn, template: Template, slot: Slot) -> Iterator[Stray]:
    """The answer as another copy of the notebook has it, if that gives more of it."""
    marked = {found[0].file for found in hand_in.readings.values() if found}
    ours = blanks.filled(slot, CellsByName(hand_in.notebooks[template.name])[slot.name])
    for reading in hand_in.readings.get(template.name, []):
        theirs = reading.named[slot.name]
        if reading.file not in marked and blanks.filled(slot, theirs) not in (Filled.NOT, ours):
            yield Stray(f"in {reading.file}", "\n\n".join(cell.source for cell in theirs))


def in_other_files(
    hand_in: HandIn, template: Template, slot: Slot, given: set[str]
) -> Iterator[Stray]:
    """`given` has the names of the files that the course handed out."""
    for name, path in (hand_in.companions | hand_in.unplaced).items():
        file = PurePosixPath(name)
        if file.name in given or file.name in NOT_WORK:
            continue
        if name not in hand_in.unplaced and not _may_be_work(file):
            continue
        used = any(_is_used(file, cells) for cells in hand_in.notebooks.values())
        if not used and (_is_blank(hand_in, template) or _could_hold(hand_in, path, slot)):
            yield Stray(f"in the file {name}", _excerpt(path))


def _may_be_work(file: PurePosixPath) -> bool:
    hidden = any(part.startswith(".") for part in file.parts)
    return not hidden and file.suffix.lower() in TEXTS | PICTURES | DOCUMENTS | ARCHIVES


def _is_used(file: PurePosixPath, cells: list[Cell]) -> bool:
    """Whether code reads, writes or imports it, or an answer shows it."""
    sign = re.escape(file.name)
    if file.suffix == ".py":
        sign += rf"|\b(import|from) +{re.escape(file.stem)}\b"
    using = [cell for cell in cells if cell.kind == "code" or cell.role == Role.ANSWER]
    return any(re.search(sign, re.sub(r"(?m)^\s*#.*", "", cell.source)) for cell in using)


def _is_blank(hand_in: HandIn, template: Template) -> bool:
    named = CellsByName(hand_in.notebooks[template.name])
    return all(blanks.is_empty(slot, named[slot.name]) for slot in template.answers)


def _could_hold(hand_in: HandIn, path: Path, slot: Slot) -> bool:
    """Whether the file may hold the answer. A printout or a scratch notebook does not."""
    marked = [PurePosixPath(found[0].file).stem for found in hand_in.readings.values() if found]
    suffix = path.suffix.lower()
    if suffix in {".pdf", ".html", ".py"} and path.stem in marked:
        return False
    if ".ipynb" in path.name.lower():
        return _notebook_could_hold(path, slot)
    if suffix in TEXTS and any(name in _excerpt(path) for name in slot.wanted):
        return True
    return suffix != ".py" and resemblance.form_of(slot) != Form.FUNCTION


def _notebook_could_hold(path: Path, slot: Slot) -> bool:
    """Only a written answer: a notebook that defined an answer's names would have been placed."""
    try:
        cells = notebooks.cells_of(notebooks.read(path))
    except notebooks.Unreadable:
        return True
    prose = " ".join(cell.source for cell in cells if cell.kind != "code")
    return slot.kind != "code" and len(prose.split()) >= resemblance.SENTENCE


def _excerpt(path: Path) -> str:
    data = path.read_bytes()
    text = data[:LONGEST_EXCERPT].decode(errors="replace") if path.suffix.lower() in TEXTS else ""
    return f"{text}\n(file {fingerprint(data)}, among those handed in)".strip()
