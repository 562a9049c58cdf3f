"""The table of logarithms that a paper carries, for a calculator that has none."""

import math
from functools import cache

from autograde.publish.printing.typesetting import typeset

DECIMALS = 4
# Base 2, exactly as printed. That of a fraction is the difference of two of them.
LOGARITHMS = {n: round(math.log2(n), DECIMALS) for n in range(1, 101)}


@cache
def table_pdf() -> bytes:
    """Papers place it as a picture, since laying it out anew would double the time for a class."""
    rows = [[str(n), f"{value:.{DECIMALS}f}"] for n, value in LOGARITHMS.items()]
    return typeset("logarithms.typ", rows, {})
