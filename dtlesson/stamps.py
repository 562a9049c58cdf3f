"""What a lesson saves in the metadata of its outputs, which tells the grader what a student saw."""

import sys
from typing import Any, TypedDict

KEY = "dtcourse"
LIBRARIES = ("pandas", "numpy")


class Stamp(TypedDict, total=False):
    exercise: str
    id: str  # under which the question was shown, or the whole answer was surely made
    earlier_ids: list[str]  # others under which the question was shown
    read: dict[str, Any]  # the values that a check read, by variable
    history: Any  # for the answer log
    libraries: dict[str, str]  # the versions under which a function was checked
    passed: bool  # whether it passed its examples


def of_function(exercise: str, passed: bool) -> Stamp:
    versions = {name: str(getattr(sys.modules.get(name), "__version__", "")) for name in LIBRARIES}
    return Stamp(exercise=exercise, libraries=versions, passed=passed)


def stamps_in(cell: dict[str, Any]) -> list[Stamp]:
    """A handed-in notebook may have anything anywhere."""
    outputs = cell.get("outputs")
    found = []
    for output in outputs[:10] if isinstance(outputs, list) else []:
        match output:
            case {"metadata": {"text/markdown": dict(own)}} if isinstance(own.get(KEY), dict):
                found.append(own[KEY])
    return found
