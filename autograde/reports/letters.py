"""What one student's feedback says. The template `marks.html` lays it out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from autograde.course import Course
from autograde.intake.repair.template import Template, templates
from autograde.model.box_labels import box_labels, box_words
from autograde.model.cells import Role
from autograde.model.marks import Mark, Result
from autograde.model.names import Flag, Status
from autograde.publish.paper_wording import on_paper
from autograde.records import assignment, bank, exams
from autograde.records.pages import Page
from autograde.reports.causes import for_student
from autograde.reports.rendering import markdown, render
from autograde.reports.writing import written
from dtlesson.explanations import explain, place_of
from dtlesson.variants import Entry, Explanation, Kind, Variant

DRAFT = "This is a draft that was never submitted. Your instructor will decide whether it counts."
# What marking adds below an answer. It may be code, so it is shown as it was typed.
ADDITION = re.compile(
    r"^(?=# Code beside this answer$|# Found (?:in|under|elsewhere) )", re.MULTILINE
)


@dataclass(frozen=True)
class Question:
    title: str
    variants: list[Variant]
    explanations: dict[str, Explanation] = field(default_factory=dict)
    is_written: bool = False  # whether its answer is Markdown
    number: int = 0  # on an exam's paper; 0 in a notebook

    @property
    def has_steps(self) -> bool:
        """If so, the table of steps shows the student's answers."""
        return any("steps" in variant for variant in self.variants[:1])


@dataclass(frozen=True)
class Questions:
    """What the letters of one level have in common."""

    title: str
    by_exercise: dict[str, Question]
    lesson: dict[str, str] = field(default_factory=dict)  # as the bank's `sections`
    version_of: Callable[[str], str] | None = None  # a student's paper, in an exam


@dataclass(frozen=True)
class Excerpt:
    """A section of a lesson. The letter carries it, since it cannot link into a notebook."""

    anchor: str
    name: str
    text: str  # Markdown


@dataclass(frozen=True)
class Advice:
    """Where to mend one exercise."""

    excerpts: list[Excerpt]
    practice: str  # the title of the practice to redo, if there is one


@dataclass(frozen=True)
class Section:
    """One exercise in a letter. The prompt and the working are Markdown, or empty if not shown."""

    id: str
    title: str
    mark: Mark
    prompt: str
    working: str
    labels: list[str]  # of the mark's parts
    prose: str  # the part of the answer that is Markdown
    as_typed: str  # the rest of it
    why_pending: str
    has_unread_step: bool
    shows_answer_cell: bool
    shows_verdicts: bool
    sentences: dict[str, str]  # by mistake
    advice: Advice | None


@dataclass(frozen=True)
class Letter:
    """One student's feedback, in each form that an LMS may need."""

    page: Page
    html: bytes
    for_jupyter: Callable[[], str]  # rendered only if it is needed
    why_unmarked: list[str]  # empty if the work was marked


def letter(page: Page, questions: Questions, solutions: bool) -> Letter:
    why_unmarked = _why_unmarked(page.result)
    marks = {} if why_unmarked else page.result.marks
    sections = [_section(name, questions, mark, solutions) for name, mark in marks.items()]
    sections.sort(key=lambda section: questions.by_exercise[section.id].number)
    advice = [section.advice for section in sections if section.advice]
    values = {
        "title": questions.title,
        "version": questions.version_of(page.result.holder) if questions.version_of else "",
        "result": page.result,
        "grade": page.grade,
        "excused": page.grade.status == Status.EXCUSED,
        "unmarked": why_unmarked,
        "notes": _notes(page),
        "sections": sections,
        "excerpts": list(dict.fromkeys(excerpt for each in advice for excerpt in each.excerpts)),
    }
    html = render("feedback.html", md=markdown, written=written, **values) + page.seal(solutions)
    with_latex = {"md": partial(markdown, mathml=False), "written": partial(written, mathml=False)}
    for_jupyter = partial(render, "marks.html", **with_latex, **values)
    return Letter(page, html.encode(errors="replace"), for_jupyter, why_unmarked)


def _section(name: str, questions: Questions, mark: Mark, solutions: bool) -> Section:
    question = questions.by_exercise[name]
    variant = question.variants[mark.variant or 0]
    is_their_variant = mark.variant is not None or len(question.variants) == 1
    has_unread_step = any(part["value"] is None for part in mark.parts)
    explained = {mistake: explain(mistake, question.explanations) for mistake in mark.mistakes}
    to_mend = list(explained.values()) or [explain(None, question.explanations)]
    prose = ADDITION.split(mark.answer)[0] if question.is_written else ""
    return Section(
        id=name,
        title=f"{question.number}. {question.title}" if question.number else question.title,
        mark=mark,
        prompt=variant["prompt"] if is_their_variant else "",
        working=variant.get("working", "") if solutions else "",
        labels=_labels(question, variant, mark),
        prose=prose,
        as_typed=mark.answer.removeprefix(prose),
        why_pending=for_student(mark.awaits) if mark.awaits else "",
        has_unread_step=has_unread_step,
        shows_answer_cell=_shows_answer_cell(question, mark, has_unread_step),
        shows_verdicts=_shows_verdicts(mark),
        sentences={mistake: words["sentence"] for mistake, words in explained.items()},
        advice=None if mark.is_full or mark.pending else _advice(to_mend, questions.lesson),
    )


def _labels(question: Question, variant: Variant, mark: Mark) -> list[str]:
    steps = variant.get("steps", [])
    if not question.number or len(steps) != len(mark.parts):
        return [part["label"] for part in mark.parts]
    boxes = zip(box_labels(question.number, variant), steps, strict=True)
    return [f"{box} {box_words(step)}" for box, step in boxes]


def _shows_answer_cell(question: Question, mark: Mark, has_unread_step: bool) -> bool:
    """A notebook's cell may show why a step was not read. A paper has only the table's values."""
    if not (question.has_steps and mark.parts and _shows_verdicts(mark)):
        return True
    return not question.number and (mark.pending or has_unread_step)


def _shows_verdicts(mark: Mark) -> bool:
    """Crosses would make a pending 0 read as final, and would contradict full marks by hand."""
    if mark.pending:
        return bool(mark.score)
    return not mark.is_overruled


def _advice(explanations: list[Explanation], lesson: dict[str, str]) -> Advice | None:
    excerpts = {}
    for explanation in explanations:
        key = explanation["level"] + explanation["section"]
        if key in lesson:
            anchor = f"lesson-{list(lesson).index(key) + 1}"
            excerpts[key] = Excerpt(anchor, place_of(explanation), lesson[key])
    return Advice(list(excerpts.values()), explanations[0]["practice"]) if excerpts else None


def _why_unmarked(result: Result) -> list[str]:
    if result.status == Status.GRADED:
        return []
    if Flag.NOT_MARKED in result.flags:
        return [
            "Your work has no mark yet, because the grader failed.",
            "That is no fault of yours, and you need not hand it in again.",
        ]
    return [
        "Your work could not be read, so it has no mark yet.",
        f"The cause: {result.flags.get(Flag.UNREADABLE, 'no notebook was found.')}",
        "Save the notebook from Jupyter as an .ipynb file, "
        "and ask your instructor how to hand it in again.",
    ]


def _notes(page: Page) -> list[str]:
    notes = []
    if page.grade.status == Status.GRADED:
        notes.append(page.grade.lateness.note)
        if page.grade.undecided_draft:
            notes.append(DRAFT)
    notes += [text for flag, text in page.result.flags.items() if flag.told_to_student]
    return [*filter(None, notes), *page.result.repairs]


def questions_of(course: Course, level: str) -> Questions:
    released = bank.find(course, level)
    if not released:
        return Questions(level, _plain_questions(course, level))
    is_exam = course.has_exam(level)
    by_exercise = {
        name: _question(entry, number if is_exam else 0)
        for number, (name, entry) in enumerate(released["exercises"].items(), start=1)
    }
    version_of = partial(_version, course, level) if is_exam else None
    return Questions(released["title"], by_exercise, released.get("sections", {}), version_of)


def _question(entry: Entry, number: int) -> Question:
    variants = entry["variants"]
    if number:
        variants = [one | {"prompt": on_paper(one["prompt"], entry)} for one in variants]
    is_written = entry["kind"] == Kind.WRITTEN
    return Question(entry["title"], variants, entry.get("explanations", {}), is_written, number)


def _version(course: Course, exam: str, student: str) -> str:
    return exams.load_typed(course, exam, student).version.removesuffix(exams.CHECKED)


def _plain_questions(course: Course, level: str) -> dict[str, Question]:
    """A plain nbgrader assignment has no bank, so its released notebooks give the prompts."""
    notebooks = {template.name: template for template in templates(course, level)}
    prompts = {name: _prompts(template) for name, template in notebooks.items()}
    questions = {}
    for name, item in assignment.items(course, level).items():
        is_written = notebooks[item.notebook].by_name[item.cell].kind == "markdown"
        prompt = prompts[item.notebook][item.cell]
        questions[name] = Question(name, [{"prompt": prompt}], is_written=is_written)
    return questions


def _prompts(template: Template) -> dict[str, str]:
    """For each cell, the prose since the answer before it, then its own code if it is a test."""
    prompts = {}
    prose = ""
    answered = False
    for slot in template.slots:
        if slot.kind == "markdown" and slot.role != Role.ANSWER:
            prose = slot.released if answered else f"{prose}\n\n{slot.released}"
            answered = False
        if slot.takes_work:
            answered = True
        prompts[slot.name] = prose
        if slot.role == Role.TEST:
            prompts[slot.name] += f"\n\n````python\n{slot.released}\n````"
    return prompts
