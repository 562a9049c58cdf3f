"""Inputs and results of a function as plain JSON, and whether two results agree."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

TOLERANCE = 1e-4
LARGEST_ARRAY = 100_000  # items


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
    """A value as JSON: a number, text or None as itself, and anything else as `[kind, *parts]`."""
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Real | Decimal):
        return _pack_number(value)
    if isinstance(value, dict):
        kind = "Counter" if isinstance(value, Counter) else "dict"
        return [kind, *([pack(key), pack(item)] for key, item in value.items())]
    if isinstance(value, list | tuple):
        kind = "list" if isinstance(value, list) else "tuple"
        return [kind, *map(pack, value)]
    if isinstance(value, set | frozenset):  # sorted, since a set's order changes from run to run
        kind = "set" if isinstance(value, set) else "frozenset"
        return [kind, *sorted(map(pack, value), key=repr)]
    if isinstance(value, range):
        return ["range", value.start, value.stop, value.step]
    if type(value) is np.ndarray and value.size <= LARGEST_ARRAY and _is_plain(value.dtype):
        return ["array", str(value.dtype), pack(value.shape), *map(pack, value.ravel().tolist())]
    if isinstance(value, pd.Series):
        return ["series", pack(value.tolist()), pack(value.index.tolist())]
    if isinstance(value, pd.DataFrame):
        return ["table", pack(value.to_dict("list")), pack(value.index.tolist())]
    if isinstance(value, AnyOf | Between):
        return [type(value).__name__, *map(pack, vars(value).values())]
    return ["other", f"an object of type {type(value).__name__}"]


def _pack_number(number: Real | Decimal) -> int | float:
    if isinstance(number, Integral) and abs(int(number)) < 2**63:
        return int(number)
    return float(number)


def _is_plain(dtype: np.dtype) -> bool:
    """Truth values, numbers, short texts or objects."""
    return dtype.kind in "biufUO" and dtype.itemsize <= 1024


def _array(dtype: str, shape: tuple, *items: Any) -> np.ndarray:
    if not _is_plain(np.dtype(dtype)):  # a student's code may have forged it
        raise ValueError(f"an array cannot be of type {dtype}")
    return np.fromiter(items, dtype, len(items)).reshape(shape)


_PLAIN: dict[str, Any] = {
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "frozenset": lambda *items: frozenset(items),
    "range": range,
    "array": _array,
    "other": Other,
}
_TRUSTED = _PLAIN | {"series": pd.Series, "table": pd.DataFrame, "AnyOf": AnyOf, "Between": Between}


def unpack(packed: Any, trusted: bool = True) -> Any:
    """Undo `pack`.

    What a student's code sent is not `trusted`: it may not build a pandas object, nor an `AnyOf`
    or a `Between`, which would pass for several answers at once.
    """
    if not isinstance(packed, list):
        return packed
    kind, *parts = packed
    if kind in ("dict", "Counter"):
        items = {unpack(key, trusted): unpack(item, trusted) for key, item in parts}
        return Counter(items) if kind == "Counter" else items
    if not trusted and kind not in _PLAIN:
        return Other(f"a whole {kind}")
    return _TRUSTED[kind](*(unpack(part, trusted) for part in parts))


def unsendable(packed: Any, as_result: bool = False) -> Iterator[str]:
    """Name each part of a packed value that cannot be sent to a student's function, or back."""
    if not isinstance(packed, list):
        return
    kind, *parts = packed
    if kind == "other":
        yield parts[0]
    elif as_result and kind in ("series", "table"):
        yield f"a pandas {kind}"
    if kind in ("dict", "Counter"):
        parts = [part for pair in parts for part in pair]
    for part in parts:
        yield from unsendable(part, as_result)


def literal(packed: Any) -> str:
    """An expression that rebuilds a packed input; a table has one column a line."""
    kind = packed[0] if isinstance(packed, list) else None
    if kind == "array":
        array = unpack(packed)
        reshape = "" if array.size else f".reshape{array.shape}"
        return f"np.array({array.tolist()}, dtype={packed[1]!r}){reshape}"
    if kind not in ("series", "table"):
        return repr(unpack(packed))
    values, index = map(unpack, packed[1:])
    rest = "" if index == list(range(len(index))) else f", index={index}"
    if kind == "series":
        return f"pd.Series({values}{rest})"
    columns = "".join(f"    {name!r}: {column},\n" for name, column in values.items())
    return f"pd.DataFrame({{\n{columns}}}{rest})"


_Sequence = list | tuple | range | np.ndarray


def _items(sequence: _Sequence) -> Any:
    return sequence.tolist() if isinstance(sequence, np.ndarray) else sequence


def _covers(got: set | frozenset, expected: set | frozenset) -> bool:
    return all(any(same(item, wanted) for item in got) for wanted in expected)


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
    if isinstance(expected, _Sequence):
        alike = isinstance(got, _Sequence) and len(got) == len(expected)
        return alike and all(map(same, _items(got), _items(expected)))
    if isinstance(expected, set | frozenset):
        alike = isinstance(got, set | frozenset) and len(got) == len(expected)
        return alike and _covers(got, expected)
    if is_number and isinstance(expected, int | float):
        both_nan = math.isnan(got) and math.isnan(expected)
        return both_nan or math.isclose(got, expected, abs_tol=TOLERANCE)
    return (
        isinstance(got, str | bool | Other | None)
        and type(got) is type(expected)
        and got == expected
    )
