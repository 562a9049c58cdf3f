"""Following an obstacle through a notebook, to the names and the tests that it cost."""

import ast
import builtins
import re
from collections.abc import Iterable

from autograde.intake.repair import names
from autograde.intake.repair.names import Statement
from autograde.intake.repair.notebooks import Cell
from autograde.marking.obstacles import Obstacle, Obstacles
from autograde.sandbox.steps import only_defines

# Any other method, called for its effect, may have been meant to change its object.
ONLY_SHOWS = {"head", "tail", "sample", "info", "describe", "plot", "hist", "show", "value_counts"}
_BRINGS_ANY_NAME = re.compile(r"^[ \t]*%(run|pylab|load)\b", re.MULTILINE)


def may_have_losses(cells: list[Cell], obstacles: Obstacles) -> bool:
    """A quick look, which spares most notebooks the cost of following every statement."""
    if any(obstacles.in_cell(cell) for cell in cells):
        return True
    importing = [cell for cell in cells if "import" in cell.source]
    statements = [statement for cell in importing for statement in names.statements(cell.source)]
    return any(_failing_imports(statement, obstacles) for statement in statements)


class Losses:
    """Which obstacles cost which names. Give it the cells in the order in which they ran."""

    def __init__(self, obstacles: Obstacles, definitions_survive: bool) -> None:
        """`definitions_survive` if the definitions below an error still ran, as in a level."""
        self.obstacles = obstacles
        self.definitions_survive = definitions_survive
        self.lost: dict[str, set[Obstacle]] = {}  # for each name that a cell has defined
        self.reads: dict[str, frozenset[str]] = {}  # what a function looks up when it is called
        self.lasting: set[Obstacle] = set()
        self.imported: set[str] = set()
        self.unnamed: set[Obstacle] = set()  # these may have cost any name that is not defined

    def behind(self, wanted: Iterable[str]) -> set[Obstacle]:
        """All that stands in the way of using these names now."""
        reached = set(wanted)
        waiting = list(reached)
        found: set[Obstacle] = set()
        for name in waiting:
            found |= self._lost_with(name)
            further = self.reads.get(name, frozenset()) - reached
            waiting += further
            reached |= further
        return found

    def behind_calls(self, functions: Iterable[str]) -> set[Obstacle]:
        """All that stands in the way of the names that these functions look up."""
        return self.behind(name for function in functions for name in self.reads.get(function, ()))

    def follow(self, cell: Cell) -> set[Obstacle]:
        """Take in one more cell. Returns the obstacles that it met."""
        raised = self.obstacles.in_cell(cell)
        statements = names.statements(cell.source)
        raising = {obstacle: _raiser(obstacle, statements) for obstacle in raised}
        self.lasting |= {obstacle for obstacle in raised if obstacle.lasts}
        met = raised | self.lasting
        stopped_by: set[Obstacle] = set()
        for statement in statements:
            here = {obstacle for obstacle in raised if raising[obstacle] is statement}
            if not _runs_later(statement):
                here |= self.behind(names.used(statement.text))
            survives = self.definitions_survive and only_defines(statement.node)
            self._take(statement, here, skipped=set() if survives else stopped_by)
            met |= here
            if cell.errors and not stopped_by:
                stopped_by = here
        if _BRINGS_ANY_NAME.search(cell.source):
            self.unnamed |= raised
        return met

    def _lost_with(self, name: str) -> set[Obstacle]:
        if name in self.lost:
            return self.lost[name]
        return set() if hasattr(builtins, name) else self.unnamed

    def _take(self, statement: Statement, failed: set[Obstacle], skipped: set[Obstacle]) -> None:
        """Take in a statement that `failed` for some obstacles, or was `skipped` after others."""
        lost = failed | skipped
        defined = names.defined(statement.text)
        if statement.imports:
            if statement.text.endswith("*"):
                self.unnamed |= lost
            if not failed:
                defined -= self.imported  # a second import adds nothing
            if not lost:
                self.imported |= defined
        for name in defined:
            self.lost[name] = lost | _failing_imports(statement, self.obstacles)
            self.reads[name] = names.used(statement.text) if _has_body(statement) else frozenset()
        for name in _changed_by(statement) - self.imported:
            self.lost[name] = self.lost.get(name, set()) | lost


def _failing_imports(statement: Statement, obstacles: Obstacles) -> set[Obstacle]:
    """The obstacles to the imports inside a function, unless it is ready for them to fail."""
    may_import = _has_body(statement) and "import" in statement.text
    if not may_import or re.search(r"\bexcept\b", statement.text):
        return set()
    modules = {module for node in ast.walk(statement.node) for module in _modules(node)}
    return {obstacle for module in modules for obstacle in obstacles.on_import(module)}


def _modules(node: ast.AST) -> set[str]:
    """The top-level modules that a statement imports."""
    match node:
        case ast.Import(names=aliases):
            return {alias.name.partition(".")[0] for alias in aliases}
        case ast.ImportFrom(module=str(module), level=0):
            return {module.partition(".")[0]}
    return set()


def _raiser(obstacle: Obstacle, statements: tuple[Statement, ...]) -> Statement | None:
    """The statement that names it; or else, to be safe, the first that could have raised it."""
    running = [statement for statement in statements if not _runs_later(statement)]
    package, _, part = obstacle.subject.partition(".")
    importing = [s for s in running if package in _modules(s.node) and part in s.text]
    active = [statement for statement in running if not only_defines(statement.node)]
    naming = [s for s in active if obstacle.subject and obstacle.subject in s.text]
    return next(iter(importing or naming or active or running), None)


def _runs_later(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.FunctionDef) and not node.decorator_list


def _has_body(statement: Statement) -> bool:
    """Whether it defines a function or a class, or assigns a lambda."""
    node = getattr(statement.node, "value", statement.node)
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda)


def _changed_by(statement: Statement) -> set[str]:
    """The objects that it may change in place, as `table["x"] = 0` and `model.fit()` do."""
    if _has_body(statement):
        return set()
    changed: list[ast.expr] = []
    for node in ast.walk(statement.node):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed.append(node)
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                if method.attr not in ONLY_SHOWS:
                    changed.append(method)
    return {name for part in changed if (name := _root(part))}


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
