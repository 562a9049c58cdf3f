"""What each part of an answer earns, for a marker who gives marks by hand."""

from collections import Counter
from typing import Any

from autograde.exercises import Function
from autograde.exercises.function_judge import MIXED, ONE_SLIP, WRONG_METHOD, FunctionJudge
from autograde.exercises.tree import WEIGHTS, share_of
from autograde.model.wording import counted
from autograde.publish.printing.paper import Question
from dtlesson.tree_verdicts import judge_hand_tree

FUNCTION_GUIDE = [
    (1, "The method is right for every input that the question allows."),
    (ONE_SLIP, "One slip: it is wrong only on one kind of input, or is only imprecise."),
    (WRONG_METHOD, "One wrong method, which spoils most results."),
    (MIXED, "Two such faults at once."),
    (0, "Anything else, or a call to a ready-made version."),
]


def in_points(points: float, decimals: int = 2) -> str:
    return counted(round(points, decimals), "point") if points else ""


def box_points(question: Question) -> list[str]:
    """Empty texts where there is only one box, or the bank has no weights."""
    weights = [step.get("weight", 0) for step in question.variant.get("steps", [])]
    if len(weights) < 2 or not any(weights):
        return [""] * len(weights)
    return [in_points(question.points * weight / sum(weights)) for weight in weights]


def tree_scheme(question: Question) -> dict[str, Any]:
    variant = question.variant
    nodes = Counter(node.value for node in judge_hand_tree(variant, variant["tree"]))
    whole = sum(WEIGHTS[kind] * count for kind, count in nodes.items())
    each = {kind: _share(question, weight / whole, decimals=3) for kind, weight in WEIGHTS.items()}
    kinds = {
        kind: {"count": nodes[kind], "weight": weight, "each": each[kind]}
        for kind, weight in WEIGHTS.items()
    }
    return kinds | {"whole": whole}


def tree_earns(question: Question, tree: Any) -> str:
    variant = question.variant
    return _share(question, share_of(variant, judge_hand_tree(variant, tree)))


def function_guide(question: Question) -> list[dict[str, str]]:
    return [{"earns": _share(question, share), "text": text} for share, text in FUNCTION_GUIDE]


def function_earnings(question: Question, outcomes: dict[str, list]) -> dict[str, list[str]]:
    """The names of the mistakes with these outcomes, by what they earn. The most comes first."""
    variant = question.variant
    unnamed = [""] * len(variant["cases"][0])
    fault = question.exercise.fault if isinstance(question.exercise, Function) else None
    judge = FunctionJudge(variant, unnamed, fault)
    shares = {name: judge.judge(seen).share for name, seen in outcomes.items()}
    found: dict[str, list[str]] = {}
    for name in sorted(shares, key=shares.__getitem__, reverse=True):
        found.setdefault(_share(question, shares[name]), []).append(name)
    return found


def _share(question: Question, share: float, decimals: int = 2) -> str:
    """In per cent, for practice that is worth no points."""
    if not question.points:
        return f"{share:.0%}"
    return in_points(question.points * share, decimals) or "0 points"
