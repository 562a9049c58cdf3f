"""One question as the templates take it, for a paper or for a key. Only a key's has answers."""

import ast
from typing import Any

from autograde.model.box_labels import box_labels
from autograde.publish.paper_wording import on_paper
from autograde.publish.printing.nodes import Node
from autograde.publish.printing.paper import Question
from autograde.publish.printing.prose import Prose, printed_lines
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
OVER_THE_TREE = 17
MOST_EXAMPLES = 2
LONGEST_EXAMPLE = 170


def asked(number: int, question: Question, prose: Prose) -> dict[str, Any]:
    """What a paper and its key both show."""
    variant = question.variant
    steps = zip(box_labels(number, variant), variant.get("steps", []), strict=True)
    return {
        "number": str(number),
        "kind": question.entry["kind"],
        "title": question.entry["title"],
        "points": in_points(question.points),
        "prompt": prose.blocks(_prompt(question), question.folder),
        "boxes": [_box(label, step, question, prose) for label, step in steps],
    }


def to_answer(number: int, question: Question, prose: Prose) -> dict[str, Any]:
    entry = question.entry
    shown = asked(number, question, prose) | {"lines": _lines(question)}
    if entry["kind"] == Kind.CODE:
        shown["signature"] = _signature(question.variant["solution"], entry["variables"][0])
        shown["examples"] = _examples(question.variant, prose)
    shown["needs_computer"] = entry["kind"] == Kind.NUMBER and not is_by_hand(question.variant)
    return shown


def in_points(points: float) -> str:
    if not points:
        return ""
    return f"{round(points, 2):g} point{'' if points == 1 else 's'}"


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
    return {"label": label, "words": step["label"], "options": options}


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
            return min(MOST_WORKING // 2, _left_by(model["prompt"], OVER_THE_TREE))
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
    """The first short ones that show their whole input, as a data set's name does not."""
    lines = [
        f"{example['label']} gives `` {_result(example['expected'])} ``"
        for example in variant["examples"]
        if "datasets." not in example["label"]
    ]
    short = [line for line in lines if len(line) <= LONGEST_EXAMPLE]
    return [prose.blocks(line) for line in short[:MOST_EXAMPLES]]


def _result(packed: Any) -> str:
    value = unpack(packed)
    return repr(round(value, 4) + 0.0 if isinstance(value, float) else value)
