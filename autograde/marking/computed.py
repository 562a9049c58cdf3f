"""By-hand answers that the notebook works out from the paper, so that it would fit any student.

An answer that is not typed as it stands is read once more, with other numbers in the paper's place.
"""

import ast
import contextlib
from itertools import count, islice
from typing import Any

from autograde.intake.repair import names
from autograde.intake.repair.notebooks import Cell
from autograde.marking.judge import Judge, Sightings
from autograde.marking.paper import Paper
from autograde.marking.runs import Plan, PlannedStep
from autograde.sandbox.steps import RunStep
from dtlesson.ids import ID_VARIABLE, pick
from dtlesson.origins import is_by_hand

COMPUTED = (
    "The notebook computes this answer from the question's numbers, but it is to be worked by hand."
)
MOST_DECOYS = 200


def typed_values(cells: list[Cell]) -> dict[str, Any]:
    """The plain values that an exercise's own cells assign, found without running them."""
    values = {}
    for cell in cells:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            for statement in ast.parse(cell.source, "<cell>").body:
                match statement:
                    case ast.Assign(targets=[ast.Name(name)], value=ast.Constant(value)):
                        values[name] = value
    return values


def suspects(judge: Judge, seen: Sightings) -> list[str]:
    found = []
    for exercise in judge.drawn:
        typed = typed_values(seen.cells_of(exercise))
        given = seen.answers[exercise].items()
        if any(value is not None and value != typed.get(name) for name, value in given):
            found.append(exercise)
    return [name for name in found if is_by_hand(judge.entries[name]["variants"][0])]


def on_other_numbers(
    plan: Plan, judge: Judge, paper: Paper, exercises: list[str], data_file: str
) -> Plan:
    """The plan with another salt in the lesson's data, another ID, and no hidden inputs."""
    decoy = _decoy(judge, paper, exercises)
    path = f"__import__('pathlib').Path({data_file!r})"
    swap = f"{path}.write_text({path}.read_text().replace({judge.salt!r}, {decoy!r}))"
    other = [PlannedStep(RunStep(run=swap))]
    for planned in plan:
        if not planned.is_call:
            other.append(planned)
        if ID_VARIABLE in names.defined(planned.source):
            other.append(PlannedStep(RunStep(run=f"{ID_VARIABLE} = {decoy!r}")))
    return other


def _decoy(judge: Judge, paper: Paper, exercises: list[str]) -> str:
    """A text that, as the salt or as both salt and ID, changes as many of the answers as any."""

    def key(exercise: str, salt: str, name: str) -> str:
        entry = judge.entries[exercise]
        return judge.graded[exercise].solved(entry["variants"][pick(salt, entry, name)])

    def unchanged(decoy: str) -> int:
        own = {e: key(e, judge.salt, paper.ids[e]) for e in exercises}
        return sum(own[e] in (key(e, decoy, decoy), key(e, decoy, paper.ids[e])) for e in own)

    best = "0"
    for decoy in map(str, islice(count(1), MOST_DECOYS)):
        if not unchanged(best):
            break
        best = min(best, decoy, key=unchanged)
    return best
