"""From papers to one PDF of them, or of their keys."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from autograde.model.errors import CourseError
from autograde.model.wording import some
from autograde.publish.printing.aids import aids, formulas_left_out
from autograde.publish.printing.answers import in_brief, mistakes_by_name, to_mark
from autograde.publish.printing.fonts import Coverage
from autograde.publish.printing.logarithms import table_pdf
from autograde.publish.printing.nodes import Unprintable
from autograde.publish.printing.paper import Paper, Question
from autograde.publish.printing.prose import Prose
from autograde.publish.printing.questions import same_as, to_answer
from autograde.publish.printing.schemes import in_points
from autograde.publish.printing.typesetting import free_memory, typeset
from dtlesson.variants import Kind

Data = dict[str, Any]
Shown = Callable[[int, Question, Prose], Data]
MOST_NAMED = 10  # students, in one note
NO_FONT = "no font on this computer has the character {}. Take it out, or install a font with it"
NO_NAME = (
    "No font on this computer can print the name of {}, so it is left for the student to write. "
    "To have it printed, install a font for that script, such as one of the Noto fonts."
)


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    notes: list[str]  # tell the instructor these


def papers_pdf(papers: Sequence[Paper]) -> Printed:
    """Each paper has its own page numbers, and starts on a new sheet if printed on both sides."""
    prose = Prose()
    shown = [_paper(paper, to_answer, prose) | aids(paper) for paper in papers]
    files = {"logarithms.pdf": table_pdf()} if any(one["logarithms"] for one in shown) else {}
    printed = _printed("paper.typ", {"papers": shown}, prose, files)
    notes = [note for paper in papers for note in formulas_left_out(paper)]
    return Printed(printed.pdf, [*dict.fromkeys(notes), *printed.notes])


def keys_pdf(papers: Sequence[Paper]) -> Printed:
    """The marker's key of each paper.

    The papers of several students must have the same exercises. They get one full key, that of
    the first, and then a brief one each.
    """
    prose = Prose()
    if sum(bool(paper.student_id) for paper in papers) < 2:
        return _printed("key.typ", {"papers": [_paper(p, to_mark, prose) for p in papers]}, prose)
    data = {
        "papers": [_paper(papers[0], to_mark, prose)],
        "brief": [_paper(paper, in_brief, prose) for paper in papers],
        "mistakes": _mistakes(papers),
    }
    return _printed("key.typ", data, prose)


def _mistakes(papers: Sequence[Paper]) -> list[Data]:
    """Each sentence once, however many questions have that mistake."""
    columns = zip(*(paper.questions for paper in papers), strict=True)
    stepwise = [
        column for column in columns if column[0].entry["kind"] in (Kind.NUMBER, Kind.CHOICE)
    ]
    found = {(m["name"], m["sentence"]): m for column in stepwise for m in mistakes_by_name(column)}
    return [found[key] for key in sorted(found)]


def _paper(paper: Paper, shown: Shown, prose: Prose) -> Data:
    with _blaming("The instructions"):
        instructions = prose.blocks(paper.instructions)
    questions = []
    for number, question in enumerate(paper.questions, start=1):
        with _blaming(question.name):
            about = shown(number, question, prose) | {"exercise": question.name}
        questions.append(about | {"same_as": same_as(question, paper.questions[: number - 1])})
    return {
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


def _printed(
    template: str, data: Data, prose: Prose, files: dict[str, bytes] | None = None
) -> Printed:
    if not data["papers"]:
        raise ValueError("there is no paper to print")
    papers = [*data["papers"], *data.get("brief", [])]
    fonts = Coverage.of(data)
    notes = [*fonts.notes, *_blank_unprintable_names(papers, fonts)]
    _refuse_empty_boxes(papers, fonts)
    files = prose.pictures | (files or {})
    if len(papers) > 1:
        free_memory()  # of the class's earlier files
    try:
        return Printed(typeset(template, data, files, system_fonts=bool(fonts.borrowed)), notes)
    except Unprintable as error:
        _find_the_cause(template, data["papers"], files)
        raise CourseError(f"{papers[0]['title']}: {error}.") from None


def _blank_unprintable_names(papers: list[Data], fonts: Coverage) -> list[str]:
    affected = [paper for paper in papers if fonts.first_missing(paper["name"])]
    for paper in affected:
        paper["name"] = ""
    students = list(dict.fromkeys(paper["id"] or "the student" for paper in affected))
    return [NO_NAME.format(some(students, MOST_NAMED))] if students else []


def _refuse_empty_boxes(papers: list[Data], fonts: Coverage) -> None:
    for paper in papers:
        parts = {question["exercise"]: question for question in paper["questions"]}
        parts["The instructions"] = paper["instructions"]
        parts[f"The ID {paper['id']}"] = paper["id"]
        parts["The title"] = [paper["title"], paper["subtitle"], paper["version"]]
        for subject, part in parts.items():
            if character := fonts.first_missing(part):
                raise CourseError(f"{subject}: {NO_FONT.format(character)}.")


def _find_the_cause(template: str, papers: list[Data], files: dict[str, bytes]) -> None:
    """Typst does not say which data it failed on, so print each part alone."""
    for paper in papers:
        with _blaming("The instructions"):
            typeset(template, {"papers": [paper | {"questions": []}]}, files)
        for question in paper["questions"]:
            with _blaming(question["exercise"]):
                typeset(template, {"papers": [paper | {"questions": [question]}]}, files)


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except Unprintable as error:
        raise CourseError(f"{subject}: {error}.") from None
