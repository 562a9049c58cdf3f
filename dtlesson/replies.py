"""What a notebook says to an answer, as Markdown."""

from dataclasses import dataclass, replace
from typing import Any

from dtlesson.calls import call_each
from dtlesson.reading import Unreadable, is_blank, read_tree
from dtlesson.values import same, unpack
from dtlesson.verdicts import Verdict, judge_hand_tree, judge_step, read_step

BLANK = "✏️ No answer yet. Type it between the quotes above, then run the cell again."
MAY_FOLLOW = "Mend the earlier step first. When graded, what follows from it keeps its marks."
LATER = "It is marked after you hand in."


@dataclass(frozen=True)
class Reply:
    ready: bool
    text: str
    tree: Any = None  # drawn back, so that the student sees what was understood


def to_practice(key: dict, given: dict[str, Any]) -> Reply:
    if all(map(is_blank, given.values())):
        return Reply(False, BLANK)
    tree = None
    if "steps" in key:
        verdicts = [judge_step(step, given.get(step["name"])) for step in key["steps"]]
        wrong = [n for n, v in enumerate(verdicts) if v.value is not None and v.credit < 1]
        for n in (n for n in wrong[1:] if not verdicts[n].mistake):
            verdicts[n] = replace(verdicts[n], hint=MAY_FOLLOW)
    else:
        try:
            tree, verdicts = judge_hand_tree(key, given.get("answer"))
        except Unreadable as error:
            return Reply(False, f"✏️ {error}")
    return Reply(True, "\n".join(map(_line, verdicts)), tree)


def _line(verdict: Verdict) -> str:
    sign = "✏️" if verdict.value is None else "✅" if verdict.credit == 1 else "❌"
    given = f" `{verdict.given}`" if verdict.given else ""
    name = f"*{verdict.mistake.replace('-', ' ').capitalize()}.* " if verdict.mistake else ""
    return f"- {sign} **{verdict.label}:**{given} {name}{verdict.hint or 'Right.'}"


def to_graded(variant: dict, variables: list[str], namespace: dict[str, Any]) -> Reply:
    if "examples" in variant:
        return _to_function(variant, variables[0], namespace)
    given = [namespace.get(variable) for variable in variables]
    if all(map(is_blank, given)):
        return Reply(False, BLANK.replace("the cell", "that cell and this one"))
    if "steps" in variant:
        read = list(map(read_step, variant["steps"], given))
        if unread := [verdict for verdict in read if verdict.value is None]:
            return Reply(False, "\n".join(map(_line, unread)))
        values = ", ".join(v.value if isinstance(v.value, str) else f"{v.value:g}" for v in read)
        return Reply(True, f"📝 I read your answer as: {values}. {LATER}")
    try:
        tree = read_tree(given[0], variant["numbers"]["table"])
    except Unreadable as error:
        return Reply(False, f"✏️ {error}")
    return Reply(True, f"📝 I read your answer as the tree below. {LATER}", tree)


def _to_function(variant: dict, name: str, namespace: dict[str, Any]) -> Reply:
    examples = variant["examples"]
    inputs = (unpack(example["arguments"]) for example in examples)
    outcomes = list(call_each(namespace, name, inputs, variant["ready_made"]))
    if all(outcome.get("error") == "NotImplementedError" for outcome in outcomes):
        return Reply(False, f"✏️ `{name}` is not written yet. Write it above, and run its cell.")
    lines, ready = [], True
    for example, outcome in zip(examples, outcomes, strict=True):
        got, expected = unpack(outcome.get("value")), unpack(example["expected"])
        right = "value" in outcome and same(got, expected)
        ready &= right
        shown = f"{outcome['error']}: {outcome['message']}" if "error" in outcome else _short(got)
        verdict = "✅ {}: `{}`" if right else "❌ {}: got `{}`, expected `{}`"
        lines.append("- " + verdict.format(example["label"], shown, _short(expected)))
    more = "\n\nThe examples pass. Other kinds of input are tried after you hand in."
    return Reply(ready, "\n".join(lines) + more * ready)


def _short(value: Any) -> str:
    return repr(round(value, 4) + 0.0 if isinstance(value, float) else value)
