"""Each shorter way through a large table gives the very tree of the plain way."""

import numpy as np
import pandas as pd
import pytest

from dtlib import grow
from dtlib.growing import many_classes
from dtlib.growing.layers import Data


def table_of(n_values, n_classes, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(0, n_values, (600, 3))).add_prefix("x")
    y = (table["x0"] * n_classes // n_values + rng.integers(0, 3, 600)) % n_classes
    return table.assign(flag=rng.random(600) < 0.5, y=y.astype(str))


@pytest.mark.parametrize("n_values", [4, 40, 10_000])
@pytest.mark.parametrize("options", [{}, {"min_samples_leaf": 7}, {"max_features": 2, "seed": 1}])
@pytest.mark.parametrize("with_gaps", [False, True])
def test_many_classes(monkeypatch, n_values, options, with_gaps):
    table = table_of(n_values, 12, seed=n_values)
    if with_gaps:
        table["x1"] = table["x1"].mask(table.index % 50 == 0)
    used = []
    sides = many_classes.sides
    monkeypatch.setattr(many_classes, "sides", lambda cells: used.append(cells) or sides(cells))
    short = grow(table, "y", "cart", **options)
    assert used or (with_gaps and n_values == 4)
    monkeypatch.setattr(many_classes, "FEWEST_CLASSES", 100)
    plain = grow(table, "y", "cart", **options)
    assert short.root == plain.root


@pytest.mark.parametrize("method", ["id3", "c45", "cart", "oblivious"])
def test_rows_that_repeat(monkeypatch, method):
    table = table_of(3, 3, seed=0)
    short = grow(table, "y", method)
    assert len(short.data.merged_rows.positions) == len(table.drop_duplicates()) < 200
    monkeypatch.setattr(Data, "merged_rows", Data.all_rows)
    assert short.root == grow(table, "y", method).root


@pytest.mark.parametrize("method", ["id3", "c45", "cart"])
def test_a_gap_in_one_row_changes_no_other_rows_prediction(method):
    table = table_of(5, 3, seed=1)
    tree = grow(table, "y", method)
    with_gap = pd.concat([table, table[:1].assign(x0=np.nan)], ignore_index=True)
    assert tree.predict_proba(with_gap)[:-1].equals(tree.predict_proba(table))
