"""Which names a cell defines and uses, found without running it."""

import ast
import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache

LONGEST_CELL = 100_000
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_HELP = re.compile(r"^\w+(\.\w+)+\?\??$", re.MULTILINE)  # as in `dtlib.formulas??`
_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)
_CAPTURED = re.compile(r"^([ \t]*\w+ *= *)[%!].*", re.MULTILINE)
_DOCSTRING = re.compile(r':\s*""".*?"""', re.DOTALL)
_TRIMMINGS = re.compile(r"#.*|\s")

# Odd escapes in a student's strings are no news for the instructor.
warnings.filterwarnings("ignore", module="<cell>")


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a cell."""

    node: ast.stmt
    text: str

    @property
    def imports(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@lru_cache(maxsize=1024)
def statements(source: str) -> tuple[Statement, ...]:
    """None at all, if the cell cannot be parsed."""
    code = _without_magics(source)
    try:
        nodes = ast.parse(code, "<cell>").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()
    lines = code.encode().splitlines(keepends=True)
    return tuple(Statement(node, _text_of(node, lines)) for node in nodes)


def _text_of(node: ast.stmt, lines: list[bytes]) -> str:
    """`ast.get_source_segment` would split the cell anew each time, and leave decorators out."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    *upper, last = lines[first - 1 : node.end_lineno]
    return b"".join([*upper, last[: node.end_col_offset]])[node.col_offset :].decode()


def syntax_error(source: str) -> SyntaxError | None:
    found = _symbols(source)
    return found if isinstance(found, SyntaxError) else None


@lru_cache(maxsize=1024)
def gist(source: str) -> str:
    """The code without its docstrings, comments and spacing, to tell that it is just a stub."""
    return _TRIMMINGS.sub("", _DOCSTRING.sub(":", source[:LONGEST_CELL]))


def defined(source: str, imports: bool = True) -> set[str]:
    table = _symbols(source)
    symbols = [] if isinstance(table, SyntaxError) else table.get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or (imports and s.is_imported())}


@lru_cache(maxsize=4096)
def used(source: str) -> frozenset[str]:
    """The global names that it reads; every word of it, if that cannot be told."""
    top = _symbols(source)
    if isinstance(top, SyntaxError) or _MAGIC.search(source):
        return frozenset(re.findall(r"\w+", source))
    names = set()
    tables = [top]
    for table in tables:  # which grows, as the scopes inside each are added
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return frozenset(names)


@lru_cache(maxsize=1024)
def _symbols(source: str) -> symtable.SymbolTable | SyntaxError:
    try:
        return symtable.symtable(_without_magics(source), "<cell>", "exec")
    except SyntaxError as error:
        return error.with_traceback(None)
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("it cannot be parsed")


def _without_magics(source: str) -> str:
    code = _TIMED.sub(r"\1", _HELP.sub("pass", source[:LONGEST_CELL]))
    return _MAGIC.sub(r"\1pass", _CAPTURED.sub(r"\1_output", code))
