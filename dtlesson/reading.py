"""Reading a typed answer. An answer that cannot be read is not yet a wrong one."""

import ast
import math
import re
from numbers import Real
from typing import Any, NamedTuple

MAX_NUMBER_LENGTH = 100
MAX_TREE_LINES = 200
MAX_LINE_LENGTH = 200
MAX_TREE_DEPTH = 30

_DECIMAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_NUMBER = re.compile(
    rf"""
    [=≈~]?
    (?P<numerator>{_DECIMAL})
    (?:/(?P<denominator>{_DECIMAL}))?
    (?P<percent>%)?
    (?:bits?|nats?|g|grams?|mm|km|rows?|leaves)?
    \.?
    """,
    re.VERBOSE,
)
# Any space but one between two digits, since "1 2" must not be read as 12.
_HARMLESS_SPACE = re.compile(r"(?<!\d)\s|\s(?![\d\s])")
_BRANCH = re.compile(
    r"""
    (?:(?P<attribute>.+?)\s*==?\s*)?
    (?P<value>.+?)\s*
    (?:
        (?::|-+>|→)\s*
        (?P<then>.*?)\s*    # a label, or the next attribute
        (?:\([^()]*\))?     # a leaf's counts, as dtlib prints them
    )?
    """,
    re.VERBOSE,
)


class _Line(NamedTuple):
    indent: int
    words: str


class Unreadable(ValueError):
    """The message tells the student how to write the answer."""


def is_blank(given: Any) -> bool:
    return given is None or given is ... or (isinstance(given, str) and not given.strip())


def read_number(given: Any) -> float:
    """Read `0.811`, `"0,811"`, `"3/4"`, `"75%"` or `"0.811 bits"`."""
    if isinstance(given, tuple):
        raise Unreadable('Python took your comma for a pair. Put the number in quotes: "0,125".')
    if isinstance(given, Real) and not isinstance(given, bool) and math.isfinite(given):
        return float(given)
    if isinstance(given, str) and len(given) < MAX_NUMBER_LENGTH:
        number = _parse_number(given)
        if number is not None:
            return number
    raise Unreadable('This is not a number that I can read. Write it like "0.125" or "1/8".')


def _parse_number(text: str) -> float | None:
    text = re.sub("[−–]", "-", text.strip().lower())
    match = _NUMBER.fullmatch(_HARMLESS_SPACE.sub("", text))
    if not match:
        return None
    numerator = float(match["numerator"].replace(",", "."))
    denominator = float((match["denominator"] or "1").replace(",", "."))
    if denominator == 0 or not math.isfinite(numerator / denominator):
        return None
    number = numerator / denominator
    return number / 100 if match["percent"] else number


def read_option(given: Any, options: dict[str, str]) -> str:
    """Read `"B"`, `"(b)"` or the option's own words as the key `"b"`."""
    names = {_bare(text): key for key, text in options.items()}
    names |= {_bare(key): key for key in options}
    if not isinstance(given, str | int) or _bare(given) not in names:
        raise Unreadable(f"Write one of these inside the quotes: {', '.join(options)}.")
    return names[_bare(given)]


def _bare(name: Any) -> str:
    """A name without its case, or the spaces, quotes and brackets around it."""
    return str(name).strip(" \t\n().'\"“”‘’").casefold()


def read_tree(given: Any, table: dict[str, list]) -> Any:
    """Read a nested dict or an indented outline, spelling each name as the table does."""
    if isinstance(given, str):
        given = _read_dict(given) if given.lstrip().startswith("{") else _read_outline(given)
    return _respell(given, table, depth=0)


def _read_dict(text: str) -> Any:
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise Unreadable("Check the dict's brackets, and put every name in quotes.") from None


def _read_outline(text: str) -> Any:
    rows = [row.rstrip() for row in text.expandtabs(4).splitlines() if row.strip(" |│")]
    if not rows or len(rows) > MAX_TREE_LINES or max(map(len, rows)) > MAX_LINE_LENGTH:
        raise Unreadable(f"An outline has 1 to {MAX_TREE_LINES} short lines, one for each branch.")
    lines = []
    for row in rows:
        words = row.lstrip(" |│├└─-*•")
        if words:
            lines.append(_Line(len(row) - len(words), words))
    return _subtree(lines, attribute=None)


def _subtree(lines: list[_Line], attribute: str | None) -> Any:
    """The tree in these lines. `attribute` is the test that the line above them announced."""
    if not lines:
        raise Unreadable("A branch leads nowhere. End it in a label, as in `Wind = Weak: Yes`.")
    first, *rest = lines
    if attribute is None and "=" not in first.words:  # a label, or an attribute on its own line
        name = first.words.rstrip(":?")
        return _subtree(rest, name) if rest else name
    branches: dict[str, Any] = {}
    for line, below in _branches(lines):
        match = _BRANCH.fullmatch(line.words)
        assert match  # any line fits, as a value alone
        tested, value, then = match.group("attribute", "value", "then")
        attribute = attribute or tested
        other_attribute = tested and _bare(tested) != _bare(attribute)
        repeated = _bare(value) in map(_bare, branches)
        if other_attribute or repeated:
            raise Unreadable(
                f"`{line.words}` does not fit: lines at one indent are the different values of one "
                "attribute. Indent a further test under its branch."
            )
        is_leaf = then and not below
        branches[value] = then if is_leaf else _subtree(below, then or None)
    return {attribute: branches}


def _branches(lines: list[_Line]) -> list[tuple[_Line, list[_Line]]]:
    """Each line that is indented no further than the first, with the lines under it."""
    branches: list[tuple[_Line, list[_Line]]] = []
    for line in lines:
        if line.indent <= lines[0].indent:
            below: list[_Line] = []
            branches.append((line, below))
        else:
            below.append(line)
    return branches


def _respell(tree: Any, table: dict[str, list], depth: int) -> Any:
    if isinstance(tree, str | int):
        return _spelling(tree, [value for column in table.values() for value in column])
    if not is_test(tree) or depth > MAX_TREE_DEPTH:
        raise Unreadable("A tree is an outline, a label or `{attribute: {value: subtree, ...}}`.")
    [(name, branches)] = tree.items()
    attribute = _spelling(name, table)
    values = table.get(attribute, [])
    subtrees = {
        _spelling(value, values): _respell(child, table, depth + 1)
        for value, child in branches.items()
    }
    return {attribute: subtrees}


def _spelling(name: Any, known: Any) -> Any:
    return next((word for word in known if _bare(word) == _bare(name)), str(name))


def is_test(tree: Any) -> bool:
    """Whether `tree` has the shape `{attribute: {value: subtree, ...}}`."""
    if not isinstance(tree, dict) or len(tree) != 1:
        return False
    [branches] = tree.values()
    return isinstance(branches, dict) and bool(branches)


def outline(tree: Any, indent: str = "") -> str:
    """Write a nested dict the way that `read_tree` reads it."""
    if not is_test(tree):
        return f"{tree}\n"
    [(attribute, branches)] = tree.items()
    text = ""
    for value, child in branches.items():
        separator = "\n" if is_test(child) else ": "
        text += f"{indent}{attribute} = {value}{separator}{outline(child, indent + '    ')}"
    return text
