"""ID3, C4.5, CART and their relatives, each as settings of the one grower."""

from dataclasses import dataclass, replace
from math import inf
from numbers import Integral, Real
from typing import Any

from .checks import unknown

EPSILON = 1e-6  # C4.5 takes weights and gains that differ by less than this to be equal


@dataclass(frozen=True)
class Method:
    """Every field is also an option of `grow`."""

    criterion: str = "gain"  # or "gain_ratio", "gini", "variance"
    thresholds: bool = True  # cut a numeric column in two, rather than branch on each value
    binary: bool = False  # test a nominal column for one value against the rest
    c45_rules: bool = False  # charge for thresholds, and undo splits that correct no error
    oblivious: bool = False  # test one attribute at all nodes of the same depth
    max_features: int | None = None  # let only this many random attributes compete at a node
    seed: int = 0
    max_depth: int | None = None
    min_samples_split: int = 2  # the rows that a node needs in order to split
    min_samples_leaf: int = 1  # the rows that at least two of its branches must get
    min_gain: float = 0.0  # split only above this gain; if negative, even at no gain
    prune: bool = False  # C4.5's pessimistic pruning
    ccp_alpha: float = 0.0  # cost-complexity pruning: the price of a leaf

    @property
    def regression(self) -> bool:
        return self.criterion == "variance"

    @property
    def tolerance(self) -> float:
        """Scores that lie this close are tied, and the earlier candidate wins."""
        return EPSILON if self.c45_rules else 1e-12


METHODS = {
    "id3": Method(thresholds=False),
    "c45": Method("gain_ratio", c45_rules=True, min_samples_leaf=2, min_gain=-inf, prune=True),
    "cart": Method("gini", binary=True, min_gain=-inf),
    "oblivious": Method(oblivious=True),
    "random": Method(max_features=1, min_gain=-inf),
}
DEFAULTS = vars(Method())
CRITERIA = ["gain", "gain_ratio", "gini", "variance"]
# The least value of each numeric option, where that is not 0.
LEAST = {"max_features": 1, "min_samples_split": 1, "min_samples_leaf": 1, "min_gain": -inf}


def configure(name: str, options: dict[str, Any]) -> Method:
    """The named method, with the options that are not None in place of its defaults."""
    if str(name) not in METHODS:
        raise ValueError(unknown("method", name, METHODS))
    options = {option: value for option, value in options.items() if value is not None}
    for option, value in options.items():
        check_option(option, value)
    if options.get("criterion") in ("gini", "variance"):
        options.setdefault("c45_rules", False)  # C4.5's rules are in bits
    if options.get("criterion") == "variance":
        if options.get("prune"):
            raise ValueError("prune=True counts wrong classes. For regression, use ccp_alpha.")
        options["prune"] = False
    return replace(METHODS[name], **options)


def check_option(option: str, value: Any) -> None:
    if option not in DEFAULTS:
        raise TypeError(unknown("option", option, DEFAULTS))
    if option == "criterion":
        if value not in CRITERIA:
            raise ValueError(unknown("criterion", value, CRITERIA))
    elif isinstance(DEFAULTS[option], bool):
        if value not in (True, False):
            raise ValueError(f"{option} must be True or False, not {value!r}.")
    elif isinstance(DEFAULTS[option], float):
        _check_number(option, value, Real, "number")
    else:
        _check_number(option, value, Integral, "whole number")


def _check_number(option: str, value: Any, kind: Any, noun: str) -> None:
    least = LEAST.get(option, 0)
    if not (isinstance(value, kind) and float(value) >= least):
        raise ValueError(f"{option} must be a {noun} of at least {least}, not {value!r}.")
