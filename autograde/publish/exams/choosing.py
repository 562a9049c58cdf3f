"""What becomes of an exam's questions when the command names exercises."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from msgspec.structs import replace

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.errors import CourseError
from autograde.publish.exams import plan as plans
from autograde.publish.exams.plan import Plan
from autograde.publish.exams.questions import Finder, points_on_paper
from autograde.publish.exams.questions_table import with_questions
from autograde.records import exams


class Naming(Enum):
    """What the named exercises are, to an exam that has questions."""

    WHOLE_LIST = auto()  # which must leave none out
    ADD = auto()
    REPLACE = auto()


@dataclass(frozen=True)
class Choice:
    plan: Plan
    text: str  # of exam.toml
    changes: list[str]  # sentences; none for a new file


def choose(course: Course, name: str, sources: Sequence[str], naming: Naming) -> Choice | None:
    """None if the exam's file stays as it is."""
    finder = Finder(course)
    path = exams.plan_path(course, name)
    if not path.exists():
        plan = replace(plans.first_plan(name), questions=_usual_points(finder, sources))
        return Choice(plan, plans.as_text(name, plan), [])
    old = list(map(finder.in_full, plans.load(course, name).questions))
    named = list(map(finder.in_full, sources))
    added = [source for source in named if source not in old]
    wanted = _usual_points(finder, named if naming == Naming.REPLACE else old + added)
    left_out = [source for source in old if source not in named]
    if left_out and naming == Naming.WHOLE_LIST:
        raise CourseError(
            f"{name} also has {', '.join(left_out)}. Nothing was changed.\n"
            f"To keep what it has: {command('exam', name, *sources, '--add')}\n"
            f"To have only what you named: {command('exam', name, *sources, '--replace')}"
        )
    if list(wanted) == old:
        return None
    text = with_questions(path.read_text("utf-8-sig"), wanted, finder.in_full)
    plan = plans.parse(path, text)
    points = {finder.in_full(source): worth for source, worth in plan.questions.items()}
    if list(points) != list(wanted):
        raise CourseError(f"The questions in {path} are not one to a line. Change them there.")
    changes = [f"Removed {source}." for source in old if source not in wanted]
    changes += [
        f"Added {source} as question {number}, worth {worth:g}."
        for number, (source, worth) in enumerate(points.items(), 1)
        if source in added
    ]
    return Choice(plan, text, changes or ["The questions are now in the order that you named."])


def _usual_points(finder: Finder, sources: Sequence[str]) -> dict[str, float]:
    found = finder.find_all(sources)
    return {source: points_on_paper(exercise) for source, (_, exercise) in found.items()}
