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
            _comment_out(lines, row)
    return source


def _comment_out(lines: list[str], row: int) -> None:
    """Turn the whole top-level statement that has this row into comments."""
    starts = [place for place, line in enumerate(lines) if line[:1] not in " \t#)]}"]
    first = max((start for start in starts if start <= row), default=0)
    end = min((start for start in starts if start > row), default=len(lines))
    lines[first:end] = [f"# {line}" for line in lines[first:end]]
