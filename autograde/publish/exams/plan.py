"""`exam.toml`: what the instructor chooses about an exam."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from autograde.course import Course
from autograde.model import toml_faults, windows
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.publish.exams.questions_table import line_for
from autograde.records import assignment, exams
from autograde.records.grades import TOTAL

Points = Annotated[float, Meta(ge=0.1, le=1000)]
A_LINE = '"2/number-entropy" = 3'
WANTED = {
    "title": "a text in quotes",
    "instructions": "a text in quotes",
    "page": '"A4" or "Letter"',
    "formulas": "true or false, without quotes",
    "logarithms": "true or false, without quotes",
    "questions": f"[questions], and under it lines such as {A_LINE}",
}
INSTRUCTIONS = """\
Write each answer in its box, and show your working above it. Within a question, a slip usually
costs marks only once. You may use a basic calculator.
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
        return parse(path, path.read_text("utf-8-sig"))
    except UnicodeError:
        raise CourseError(f"{path} cannot be read. Save it as UTF-8.") from None


def parse(path: Path, text: str) -> Plan:
    try:
        table = tomllib.loads(text)
    except ValueError as error:
        raise CourseError(f"{path} cannot be read: {toml_faults.explained(error, text)}") from None
    if isinstance(table.get("page"), str):
        table["page"] = table["page"].strip().capitalize()
    if fault := next(_faults(table), None):
        raise CourseError(f"{path} cannot be read: {fault}")
    if not table.get("questions"):
        raise CourseError(f"{path} has no questions. Under [questions], add one, as in {A_LINE}.")
    return msgspec.convert(table, Plan)


def _faults(table: dict[str, Any]) -> Iterator[str]:
    """Each setting is tried alone, because msgspec's errors speak of types."""
    kinds = {field.name: field.type for field in msgspec.structs.fields(Plan)}
    questions = table.get("questions")
    for source, points in questions.items() if isinstance(questions, dict) else ():
        if source in kinds:
            yield f"{source} is among the questions. Move its line above [questions]."
        elif not _fits(points, Points):
            yield f"{source} has {points!r}. Write its points, from 0.1 to 1000, without quotes."
    for name, value in table.items():
        if "/" in name:
            yield f"{name} is not among the questions. Move its line under [questions]."
        elif name not in kinds:
            choices = difflib.get_close_matches(name.lower(), kinds, n=1) or kinds
            yield f"there is no setting {name!r}. Write {' or '.join(choices)}."
        elif not _fits(value, kinds[name]):
            yield f"{name} is {value!r}. Write {WANTED[name]}."
    if "title" not in table:
        yield 'it has no title. At the top, write one, as in title = "Midterm".'


def _fits(value: Any, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True


def as_text(name: str, plan: Plan) -> str:
    lines = (_quoted(line)[1:-1] for line in plan.instructions.split("\n"))
    return TEXT.format(
        name=name,
        title=_quoted(plan.title),
        page=plan.page,
        formulas=json.dumps(plan.formulas),
        logarithms=json.dumps(plan.logarithms),
        instructions='"""\n' + "\n".join(lines) + '"""',
        questions="\n".join(starmap(line_for, plan.questions.items())),
    )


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
            if course.has_exam(other):
                raise CourseError(
                    f"{name!r} already stands for {other}. Did you mean "
                    f"`{command('exam', other)}`? If not, give the exam another name."
                )
            meaning = "the course's total" if other == TOTAL else f"the level {other}"
            raise CourseError(f"{name!r} already stands for {meaning}. Give the exam another name.")


def _quoted(text: str) -> str:
    """A JSON string is a TOML string."""
    return json.dumps(text, ensure_ascii=False)
