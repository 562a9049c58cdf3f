"""The `ref` of a sheet's row: all that the marker saw, whatever a spreadsheet does to the rest."""

import hashlib
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Ref:
    about: str  # the answer
    saved: float | None = None  # the mark that it had
    whose: str = ""  # the student and the exercise
    out_of: float | None = None
    edition: str = ""  # when the sheet was made, so that a fresh row is never taken for one read
    shown: float | None = None  # in the column of the saved mark
    said: str = ""  # a digest of the saved comment

    def __str__(self) -> str:
        return "/".join("" if part is None else str(part) for part in vars(self).values())


def parse(text: str) -> Ref:
    """A sheet of format 1 has only the first one or two parts."""
    about, saved, whose, out_of, edition, shown, said, *_ = text.split("/") + [""] * 6
    try:
        return Ref(about, _number(saved), whose, _number(out_of), edition, _number(shown), said)
    except ValueError:
        return Ref("")


def whose(student: str, exercise: str) -> str:
    return hashlib.sha256(ascii((student, exercise)).encode()).hexdigest()[:10]


def digest_of_comment(text: str) -> str:
    """Of its ASCII letters and digits, which survive any way of saving a sheet."""
    return hashlib.sha256(re.sub("[^A-Za-z0-9]", "", text).encode()).hexdigest()[:4]


def _number(text: str) -> float | None:
    return float(text) if text else None
