"""The formulas and the table of logarithms that a paper's calculations need."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from autograde.publish.printing.maths import formula
from autograde.publish.printing.paper import Paper
from dtlesson.origins import is_by_hand
from dtlesson.variants import Kind

WITH_LOGARITHMS = re.compile(r"\b(bits?|nats?|logarithms?)\b|\\log", re.IGNORECASE)
# A question that wants a formula recalled: it says so, or has formulas among its options.
RECALL = re.compile(
    r"\bdefin(e|es|ition)\b|\b(which|what|write|give|state)\b[^.?]{0,40}\b(formula|equation)"
    r"|^- \*\*\(.\)\*\* .*\\sum",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Formula:
    name: str
    latex: str
    named_by: str  # a pattern for the words of a question
    built_on: tuple[str, ...] = ()


FORMULAS = [
    Formula("Self-information", r"I(p) = -\log_2 p", r"self-information|surprise"),
    Formula("Entropy", r"H(S) = -\sum_i p_i \log_2 p_i", r"entrop"),
    Formula("Gini impurity", r"\text{Gini}(S) = 1 - \sum_i p_i^2", r"gini"),
    Formula(
        "Fall in Gini",
        r"\text{Gini}(S) - \sum_v \frac{|S_v|}{|S|} \text{Gini}(S_v)",
        r"fall\s+in\s+gini",
    ),
    Formula(
        "Information gain",
        r"\text{Gain} = H(S) - \sum_v \frac{|S_v|}{|S|} H(S_v)",
        r"\bgains?\b|\bid3\b",
        built_on=("Entropy",),
    ),
    Formula(
        "Split info",
        r"\text{SplitInfo} = -\sum_v \frac{|S_v|}{|S|} \log_2 \frac{|S_v|}{|S|}",
        r"split\s+info",
    ),
    Formula(
        "Gain ratio",
        r"\frac{\text{Gain}}{\text{SplitInfo}}",
        r"gain\s+ratio|c4\.5\s+choose",
        built_on=("Split info",),
    ),
    Formula("Variance", r"\frac{1}{|S|} \sum_j (y_j - \bar{y})^2", r"variance"),
]


def aids(paper: Paper) -> dict[str, Any]:
    """Every version of a paper has the same."""
    recalled = _recalled(paper)
    shown = [each for each in _needed(paper) if paper.formulas and each not in recalled]
    return {
        "formulas": [_shown(each) for each in shown],
        "symbols": [s for s in ("p_i", "S_v", "y_j") if any(s in each.latex for each in shown)],
        "logarithms": paper.logarithms and _needs_logarithms(paper),
    }


def formulas_left_out(paper: Paper) -> list[str]:
    """A note for each formula that is needed, but would answer a question."""
    return [
        f"The formula “{each.name}” is not printed, since it would answer {exercise}."
        for each, exercise in _recalled(paper).items()
        if paper.formulas and each in _needed(paper)
    ]


def _calculations(paper: Paper) -> list[str]:
    return [
        question.model["prompt"]
        for question in paper.questions
        if question.entry["kind"] in (Kind.NUMBER, Kind.TREE) and is_by_hand(question.model)
    ]


def _needed(paper: Paper) -> list[Formula]:
    functions = [q.model["prompt"] for q in paper.questions if q.entry["kind"] == Kind.CODE]
    return _needed_by([*_calculations(paper), *functions])


def _needed_by(prompts: list[str]) -> list[Formula]:
    named = [each for prompt in prompts for each in _named(prompt)]
    names = {name for each in named for name in (each.name, *each.built_on)}
    return [each for each in FORMULAS if each.name in names]


def _needs_logarithms(paper: Paper) -> bool:
    prompts = _calculations(paper)
    texts = [*prompts, *(each.latex for each in _needed_by(prompts))]
    return any(map(WITH_LOGARITHMS.search, texts))


def _recalled(paper: Paper) -> dict[Formula, str]:
    """The formulas that a question asks for in any version, each with that exercise."""
    return {
        each: question.name
        for question in paper.questions
        if question.entry["kind"] in (Kind.CHOICE, Kind.WRITTEN)
        for variant in [question.variant, *question.entry["variants"]]
        for each in _asked_for(variant["prompt"])
    }


@cache
def _asked_for(prompt: str) -> list[Formula]:
    return _named(prompt) if RECALL.search(prompt) else []


@cache
def _named(prompt: str) -> list[Formula]:
    return [each for each in FORMULAS if re.search(each.named_by, prompt, re.IGNORECASE)]


def _shown(each: Formula) -> dict[str, Any]:
    return {"name": each.name, "formula": formula(each.latex, display=False)}
