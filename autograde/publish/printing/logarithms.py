"""The table of logarithms that a paper carries, for a calculator that has none."""

import math

DECIMALS = 4
# Base 2, exactly as printed. That of a fraction is the difference of two of them.
LOGARITHMS = {n: round(math.log2(n), DECIMALS) for n in range(1, 101)}
