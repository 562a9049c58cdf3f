"""How well a row of numbers tells a student who can do the work from one who cannot."""

from statistics import median_low

from autograde.exercises.number import FLOAT_ERROR
from autograde.publish.drawing import Row
from dtlesson.chains import judge_step
from dtlesson.variants import StepKey, Variant

ROUND_GUESSES = (0.0, 0.5, 1.0)


def rewards_a_guess(row: Row) -> bool:
    """Whether a round number that is not the answer earns anything, even as rounded too early."""
    steps = [step for variant in row.values() for step in variant.get("steps", [])]
    return any(_is_guessable(step) for step in steps if "options" not in step)


def _is_guessable(step: StepKey) -> bool:
    if any(abs(step["value"] - guess) <= FLOAT_ERROR for guess in ROUND_GUESSES):
        return False
    return any(judge_step(step, guess).credit for guess in ROUND_GUESSES)


def hiding_mistakes(rows: list[Row]) -> set[int]:
    """The places of the rows that show fewer known mistakes than most do.

    On such a row, some wrong method leads to the right answer.
    """
    shown = [sum(map(_mistakes_shown, row.values())) for row in rows]
    usual = median_low(shown or [0])
    return {place for place, count in enumerate(shown) if count < usual}


def _mistakes_shown(variant: Variant) -> int:
    known = [one for part in variant.get("steps", [variant]) for one in part.get("mistakes", [])]
    return len({one["name"] for one in known if not one.get("faint")})
