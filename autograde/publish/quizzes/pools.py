"""Choosing a quiz's questions, so that they give away no homework and no exam paper."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from autograde.course import Course
from autograde.exercises import Choice, Number
from autograde.exercises.level import load
from autograde.model.errors import CourseError
from autograde.publish.exams import plan as plans
from autograde.publish.exams.questions import Finder, is_for_computers
from autograde.publish.fresh_numbers import Asked, Fresh, draw_fresh
from autograde.publish.quizzes.questions import (
    OptionBox,
    Question,
    choice_question,
    essay_question,
    number_question,
)
from autograde.records import reserved
from dtlesson.variants import Kind

PREFIX = "quiz-"  # of the name under which a quiz's numbers are reserved
NEEDS_PYTHON = "needs Python"
NOT_GRADED = "is practice only"
NONE_TO_SPARE = "has nothing to spare that homework or an exam does not ask"
ONE_OPTION = "has a question with only one option"


@dataclass(frozen=True)
class Pool:
    """An exercise. The LMS gives each student one of its questions."""

    exercise: str
    kind: Kind
    title: str
    points: float
    questions: list[Question]


@dataclass(frozen=True)
class Source:
    """What a quiz is made from: a level, or an exam."""

    name: str
    title: str
    asked: Sequence[Asked]
    is_exam: bool = False
    left_out: dict[str, str] = field(default_factory=dict)  # why, by exercise id


@dataclass(frozen=True)
class Quiz:
    name: str
    title: str
    is_exam: bool
    pools: list[Pool]
    left_out: dict[str, str]
    parted: list[list[str]]  # exercises that share their numbers anywhere but in an LMS


def source_of(course: Course, name: str) -> Source:
    name = course.level(name)
    if not course.has_exam(name):
        return _of_level(course, name)
    plan = plans.load(course, name)
    return Source(name, plan.title, Finder(course).with_points(plan.questions), is_exam=True)


def _of_level(course: Course, name: str) -> Source:
    """Its graded exercises that need no computer. It need not be released."""
    if not course.has_lesson(name):
        raise CourseError(f"{name} is a plain nbgrader assignment, so it has no exercises to ask.")
    level = load(course, name)
    left_out = {}
    for exercise in level.exercises.values():
        if exercise.id not in level.graded:
            left_out[exercise.id] = NOT_GRADED
        elif exercise.kind == Kind.CODE or is_for_computers(level, exercise):
            left_out[exercise.id] = NEEDS_PYTHON
    asked = [(level, one) for one in level.graded.values() if one.id not in left_out]
    return Source(name, level.title, asked, left_out=left_out)


def compose(course: Course, source: Source, count: int, reuse_homework: bool) -> Quiz:
    """Each pool has up to `count` questions. Hold the course's lock."""
    drawn = draw_fresh(course, PREFIX + source.name, source.asked, count, alike=source.is_exam)
    pools = []
    left_out = dict(source.left_out)
    for fresh in drawn:
        exercise = fresh.exercise
        questions = _questions(course, fresh, reuse_homework)[:count]
        if not questions:
            left_out[exercise.id] = NONE_TO_SPARE
        elif any(map(_has_one_option, questions)):  # Moodle would refuse the whole file
            left_out[exercise.id] = ONE_OPTION
        else:
            title = fresh.entry["title"]
            pools.append(Pool(exercise.id, exercise.kind, title, exercise.points, questions))
    if not pools:
        reasons = "".join(f"\n  {name} {why}" for name, why in left_out.items())
        raise CourseError(f"{source.name} has no exercise that a quiz can ask.{reasons}")
    return Quiz(
        source.name, source.title, source.is_exam, pools, left_out, _parted(drawn, left_out)
    )


def _parted(drawn: list[Fresh], left_out: dict[str, str]) -> list[list[str]]:
    by_draw = defaultdict(list)
    for fresh in drawn:
        if fresh.exercise.id not in left_out:
            by_draw[fresh.level.name, fresh.entry["numbers_of"]].append(fresh.exercise.id)
    return [names for names in by_draw.values() if len(names) > 1]


def _questions(course: Course, fresh: Fresh, reuse_homework: bool) -> list[Question]:
    exercise = fresh.exercise
    variants = fresh.entry["variants"]
    if isinstance(exercise, Choice):
        return _choices(course, fresh, exercise, reuse_homework)
    if isinstance(exercise, Number):
        return [number_question(exercise, variant, fresh.entry) for variant in variants]
    return [essay_question(exercise, variant, fresh.entry) for variant in variants]


def _choices(course: Course, fresh: Fresh, choice: Choice, reuse_homework: bool) -> list[Question]:
    """Homework deals out the whole of a pool, so only the practice questions are to spare."""
    printed = _on_papers(course, f"{fresh.level.name}/{fresh.entry['numbers_of']}")
    offered = [*choice.pool, *choice.practice] if reuse_homework else choice.practice
    questions = []
    for asked in (one for one in offered if one.name not in printed):
        random = Random(f"{course.secret}/{choice.id}/{asked.name}")
        places = [place for place, _ in asked.shuffled(random)["order"]]
        questions.append(choice_question(asked, places, fresh.entry))
    return questions


def _on_papers(course: Course, key: str) -> set[str]:
    """The names of this choice exercise's questions that some exam asks."""
    exams = [name for name in reserved.names(course) if not name.startswith(PREFIX)]
    held = (reserved.load(course, name).numbers.get(key, []) for name in exams)
    return {numbers["question"] for versions in held for numbers in versions}


def _has_one_option(question: Question) -> bool:
    return any(isinstance(box, OptionBox) and len(box.options) < 2 for box in question.boxes)
