"""`exam.toml`: what the instructor chooses about an exam."""

import json
import re
import tomllib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from autograde.course import Course, write_whole
from autograde.model import windows
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.records import assignment, exams
from autograde.records.grades import TOTAL

Points = Annotated[float, Meta(ge=0.1, le=1000)]
INSTRUCTIONS = """\
Write each answer in its box, and show your working above it. A slip costs marks only once.
You may use a basic calculator.
"""
TEXT = """\
# Edit this file, then run `dtcourse exam {name}`. The numbers stay the same.
title = {title}
page = "{page}"  # "A4" or "Letter"
formulas = {formulas}  # print those that the calculations need
logarithms = {logarithms}  # print their table, if it is needed

# Markdown, for the top of the first page.
instructions = {instructions}

# The questions in their order, each with its points.
[questions]
{questions}
"""


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    questions: dict[str, Points]  # by "LEVEL/EXERCISE"
    instructions: str = ""
    page: Literal["A4", "Letter"] = "A4"
    formulas: bool = True
    logarithms: bool = True


def first_plan(name: str) -> Plan:
    title = re.sub("[-_]+", " ", name)
    return Plan(title[0].upper() + title[1:], {}, INSTRUCTIONS)


def load(course: Course, name: str) -> Plan:
    path = exams.plan_path(course, name)
    if not path.exists():
        raise CourseError(
            f"{path} is gone. Restore it, or name the exercises again, which brings back their "
            f"numbers: `{command('exam', name, 'LEVEL/EXERCISE...')}`. To be rid of the exam: "
            f"`{command('exam', name, '--delete')}`."
        )
    try:
        plan = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), Plan)
    except ValueError as error:
        raise CourseError(
            f"{path} cannot be read: {error}. It is UTF-8 TOML, with a title, instructions, "
            'page = "A4" or "Letter", and under [questions] lines such as "2/number-entropy" = 3.'
        ) from None
    if not plan.questions:
        raise CourseError(f'{path} has no questions. Add a line such as "2/number-entropy" = 3.')
    return plan


def save(course: Course, name: str, plan: Plan) -> None:
    questions = (f"{_quoted(source)} = {points:g}" for source, points in plan.questions.items())
    lines = (_quoted(line)[1:-1] for line in plan.instructions.split("\n"))
    text = TEXT.format(
        name=name,
        title=_quoted(plan.title),
        page=plan.page,
        formulas=json.dumps(plan.formulas),
        logarithms=json.dumps(plan.logarithms),
        instructions='"""\n' + "\n".join(lines) + '"""',
        questions="\n".join(questions),
    )
    write_whole(exams.plan_path(course, name), text)


def check_new_name(course: Course, name: str) -> None:
    """It will name folders, and stand wherever a level's name does."""
    if not re.fullmatch(r"[^\W_][\w-]{0,49}", name) or windows.storable(name) != name:
        raise CourseError(
            f"{name!r} cannot be an exam's name. Use up to 50 letters, digits, - and _, as in "
            f"`{command('exam', 'midterm', '2/number-entropy')}`."
        )
    others = [*course.levels, *assignment.released(course), TOTAL]
    for other in others:
        short_forms = [] if course.has_exam(other) else other.split("-", 1)
        if name.casefold() in map(str.casefold, [other, *short_forms]):
            raise CourseError(f"{name!r} already stands for {other}. Give the exam another name.")


def _quoted(text: str) -> str:
    """A JSON string is a TOML string."""
    return json.dumps(text, ensure_ascii=False)
