"""Answers are read as people type them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dtlib
from dtlesson.reading import Unreadable, outline, read_number, read_option, read_tree

TENNIS = dtlib.datasets.play_tennis().to_dict("list")
TREE = {
    "Outlook": {
        "Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}},
        "Overcast": "Yes",
        "Rain": {"Wind": {"Weak": "Yes", "Strong": "No"}},
    }
}


@pytest.mark.parametrize(
    "typed",
    [
        0.75,
        "0.75",
        "0,75",
        " .75 ",
        "3/4",
        "3 / 4",
        "75%",
        "7.5e-1",
        "0.75 bits",
        "0.75 g",
        "≈ 0.750",
        "+0,75",
        "1,5/2",
        np.float32(0.75),
        Fraction(3, 4),
    ],
)
def test_ways_to_write_three_quarters(typed):
    assert read_number(typed) == 0.75


@pytest.mark.parametrize("typed", ["-0,811", "−0.811", "- 0.811", "–0.811"])
def test_ways_to_write_a_minus(typed):
    assert read_number(typed) == -0.811


@pytest.mark.parametrize(
    "typed",
    [
        "high",
        "1/0",
        "1 1/2",
        "0.8.1",
        "nan",
        "1e999",
        float("inf"),
        True,
        [1],
        "0.5 or 0.6",
        "9" * 500,
    ],
)
def test_what_is_not_one_number_is_unreadable(typed):
    with pytest.raises(Unreadable, match="Write it like"):
        read_number(typed)


def test_a_bare_decimal_comma_is_asked_for_quotes():
    with pytest.raises(Unreadable, match="quotes"):
        read_number((0, 811))


@given(st.floats(-1e6, 1e6))
def test_a_printed_number_reads_back(number):
    assert read_number(repr(number)) == read_number(repr(number).replace(".", ",")) == number


@pytest.mark.parametrize("typed", ["b", "B", "(b)", " b) ", "B.", "one BIT"])
def test_ways_to_choose(typed):
    assert read_option(typed, {"a": "Zero", "b": "One bit"}) == "b"


@pytest.mark.parametrize("typed", ["c", "a, b", ["b"]])
def test_an_option_that_is_not_offered_lists_those_that_are(typed):
    with pytest.raises(Unreadable, match="a, b"):
        read_option(typed, {"a": "Zero", "b": "One bit"})


@pytest.mark.parametrize(
    "typed",
    [
        TREE,
        str(TREE).lower(),
        outline(TREE),
        outline(TREE).upper().replace("    ", "\t").replace("\n", "\r\n\n"),
        outline(TREE).replace("    ", "|   ").replace(":", " ->").replace("Yes", "Yes (3/0)"),
        "Outlook?\n  Sunny: Humidity\n    High: No\n    Normal: Yes\n  Overcast: Yes\n  Rain\n    Wind\n      - Weak → Yes\n      - Strong → No",
        "Outlook=Sunny:\n Humidity=High:\n  No\n Humidity=Normal:Yes\nOutlook=Overcast:Yes\nOutlook=Rain\n Wind=Weak:Yes\n Wind=Strong:No",
        str(dtlib.grow(dtlib.datasets.play_tennis(), "Play", "id3")),
        dtlib.grow(dtlib.datasets.play_tennis(), "Play", "id3").to_dict(),
    ],
)
def test_ways_to_type_one_tree(typed):
    assert read_tree(typed, TENNIS) == TREE


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Outlook = Sunny\nWind = Weak: Yes", "leads nowhere"),
        ("Outlook = Sunny: No\nWind = Weak: Yes", "does not fit"),
        ("Outlook = Sunny: No\nOutlook = Sunny: Yes", "does not fit"),
        ("Outlook = Sunny: No\nOutlook = sunny: Yes", "does not fit"),
        ("{'Outlook': {Sunny: 'No'}}", "quotes"),
        ({"Outlook": "Sunny"}, "subtree"),
        ("Wind = Weak: Yes\n" * 300, "200"),
    ],
)
def test_an_unreadable_tree_says_why(typed, words):
    with pytest.raises(Unreadable, match=words):
        read_tree(typed, TENNIS)


@given(st.text(" \n|-=:>{}()'aB→?,.1/%e", max_size=40))
def test_any_text_is_read_or_refused_kindly(text):
    for read in (read_number, lambda typed: read_tree(typed, TENNIS)):
        try:
            assert isinstance(read(text), float | str | dict)
        except Unreadable as error:
            assert str(error).endswith(".")
