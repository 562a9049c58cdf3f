"""Who needs attention after grading: one group for each cause, with the command that settles it."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from autograde.model.advice import quoted
from autograde.model.marks import Result
from autograde.model.names import Cause, Flag, Status
from autograde.records.roster import Student
from autograde.reports.causes import for_staff

MOST_NAMED = 8
Notes = dict[str, str]  # by student: their own sentence


class Concern(Struct, frozen=True):
    heading: str
    advice: str = ""  # `{students}` names them all, `{student}` the first


BY_A_MARKER = "dtcourse review {level}"
ON_A_PAGE = f"{BY_A_MARKER}  # or dtcourse sheets {{level}}"
SETTLED_BY = {
    Cause.WHICH_HAND_IN: "dtcourse groups {level}  # which lists the hand-ins to choose from",
    Cause.OWN_MARK: "dtcourse groups {level}  # which lists those marks; then override --alone",
    Cause.WHICH_PAPER: "dtcourse accept {level} {students}  # or reject",
    Cause.WHOSE_PAPER: (
        "dtcourse review {level}  # see whose paper it is. In a wrong row, type clear as the "
        "version. In a right one, type the paper's code with ! after it"
    ),
    Cause.WHICH_VERSION: "dtcourse review {level}  # mend the version, or confirm it as in A!",
    Cause.NOT_TYPED: "dtcourse review {level}  # type it in: - if blank, -- if the rest is too",
    Cause.TYPED_UNREAD: "dtcourse review {level}  # type it again, or give a mark with `override`",
    Cause.MISSING_PACKAGE: (
        f"{BY_A_MARKER}  # or install it, and grade. For a container, list it in course.toml, "
        'as packages = ["NAME"] under [container]'
    ),
    Cause.OTHER_VERSION: (
        f"{BY_A_MARKER}  # or pip install LIBRARY==VERSION, with the notebook's version or else "
        "Colab's, and grade. Marks that this settles stay when you change back"
    ),
    Cause.DENIED: (
        f"{BY_A_MARKER}  # or open its folder in course.toml, as "
        'readable = ["FOLDER"] under [limits], and grade. A container has the programs of its base'
    ),
    Cause.NOT_REACHED: f"{BY_A_MARKER}  # or raise the limit, and grade",
    Cause.BAD_TEST: "dtcourse grade {level}  # once the test is mended",
    Cause.RUBRIC_CHANGED: (
        "dtcourse review {level}  # or if only words changed, dtcourse marks {level} --reworded"
    ),
    Cause.NOT_ON_PAPER: "dtcourse sheets {level}  # as there is no answer for a page to show",
}
WITH_DETAIL = {Cause.WHICH_PAPER, Cause.MISSING_PACKAGE, Cause.DENIED, Cause.BAD_TEST}
WITH_DETAIL |= {Cause.WHICH_VERSION, Cause.NOT_TYPED, Cause.TYPED_UNREAD, Cause.OTHER_VERSION}
BOX_BY_BOX = (Cause.NOT_TYPED, Cause.TYPED_UNREAD)  # every sentence is told, not just the first
PENDING = {
    cause: Concern(f"Pending: {for_staff(cause)}", SETTLED_BY.get(cause, ON_A_PAGE))
    for cause in Cause
}
FLAGGED = {flag: Concern(flag.heading, flag.advice) for flag in Flag if flag.heading}
MISSING = Concern("Nothing was handed in")
NO_PAPER = (Flag.NOT_TYPED, Flag.ABSENT)  # what an exam has in place of MISSING
REPAIRED = Concern("Repaired")


def lines(level: str, results: list[Result], students: dict[str, Student]) -> Iterator[str]:
    """No line is wrapped, so that each command can be pasted."""
    for concern, notes in groups(results).items():
        yield f"{concern.heading} ({len(notes)})"
        yield from (f"    {line}" for line in _who(notes, students))
        if concern.advice:
            yield f"    → {advice(concern, level, notes)}"


def groups(results: list[Result]) -> dict[Concern, Notes]:
    """The most pressing concern comes first."""
    found = defaultdict[Concern, Notes](dict)
    for result in results:
        for concern, note in _concerns(result):
            found[concern].setdefault(result.student, note)
    in_order = [*PENDING.values(), *FLAGGED.values(), MISSING, REPAIRED]
    return {concern: found[concern] for concern in in_order if concern in found}


def advice(concern: Concern, level: str, notes: Notes) -> str:
    first = quoted(next(iter(notes)))
    everyone = "--all" if len(notes) > 1 else first
    return concern.advice.format(level=quoted(level), student=first, students=everyone)


def _concerns(result: Result) -> Iterator[tuple[Concern, str]]:
    for cause in dict.fromkeys(mark.cause for mark in result.marks.values() if mark.cause):
        yield PENDING[cause], _detail(result, cause)
    is_held = any(mark.cause == Cause.DENIED for mark in result.marks.values())
    for flag, why in result.flags.items():
        if flag in FLAGGED and not (flag == Flag.DENIED and is_held):
            yield FLAGGED[flag], why
    if result.status == Status.MISSING and result.flags.keys().isdisjoint(NO_PAPER):
        yield MISSING, ""
    if result.repairs:
        yield REPAIRED, " ".join(result.repairs)


def _detail(result: Result, cause: Cause) -> str:
    if cause == Cause.WHOSE_PAPER:
        return result.flags[Flag.WHOSE_PAPER]
    awaited = (mark.awaits for mark in result.marks.values() if mark.awaits)
    details = [pending.detail for pending in awaited if pending.cause == cause]
    if cause in BOX_BY_BOX:
        return " ".join(filter(None, details))
    return details[0] if cause in WITH_DETAIL else ""


def _who(notes: Notes, students: dict[str, Student]) -> Iterator[str]:
    """Students with the same sentence share a line."""
    alike = defaultdict[str, list[str]](list)
    for student, note in list(notes.items())[:MOST_NAMED]:
        name = students[student].name
        alike[note].append(f"{name} ({student})" if name else student)
    for note, who in alike.items():
        line = f"{'; '.join(who)}: {note}" if note else "; ".join(who)
        yield " ".join(line.split())
    if len(notes) > MOST_NAMED:
        yield f"and {len(notes) - MOST_NAMED} more, in the report"
