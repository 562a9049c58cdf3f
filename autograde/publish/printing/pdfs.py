"""From papers to one PDF of them, or of their keys."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from autograde.model.errors import CourseError
from autograde.publish.printing.aids import aids, logarithm_table
from autograde.publish.printing.answers import to_mark
from autograde.publish.printing.nodes import Unprintable
from autograde.publish.printing.paper import Paper, Question
from autograde.publish.printing.prose import Prose
from autograde.publish.printing.questions import in_points, to_answer
from autograde.publish.printing.typesetting import typeset

Shown = Callable[[int, Question, Prose], dict[str, Any]]


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    notes: list[str]  # tell the instructor these


def papers_pdf(papers: Sequence[Paper]) -> Printed:
    """Each paper has its own page numbers, and starts on a new sheet if printed on both sides."""
    return _printed("paper.typ", papers, to_answer)


def keys_pdf(papers: Sequence[Paper]) -> Printed:
    """The marker's key of each paper."""
    return _printed("key.typ", papers, to_mark)


def _printed(template: str, papers: Sequence[Paper], shown: Shown) -> Printed:
    if not papers:
        raise ValueError("there is no paper to print")
    prose = Prose()
    data = {"papers": [_paper(paper, shown, prose) for paper in papers]}
    with _blaming(papers[0].title):
        pdf = typeset(template, data | {"logarithms": logarithm_table()}, prose.pictures)
    return Printed(pdf, [])


def _paper(paper: Paper, shown: Shown, prose: Prose) -> dict[str, Any]:
    with _blaming("The instructions"):
        instructions = prose.blocks(paper.instructions)
    questions = []
    for number, question in enumerate(paper.questions, start=1):
        with _blaming(question.name):
            questions.append(shown(number, question, prose))
    return aids(paper) | {
        "title": paper.title,
        "subtitle": paper.subtitle,
        "version": paper.version,
        "name": paper.student_name,
        "id": paper.student_id,
        "size": paper.size,
        "total": in_points(sum(question.points for question in paper.questions)),
        "instructions": instructions,
        "questions": questions,
    }


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except Unprintable as error:
        raise CourseError(f"{subject}: {error}.") from None
