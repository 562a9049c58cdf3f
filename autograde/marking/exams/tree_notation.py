"""A tree on one line: `Cap(Flat: Yes, Domed: Ring(Present: No, Absent: Yes))`."""

import re

from dtlesson.words import Unreadable, bare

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


def refuse_stray_word(text: str, table: dict[str, list]) -> None:
    """A lone word that is no label, such as a mark in the wrong box, is not judged as a leaf."""
    *_, labels = table.values()
    is_lone = text and set(text).isdisjoint("(:={<>≤≥\n")
    if is_lone and (text[0].isdigit() or bare(text) not in map(bare, labels)):
        raise Unreadable(f"{text[:40]!r} is no tree. If it is a mark, type it in the mark's box.")


def _unreadable() -> Unreadable:
    return Unreadable(f"Check its brackets and colons. A tree is typed like {EXAMPLE}.")
