"""Saying plainly why a file that a person edited is not TOML."""

import re

TWICE = re.compile(r"Cannot declare .* twice")
LINE = re.compile(r"at line (\d+)")


def explained(error: ValueError, text: str) -> str:
    """It ends with the next step."""
    lines = text.rstrip("\n").split("\n")
    found = LINE.search(str(error))
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1].strip()
    if TWICE.match(str(error)):
        return (
            f"line {number} is a second {line}. Move the lines under it to under the first one, "
            "and delete this heading."
        )
    if str(error).startswith("Cannot overwrite"):
        return f"line {number}, {line}, sets what an earlier line has set. Keep one of them."
    there = f" That line is: {line}" if found else ""
    return f"{error}.{there}\nMend it. In TOML a line is name = value, and a text is in quotes."
