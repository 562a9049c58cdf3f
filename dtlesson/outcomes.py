"""What one call of a student's function gave, as plain JSON."""

from typing import Any, TypedDict

STOPPED = "Stopped"  # the error of code that the grader stopped, or never ran
UNFINISHED = "It did not finish."  # its message, if no better reason is known


class Outcome(TypedDict, total=False):
    """Either a value, or an error with its message."""

    value: Any  # as `values.pack` writes it
    error: str  # the name of the exception's class
    message: str
    line: int  # in its cell, of the student's line that raised the error
    source: str  # that line
    by_position: bool  # whether it asked a Series for a position, as pandas 2 allowed
    where: str  # the same in words, once the grader has found it in the notebook
    undefined: str  # the name of a NameError, once the grader has found that no cell defines it
    is_typed: bool  # whether the grader has found the value, a text, in the notebook


def stopped(reason: str) -> Outcome:
    return Outcome(error=STOPPED, message=reason)
