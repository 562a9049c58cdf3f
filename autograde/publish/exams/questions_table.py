"""Changing the questions of `exam.toml` line by line, so that every other edit stays."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from autograde.model.errors import CourseError

HEADING = re.compile(r"\s*\[\s*questions\s*\]\s*(#.*)?")
LINE = re.compile(r"""\s*(?P<off>#\s*)?(?P<line>(["'])(?P<source>[^"']+)\3\s*=\s*[\d+].*)""")


def line_for(source: str, points: float) -> str:
    return f"{json.dumps(source, ensure_ascii=False)} = {points:g}"


def with_questions(text: str, wanted: dict[str, float], in_full: Callable[[str], str]) -> str:
    """`wanted` has them in order, with the points for one that the file has never had.

    The line of one that goes becomes a comment, so its points come back with it.
    """
    lines = text.splitlines()
    headings = [place for place, line in enumerate(lines) if HEADING.fullmatch(line)]
    start = headings[-1] + 1 if headings else len(lines)
    asked: dict[str, str] = {}
    retired: dict[str, str] = {}
    others = []
    for line in lines[start:]:
        match = LINE.fullmatch(line)
        if match and (source := _source(match["source"], in_full)):
            (retired if match["off"] else asked)[source] = match["line"]
        else:
            others.append(line)
    known = retired | asked
    new = [known.get(source) or line_for(source, points) for source, points in wanted.items()]
    new += [f"# {line}" for source, line in known.items() if source not in wanted]
    return "\n".join([*lines[:start], *new, *others, ""])


def _source(text: str, in_full: Callable[[str], str]) -> str:
    """Empty for a comment that names no level."""
    with suppress(CourseError):
        return in_full(text)
    return ""
