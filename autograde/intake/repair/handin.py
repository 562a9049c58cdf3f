"""Finding the right notebooks among the files that one student handed in."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograde import STUDENT_PACKAGES
from autograde.intake.repair import notebooks
from autograde.intake.repair.notebooks import Cell, CellsByName, Unreadable
from autograde.intake.repair.steps import repair
from autograde.intake.repair.template import Template, dig
from autograde.model.cells import ID_CELL, SET_UP_CELL, SUMMARY_CELL, Role
from autograde.records.submissions import MOST_FILES, RECEIPTS

MOST_NOTEBOOKS = 30
IN_EVERY_LEVEL = {"", ID_CELL, SET_UP_CELL, SUMMARY_CELL}


@dataclass(frozen=True)
class Reading:
    """One file, read as one of the assignment's notebooks."""

    file: str
    cells: list[Cell]
    repairs: list[str]
    as_typed: list[Cell]  # in the student's order, with those that repair dropped

    @cached_property
    def named(self) -> CellsByName:
        return CellsByName(self.cells)

    @property
    def answers(self) -> int:
        own = [cell for cell in self.cells if cell.role == Role.ANSWER and cell.name != ID_CELL]
        return sum(not cell.untouched for cell in own)


@dataclass(frozen=True)
class HandIn:
    notebooks: dict[str, list[Cell]]  # repaired, by the name that they should have
    companions: dict[str, Path] = field(default_factory=dict)  # the student's other files
    repairs: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # a sentence for each missing notebook
    readings: dict[str, list[Reading]] = field(default_factory=dict)  # the marked one is first
    unplaced: dict[str, Path] = field(default_factory=dict)  # notebooks that fit no template


def open_hand_in(files: dict[str, Path], templates: list[Template], most_mb: float) -> HandIn:
    """Raises Unreadable if work may be in a file that cannot be read, or if there is none."""
    size = sum(path.stat().st_size for path in files.values())
    if len(files) > MOST_FILES or size > most_mb * 2**20:
        raise Unreadable(f"the submission has over {MOST_FILES} files or {most_mb:g} MB")
    loaded, problems = _load(files)
    readings = {template.name: _readings(template, loaded, templates) for template in templates}
    unplaced = {name: files[name] for name in _unplaced(files, loaded, readings)}
    work = HandIn({}, _companions(files, loaded), readings=readings, unplaced=unplaced)
    for template in templates:
        best = next(iter(readings[template.name]), None)
        if problems and template.takes_work and not (best and best.answers):
            raise Unreadable("; ".join(problems[:3]))
        if best:
            work.notebooks[template.name] = best.cells
            work.repairs.extend(best.repairs)
            continue
        as_released, _ = repair([], template)
        work.notebooks[template.name] = as_released
        if template.takes_work:
            work.absent.append(f"{template.name}.ipynb was not handed in.")
    asked = [template for template in templates if template.takes_work]
    if asked and len(work.absent) == len(asked):
        raise Unreadable(_what_else(loaded, asked[0].name))
    return work


def _companions(files: dict[str, Path], loaded: dict[str, dict]) -> dict[str, Path]:
    return {
        name: path
        for name, path in files.items()
        if not (name in loaded or name.endswith(".ipynb") or _is_in_our_packages(name))
    }


def _is_in_our_packages(name: str) -> bool:
    """A student's copy of them comes back with the notebook, but only the course's is used."""
    return any(f"/{package}/" in f"/{name}" for package in STUDENT_PACKAGES)


def _unplaced(
    files: dict[str, Path], loaded: dict[str, dict], readings: dict[str, list[Reading]]
) -> list[str]:
    """Notebooks that cannot be read, or that hold something and are of no known assignment."""
    placed = {reading.file for found in readings.values() for reading in found}
    claimed = [name for name in files if ".ipynb" in name.lower() and name not in placed]
    return [name for name in claimed if name not in loaded or _is_home_made(loaded[name])]


def _is_home_made(notebook: dict) -> bool:
    cells = notebooks.cells_of(notebook)
    known = dig(notebook, "metadata", "dtcourse") or any(cell.label for cell in cells)
    return not known and any(cell.source.strip() for cell in cells)


def _load(files: dict[str, Path]) -> tuple[dict[str, dict], list[str]]:
    """The files that claim to be notebooks; or if none does, any that prove to be."""
    claimed = [name for name in files if ".ipynb" in name.lower()]
    candidates = claimed or [name for name in files if name not in RECEIPTS]
    loaded = {}
    problems = []
    for name in candidates[:MOST_NOTEBOOKS]:
        try:
            loaded[name] = notebooks.read(files[name])
        except Unreadable as problem:
            problems.append(str(problem))
    return loaded, problems


def _readings(
    template: Template, loaded: dict[str, dict], templates: list[Template]
) -> list[Reading]:
    """The one with the most answers first; then the right name; then "x (10)" before "x (9)"."""
    expected = f"{template.name}.ipynb"
    taken = {f"{other.name}.ipynb" for other in templates} - {expected}
    read = [_read_as(template, file, notebook, file in taken) for file, notebook in loaded.items()]
    found = [reading for reading in read if reading]
    found.sort(key=lambda r: (r.answers, r.file == expected, len(r.file), r.file), reverse=True)
    if found and (found[0].file != expected or len(found) > 1):
        why = f", as the fullest of {len(found)}" if len(found) > 1 else ""
        found[0].repairs.insert(0, f"The file {found[0].file!r} was marked as {expected}{why}.")
    return found


def _read_as(template: Template, file: str, notebook: dict, name_is_taken: bool) -> Reading | None:
    """None if this is some other notebook."""
    cells = notebooks.cells_of(notebook)
    labels = {cell.label for cell in cells} - IN_EVERY_LEVEL
    ours = labels & template.by_name.keys()
    foreign = labels - ours
    if len(foreign) > len(ours):
        return None
    if name_is_taken and (foreign or not ours):
        return None
    if not ours and dig(notebook, "metadata", "dtcourse", "level") not in (None, template.name):
        return None
    repaired, repairs = repair(list(cells), template)
    reading = Reading(file, repaired, repairs, as_typed=cells)
    if not (reading.answers or _shows_its_origin(cells, template)):
        return None
    if "worksheets" in notebook:
        reading.repairs.append("The notebook was saved in an older format, and was converted.")
    return reading


def _shows_its_origin(cells: list[Cell], template: Template) -> bool:
    """Whether it has a graded cell of the template; or any tracked cell, if that has no such."""
    telling = {Role.ANSWER, Role.TEST}
    if not template.answers:
        telling.add(Role.LOCKED)
    slots = [cell.slot for cell in cells if cell.slot and cell.name != ID_CELL]
    return any(slot.role in telling or slot.points is not None for slot in slots)


def _what_else(loaded: dict[str, dict], name: str) -> str:
    """Why the first notebook that was handed in is not the one called `name`."""
    file, notebook = next(iter(loaded.items()))
    if (level := dig(notebook, "metadata", "dtcourse", "level")) not in (None, name):
        return f"{file} is the notebook of {str(level)[:60]}, not of {name}"
    return f"{file} holds none of the exercises of {name}"
