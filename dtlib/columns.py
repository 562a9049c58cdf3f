"""Reading the columns that people pass, and saying plainly what is wrong with them."""

from collections.abc import Hashable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
TIMES = ("date", "datetime", "datetime64", "timedelta", "timedelta64")


def is_numeric(values: pd.Series) -> bool:
    """Times have an order too, so they count, and `as_numbers` then asks for their unit."""
    return infer_dtype(as_array(values)) in NUMBERS + TIMES


def as_numbers(values: pd.Series) -> np.ndarray:
    if values.dtype.kind in "mMO" and infer_dtype(values) in TIMES:
        raise ValueError(f"Column {values.name!r} holds times. Make them numbers, such as days.")
    try:
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {values.name!r} must hold numbers: {error}.") from None
    if np.isinf(numbers).any():
        raise ValueError(f"Column {values.name!r} holds infinity. Replace it, or make it missing.")
    return numbers


def unknown(kind: str, name: Any, choices: Iterable[Any]) -> str:
    """The message for a name that is not among the choices, with the nearest one."""
    by_text = {str(choice).lower(): choice for choice in choices}
    nearest = get_close_matches(str(name).lower(), by_text, n=1)
    hint = f" Did you mean {by_text[nearest[0]]!r}?" if nearest else ""
    return f"There is no {kind} {name!r}.{hint} Choose from {list(by_text.values())[:30]}."


def as_table(table: Any) -> pd.DataFrame:
    """A DataFrame from itself, a dict of columns, a list of rows, a 2-D array or a single row."""
    if isinstance(table, pd.Series | Mapping) and all(map(is_scalar, dict(table).values())):
        table = [dict(table)]
    if isinstance(table, Mapping | list | tuple | np.ndarray):
        table = pd.DataFrame(table)
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Expected a table, such as a DataFrame, not {type(table).__name__}.")
    if not table.columns.is_unique:
        raise ValueError("Two columns of the table have the same name. Rename or drop one.")
    return table


def column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """The column with this name."""
    if not isinstance(name, Hashable):
        raise TypeError(f"Expected the name of one column, not a {type(name).__name__}.")
    if name not in table.columns:
        raise ValueError(unknown("column", name, table.columns))
    return table[name]


def as_array(values: Any) -> Any:
    """A flat array from a Series, an array or any other collection of single values."""
    if isinstance(values, pd.Series):
        values = values.array
        return np.asarray(values) if isinstance(values, pd.arrays.NumpyExtensionArray) else values
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"Expected a list or a column of labels, not {type(values).__name__}.")
    if getattr(values, "ndim", 1) != 1:
        raise ValueError("Expected one column of labels, such as table['Play'], not a table.")
    return values if hasattr(values, "dtype") else np.fromiter(values, dtype=object)


def encode(values: Any) -> tuple[np.ndarray, list[Any]]:
    """Number the distinct values 0, 1, 2, ...; return each row's number, and the values.

    A missing value is -1. Values come in a categorical's declared order, or else sorted.
    """
    values = as_array(values)
    if isinstance(values, pd.Categorical):
        return values.codes.astype(np.intp), values.categories.tolist()
    codes, distinct = pd.factorize(values)
    found = [v.item() if isinstance(v, np.generic) else v for v in distinct.tolist()]
    order = sorted(range(len(found)), key=lambda i: sort_key(found[i]))
    renumbered = np.full(len(found) + 1, -1)
    renumbered[order] = np.arange(len(found))
    return renumbered[codes], [found[i] for i in order]


def respell(values: list[Any], known: set[Any]) -> list[Any]:
    """Each value as it was known in training: one file may hold '2' where another holds 2.0."""
    twin = {(str(v).removesuffix(".0"), not isinstance(v, str)): v for v in known}
    keys = [(str(v).removesuffix(".0"), isinstance(v, str)) for v in values]
    return [v if v in known else twin.get(key, v) for v, key in zip(values, keys, strict=True)]


def sort_key(value: Any) -> tuple[int, Any]:
    """The one order of values and classes: numbers first, then text."""
    return (0, value) if isinstance(value, int | float | np.number) else (1, str(value))


def read_labels(labels: Any, quantity: bool = False) -> tuple[np.ndarray, list[Any]]:
    """Each row's class number, and the classes; or each row's quantity, and no classes."""
    y, classes = (as_numbers(labels).copy(), []) if quantity else encode(labels)
    if len(y) == 0:
        raise ValueError("There are no rows. Check any filter that made this table or column.")
    if missing := np.count_nonzero(np.isnan(y) if quantity else y < 0):
        raise ValueError(f"The target is missing in {missing} rows. Drop them with dropna.")
    return y, classes
