"""The formulas and the table of logarithms that a paper's calculations need."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from autograde.publish.printing.logarithms import DECIMALS, LOGARITHMS
from autograde.publish.printing.maths import formula
from autograde.publish.printing.paper import Paper, Question
from dtlesson.origins import is_by_hand
from dtlesson.variants import Kind

WITH_LOGARITHMS = r"entrop|\bbits?\b|\bnats?\b|information|gain ratio|split info|ID3|\\log"


@dataclass(frozen=True)
class Formula:
    name: str
    latex: str
    needed_for: str  # a pattern for the words of a question


FORMULAS = [
    Formula("Self-information", r"I(p) = -\log_2 p", r"self-information"),
    Formula(
        "Entropy",
        r"H(S) = -\sum_i p_i \log_2 p_i",
        r"entrop|information gain|true gain|gain at|gain ratio|both gains, in bits|ID3 tree",
    ),
    Formula("Gini impurity", r"\text{Gini}(S) = 1 - \sum_i p_i^2", r"Gini impurity\?|fall in Gini"),
    Formula(
        "Information gain",
        r"\text{Gain}(S, A) = H(S) - \sum_v \frac{|S_v|}{|S|} H(S_v)",
        r"information gain|true gain|gain at|gain ratio|gains.{0,60} in bits|ID3 tree",
    ),
    Formula(
        "Split info",
        r"\text{SplitInfo}(S, A) = -\sum_v \frac{|S_v|}{|S|} \log_2 \frac{|S_v|}{|S|}",
        r"split info|gain ratio",
    ),
    Formula(
        "Gain ratio",
        r"\text{GainRatio}(S, A) = \frac{\text{Gain}(S, A)}{\text{SplitInfo}(S, A)}",
        r"gain ratio|C4\.5 choose",
    ),
    Formula("Variance", r"\text{Var}(S) = \frac{1}{|S|} \sum_j (y_j - \bar{y})^2", r"variance"),
]


def aids(paper: Paper) -> dict[str, Any]:
    worked = _words(question for question in paper.questions if _is_worked_out(question))
    needed = [each for each in FORMULAS if re.search(each.needed_for, worked, re.IGNORECASE)]
    return {
        "formulas": [_shown(each) for each in needed if paper.formulas],
        "logarithms": paper.logarithms and bool(re.search(WITH_LOGARITHMS, worked, re.IGNORECASE)),
    }


def logarithm_table() -> list[list[str]]:
    return [[str(n), f"{value:.{DECIMALS}f}"] for n, value in LOGARITHMS.items()]


def _is_worked_out(question: Question) -> bool:
    return question.entry["kind"] in (Kind.NUMBER, Kind.TREE) and is_by_hand(question.variant)


def _words(questions: Iterable[Question]) -> str:
    return " ".join(" ".join(question.variant["prompt"].split()) for question in questions)


def _shown(each: Formula) -> dict[str, Any]:
    return {"name": each.name, "formula": formula(each.latex, display=True)}
