"""Reading a typed answer. An answer that cannot be read is not yet a wrong one."""

import ast
import math
import re
from numbers import Real
from typing import Any

MAX_TREE_LINES = 200
_DECIMAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_NUMBER = re.compile(
    rf"[=≈~]?({_DECIMAL})(?:/({_DECIMAL}))?(%)?(?:bits?|nats?|g|grams?|mm|km|rows?|leaves)?\.?"
)
_BRANCH = re.compile(r"(?:(.+?)\s*==?\s*)?(.+?)\s*(?:(?::|-+>|→)\s*(.*?)\s*(?:\([^()]*\))?)?")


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
    text = given.strip().lower() if isinstance(given, str) and len(given) < 100 else ""
    match = _NUMBER.fullmatch(re.sub(r"(?<!\d)\s|\s(?![\d\s])", "", re.sub("[−–]", "-", text)))
    if match:
        above, below = (float((part or "1").replace(",", ".")) for part in match.group(1, 2))
        if below and math.isfinite(above / below):
            return above / below / (100 if match[3] else 1)
    raise Unreadable('This is not a number that I can read. Write it like "0.125" or "1/8".')


def read_option(given: Any, options: dict[str, str]) -> str:
    """Read `"B"`, `"(b)"` or the option's own words as the key `"b"`."""
    names = {_bare(text): key for key, text in options.items()} | {_bare(k): k for k in options}
    if not isinstance(given, str | int) or _bare(given) not in names:
        raise Unreadable(f"Write one of these inside the quotes: {', '.join(options)}.")
    return names[_bare(given)]


def _bare(name: Any) -> str:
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
    if not rows or len(rows) > MAX_TREE_LINES or max(map(len, rows)) > 200:
        raise Unreadable(f"An outline has 1 to {MAX_TREE_LINES} short lines, one for each branch.")
    lines = [(len(row) - len(words), words) for row in rows if (words := row.lstrip(" |│├└─-*•"))]
    return _subtree(lines, attribute=None)


def _subtree(lines: list[tuple[int, str]], attribute: str | None) -> Any:
    """The tree in these lines. `attribute` is the test that the line above them announced."""
    if not lines:
        raise Unreadable("A branch leads nowhere. End it in a label, as in `Wind = Weak: Yes`.")
    if attribute is None and "=" not in lines[0][1]:
        name = lines[0][1].rstrip(":?")
        return _subtree(lines[1:], name) if lines[1:] else name
    starts = [place for place, (indent, _) in enumerate(lines) if indent <= lines[0][0]]
    branches: dict[str, Any] = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        line, below = lines[start][1], lines[start + 1 : end]
        tested, value, then = _BRANCH.fullmatch(line).groups()  # type: ignore[union-attr]
        attribute = attribute or tested
        if _bare(tested or attribute) != _bare(attribute) or _bare(value) in map(_bare, branches):
            raise Unreadable(
                f"`{line}` does not fit: lines at one indent are the different values of one "
                "attribute. Indent a further test under its branch."
            )
        branches[value] = then if then and not below else _subtree(below, then or None)
    return {attribute: branches}


def _respell(tree: Any, table: dict[str, list], depth: int) -> Any:
    if isinstance(tree, str | int):
        return _spelling(tree, [value for column in table.values() for value in column])
    if not is_test(tree) or depth > 30:
        raise Unreadable("A tree is an outline, a label or `{attribute: {value: subtree, ...}}`.")
    [(name, branches)] = tree.items()
    attribute = _spelling(name, table)
    return {
        attribute: {
            _spelling(value, table.get(attribute, [])): _respell(child, table, depth + 1)
            for value, child in branches.items()
        }
    }


def _spelling(name: Any, known: Any) -> Any:
    return next((word for word in known if _bare(word) == _bare(name)), str(name))


def is_test(tree: Any) -> bool:
    """Whether `tree` has the shape `{attribute: {value: subtree, ...}}`."""
    parts = list(tree.values()) if isinstance(tree, dict) else []
    return len(parts) == 1 and isinstance(parts[0], dict) and bool(parts[0])


def outline(tree: Any, indent: str = "") -> str:
    """Write a nested dict the way that `read_tree` reads it."""
    if not is_test(tree):
        return f"{tree}\n"
    [(attribute, branches)] = tree.items()
    return "".join(
        f"{indent}{attribute} = {value}"
        + ("\n" if is_test(child) else ": ")
        + outline(child, indent + "    ")
        for value, child in branches.items()
    )
