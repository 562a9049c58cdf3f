"""Moodle XML, imported and marked by the rules of Moodle's question/format and question/type."""

import html
import re
from xml.etree import ElementTree

from quizzes.lms import Box, Pool, Question, Refused, picked_from, require

FRACTIONS = [*range(0, 101, 10), 5, 11.11111, 12.5, 14.28571, 16.66667, 25, 33.33333, 66.66667]
FRACTIONS += [75, 83.33333]
GAP = re.compile(r"\{(\d*):(NUMERICAL|NM|MULTICHOICE|MC):(.*?)(?<!\\)\}", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def read(data):
    try:
        root = ElementTree.fromstring(data.decode("utf-8").encode())
    except (ElementTree.ParseError, UnicodeDecodeError) as error:
        raise Refused("malformed XML") from error
    require(not any(len(text) for text in root.iter("text")), "raw elements inside <text>")
    pools = []
    for node in root:
        if node.get("type") == "category":
            path = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
            title, points = re.fullmatch(r"\d+ (.*) \((\S+) points?\)", path[-1]).groups()
            pools.append(Pool(title.replace("//", "/"), float(points)))
        else:
            pools[-1].questions.append(_question(node))
    return pools


def _question(node):
    kind = node.get("type")
    name = node.findtext("name/text")
    require(name, "a missing name")
    text = node.findtext("questiontext/text")
    if kind == "cloze":
        boxes = [_gap(*found) for found in GAP.findall(text)]
        require(boxes, "a cloze with no gap")
        text = GAP.sub(lambda gap: "<input>" if gap[2][0] == "N" else "<select></select>", text)
        require(not re.search(r"\{[\d.]*:[A-Z]|\{#\d", text), "a gap that stays as text")
    elif kind == "numerical":
        tolerances = [float(one.findtext("tolerance", "0")) for one in node.findall("answer")]
        pairs = zip(_answers(node), tolerances, strict=True)
        boxes = [_numeric([(*answer, tolerance) for answer, tolerance in pairs])]
    elif kind == "multichoice":
        boxes = [picked_from(_answers(node))]
    else:
        require(kind == "essay", "an unknown type")
        boxes = []
    afterwards = node.findtext("generalfeedback/text", "")
    return Question(name, kind, text, boxes, afterwards, node.findtext("graderinfo/text", ""))


def _answers(node):
    found = []
    for answer in node.findall("answer"):
        fraction = float(answer.get("fraction"))
        require(any(abs(abs(fraction) - one) < 0.001 for one in FRACTIONS), "an unlisted fraction")
        found.append(
            (answer.findtext("text"), fraction / 100, answer.findtext("feedback/text", ""))
        )
    return found


def _gap(weight, kind, body):
    answers = []
    for alternative in re.split(r"(?<!\\)~", body):
        prefix, percent, rest = re.fullmatch(r"(=|%(-?\d+)%)?(.+)", alternative, re.DOTALL).groups()
        answer, *feedback = re.split(r"(?<!\\)#", rest, maxsplit=1)
        credit = 1 if prefix == "=" else int(percent or 0) / 100
        answers.append((_decoded(answer), credit, _decoded("".join(feedback))))
    box = _numeric(list(map(_with_tolerance, answers))) if kind[0] == "N" else picked_from(answers)
    box.weight = int(weight or 1)
    return box


def _decoded(text):
    return html.unescape(text).replace("\\}", "}").replace("\\#", "#")


def _with_tolerance(answer):
    text, credit, feedback = answer
    parts = re.fullmatch(f"({NUMBER}):({NUMBER})", text)
    return (parts[1], credit, feedback, float(parts[2])) if parts else (*answer, 0)


def _numeric(answers):
    require(all(re.fullmatch(rf"{NUMBER}|\*", one[0]) for one in answers), "a non-numeric value")
    require(any(one[1] == 1 for one in answers), "no answer earns full credit")

    def mark(typed):
        number = re.match(NUMBER, typed)
        for text, credit, feedback, tolerance in answers if number else ():
            if text == "*" or abs(float(number[0]) - float(text)) <= tolerance + 1e-14:
                return credit, feedback
        return 0, ""

    return Box(1, mark)
