"""A notebook as it was released, which each submission is held against."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograde.course import Course, CourseError
from autograde.intake import names
from autograde.records import assignment

ID_CELL = "student-id"


def dig(value: Any, *keys: str) -> Any:
    """`value[key][key]...`, or None: a damaged notebook may have anything anywhere."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def grade_id(cell: dict[str, Any]) -> str:
    name = dig(cell, "metadata", "nbgrader", "grade_id")
    return name if isinstance(name, str) else ""


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the released notebook."""

    place: int
    cell: dict[str, Any]
    released: str
    source: str  # with any hidden tests
    wanted: set[str]  # the names that this answer, and no other, must define

    @cached_property
    def name(self) -> str:
        return grade_id(self.cell)

    @cached_property
    def role(self) -> str:
        return _role(self.cell)

    @property
    def kind(self) -> str:
        return self.cell["cell_type"]

    @property
    def points(self) -> float | None:
        return dig(self.cell, "metadata", "nbgrader", "points")


class Template:
    def __init__(self, name: str, released: dict, key: dict, recorded: dict) -> None:
        """`key` is the solved notebook; `recorded` has the gradebook's sources and checksums."""
        self.name, self.metadata, self.minor = (
            name,
            released["metadata"],
            released["nbformat_minor"],
        )
        self.slots, wanted = list[Slot](), _wanted(released["cells"], key["cells"])
        for place, cell in enumerate(released["cells"]):
            source = text = "".join(cell["source"])
            if grade_id(cell) in recorded:
                source, cell["metadata"]["nbgrader"]["checksum"] = recorded[grade_id(cell)]
            self.slots.append(Slot(place, cell, text, source, wanted.get(grade_id(cell), set())))
        self.by_name = {slot.name: slot for slot in self.slots if slot.role != "free"}
        self.by_cell_id = {slot.cell["id"]: slot for slot in self.slots if "id" in slot.cell}
        texts = Counter(slot.released.strip() for slot in self.slots)
        telling = [s for s in self.slots if s.role == "free" or texts[s.released.strip()] == 1]
        self.by_text = {slot.released.strip(): slot for slot in telling}
        stubs = [slot for slot in self.slots if slot.wanted & names.defined(slot.released)]
        self.by_stub = {names.gist(slot.released): slot for slot in stubs}


def _wanted(released: list[dict], key: list[dict]) -> dict[str, set[str]]:
    """For each code answer: what its stub defines, and what its key defines and a test uses."""
    solved = {grade_id(cell): "".join(cell["source"]) for cell in key}
    tested = {
        n for cell in key if _role(cell) == "test" for n in names.used(solved[grade_id(cell)])
    }
    wanted = {}
    for cell in (c for c in released if _role(c) == "answer" and c["cell_type"] == "code"):
        in_key = names.defined(solved.get(grade_id(cell), ""), imports=False) & tested
        wanted[grade_id(cell)] = names.defined("".join(cell["source"]), imports=False) | in_key
    uses = Counter(name for group in wanted.values() for name in group)
    return {cell: {name for name in group if uses[name] == 1} for cell, group in wanted.items()}


def _role(cell: dict[str, Any]) -> str:
    """One of answer, test and locked; or free, for a cell that nbgrader does not track."""
    flags = cell["metadata"].get("nbgrader", {})
    if flags.get("solution"):
        return "answer"
    if flags.get("grade") and cell["cell_type"] == "code":
        return "test"
    return "locked" if flags.get("locked") or flags.get("task") or flags.get("grade") else "free"


def templates(course: Course, level: str) -> list[Template]:
    found = []
    for name, recorded in assignment.source_cells(course, level).items():
        paths = [course.folder(step, level, f"{name}.ipynb") for step in ("release", "source")]
        if not all(path.exists() for path in paths):
            raise CourseError(f"{name}.ipynb is gone from source/ or release/. Release it again.")
        released, key = (json.loads(path.read_bytes()) for path in paths)
        if str(dig(released, "metadata", "kernelspec", "language") or "python").lower() != "python":
            raise CourseError(f"{name}.ipynb is not in Python. Use `nbgrader autograde` for it.")
        found.append(Template(name, released, key, recorded))
    return found
