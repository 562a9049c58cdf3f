"""Which cells of a level's notebook are run, and where the probe looks."""

import ast
from collections.abc import Callable, Iterable
from functools import cache
from itertools import takewhile

from autograde.intake.repair import names
from autograde.intake.repair.notebooks import Cell
from autograde.marking.runs import Plan, PlannedStep
from autograde.model.cells import ID_CELL, SUMMARY_CELL, Part, Role
from autograde.sandbox.steps import ReadStep, RunStep, Step
from dtlesson.ids import ID_VARIABLE

DRAWING = frozenset({"figures", "play"})  # the modules of dtlesson that only show pictures
READ_ID = ReadStep(read=[ID_VARIABLE])


def plan_for(cells: list[Cell], probe: Callable[[str], Step]) -> Plan:
    """Each test becomes its exercise's `probe`, and the ID is read wherever the lesson reads it.

    The plan is built from the end, since whether a cell runs depends on the code below it.
    """
    backwards = [_read_id(ID_CELL)]
    needed: set[str] = set()
    for cell in reversed([cell for cell in cells if cell.kind == "code"]):
        if cell.role == Role.TEST:
            exercise = cell.name.removesuffix(Part.TEST)
            backwards.append(PlannedStep(probe(exercise), about=exercise))
        elif asked := Part.QUESTION.exercise_in(cell.name):
            if cell.name != SUMMARY_CELL:
                backwards.append(_read_id(asked))
        elif (source := _source_to_run(cell, needed)) is not None:
            if cell.name == ID_CELL:
                backwards.append(_read_id(ID_CELL))
            backwards.append(PlannedStep(RunStep(run=source, keep_going=True), cell))
            needed |= names.used(source)
    return backwards[::-1]


def _read_id(about: str) -> PlannedStep:
    return PlannedStep(READ_ID.copy(), about=about)


def _source_to_run(cell: Cell, needed: set[str]) -> str | None:
    """The lesson's own code runs without its pictures, and if unlocked, only if it is needed."""
    is_the_lessons = cell.role in (Role.FREE, Role.LOCKED) and cell.untouched
    if not is_the_lessons:
        return cell.source
    source, defined = _without_pictures(cell.source, DRAWING - needed)
    if cell.role == Role.FREE and needed.isdisjoint(defined):
        return None
    return source


@cache
def _without_pictures(source: str, unneeded: frozenset[str]) -> tuple[str, set[str]]:
    """A lesson cell less its drawing calls and `unneeded` imports, and the names it defines."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # it uses magics
        return source, names.defined(source)
    kept = [statement for statement in statements if not _draws(statement)]
    unused = unneeded - names.used(_unparsed(kept))
    for statement in list(kept):
        if isinstance(statement, ast.ImportFrom) and statement.module == "dtlesson":
            statement.names = [a for a in statement.names if a.asname or a.name not in unused]
            if not statement.names:
                kept.remove(statement)
    text = _unparsed(kept)
    return text, names.defined(text)


def _draws(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    return not DRAWING.isdisjoint(names.used(ast.unparse(statement)))


def _unparsed(statements: list[ast.stmt]) -> str:
    return "\n".join(map(ast.unparse, statements))


def second_chances(plan: Plan, exercise: str, function: str, may_borrow: bool) -> list[int]:
    """Where else in the plan to try a function, the last place first.

    At the end, if later cells define it again or define what it uses. Straight after its own cell,
    in case one of those spoils it, or if it may borrow a right version of an earlier function.
    """
    own = [n for n, planned in enumerate(plan) if planned.cell and planned.cell.name == exercise]
    if not own:
        return []
    after_own = own[-1] + 1
    used = {function}.union(*(names.used(plan[place].source) for place in own))
    if _redefines(plan[after_own:], used):
        return [len(plan), after_own]
    return [after_own] if may_borrow else []


def _redefines(plan: Plan, wanted: set[str]) -> bool:
    """Whether a cell other than an answer defines one of the names."""
    others = [planned for planned in plan if planned.cell and planned.cell.role != Role.ANSWER]
    return any(wanted & names.defined(planned.source) for planned in others)


def code_beside(cells: list[Cell], answer: Cell) -> list[str]:
    """The student's own code between the exercises before and after a written answer."""
    place = cells.index(answer)
    above = _own_code_up_to_exercise(reversed(cells[:place]))[::-1]
    below = _own_code_up_to_exercise(cells[place + 1 :])
    return [f"# Code beside this answer\n{code}" for code in above + below if "lesson." not in code]


def _own_code_up_to_exercise(cells: Iterable[Cell]) -> list[str]:
    near = takewhile(lambda cell: cell.role not in (Role.TEST, Role.ANSWER), cells)
    return [
        cell.source
        for cell in near
        if cell.kind == "code" and cell.role in (Role.FREE, Role.ADDED) and not cell.untouched
    ]
