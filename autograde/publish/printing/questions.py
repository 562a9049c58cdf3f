"""One question as the templates take it, for a paper or for a key. Only a key's has answers."""

import ast
from collections.abc import Sequence
from typing import Any

from autograde.exercises.number import decimals_of
from autograde.model.box_labels import box_labels, box_words
from autograde.publish.paper_wording import on_paper
from autograde.publish.printing.nodes import Node
from autograde.publish.printing.paper import Question
from autograde.publish.printing.prose import Prose, printed_lines
from autograde.publish.printing.schemes import box_points, in_points
from dtlesson.origins import is_by_hand
from dtlesson.values import unpack
from dtlesson.variants import Kind, StepKey, Variant

FIRST_OPTION = "\n\n- **(a)** "  # a choice's prompt ends in a list of its options
WORDS_A_LINE = 9  # written by hand
# In lines of handwriting. Whatever a page has to spare is added to the room for working.
PRINTED_LINE = 0.65
LEAST_WORKING = 3
MOST_WORKING = 12
OVER_THE_BOXES = 21  # what the shorter size of page has for a prompt and the working
OVER_THE_TREE = 19
MOST_EXAMPLES = 2
LONGEST_EXAMPLE = 170


def asked(number: int, question: Question, prose: Prose) -> dict[str, Any]:
    """What a paper and its key both show."""
    variant = question.variant
    steps = zip(box_labels(number, variant), variant.get("steps", []), strict=True)
    boxes = [_box(label, step, question, prose) for label, step in steps]
    pairs = zip(boxes, box_points(question), strict=True)
    return {
        "number": str(number),
        "kind": question.entry["kind"],
        "title": question.entry["title"],
        "points": in_points(question.points),
        "prompt": prose.blocks(_prompt(question), question.folder),
        "boxes": [box | {"points": points} for box, points in pairs],
    }


def to_answer(number: int, question: Question, prose: Prose) -> dict[str, Any]:
    entry = question.entry
    shown = asked(number, question, prose)
    shown["lines"] = _lines(question)
    if entry["kind"] == Kind.CODE:
        shown["signature"] = _signature(question.variant["solution"], entry["variables"][0])
        shown["examples"] = _examples(question.variant, prose)
    for box, step in zip(shown["boxes"], question.model.get("steps", []), strict=False):
        box["decimals"] = _decimals(step, question.model["prompt"])
    shown["needs_computer"] = entry["kind"] == Kind.NUMBER and not is_by_hand(question.variant)
    return shown


def same_as(question: Question, earlier: Sequence[Question]) -> str:
    """A sentence, if one of the paper's earlier questions has this one's numbers."""
    numbers = question.variant["numbers"]
    if question.entry["kind"] not in (Kind.NUMBER, Kind.TREE):
        return ""
    for number, other in enumerate(earlier, start=1):
        is_one_draw = other.entry["numbers_of"] == question.entry["numbers_of"]
        if is_one_draw and other.variant["numbers"] == numbers:
            what = "table" if "table" in numbers else "numbers"
            return f"This question has the same {what} as question {number}."
    return ""


def _decimals(step: StepKey, prompt: str) -> str:
    """How many to give, unless the prompt says."""
    is_whole = not isinstance(step["value"], float) or step.get("limits", {}).get("whole")
    return "" if is_whole or "decimal" in prompt.lower() else f"{decimals_of(step)} decimals"


def _prompt(question: Question) -> str:
    prompt = on_paper(question.variant["prompt"], question.entry)
    if question.entry["kind"] == Kind.CHOICE:
        prompt = prompt.rpartition(FIRST_OPTION)[0]
    return prompt


def _box(label: str, step: StepKey, question: Question, prose: Prose) -> dict[str, Any]:
    is_choice = question.entry["kind"] == Kind.CHOICE
    options = [
        {"name": name, "text": prose.blocks(text, question.folder) if is_choice else []}
        for name, text in step.get("options", {}).items()
    ]
    return {"label": label, "words": box_words(step), "options": options}


def _lines(question: Question) -> int:
    """How many lines of handwriting to leave room for, by the length of the model answer."""
    model = question.model
    match question.entry["kind"]:
        case Kind.CODE:
            code = [line for line in model["solution"].splitlines() if line.startswith(" ")]
            return max(9, len(code) + 7)
        case Kind.WRITTEN:
            return max(6, len(model["working"].split()) // WORDS_A_LINE + 2)
        case Kind.NUMBER if is_by_hand(model):
            worked = [line for line in model["working"].splitlines() if line.count("$") > 1]
            wanted = 2 + round(1.2 * max(len(worked), len(model["steps"])))
            return min(wanted, MOST_WORKING, _left_by(model["prompt"], OVER_THE_BOXES))
        case Kind.TREE:
            return min(MOST_WORKING, _left_by(model["prompt"], OVER_THE_TREE))
    return 0


def _left_by(prompt: str, lines: int) -> int:
    """A long table leaves less, so that the answer's box stays on its page."""
    return max(LEAST_WORKING, int(lines - PRINTED_LINE * printed_lines(prompt)))


def _signature(solution: str, name: str) -> str:
    """As in the notebook: a parameter with a default is the author's own affair."""
    for statement in ast.parse(solution).body:
        if isinstance(statement, ast.FunctionDef) and statement.name == name:
            names = [each.arg for each in [*statement.args.posonlyargs, *statement.args.args]]
            required = names[: len(names) - len(statement.args.defaults)]
            return f"def {name}({', '.join(required)}):"
    return f"def {name}("


def _examples(variant: Variant, prose: Prose) -> list[list[Node]]:
    """The first ones, if they are short and show their whole input, as a data set's name does not.

    Later ones try odd inputs, which help a notebook's check more than a reader.
    """
    lines = [
        f"{example['label']} gives `` {_result(example['expected'])} ``"
        for example in variant["examples"][:MOST_EXAMPLES]
        if "datasets." not in example["label"]
    ]
    return [prose.blocks(line) for line in lines if len(line) <= LONGEST_EXAMPLE]


def _result(packed: Any) -> str:
    value = unpack(packed)
    return repr(round(value, 4) + 0.0 if isinstance(value, float) else value)
