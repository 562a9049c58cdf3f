"""Which paper a student saw: for each exercise, the ID whose numbers they answered.

What the notebook says comes first. Another of the student's IDs takes its place only if the
answers fit it far better than luck explains, so that trying several gains a guesser nothing.
"""

from collections import Counter
from dataclasses import dataclass, field

from autograde.marking.evidence import Evidence
from autograde.marking.identity import Directory, Ownership
from autograde.model.marks import Pending
from autograde.model.names import Cause, Flag

SURE = 1000  # odds at which another ID is used unasked
LIKELY = 100  # odds at which the instructor is asked
TELLING = 1 / 20  # an answer that fits fewer variants than this points to its paper by itself

OWN_NUMBERS = "so the student's own numbers were used."
EARLIER_ID = "The notebook has another ID now, but answers were made under this one."
ABOUT_ID = {
    Ownership.CLASSMATE: (Flag.CLASSMATE_ID, f"is a classmate's, {OWN_NUMBERS}"),
    Ownership.REJECTED: (Flag.REJECTED_ID, f"was not accepted, {OWN_NUMBERS}"),
    Ownership.UNKNOWN: (
        Flag.UNKNOWN_ID,
        "is not on the roster. The marks for its numbers await the instructor.",
    ),
}
Ids = dict[str, str]  # exercise -> ID


@dataclass(frozen=True)
class Paper:
    ids: Ids  # for each exercise that has several variants
    main: str  # the ID of most of them
    doubts: dict[str, Pending] = field(default_factory=dict)
    flags: dict[Flag, str] = field(default_factory=dict)
    decidable: list[str] = field(default_factory=list)  # what `accept` and `reject` are about


def which_paper(
    student: str,
    claims: dict[str, list[str]],
    evidence: Evidence,
    directory: Directory,
    typed: set[str],
) -> Paper:
    """`claims` has, for each exercise, the IDs that the notebook ties it to, the surest first.

    `typed` has those that `STUDENT_ID` held when the notebook was graded.
    """
    own = directory.own_ids(student)
    claimed = list(dict.fromkeys(name for names in claims.values() for name in names))
    ownerships = {name: directory.ownership(student, name) for name in [*own, *claimed]}
    usable = [name for name, ownership in ownerships.items() if ownership.usable]
    presumed = {e: next((n for n in names if n in usable), own[0]) for e, names in claims.items()}
    presumed |= _right_anyway(presumed, claims, own, evidence)
    ids, rivals = _weigh(presumed, usable, evidence, is_claimed=bool(claimed))
    verdicts = {name: directory.decided_here(student, name) for name in rivals.values()}
    ids |= {exercise: name for exercise, name in rivals.items() if verdicts[name]}
    undecided = {exercise: name for exercise, name in rivals.items() if verdicts[name] is None}

    surest = [
        names[0]
        for exercise, names in claims.items()
        if names and (names[0] in typed or not _is_left_over(exercise, names, ownerships, evidence))
    ]
    used = [*ids.values(), *(name for name in surest if name not in usable)]
    flags = _flags({name: ownerships[name] for name in used}, typed)
    if claims and not claimed:
        flags[Flag.NO_ID] = f"No ID was typed, {OWN_NUMBERS}"
    doubts = {
        exercise: Pending(Cause.WHICH_PAPER, flags[Flag.UNKNOWN_ID])
        for exercise, name in ids.items()
        if ownerships[name] == Ownership.UNKNOWN
    }
    if undecided:
        flags[Flag.OTHER_ID] = _about_rivals(undecided)
        doubts |= dict.fromkeys(undecided, Pending(Cause.WHICH_PAPER, flags[Flag.OTHER_ID]))
    others = [name for name in used if ownerships[name] != Ownership.OWN]
    [(main, _)] = Counter(ids.values() or own).most_common(1)
    return Paper(ids, main, doubts, flags, list(dict.fromkeys([*others, *rivals.values()])))


def _is_left_over(
    exercise: str, names: list[str], ownerships: dict[str, Ownership], evidence: Evidence
) -> bool:
    """Whether a classmate may only have given the same answer before, on a shared computer."""
    own = [name for name in names if ownerships[name] == Ownership.OWN]
    if not own or ownerships[names[0]] != Ownership.CLASSMATE:
        return False
    return evidence.mark(exercise, own[0]).is_full or not _tells(exercise, names[0], evidence)


def _right_anyway(
    presumed: Ids, claims: dict[str, list[str]], own: list[str], evidence: Evidence
) -> Ids:
    """An answer that is right under a mended ID too need not wait for a decision on the typo."""
    return {
        exercise: name
        for exercise, first in presumed.items()
        for name in claims[exercise]
        if first not in own and name in own
        if evidence.mark(exercise, first).is_full and evidence.mark(exercise, name).is_full
    }


def _weigh(
    presumed: Ids, usable: list[str], evidence: Evidence, is_claimed: bool
) -> tuple[Ids, Ids]:
    """The IDs to mark under; and for each exercise that is in doubt, the other ID."""
    answered = {e: name for e, name in presumed.items() if evidence.is_answered(e, name)}
    unexplained = [e for e, name in answered.items() if not evidence.fits(e, name)]
    others = [name for name in usable if any(evidence.fits(e, name) for e in unexplained)]
    if not others:
        return presumed, {}
    odds = {name: evidence.odds(dict.fromkeys(unexplained, name)) for name in others}
    other = max(odds, key=odds.__getitem__)
    in_part = odds[other]
    kept = {e: name for e, name in answered.items() if not evidence.fits(e, other)}
    if any(_tells(e, name, evidence) for e, name in kept.items()):
        if in_part >= SURE:
            return _mixed(presumed, other, evidence)
        return presumed, _lone_rivals(presumed, unexplained, others, evidence)
    whole = evidence.odds(dict.fromkeys(answered, other)) / max(evidence.odds(answered), 1)
    if max(whole, in_part) >= SURE:
        return dict.fromkeys(presumed, other), {}
    chances = len(usable) - 1  # each further ID is another chance of a lucky fit
    if whole >= LIKELY * chances or not is_claimed and _gains(answered, other, evidence):
        return presumed, _differing(presumed, other, evidence)
    return presumed, _lone_rivals(presumed, unexplained, others, evidence)


def _tells(exercise: str, name: str, evidence: Evidence) -> bool:
    return evidence.fits(exercise, name) and evidence.luck(exercise, name) < TELLING


def _mixed(presumed: Ids, other: str, evidence: Evidence) -> tuple[Ids, Ids]:
    """The ID changed midway. An answer that tells little goes with its telling neighbours."""
    order = list(presumed)
    told = {e: n for e in order for n in (other, presumed[e]) if _tells(e, n, evidence)}
    ids: Ids = {}
    rivals: Ids = {}
    for place, exercise in enumerate(order):
        before = [told[e] for e in order[: place + 1] if e in told][-1:]
        after = [told[e] for e in order[place:] if e in told][:1]
        fitting = [n for n in (presumed[exercise], other) if evidence.fits(exercise, n)]
        ids[exercise] = next((n for n in fitting if n in before + after), (before + after)[0])
        if fitting and ids[exercise] not in fitting:
            rivals[exercise] = fitting[0]
    return ids, rivals


def _lone_rivals(
    presumed: Ids, unexplained: list[str], others: list[str], evidence: Evidence
) -> Ids:
    """Answers that are right under an ID that the student also worked under, or in every step."""
    return {
        exercise: name
        for exercise in unexplained
        for name in others
        if (mark := evidence.mark(exercise, name)).is_full
        if name in presumed.values() or len(mark.parts) > 1 and _tells(exercise, name, evidence)
    }


def _gains(answered: Ids, other: str, evidence: Evidence) -> bool:
    theirs = sum(evidence.fits(exercise, other) for exercise in answered)
    return theirs > sum(evidence.fits(exercise, name) for exercise, name in answered.items())


def _differing(presumed: Ids, other: str, evidence: Evidence) -> Ids:
    return {
        exercise: other
        for exercise, name in presumed.items()
        if evidence.mark(exercise, other).score != evidence.mark(exercise, name).score
    }


def _flags(ownerships: dict[str, Ownership], typed: set[str]) -> dict[Flag, str]:
    flags: dict[Flag, str] = {}
    for name, ownership in ownerships.items():
        if ownership in ABOUT_ID:
            flag, words = ABOUT_ID[ownership]
            earlier = "" if name in typed else f" {EARLIER_ID}"
            flags.setdefault(flag, f"The ID {name[:60]!r} {words}{earlier}")
    return flags


def _about_rivals(rivals: Ids) -> str:
    names = " or ".join(repr(name[:60]) for name in dict.fromkeys(rivals.values()))
    return f"Some answers may have been made under the ID {names}. They await the instructor."
