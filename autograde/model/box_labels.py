"""The names of a paper's boxes, on the paper and wherever it is typed in."""

from string import ascii_lowercase

from dtlesson.variants import StepKey, Variant


def box_labels(number: int, variant: Variant) -> list[str]:
    """What stands beside each step's box in the question of this number: 2a, 2b, or just 2."""
    count = len(variant.get("steps", []))
    if count == 1:
        return [str(number)]
    return [f"{number}{_letters(place)}" for place in range(count)]


def box_words(step: StepKey) -> str:
    """What the box asks for. A notebook's cell is alike for all, so its label has no names."""
    return step.get("paper_label", step["label"])


def _letters(place: int) -> str:
    """a to z, then aa to zz."""
    rounds, letter = divmod(place, len(ascii_lowercase))
    return ascii_lowercase[letter] * (rounds + 1)
