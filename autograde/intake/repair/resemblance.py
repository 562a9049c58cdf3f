"""Whether something that a student typed could be a given answer, or is only scratch work."""

import ast
import difflib
import re
from enum import Enum, auto
from functools import lru_cache

from autograde.intake.repair import blanks, names
from autograde.intake.repair.names import Statement
from autograde.intake.repair.template import Slot

SENTENCE = 8  # words; fewer than this, beside code, are a remark on that code
# A note made of these words alone, such as "TODO" or "ran out of time", answers nothing.
ASIDES = """
    about again am and answer ask at attempt back by calculations can can't cannot cell check
    class code come could couldn't did didn't do don't done dont exercise figure finish fix fixme
    for get got hard hello help here hours how i i'll i'm idea idk in it know later lecture left me
    my need not note notes office on one out part practice question ran redo return review revisit
    rough scratch skip skipped solve sorry space stuck sure ta test testing the this time to todo
    tomorrow too try tutor understand unsure will with work working world your
"""
LONGEST_RESULT = 5  # lines of output; more are a table
_NOT_A_RESULT = ("<", "Name:", "dtype:", "[", "{")  # how objects, series and lists are shown
_ASIDES = frozenset(ASIDES.split())
_NO_IDEA = re.compile(r"\bno (idea|time|clue)\b|\b(q|question|part|exercise) ?\d+\b(?!\.\d)")
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?")
_CODE = re.compile(r"\b(def|return|lambda)\b.|\w[(\[]|=")
_COMMENT = re.compile(r"#+(.*)")
_SWITCHED_OFF = re.compile(r"\s*(import .*|from \S+ import .*|(?!print)[\w.]+\(.*\)\s*)")
_STARTS_AS_SCRATCH = re.compile(r"\s*([\w.]+ ?[(\[]|(for|while|if|import|from|print|pip)\b)")
_ANSWER_NAME = re.compile(r"ans|result|solution|^q_?\d", re.IGNORECASE)


class Form(Enum):
    WRITTEN = auto()
    NUMBER = auto()
    OPTION = auto()  # a letter, a name or a tree, in quotes
    FUNCTION = auto()
    CODE = auto()  # any other


@lru_cache(maxsize=1024)
def form_of(slot: Slot) -> Form:
    """What the key's answer looks like."""
    if slot.kind != "code":
        return Form.WRITTEN
    key = [s for s in names.statements(slot.solved) if names.defined(s.text) & blanks.asked(slot)]
    if any(map(_makes_function, key)):
        return Form.FUNCTION
    values = [_literal(statement) for statement in key]
    if not values or not all(values):
        return Form.CODE
    return Form.NUMBER if all(map(_NUMBER.fullmatch, values)) else Form.OPTION


def text_could_be(text: str, slot: Slot) -> bool:
    words = _words(text)
    if _ASIDES.issuperset(words):
        return False
    match form_of(slot):
        case Form.NUMBER:
            return bool(numbers_in(_NO_IDEA.sub("", text.lower())))
        case Form.FUNCTION:
            return bool(_CODE.search(text)) or len(words) >= SENTENCE
        case Form.CODE:
            return bool(_CODE.search(text) or numbers_in(text)) or len(words) >= SENTENCE
    return True


def code_could_be(code: str, slot: Slot) -> bool:
    """Whether the code could be the answer, by its text. For its output, see `shown_number`."""
    if names.syntax_error(code):  # words in a code cell, or a try at a function
        is_a_slip = _STARTS_AS_SCRATCH.match(code) and len(_words(code)) < SENTENCE
        return text_could_be(code, slot) and not is_a_slip
    statements = [s for s in names.statements(code) if not _is_preamble(s)]
    working = [s for s in statements if not (isinstance(s.node, ast.Expr) and _literal(s))]
    said = "\n".join([*comments_in(code, slot), *(_literal(s) for s in statements)])
    if not working:
        return text_could_be(said, slot)
    if form_of(slot) == Form.WRITTEN and len(_words(said)) >= SENTENCE:
        return True
    return any(_statement_could_be(statement, slot) for statement in working)


def comments_in(code: str, slot: Slot) -> list[str]:
    """Less the lines of code that were switched off, unless they could be the answer."""
    comments = _COMMENT.findall(code)
    if form_of(slot) == Form.CODE:
        return comments
    return [comment for comment in comments if not _SWITCHED_OFF.fullmatch(comment)]


def shown_number(outputs: list[dict], slot: Slot) -> float | None:
    """The number with which a cell's output ends, if it is no table, and a number may be asked."""
    if form_of(slot) in (Form.WRITTEN, Form.FUNCTION):
        return None
    texts = [item.get("text") or item.get("data", {}).get("text/plain") for item in outputs]
    lines = "".join(text for text in texts if isinstance(text, str)).strip().splitlines()
    if not lines or len(lines) > LONGEST_RESULT or lines[-1].startswith(_NOT_A_RESULT):
        return None
    if form_of(slot) == Form.OPTION and not re.search(r'= "-?\d', slot.solved):
        return None
    return next(reversed(numbers_in(lines[-1])), None)


def numbers_in(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(text)))


def _statement_could_be(statement: Statement, slot: Slot) -> bool:
    form = form_of(slot)
    if slot.points is not None and form != Form.WRITTEN:  # a person would give marks for any code
        return True
    if form == Form.FUNCTION:
        return _makes_function(statement)
    value = _literal(statement)
    if any(_is_answer_name(name, slot) for name in names.defined(statement.text)):
        return form != Form.WRITTEN or bool(value)
    if form == Form.OPTION:
        is_tree = "\n" in value or isinstance(getattr(statement.node, "value", None), ast.Dict)
        return is_tree or bool(re.fullmatch(r"\(?[a-hA-H]\)?", value or statement.text))
    return form == Form.NUMBER and bool(re.fullmatch(r"-?\d*[.,]\d{3,}", value))


def _is_answer_name(name: str, slot: Slot) -> bool:
    """As `answer` is, or `entropy` or `number_entrpy` for `number_entropy`."""
    wanted = [one.lower() for one in slot.wanted]
    words = {word for one in wanted for word in one.split("_") if len(word) > 3}
    alike = words.intersection(name.lower().split("_"))
    return bool(alike or _ANSWER_NAME.match(name.removeprefix("my_")) or _near(name, wanted))


def _near(name: str, wanted: list[str]) -> list[str]:
    return difflib.get_close_matches(name.lower()[:100], wanted, cutoff=0.75)


def _is_preamble(statement: Statement) -> bool:
    """An import, a magic, the stub's own `raise`, or a call of the lesson."""
    idle = isinstance(statement.node, ast.Pass | ast.Raise)
    return idle or statement.imports or statement.text.startswith("lesson.")


def _makes_function(statement: Statement) -> bool:
    value = getattr(statement.node, "value", statement.node)
    return isinstance(value, ast.FunctionDef | ast.ClassDef | ast.Lambda)


def _literal(statement: Statement) -> str:
    """The constants that it shows, prints or assigns, if that is all that it does."""
    match getattr(statement.node, "value", None):
        case ast.Constant(value=str() | int() | float() as value):
            return str(value)
        case ast.Call(func=ast.Name(id="print" | "Markdown"), args=given):
            values = [str(part.value) for part in given if isinstance(part, ast.Constant)]
            return " ".join(values) if len(values) == len(given) else ""
    return ""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", _NO_IDEA.sub("", text.lower().replace("’", "'")))
