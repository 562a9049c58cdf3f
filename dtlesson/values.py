"""Inputs and results of a function as plain JSON, and whether two results agree."""

import math
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

TOLERANCE = 1e-4


@dataclass(frozen=True)
class AnyOf:
    """An expected result with several right forms, such as a tie."""

    options: list

    def __repr__(self) -> str:
        return " or ".join(map(repr, self.options))


@dataclass(frozen=True)
class Between:
    """Any expected number from `low` up to, but not including, `high`."""

    low: float
    high: float

    def __repr__(self) -> str:
        bounded = math.isfinite(self.low) or math.isfinite(self.high)
        return f"at least {self.low:g} and below {self.high:g}" if bounded else "any number"


@dataclass(frozen=True)
class Other:
    """An object that is not plain data. It equals no right result."""

    text: str

    def __repr__(self) -> str:
        return str(self.text)


def pack(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Real | Decimal):
        return (
            int(value) if isinstance(value, Integral) and abs(int(value)) < 2**63 else float(value)
        )
    if isinstance(value, dict):
        return ["dict", *([pack(key), pack(item)] for key, item in value.items())]
    if isinstance(value, list | tuple):
        return ["list" if isinstance(value, list) else "tuple", *map(pack, value)]
    if isinstance(value, pd.Series):
        return ["series", pack(value.tolist()), pack(value.index.tolist())]
    if isinstance(value, pd.DataFrame):
        return ["table", pack(value.to_dict("list")), pack(value.index.tolist())]
    if isinstance(value, AnyOf | Between):
        return [type(value).__name__, *map(pack, vars(value).values())]
    return ["other", f"an object of type {type(value).__name__}"]


_PLAIN: dict[str, Any] = {
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "other": Other,
}
_TRUSTED = _PLAIN | {"series": pd.Series, "table": pd.DataFrame, "AnyOf": AnyOf, "Between": Between}


def unpack(packed: Any, trusted: bool = True) -> Any:
    """What was packed. Data that is not `trusted` never reaches pandas, nor poses as a tie."""
    if not isinstance(packed, list):
        return packed
    kind, *parts = packed
    if kind == "dict":
        return {unpack(key, trusted): unpack(item, trusted) for key, item in parts}
    if not trusted and kind not in _PLAIN:
        return Other(f"a whole {kind}")
    return _TRUSTED[kind](*(unpack(part, trusted) for part in parts))


def literal(packed: Any) -> str:
    """An expression that rebuilds a packed input; a table has one column a line."""
    if not isinstance(packed, list) or packed[0] not in ("series", "table"):
        return repr(unpack(packed))
    values, index = map(unpack, packed[1:])
    rest = "" if index == list(range(len(index))) else f", index={index}"
    if packed[0] == "series":
        return f"pd.Series({values}{rest})"
    columns = "".join(f"    {name!r}: {column},\n" for name, column in values.items())
    return f"pd.DataFrame({{\n{columns}}}{rest})"


def same(got: Any, expected: Any) -> bool:
    """Whether an unpacked result is the expected one; numbers may differ by `TOLERANCE`."""
    is_number = isinstance(got, int | float) and not isinstance(got, bool)
    if isinstance(expected, AnyOf):
        return any(same(got, option) for option in expected.options)
    if isinstance(expected, Between):
        return is_number and expected.low <= got < expected.high
    if isinstance(expected, dict):
        alike = isinstance(got, dict) and got.keys() == expected.keys()
        return alike and all(same(got[key], expected[key]) for key in expected)
    if isinstance(expected, list | tuple):
        alike = isinstance(got, list | tuple) and len(got) == len(expected)
        return alike and all(map(same, got, expected))
    if is_number and isinstance(expected, int | float):
        both_nan = math.isnan(got) and math.isnan(expected)
        return both_nan or math.isclose(got, expected, abs_tol=TOLERANCE)
    return (
        isinstance(got, str | bool | Other | None)
        and type(got) is type(expected)
        and got == expected
    )
