"""A quiz as Moodle XML: a category for each pool, and a cloze question for several steps."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from markupsafe import Markup

from autograde.model.wording import counted
from autograde.publish.quizzes.markup import element, paragraph, xml_file
from autograde.publish.quizzes.pools import Pool, Quiz
from autograde.publish.quizzes.questions import Box, NumberBox, OptionBox, Question, plainly

SUFFIX = ".xml"
HOW_TO_TYPE = "Type decimals, not fractions or per cents."  # Moodle reads 1/3 as 1
OPENS_A_GAP = re.compile(r"\{(?=\d*:|#)")


def write(quiz: Quiz) -> bytes:
    questions = []
    for number, pool in enumerate(quiz.pools, 1):
        questions.append(_category(quiz, number, pool))
        for place, question in enumerate(pool.questions, 1):
            questions.append(_question(f"{pool.exercise} {place:02}", question, pool.points))
    return xml_file(element("quiz", *questions))


def notes(quiz: Quiz) -> list[str]:
    said = ["Moodle marks each step alone, so it carries no error forward."]
    if any(not pool.questions[0].boxes for pool in quiz.pools):
        said.append("Essays are marked by hand. Only the marker sees the model answer and rubric.")
    if quiz.is_exam:
        said.append("Under Review options, show nothing until the quiz is closed.")
    said.append(
        "To import: Question bank > Import > Moodle XML format, once only. Then give a quiz one "
        "random question from each category, and set its mark to the points in the category's name."
    )
    return said


def _category(quiz: Quiz, number: int, pool: Pool) -> Element:
    points = counted(pool.points, "point")
    names = ["dtcourse", quiz.name, f"{number:02} {pool.title} ({points})"]
    path = "/".join(name.replace("/", "//") for name in names)
    return element("question", element("category", element("text", path)), type="category")


def _question(name: str, question: Question, points: float) -> Element:
    kind, text, parts = _asked(question)
    return element(
        "question",
        element("name", element("text", name)),
        _html("questiontext", text),
        _html("generalfeedback", question.working),
        element("defaultgrade", plainly(points)),
        *parts,
        type=kind,
    )


def _asked(question: Question) -> tuple[str, str, list[Element]]:
    """Moodle's type of question, its text, and the elements that this type needs."""
    match question.boxes:
        case []:
            return "essay", question.prompt, _essay(question)
        case [NumberBox() as box]:
            return "numerical", question.prompt + paragraph(HOW_TO_TYPE), list(_numerical(box))
        case [OptionBox() as box]:
            return "multichoice", question.prompt, list(_multichoice(box))
    return "cloze", _cloze(question), []


def _essay(question: Question) -> list[Element]:
    return [
        element("responseformat", "monospaced" if question.is_typed_as_code else "editor"),
        element("responsefieldlines", "15"),
        _html("graderinfo", question.for_markers),
    ]


def _numerical(box: NumberBox) -> Iterator[Element]:
    for interval in [box.right, *box.others]:
        answer = _answer(plainly(interval.value), interval.credit, interval.feedback)
        answer.append(element("tolerance", plainly(interval.tolerance)))
        yield answer
    if box.advice:
        yield _answer("*", 0, box.advice)


def _multichoice(box: OptionBox) -> Iterator[Element]:
    yield element("single", "true")
    yield element("shuffleanswers", "false" if box.are_names else "true")
    yield element("answernumbering", "abc")
    for option in box.options:
        answer = _answer(option.text, option.is_right, option.feedback)
        answer.set("format", "html")
        yield answer


def _answer(text: str, credit: float, feedback: Markup) -> Element:
    fraction = f"{100 * credit:g}"
    return element("answer", element("text", text), _html("feedback", feedback), fraction=fraction)


def _html(tag: str, html: str) -> Element:
    return element(tag, element("text", html), format="html")


def _cloze(question: Question) -> str:
    has_numbers = any(isinstance(box, NumberBox) for box in question.boxes)
    how = paragraph(HOW_TO_TYPE) if has_numbers else ""
    lines = [_outside_gaps(question.prompt + how)]
    for box, weight in zip(question.boxes, _whole_weights(question.boxes), strict=True):
        label = _outside_gaps(Markup.escape(box.label))
        lines.append(f"<p>{label}: {_gap(box, weight)}</p>")
    return "\n".join(lines)


def _whole_weights(boxes: list[Box]) -> list[int]:
    """A gap with any other weight would stay as text, and show its answer."""
    weights = [Fraction(box.weight).limit_denominator(1000) for box in boxes]
    scale = math.lcm(*(weight.denominator for weight in weights))
    return [int(weight * scale) for weight in weights]


def _gap(box: Box, weight: int) -> str:
    if isinstance(box, OptionBox):
        kind = "MULTICHOICE"
        answers = [_alternative(one.text, one.is_right, one.feedback) for one in box.options]
    else:
        kind = "NUMERICAL"
        answers = [
            _alternative(f"{plainly(one.value)}:{plainly(one.tolerance)}", one.credit, one.feedback)
            for one in [box.right, *box.others]
        ]
        if box.advice:
            answers.append(_alternative("*", 0, box.advice))
    return f"{{{weight}:{kind}:{'~'.join(answers)}}}"


def _alternative(text: str, credit: float, feedback: Markup) -> str:
    answer = ("=" if credit == 1 else f"%{100 * credit:g}%") + _inside_a_gap(text)
    return f"{answer}#{_inside_a_gap(feedback)}" if feedback else answer


def _outside_gaps(html: str) -> str:
    return OPENS_A_GAP.sub("&#123;", str(html))


def _inside_a_gap(html: str) -> str:
    """Moodle decodes entities once here. It has no escape for a tilde or a last backslash."""
    text = str(html).replace("&#39;", "'").replace("&#34;", "&quot;")  # old versions split at a #
    text = re.sub(r"~|\\\Z", lambda sign: f"&#{ord(sign[0])};", text)
    return text.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
