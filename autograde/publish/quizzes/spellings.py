"""Every way to type a right number, for a box that only compares text."""

import math
from collections.abc import Iterator
from decimal import Decimal

from autograde.publish.quizzes.questions import NumberBox

MOST_VALUES = 50  # within a tolerance; a wide one is therefore listed with fewer decimals


def most_decimals(box: NumberBox) -> int:
    """Every right number with up to this many decimals is among the spellings."""
    decimals = 0 if box.is_whole else box.decimals
    while decimals and 2 * box.right.tolerance.scaleb(decimals) > MOST_VALUES:
        decimals -= 1
    return decimals


def spellings(box: NumberBox) -> list[str]:
    """The nearest first. The answer itself may also have more decimals than were asked for."""
    value = box.right.value
    tolerance = box.right.tolerance
    decimals = most_decimals(box)
    least = math.ceil((value - tolerance).scaleb(decimals))
    most = math.floor((value + tolerance).scaleb(decimals))
    numbers = [Decimal(whole).scaleb(-decimals) for whole in range(least, most + 1)]
    numbers.sort(key=lambda number: abs(number - value))
    numbers += [round(value, more) for more in range(decimals + 1, box.decimals + 3)]
    right = (number for number in numbers if abs(number - value) <= tolerance)
    return list(dict.fromkeys(text for number in right for text in _forms(number)))


def _forms(number: Decimal) -> Iterator[str]:
    """0.500 is also 0.50, 0.5, .5 and 0,5."""
    text = f"{number + 0:f}"  # the sum turns -0.000 into 0.000
    while "." in text:
        yield text
        yield text.replace(".", ",")
        if abs(number) < 1:
            yield text.replace("0.", ".", 1)
        if not text.endswith("0"):
            return
        text = text[:-1].removesuffix(".")
    yield text
