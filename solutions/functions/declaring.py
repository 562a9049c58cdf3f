"""What the declarations of the code exercises have in common."""

import inspect
from collections.abc import Callable
from textwrap import dedent
from typing import Any

import pandas as pd

import dtlib
from autograde.exercises import Mistake

# A ready-made function is refused however it is reached, so naming one covers all its callers.
LEARNERS = [
    "dtlib.grow",
    "sklearn.tree._classes.BaseDecisionTree._fit",
]
MUTUAL_INFORMATION = "sklearn.metrics.mutual_info_score"

INDEX = "Its index repeats no label, but need not count from 0."
CLASSES = "1 to 5 classes: strings, or whole numbers of either sign"
TABLE = f"""
    `table` is a DataFrame with at least one row and no missing values. {INDEX} The column named
    by `target` may stand anywhere, and holds {CLASSES}.
"""
EXACT = "Do not round: the result must be right to within 0.0001."
TENNIS = "dtlib.datasets.play_tennis()"
# For an example of what `TABLE` allows. Column b has only one value.
UNUSUAL = (
    "pd.DataFrame({'y': [0, 0, -1, 7], 'a': [0, 0, 5, 5], 'b': ['k'] * 4}, index=[9, 4, 6, 2])"
)
SIGNATURES = {
    "entropy": "entropy(labels)",
    "information_gain": "information_gain(table, attribute, target)",
    "best_attribute": "best_attribute(table, attributes, target)",
    "split_info": "split_info(table, attribute)",
}


def spelt_out(*supplied: str, own: str = "") -> dict[str, str]:
    """A `paper_wording` with the parameters of other functions, which a student cannot look up."""
    wording = {f"`{name}`": f"`{SIGNATURES[name]}`" for name in supplied}
    if own:
        wording[f"your `{own}`; a slip in it is not charged twice"] = f"`{SIGNATURES[own]}`"
    return wording


def paragraphs(*texts: str) -> str:
    return "\n\n".join(" ".join(dedent(text).split()) for text in texts)


def calls(name: str, *arguments: str) -> dict[str, tuple]:
    """Visible examples from their text, so that a label cannot differ from its input."""
    scope = {"pd": pd, "dtlib": dtlib}
    return {f"`{name}({text})`": eval(f"({text},)", scope) for text in arguments}


def known(*methods: Callable[..., Any], taught_with: str = "") -> list[Mistake]:
    """Each function makes the mistake that it is named for.

    Its docstring's first sentence says what the student's code does, and the rest is the hint.
    A further form of a mistake has its name, two underscores and a word, and needs no docstring.
    """
    names = [method.__name__.partition("__")[0].replace("_", "-") for method in methods]
    mistakes = []
    for name, method in zip(names, methods, strict=True):
        words = paragraphs(inspect.getdoc(methods[names.index(name)]) or "")
        deed, _, hint = words.partition(". ")
        mistakes.append(Mistake(name, hint, method, sentence=f"{deed}.", taught_with=taught_with))
    return mistakes


def has_a_row(rows: pd.Series | pd.DataFrame, *_: Any) -> bool:
    """All that most prompts ask of a part of an input."""
    return len(rows) > 0
