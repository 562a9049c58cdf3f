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

TABLE = """
    `table` is a DataFrame with at least one row, no missing values and any index. The column
    named by `target` may stand anywhere, and holds 1 to 5 classes: strings or whole numbers.
"""
EXACT = "Do not round: the result must be right to within 0.0001."
TENNIS = "dtlib.datasets.play_tennis()"


def paragraphs(*texts: str) -> str:
    return "\n\n".join(" ".join(dedent(text).split()) for text in texts)


def calls(name: str, *arguments: str) -> dict[str, tuple]:
    """Visible examples from their text, so that a label cannot differ from its input."""
    scope = {"pd": pd, "dtlib": dtlib}
    return {f"`{name}({text})`": eval(f"({text},)", scope) for text in arguments}


def known(*methods: Callable[..., Any]) -> list[Mistake]:
    """Each function makes the mistake that it is named for, and its docstring is the hint.

    A further form of a mistake has its name, two underscores and a word, and needs no docstring.
    """
    names = [method.__name__.partition("__")[0].replace("_", "-") for method in methods]
    hints = [paragraphs(inspect.getdoc(methods[names.index(name)]) or "") for name in names]
    return list(map(Mistake, names, hints, methods))
