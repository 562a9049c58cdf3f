"""Noticing a paper whose answers fit another version than the one that was typed."""

import math
from collections.abc import Callable, Sequence
from functools import cache

from autograde.model.marks import Mark
from dtlesson.variants import StepKey, Variant
from dtlesson.verdicts import agrees, matching, read_step

# How many times likelier an answer is from a student who saw these numbers than from one who
# did not. A wrong answer that nothing explains counts 1.
RIGHT_NUMBER = 40
KNOWN_MISTAKE = 5
TO_THE_DECIMAL = 5  # times as much, for either of those if it is far within the tolerance
RIGHT_OPTION = 4
RIGHT_NODE = 3
NAMES_NOT_ON_PAPER = 1 / 30
SURE = 10  # the odds that another version needs, for each one that might have fitted by luck

Places = dict[str, int]  # of one version's variants, by question
Odds = Callable[[str, int], float]  # for a question and a variant's place


def better_version(
    odds: Odds, questions: Sequence[str], versions: dict[str, Places], typed: str
) -> str | None:
    """The version that fits far better than the typed one. If none is typed: than any other."""
    known = cache(odds)
    fit = {
        version: math.prod(known(question, places[question]) for question in questions)
        for version, places in versions.items()
    }
    best = max(fit, key=fit.__getitem__)
    others = [fit[version] for version in fit if version != best]
    rival = fit[typed] if typed in fit else max(others, default=0)
    return best if best != typed and fit[best] >= SURE * len(others) * rival else None


def odds_of_steps(variant: Variant, answers: Sequence[str]) -> float:
    return math.prod(map(_odds_of_step, variant["steps"], answers))


def odds_of_tree(variant: Variant, text: str, judged: Callable[[], Mark]) -> float:
    """Judging is slow, so it is skipped where the table has nothing like the root's name."""
    root = "".join(filter(str.isalnum, text.casefold()))[:2]
    has_root = any(name.casefold().startswith(root) for name in variant["numbers"]["table"])
    if not (has_root and (mark := judged()).parts):
        return NAMES_NOT_ON_PAPER
    return RIGHT_NODE ** sum(part["credit"] == 1 for part in mark.parts)


def _odds_of_step(step: StepKey, text: str) -> float:
    value = read_step(step, text).value if text else None
    if value is None:
        return NAMES_NOT_ON_PAPER if text else 1
    is_right = agrees(value, step["value"], step["tolerance"])
    if "options" in step or value == round(value):  # one of a few likely answers
        return RIGHT_OPTION if is_right else 1
    meant = [step["value"]] if is_right else [known["value"] for known in matching(step, value)]
    if not meant:
        return 1
    odds = RIGHT_NUMBER if is_right else KNOWN_MISTAKE
    is_exact = any(agrees(value, one, step["tolerance"] / 4) for one in meant)
    return odds * TO_THE_DECIMAL if is_exact else odds
