"""Saving the rest of a cell from a syntax error in one part of it."""

from autograde.intake.repair import names

MOST_SLIPS = 5


def mended(source: str) -> str:
    """With forgotten closing quotes put in, and other broken statements turned into comments."""
    lines = source.split("\n")
    for _ in range(MOST_SLIPS):
        error = names.syntax_error("\n".join(lines))
        if error is None:
            return "\n".join(lines)
        row = min(error.lineno or 1, len(lines)) - 1
        if error.msg.startswith("unterminated triple"):
            lines.append('"""')
        elif error.msg.startswith("unterminated string") and '= "' in lines[row]:
            lines[row] = lines[row].partition("#")[0].rstrip() + '"'
        else:
            starts = [n for n, line in enumerate(lines) if line[:1] not in " \t#)]}"]
            first = max((n for n in starts if n <= row), default=0)
            last = min((n for n in starts if n > row), default=len(lines))
            lines[first:last] = [f"# {line}" for line in lines[first:last]]
    return source
