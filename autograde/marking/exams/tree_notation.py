"""A tree on one line: `Cap(Flat: Yes, Domed: Ring(Present: No, Absent: Yes))`."""

import re

from dtlesson.words import Unreadable

EXAMPLE = "Cap(Flat: Yes, Domed: Ring(Present: No, Absent: Yes))"
MARKS = re.compile(r"([();]|(?<!\d),|,(?!\d))")  # the comma of 2,5 divides nothing
ON_ONE_LINE = re.compile(r"[^():=\n{]+\(.*", re.DOTALL)
CUT = ("<", ">", "≤", "≥")
INDENT = "    "


def as_outline(text: str) -> str:
    """As a notebook takes it. An outline, a dict or a lone label stays as it is."""
    if not ON_ONE_LINE.fullmatch(text):
        return text
    lines = []
    tests: list[str] = []  # the attributes whose brackets are open
    *pieces, last = MARKS.split(text)
    for place, (words, mark) in enumerate(zip(pieces[::2], pieces[1::2], strict=True)):
        value, colon, then = (" ".join(part.split()) for part in words.partition(":"))
        if place == 0:
            tests.append(value)
            continue
        if not tests or ((value or mark == "(") and not (value and colon and then)):
            raise _unreadable()
        if value:
            branch = f"{tests[-1]} {value}" if value.startswith(CUT) else f"{tests[-1]} = {value}"
            leaf = "" if mark == "(" else f": {then}"
            lines.append(INDENT * (len(tests) - 1) + branch + leaf)
        if mark == "(":
            tests.append(then)
        elif mark == ")":
            tests.pop()
    if tests or last.strip() or not lines:
        raise _unreadable()
    return "\n".join(lines)


def _unreadable() -> Unreadable:
    return Unreadable(f"Check its brackets and colons. A tree is typed like {EXAMPLE}.")
