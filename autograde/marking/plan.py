"""Which cells of a level's notebook are run, and where the probe looks."""

import ast
from collections.abc import Callable
from functools import cache
from itertools import takewhile
from typing import Any

from autograde.intake.repair import names
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.template import ID_CELL
from autograde.marking.runs import Plan
from dtlesson.ids import ID_VARIABLE

DRAWING = frozenset({"figures", "play"})
READ_ID = {"read": [ID_VARIABLE]}
SUMMARY_CELL = "summary-question"


def plan_for(cells: list[Cell], probe: Callable[[str], dict[str, Any]]) -> Plan:
    """Each test becomes a probe, and the ID is read wherever the lesson would read it.

    The lesson's own code runs without its pictures. An unedited, unlocked lesson cell runs only
    if later code needs a name that it defines.
    """
    plan: Plan = [(ID_CELL, dict(READ_ID))]
    needed: set[str] = set()
    for cell in reversed([cell for cell in cells if cell.kind == "code"]):
        name, source = cell.name, cell.source
        if cell.role == "test":
            plan.append((name.removesuffix("-test"), probe(name.removesuffix("-test"))))
        if name.endswith("-question") and name != SUMMARY_CELL:
            plan.append((name.removesuffix("-question"), dict(READ_ID)))
        if cell.role == "test" or name.endswith("-question"):
            continue
        if cell.role in ("free", "locked") and cell.untouched:
            source, defines = _without_pictures(source, DRAWING - needed)
            if cell.role == "free" and needed.isdisjoint(defines):
                continue
        if name == ID_CELL:
            plan.append((ID_CELL, dict(READ_ID)))
        plan.append((cell, {"run": source, "keep_going": True}))
        needed |= names.used(source)
    return plan[::-1]


def second_chances(plan: Plan, exercise: str, function: str, at_all_events: bool) -> list[int]:
    """Where else to try a function, the last place first.

    At the end, if later cells define it again or define what it uses; and straight after its own
    cell, in case one of those spoils it.
    """
    own = [
        n for n, (what, _) in enumerate(plan) if isinstance(what, Cell) and what.name == exercise
    ]
    if not own:
        return []
    uses = {function}.union(*(names.used(plan[place][1]["run"]) for place in own))
    below = [(what, step["run"]) for what, step in plan[own[-1] + 1 :] if isinstance(what, Cell)]
    changed = any(uses & names.defined(code) for what, code in below if what.role != "answer")
    return [len(plan), own[-1] + 1] if changed else [own[-1] + 1] * at_all_events


def code_beside(cells: list[Cell], answer: Cell) -> list[str]:
    """The student's own code between the exercises before and after a written answer."""
    place, found = cells.index(answer), list[str]()
    for side, step in [(cells[:place][::-1], -1), (cells[place + 1 :], 1)]:
        near = takewhile(lambda cell: cell.role not in ("test", "answer"), side)
        own = [
            cell.source
            for cell in near
            if cell.kind == "code" and cell.role in ("free", "added") and not cell.untouched
        ]
        found += [
            f"# Code beside this answer\n{code}" for code in own[::step] if "lesson." not in code
        ]
    return found


@cache
def _without_pictures(source: str, unwanted: frozenset[str]) -> tuple[str, set[str]]:
    """A lesson cell less its drawing calls and `unwanted` imports, and the names it defines."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # it uses magics
        return source, names.defined(source)
    kept = [
        s
        for s in statements
        if not (isinstance(s, ast.Expr) and DRAWING & names.used(ast.unparse(s)))
    ]
    still_used = names.used("\n".join(map(ast.unparse, kept)))
    imports = [s for s in kept if isinstance(s, ast.ImportFrom) and s.module == "dtlesson"]
    for statement in imports:
        statement.names = [
            a for a in statement.names if a.asname or a.name not in unwanted - still_used
        ]
    text = "\n".join(ast.unparse(s) for s in kept if getattr(s, "names", True))
    return text, names.defined(text)
