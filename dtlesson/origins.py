"""Telling an answer that a student typed from one that their cells take from the question."""

import ast
from collections.abc import Iterable

from dtlesson.ids import ID_VARIABLE
from dtlesson.variants import Variant

PAPER = {"lesson", ID_VARIABLE}


def is_by_hand(variant: Variant) -> bool:
    """Choices and trees are, and so is a calculation unless it needs code for every step."""
    steps = variant.get("steps", [])
    numbers = [step for step in steps if "options" not in step]
    return "examples" not in variant and (not numbers or any(s["by_hand"] for s in numbers))


def from_the_paper(history: Iterable[str]) -> set[str]:
    """The names whose values come from `lesson` or the ID, after these cells have run in turn."""
    found = set(PAPER)
    for statement in (s for source in history for s in _statements(source)):
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        written = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        if isinstance(statement, ast.FunctionDef):
            parameters = {a.arg for a in ast.walk(statement) if isinstance(a, ast.arg)}
            read -= written | parameters
            written = {statement.name}
        found = found | written if read & found else found - written | PAPER
    return found


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []
