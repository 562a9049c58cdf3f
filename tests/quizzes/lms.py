"""What an LMS holds after an import. The readers beside this file share no code with the writers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from bs4 import BeautifulSoup


class Refused(Exception):
    """The LMS would stop the import, or spoil the question."""


def require(holds, fault):
    if not holds:
        raise Refused(fault)


@cache
def words(html):
    """What a browser shows of it."""
    text = BeautifulSoup(html, "html.parser").get_text() if {*"<&"} & {*html} else html
    return " ".join(text.split())


@dataclass
class Box:
    weight: float
    mark: Callable[[str], tuple[float, str]]  # what was typed or picked -> credit, feedback's HTML
    options: list[str] | None = None  # as a browser shows them


@dataclass
class Question:
    name: str
    type: str
    shown: str  # all the HTML that a student sees before answering
    boxes: list[Box]
    afterwards: str  # what every student sees after an attempt
    for_markers: str = ""

    def attempt(self, answers):
        """The share of the points, and the feedback on these answers."""
        marks = [box.mark(answer) for box, answer in zip(self.boxes, answers, strict=True)]
        earned = sum(
            box.weight * credit for box, (credit, _) in zip(self.boxes, marks, strict=True)
        )
        feedback = words(" ".join(dict.fromkeys(html for _, html in marks)))
        return earned / sum(box.weight for box in self.boxes), feedback


@dataclass
class Pool:
    title: str
    points: float
    questions: list[Question] = field(default_factory=list)


def picked_from(options):
    """`options` has each one's HTML, credit and feedback."""
    require(len(options) > 1, "a choice with one option")
    require(any(credit == 1 for _, credit, _ in options), "no option earns full credit")
    by_words = {words(html): (credit, feedback) for html, credit, feedback in options}
    return Box(1, lambda picked: by_words.get(picked, (0, "")), list(by_words))
