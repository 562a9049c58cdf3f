"""What a marker's key adds to a question."""

import math
from collections.abc import Iterable
from typing import Any

from autograde.exercises.number import typed
from autograde.model.box_labels import box_labels
from autograde.publish.printing import schemes
from autograde.publish.printing.nodes import Node
from autograde.publish.printing.paper import Question
from autograde.publish.printing.prose import Prose, listing
from autograde.publish.printing.questions import asked
from autograde.publish.printing.trees import drawing
from dtlesson.explanations import explain
from dtlesson.reading import outline
from dtlesson.variants import Kind, StepKey
from dtlesson.verdicts import agrees

BRIEF_COLUMNS = 2  # of wrong values, as in key.typ


def to_mark(number: int, question: Question, prose: Prose) -> dict[str, Any]:
    steps = question.variant.get("steps", [])
    return asked(number, question, prose) | {
        "answers": [_answer(step) for step in steps],
        "working": prose.blocks(_working(question), question.folder),
        "rubric": _rubric(question, prose),
        "drawing": drawing(question.variant) if "tree" in question.variant else None,
        "mistakes": _in_steps(question) if steps else _in_the_whole(question),
        "scheme": _scheme(question),
    }


def in_brief(number: int, question: Question, prose: Prose) -> dict[str, Any]:
    """The answers, and the wrong values by name alone. The marker has the paper at hand."""
    variant = question.variant
    steps = variant.get("steps", [])
    mistakes = _in_steps(question) if steps else []
    worth = (
        [schemes.in_points(question.points)] if len(steps) == 1 else schemes.box_points(question)
    )
    labelled = zip(steps, box_labels(number, variant), worth, strict=True)
    boxes = [
        _answer(step) | {"label": label, "points": points, "wrong": _wrong_values(mistakes, place)}
        for place, (step, label, points) in enumerate(labelled)
    ]
    tree = _outline(variant["tree"], question) if "tree" in variant else None
    scheme = schemes.tree_scheme(question) if tree else None
    return {"number": str(number), "boxes": boxes, "tree": tree, "scheme": scheme}


def mistakes_by_name(questions: Iterable[Question]) -> list[dict[str, Any]]:
    """What the names in brief keys stand for, for these variants of one exercise."""
    found = {
        known["name"]: question
        for question in questions
        for step in question.variant.get("steps", [])
        for known in step["mistakes"]
    }
    return [_mistake(name, question) for name, question in found.items()]


def _scheme(question: Question) -> Any:
    match question.entry["kind"]:
        case Kind.TREE:
            return schemes.tree_scheme(question)
        case Kind.CODE:
            return schemes.function_guide(question)
    return None


def _wrong_values(mistakes: list[dict[str, Any]], place: int) -> list[str]:
    """In columns, each of which is one text with a line for each value."""
    lines = [f"{value}: {each['name']}" for each in mistakes for value in each["values"][place]]
    height = math.ceil(len(lines) / BRIEF_COLUMNS) or 1
    return [
        "\n".join(lines[top : top + height]) for top in range(0, BRIEF_COLUMNS * height, height)
    ]


def _answer(step: StepKey) -> dict[str, str]:
    is_count = isinstance(step["value"], int) and step["tolerance"] < 1
    has_margin = step["tolerance"] and not is_count and not isinstance(step["value"], str)
    margin = f"± {step['tolerance']:.3g}" if has_margin else ""
    return {"value": _written(step["value"], step), "margin": margin}


def _written(value: Any, step: StepKey) -> str:
    return value if isinstance(value, str) else typed(value, step).replace("-", "−")


def _working(question: Question) -> str:
    """Without a calculation's list of answers or a choice's letter, which are in the table."""
    working = question.variant["working"]
    match question.entry["kind"]:
        case Kind.NUMBER:
            return working.rpartition("\n\n")[0]
        case Kind.CHOICE:
            return working.partition(" ")[2]
    return working


def _rubric(question: Question, prose: Prose) -> list[dict[str, Any]]:
    rubric = question.variant.get("rubric", [])
    whole = sum(points for points, _ in rubric)
    scale = question.points / whole if whole else 0
    return [
        {"points": f"{round(points * scale, 2):g}", "text": prose.blocks(text, question.folder)}
        for points, text in rubric
    ]


def _in_steps(question: Question) -> list[dict[str, Any]]:
    """Each mistake, with the values that it gives in each step. The earliest steps come first."""
    steps = question.variant["steps"]
    values: dict[str, list[list[str]]] = {}
    for place, step in enumerate(steps):
        for known in step["mistakes"]:
            if agrees(known["value"], step["value"], step["tolerance"]):
                continue  # it passes, so it is no wrong value
            value = _written(known["value"], step)
            row = values.setdefault(known["name"], [[] for _ in steps])
            value = f"({value})" if known.get("faint") else value
            if value not in row[place]:
                row[place].append(value)
    return [_mistake(name, question) | {"values": row} for name, row in values.items()]


def _in_the_whole(question: Question) -> list[dict[str, Any]]:
    """The mistakes of a tree, each with the tree that it grows, or those of a function.

    Each has what it earns.
    """
    variant = question.variant
    first_forms: dict[str, Any] = {}
    for known in variant.get("mistakes", []):
        first_forms.setdefault(known["name"], known["value"])
    if question.entry["kind"] == Kind.CODE:
        return [
            _mistake(name, question) | {"earns": earns}
            for earns, names in schemes.function_earnings(question, first_forms).items()
            for name in names
        ]
    return [
        _mistake(name, question)
        | {"tree": _outline(tree, question), "earns": schemes.tree_earns(question, tree)}
        for name, tree in first_forms.items()
    ]


def _outline(tree: Any, question: Question) -> Node:
    return listing(outline(tree, numeric=question.variant.get("rules", {}).get("numeric", ())))


def _mistake(name: str, question: Question) -> dict[str, Any]:
    sentence = explain(name, question.entry.get("explanations", {}))["sentence"]
    return {"name": name.replace("-", " "), "sentence": sentence}
