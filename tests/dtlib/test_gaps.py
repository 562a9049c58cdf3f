"""Missing values cost a tree neither its size nor the machine's memory."""

import numpy as np
import pandas as pd
import pytest

from dtlib import datasets, grow
from dtlib.growing import layers

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("method", ["id3", "c45", "cart", "oblivious", "random"])
@pytest.mark.parametrize("gaps", [1, 20, 300])
def test_gaps_in_a_column_that_decides_everything_add_no_leaf(method, gaps):
    rng = np.random.default_rng(gaps)
    x = rng.permutation(1000) // (500 if method == "id3" else 1) * 1.0
    table = pd.DataFrame({"x": x, "y": x > np.median(x)})
    table.loc[rng.choice(1000, gaps, replace=False), "x"] = np.nan
    assert grow(table, "y", method).n_leaves == 2
    assert grow(table.astype(float), "y", method, criterion="variance").n_leaves == 2


@pytest.mark.parametrize("dropped", [[], ["island", "sex", "year"]])
def test_two_unmeasured_penguins_add_no_leaf(dropped):
    table = datasets.penguins().drop(columns=dropped)
    measured = table.dropna(subset="body_mass_g")
    assert grow(table, "species", "cart").n_leaves == grow(measured, "species", "cart").n_leaves


def test_rows_that_multiply_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(layers, "MAX_COPIES", 5000)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(2000, 6))).mask(rng.random((2000, 6)) < 0.3)
    table["y"] = rng.random(2000) < 0.5
    assert grow(table, "y", "cart", max_depth=3).depth == 3
    with pytest.raises(ValueError, match="Rows with gaps .* Set max_depth"):
        grow(table, "y", "cart")
