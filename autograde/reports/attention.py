"""Who needs attention after grading: one group for each cause, with the command that settles it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograde.model.advice import command
from autograde.model.marks import Result
from autograde.model.names import Cause, Flag, Status
from autograde.records.roster import Student
from autograde.reports.causes import for_staff

MOST_NAMED = 8


@dataclass(frozen=True)
class Concern:
    why: str
    verb: str = ""  # the command that settles it
    advice: str = "{}"  # with a place for that command
    by_student: bool = False  # whether the command names the students
    detailed: bool = True  # whether each student's own sentence says more than `why`


def _pending(cause: Cause, verb: str = "sheets", advice: str = "{}", **how: bool) -> Concern:
    return Concern(f"Pending: {for_staff(cause)}", verb, advice, **how)


PENDING = {cause: _pending(cause, detailed=cause == Cause.DENIED) for cause in Cause} | {
    Cause.WHICH_PAPER: _pending(Cause.WHICH_PAPER, "accept", "{}  # or reject", by_student=True),
    Cause.MISSING_PACKAGE: _pending(
        Cause.MISSING_PACKAGE, "sheets", "{}  # or supply it, and grade"
    ),
    Cause.BAD_TEST: _pending(Cause.BAD_TEST, "grade", "{}  # once the test is mended"),
}
FLAGGED = {
    Flag.NOT_MARKED: Concern("Not marked: the grader failed", "grade"),
    Flag.UNREADABLE: Concern("Unreadable", advice="Ask for it again."),
    Flag.UNPLACED: Concern("An unplaced file", "collect", "{} DOWNLOAD --assign SENDER=ID"),
    Flag.PASSED_OVER: Concern("A newer attempt is of no use", advice="Ask for it again."),
    Flag.DRAFT: Concern("A draft", advice="Set [drafts] in course.toml.", detailed=False),
    Flag.CLASSMATE_ID: Concern("A classmate's ID", "accept", "{}  # if it was a slip", True),
    Flag.FAULT: Concern("Stopped at a limit", advice="If the work is honest, raise the limit."),
    Flag.NOTEBOOK_MISSING: Concern("A notebook is absent", advice="Ask for it."),
    Flag.TIMESTAMP: Concern("No time of handing in", advice="Mend timestamp.txt."),
    Flag.DENIED: Concern("Refused by the sandbox"),
    Flag.READY_MADE: Concern("A ready-made function"),
    Flag.NO_ID: Concern("No ID was typed", detailed=False),
    Flag.REJECTED_ID: Concern("A rejected ID"),
}
MISSING = Concern("Nothing was handed in", detailed=False)
REPAIRED = Concern("Repaired")


def lines(level: str, results: list[Result], students: dict[str, Student]) -> Iterator[str]:
    """No line is wrapped, so that each command can be pasted."""
    for concern, notes in groups(results).items():
        yield f"{concern.why} ({len(notes)})"
        yield from (f"    {line}" for line in _who(concern, notes, students))
        if step := advice(concern, level, notes):
            yield f"    → {step}"


def groups(results: list[Result]) -> dict[Concern, dict[str, str]]:
    """For each concern, the most pressing first: its students, each with their own sentence."""
    found = defaultdict[Concern, dict[str, str]](dict)
    for result in results:
        for concern, note in _concerns(result):
            found[concern].setdefault(result.student, note)
    return {
        c: found[c] for c in [*PENDING.values(), *FLAGGED.values(), MISSING, REPAIRED] if c in found
    }


def advice(concern: Concern, level: str, notes: dict[str, str]) -> str:
    if not concern.verb:
        return concern.advice.format("").strip()
    named = list(notes)[:1] if concern.by_student else []
    if len(notes) > 1 and concern is PENDING[Cause.WHICH_PAPER]:
        named = ["--all"]
    return concern.advice.format(command(concern.verb, level, *named))


def _concerns(result: Result) -> Iterator[tuple[Concern, str]]:
    causes = [mark.awaits for mark in result.marks.values() if mark.awaits]
    yield from ((PENDING[pending.cause], pending.detail) for pending in causes)
    yield from ((FLAGGED[flag], why) for flag, why in result.flags.items() if flag in FLAGGED)
    if result.status == Status.MISSING:
        yield MISSING, ""
    if result.repairs:
        yield REPAIRED, " ".join(result.repairs)


def _who(concern: Concern, notes: dict[str, str], students: dict[str, Student]) -> list[str]:
    """Students with the same sentence share a line."""
    alike = defaultdict[str, list[str]](list)
    for student, note in list(notes.items())[:MOST_NAMED]:
        name = students[student].name
        alike[note if concern.detailed else ""].append(f"{name} ({student})" if name else student)
    found = ["; ".join(who) + (f": {note}" if note else "") for note, who in alike.items()]
    if len(notes) > MOST_NAMED:
        found.append(f"and {len(notes) - MOST_NAMED} more, in the report")
    return [" ".join(line.split()) for line in found]
