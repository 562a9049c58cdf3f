"""Checking the tables and columns that people pass, and numbering their values."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar

from .checks import unknown

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
TIMES = ("date", "datetime", "datetime64", "timedelta", "timedelta64")


def is_numeric(values: pd.Series) -> bool:
    """Whether a column could be cut. Times could, so `as_numbers` asks to convert them."""
    return infer_dtype(as_array(values)) in NUMBERS + TIMES


def as_numbers(values: pd.Series) -> np.ndarray:
    if values.dtype.kind in "mMO" and infer_dtype(values) in TIMES:
        raise ValueError(f"Column {values.name!r} holds times. Make them numbers, such as days.")
    try:
        is_plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf"
        gaps: Any = {} if is_plain else {"na_value": np.nan}  # looking for gaps takes time
        numbers = values.to_numpy(dtype=float, **gaps)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {values.name!r} must hold numbers: {error}.") from None
    if np.isinf(numbers).any():
        raise ValueError(f"Column {values.name!r} holds infinity. Replace it, or make it missing.")
    return numbers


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


def select(table: Any, attributes: Iterable[Hashable], target: Hashable) -> pd.DataFrame:
    """A new table of these columns alone."""
    table = as_table(table)
    if isinstance(attributes, str):
        attributes = [attributes]
    return pd.DataFrame({name: column(table, name).array for name in [*attributes, target]})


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
    if isinstance(values, np.ndarray) and values.dtype == bool and 0 < values.sum() < len(values):
        return values.astype(np.intp), [False, True]
    codes, distinct = pd.factorize(values)
    found = [v.item() if isinstance(v, np.generic) else v for v in distinct.tolist()]
    order = sorted(range(len(found)), key=lambda i: sort_key(found[i]))
    renumbered = np.full(len(found) + 1, -1)  # the extra last place keeps -1 as -1
    renumbered[order] = np.arange(len(found))
    return renumbered[codes], [found[i] for i in order]


def respell(values: list[Any], known: set[Any]) -> list[Any]:
    """Each value as it was known in training: one file may hold '2' where another holds 2.0."""
    texts = {_spelling(value): value for value in known if isinstance(value, str)}
    others = {_spelling(value): value for value in known if not isinstance(value, str)}

    def as_known(value: Any) -> Any:
        twins = others if isinstance(value, str) else texts
        return twins.get(_spelling(value), value)

    return [value if value in known else as_known(value) for value in values]


def _spelling(value: Any) -> str:
    return str(value).removesuffix(".0")


def sort_key(value: Any) -> tuple[int, Any]:
    """The one order of values and classes: numbers first, then text."""
    return (0, value) if isinstance(value, int | float | np.number) else (1, str(value))


def read_labels(labels: Any) -> tuple[np.ndarray, list[Any]]:
    """Each row's class number, and the classes."""
    y, classes = encode(labels)
    _check_target(missing=y < 0)
    return y, classes


def read_quantities(quantities: pd.Series) -> np.ndarray:
    """The target of a regression."""
    y = as_numbers(quantities).copy()
    _check_target(missing=np.isnan(y))
    return y


def _check_target(missing: np.ndarray) -> None:
    if len(missing) == 0:
        raise ValueError("There are no rows. Check any filter that made this table or column.")
    if n_missing := np.count_nonzero(missing):
        raise ValueError(f"The target is missing in {n_missing} rows. Drop them with dropna.")


def class_counts(labels: Any) -> np.ndarray:
    """The number of rows of each class."""
    y, _ = read_labels(labels)
    return np.bincount(y)


def group_sizes(table: Any, attribute: Hashable) -> np.ndarray:
    """The number of rows with a missing value, and then with each value."""
    codes, _ = encode(column(as_table(table), attribute))
    return np.bincount(codes + 1)


class CrossCount(NamedTuple):
    children: np.ndarray  # [value, class]: the rows whose value is known
    n_rows: int  # with the others too
    values: list[Any]
    classes: list[Any]


def cross_count(table: Any, attribute: Hashable, target: Hashable) -> CrossCount:
    """Count the rows by value and class."""
    table = as_table(table)
    codes, values = encode(column(table, attribute))
    y, classes = read_labels(column(table, target))
    cells = (codes + 1) * len(classes) + y  # missing values come first
    counts = np.bincount(cells, minlength=(len(values) + 1) * len(classes))
    children = counts.reshape(-1, len(classes))[1:]
    return CrossCount(children, len(y), values, classes)
