"""What a notebook says to a function, as Markdown."""

import ast
from collections.abc import Collection, Mapping
from typing import Any

import dtlib
from dtlesson import restart
from dtlesson.calls import call_each
from dtlesson.slip_hints import NOT_A_POWER, RETURNS_NOTHING, error_hint
from dtlesson.unwritten import functions_in, why_unwritten
from dtlesson.values import same, unpack
from dtlesson.variants import Example, Variant

NOT_WRITTEN = "`{name}` is not written yet. Write it above, and run its cell."
EXAMPLES_PASS = "The examples pass. Other kinds of input are tried after you hand in."
MEND = "Mend your function, and run its cell and this one again."
MEND_EITHER = (
    "The fault may be in `{name}`, or in {names}, which it calls. Mend it, and run its cell and "
    "this one again."
)
EARLIER_FIRST = (
    "`{name}` calls {names}, whose own check does not pass yet. Finish or mend {names} first, and "
    "run its cell. Then run this cell again."
)
LEFT_OVER = (
    "⚠️ The examples pass, but `{name}` may fail when it is graded. It needs {names}, which no cell "
    "has made since the set-up cell last ran. Grading starts afresh, without any cell that you "
    "have deleted. Put the import or definition into your answer's cell, and run it again."
)
BORROWED = (
    "`{name}` takes {names} from outside its own cell. Keep each cell that it needs, above your "
    "answer, or move those lines into the answer. A deleted cell is not there for grading."
)
RENAMED = (
    "⚠️ The check tries the `{name}` that you ran earlier, not the `{other}` that you ran since. "
    "Only the name `{name}` is graded. If `{other}` is your answer, name it `{name}`. Either way, "
    "run your answer's cell again."
)


def check_function(
    variant: Variant, name: str, namespace: dict[str, Any], earlier: Mapping[str, Variant]
) -> tuple[bool, str]:
    """Whether it could be handed in as it is, and the reply.

    `earlier` has the functions that the level asks for before this one, by name.
    """
    examples = variant["examples"]
    outcomes = _outcomes(variant, name, namespace)
    lines = _lines(examples, outcomes)
    if not all(map(passes, examples, outcomes)):
        return False, _to_failure(examples, outcomes, name, namespace, earlier)
    if lost := restart.left_over(name, namespace):
        return False, _paragraphs(lines, LEFT_OVER.format(name=name, names=_listed(lost)))
    note = caution(name, namespace, earlier)
    if _folded(restart.renamed_to(name, namespace)) == _folded(name):
        return False, _paragraphs(lines, note)
    return True, _paragraphs(lines, note, EXAMPLES_PASS)


def caution(name: str, namespace: dict[str, Any], earlier: Collection[str]) -> str:
    """What a function that works now depends on. A kernel cannot see which cells still exist."""
    if renamed := _renamed(name, namespace):
        return renamed
    names = restart.borrowed(name, namespace, earlier)
    return BORROWED.format(name=name, names=_listed(names)) if names else ""


def _to_failure(
    examples: list[Example],
    outcomes: list[dict],
    name: str,
    namespace: dict[str, Any],
    earlier: Mapping[str, Variant],
) -> str:
    lines = _lines(examples, outcomes)
    called = sorted(restart.needed_by(name, namespace) & earlier.keys())
    is_unwritten = all(outcome.get("error") == "NotImplementedError" for outcome in outcomes)
    if faulty := [word for word in called if not _works(earlier[word], word, namespace)]:
        advice = EARLIER_FIRST.format(name=name, names=_listed(faulty[:1]))
        return f"✏️ {advice}" if is_unwritten else _paragraphs(lines, advice)
    if is_unwritten:
        why = why_unwritten(name, _answer_cell(name, namespace))
        return f"✏️ {why or NOT_WRITTEN.format(name=name)}"
    hints = dict.fromkeys(map(_hint, examples, outcomes))
    if _has_caret(name, restart.last_cell_making(name, namespace)):
        hints[NOT_A_POWER] = None  # between whole numbers it raises no error
    mend = MEND_EITHER.format(name=name, names=_listed(called)) if called else MEND
    return _paragraphs(lines, *hints, _renamed(name, namespace) or mend)


def _outcomes(variant: Variant, name: str, namespace: dict[str, Any]) -> list[dict]:
    inputs = (unpack(example["arguments"]) for example in variant["examples"])
    return list(call_each(namespace, name, inputs, variant["ready_made"]))


def _works(variant: Variant, name: str, namespace: dict[str, Any]) -> bool:
    return all(map(passes, variant["examples"], _outcomes(variant, name, namespace)))


def _renamed(name: str, namespace: dict[str, Any]) -> str:
    other = restart.renamed_to(name, namespace)
    return RENAMED.format(name=name, other=other) if other else ""


def _folded(name: str) -> str:
    return name.replace("_", "").casefold()


def _hint(example: Example, outcome: dict[str, Any]) -> str:
    if passes(example, outcome):
        return ""
    return RETURNS_NOTHING if outcome == {"value": None} else error_hint(outcome)


def _has_caret(name: str, source: str) -> bool:
    function = functions_in(source).get(name)
    return function is not None and any(isinstance(n, ast.BitXor) for n in ast.walk(function))


def _answer_cell(name: str, namespace: dict[str, Any]) -> str:
    """The last cell that ran and defines a function, unless that is another of the course's."""
    for source in reversed(namespace.get("In", [])):
        defined = functions_in(source).keys()
        if name in defined:
            return source
        if defined and "lesson." not in source:
            return "" if defined & set(dtlib.__all__) else source
    return ""


def passes(example: Example, outcome: dict[str, Any]) -> bool:
    return "value" in outcome and same(unpack(outcome["value"]), unpack(example["expected"]))


def _lines(examples: list[Example], outcomes: list[dict]) -> str:
    return "\n".join(map(_line, examples, outcomes, [{}, *outcomes]))


def _line(example: Example, outcome: dict[str, Any], above: dict[str, Any]) -> str:
    label = example["label"]
    expected = _code(_short(unpack(example["expected"])))
    if "error" in outcome:
        error = "the same error" if outcome == above else _error(outcome)
        return f"- ❌ {label}: got {error}; expected {expected}"
    got = _code(_short(unpack(outcome["value"])))
    if passes(example, outcome):
        return f"- ✅ {label}: {got}"
    return f"- ❌ {label}: got {got}, expected {expected}"


def _error(outcome: dict[str, Any]) -> str:
    error = _code(f"{outcome['error']}: {outcome['message']}")
    if "line" not in outcome:
        return error
    return f"{error} in line {outcome['line']}, {_code(outcome['source'])}"


def _short(value: Any) -> str:
    if isinstance(value, float):
        value = round(value, 4) + 0.0  # adding 0 turns -0.0 into 0.0
    return repr(value)


def _listed(names: list[str]) -> str:
    return " and ".join(map(_code, names))


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _code(text: str) -> str:
    """On one line, and with no backtick that would end it early."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
