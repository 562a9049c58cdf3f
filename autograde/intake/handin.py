"""Finding the right notebooks among the files that one student handed in."""

from dataclasses import dataclass, field
from pathlib import Path

from autograde import STUDENT_PACKAGES
from autograde.intake import notebooks
from autograde.intake.notebooks import Cell, Unreadable
from autograde.intake.repair import repair
from autograde.intake.template import ID_CELL, Template, dig
from autograde.records.submissions import MOST_FILES, RECEIPTS

MOST_NOTEBOOKS = 30
IN_EVERY_LEVEL = {"", ID_CELL, "set-up", "summary-question"}


@dataclass(frozen=True)
class Reading:
    """One file, read as one of the assignment's notebooks."""

    file: str
    cells: list[Cell]
    repairs: list[str]

    @property
    def answers(self) -> int:
        own = [cell for cell in self.cells if cell.role == "answer" and cell.name != ID_CELL]
        return sum(not cell.untouched for cell in own)


@dataclass(frozen=True)
class HandIn:
    notebooks: dict[str, list[Cell]]  # repaired, by the name that they should have
    companions: dict[str, Path] = field(default_factory=dict)  # the student's other files
    repairs: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # a sentence for each missing notebook


def open_hand_in(files: dict[str, Path], templates: list[Template], most_mb: float) -> HandIn:
    """Raises Unreadable if work may be in a file that cannot be read, or if there is none."""
    size = sum(path.stat().st_size for path in files.values())
    if len(files) > MOST_FILES or size > most_mb * 2**20:
        raise Unreadable(f"the submission has over {MOST_FILES} files or {most_mb:g} MB")
    loaded, problems = _load(files)
    # A student's copy of our packages comes back with the notebook, but only the course's is used.
    ours = {n for n in files for package in STUDENT_PACKAGES if f"/{package}/" in f"/{n}"}
    others = [n for n in files if not (n in loaded or n.endswith(".ipynb") or n in ours)]
    work = HandIn({}, {name: files[name] for name in others})
    for template in templates:
        best = _best(template, loaded, {f"{t.name}.ipynb" for t in templates if t is not template})
        if problems and not (best and best.answers):
            raise Unreadable("; ".join(problems[:3]))
        work.notebooks[template.name] = best.cells if best else repair([], template)[0]
        work.repairs.extend(best.repairs if best else [])
        work.absent.extend([] if best else [f"{template.name}.ipynb was not handed in."])
    if len(work.absent) == len(templates):
        raise Unreadable(_what_else(loaded, templates[0].name))
    return work


def _load(files: dict[str, Path]) -> tuple[dict[str, dict], list[str]]:
    """The files that claim to be notebooks; or if none does, any that prove to be."""
    claimed = [name for name in files if ".ipynb" in name.lower()]
    loaded, problems = {}, []
    for name in (claimed or [name for name in files if name not in RECEIPTS])[:MOST_NOTEBOOKS]:
        try:
            loaded[name] = notebooks.read(files[name])
        except Unreadable as problem:
            problems.append(str(problem))
    return loaded, problems


def _best(template: Template, loaded: dict[str, dict], taken: set[str]) -> Reading | None:
    """The reading with the most answers; then the right name; then "x (10)" before "x (9)"."""
    expected = f"{template.name}.ipynb"
    read = [_read_as(template, file, notebook, file in taken) for file, notebook in loaded.items()]
    found = [reading for reading in read if reading]
    if not found:
        return None
    best = max(found, key=lambda r: (r.answers, r.file == expected, len(r.file), r.file))
    if best.file != expected or len(found) > 1:
        why = f", as the fullest of {len(found)}" if len(found) > 1 else ""
        best.repairs.insert(0, f"The file {best.file!r} was marked as {expected}{why}.")
    return best


def _read_as(template: Template, file: str, notebook: dict, name_is_taken: bool) -> Reading | None:
    """None if this is some other notebook."""
    cells = notebooks.cells_of(notebook)
    labels = {cell.label for cell in cells} - IN_EVERY_LEVEL
    ours, foreign = labels & template.by_name.keys(), labels - template.by_name.keys()
    if len(foreign) > len(ours) or name_is_taken and (foreign or not ours):
        return None
    if not ours and dig(notebook, "metadata", "dtcourse", "level") not in (None, template.name):
        return None
    reading = Reading(file, *repair(list(cells), template))
    graded = [c for c in cells if c.role in ("answer", "test") and c.name != ID_CELL]
    if not (graded or reading.answers):
        return None
    if notebook.get("nbformat") != 4 or notebook.get("nbformat_minor") in range(template.minor):
        reading.repairs.append("The notebook was saved in an older format, and was converted.")
    kernel = dig(template.metadata, "kernelspec", "name")
    if dig(notebook, "metadata", "kernelspec", "name") != kernel:
        reading.repairs.append("The notebook named another kernel; the course's Python was used.")
    return reading


def _what_else(loaded: dict[str, dict], name: str) -> str:
    file, notebook = next(iter(loaded.items()))
    if (level := dig(notebook, "metadata", "dtcourse", "level")) not in (None, name):
        return f"{file} is the notebook of {str(level)[:60]}, not of {name}"
    return f"{file} holds none of the exercises of {name}"
