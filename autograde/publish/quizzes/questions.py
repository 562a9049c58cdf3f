"""A variant as any LMS would ask it. The exercise's own judge decides what each reply earns."""

import math
from dataclasses import dataclass, field
from decimal import Decimal

from markupsafe import Markup, escape

from autograde.exercises import Exercise, Number
from autograde.exercises.choice import Question as ChoiceQuestion
from autograde.exercises.choice import Right
from autograde.exercises.exercise import fill
from autograde.exercises.number import decimals_of
from autograde.model.box_labels import box_words
from autograde.publish.paper_wording import on_paper
from autograde.publish.quizzes.markup import block, inline, table
from dtlesson.chains import EITHER, PERHAPS, judge_step
from dtlesson.explanations import explain
from dtlesson.variants import Entry, Kind, KnownMistake, StepKey, Variant
from dtlesson.verdicts import WIDE, agrees

MORE_DECIMALS = 3  # kept beyond those that a student types, so that the bounds are the judge's
NO_TEXT = Markup()
AS_AN_OUTLINE = """
Write one line for each branch, and indent the lines below a test, like this:

```text
Sky = Clear: Yes
Sky = Grey
    Wind = Weak: Yes
    Wind = Strong: No
```
"""


@dataclass(frozen=True)
class Option:
    text: Markup
    is_right: bool
    feedback: Markup


@dataclass(frozen=True)
class Interval:
    """The numbers within `tolerance` of `value`."""

    value: Decimal
    tolerance: Decimal
    credit: float = 0
    feedback: Markup = NO_TEXT


@dataclass(frozen=True)
class NumberBox:
    label: str
    weight: float
    right: Interval
    others: list[Interval]  # the first that holds a number counts
    advice: Markup  # for any other number
    slips: list[Interval]  # each known mistake by itself, for an LMS that can only list them
    decimals: int  # that a student is to give
    is_whole: bool


@dataclass(frozen=True)
class OptionBox:
    label: str
    weight: float
    options: list[Option]
    are_names: bool  # short plain texts in a set order, rather than a choice question's


Box = NumberBox | OptionBox


@dataclass(frozen=True)
class Question:
    """With no boxes, it is an essay."""

    prompt: Markup
    boxes: list[Box] = field(default_factory=list)
    working: Markup = NO_TEXT  # students see it after their attempt
    for_markers: Markup = NO_TEXT  # students must never see it
    is_typed_as_code: bool = False


def choice_question(asked: ChoiceQuestion, places: list[int], entry: Entry) -> Question:
    """`places` orders the options, lest an LMS that does not shuffle show the right one first."""
    options = []
    for option in (asked.options[place] for place in places):
        if isinstance(option, Right):
            options.append(Option(inline(option.text), True, inline(option.why)))
        else:
            feedback = _named(option.mistake, option.reply, entry)
            options.append(Option(inline(option.text), False, feedback))
    prompt = block(fill(asked.scene, {})) + block(fill(asked.prompt, {}))
    return Question(prompt, [OptionBox("", 1, options, are_names=False)])


def number_question(exercise: Number, variant: Variant, entry: Entry) -> Question:
    boxes: list[Box] = []
    weights = [step.weight for step in exercise.steps] or [1]
    for place, (key, weight) in enumerate(zip(variant["steps"], weights, strict=True)):
        if "options" in key:
            options = [_name(exercise, variant, place, name, entry) for name in key["options"]]
            boxes.append(OptionBox(box_words(key), weight, options, are_names=True))
        else:
            boxes.append(_number_box(key, weight, entry))
    return Question(block(variant["prompt"]), boxes, working=block(variant["working"]))


def essay_question(exercise: Exercise, variant: Variant, entry: Entry) -> Question:
    """Only a tree has numbers of its own. Any other model answer is the homework's too."""
    working = block(variant["working"])
    if exercise.kind == Kind.TREE:
        prompt = block(variant["prompt"]) + block(AS_AN_OUTLINE)
        return Question(prompt, working=working, for_markers=working, is_typed_as_code=True)
    rubric = [[f"{points:g}", inline(words)] for points, words in variant.get("rubric", [])]
    notes = working + table(["Points", "For"], rubric) if rubric else working
    is_code = exercise.kind == Kind.CODE
    # As on paper, there is no notebook to look in. A tree, though, is typed and not drawn.
    prompt = block(on_paper(variant["prompt"], entry))
    return Question(prompt, for_markers=notes, is_typed_as_code=is_code)


def _name(exercise: Number, variant: Variant, place: int, name: str, entry: Entry) -> Option:
    """It is judged beside the right value of every other step, so that a tie counts."""
    given = [key["value"] for key in variant["steps"]]
    given[place] = name
    mark = exercise.judge(variant, dict(zip(exercise.variables, given, strict=True)))
    verdict = mark.parts[place]
    if verdict["credit"] == 1:
        return Option(escape(name), True, NO_TEXT)
    return Option(escape(name), False, _named(verdict["mistake"], verdict["hint"], entry))


def _number_box(key: StepKey, weight: float, entry: Entry) -> NumberBox:
    wrong = [known for known in key["mistakes"] if _is_wrong_number(known, key)]
    plain = [known for known in wrong if not known.get("faint")]
    faint = [known for known in wrong if known.get("faint")]
    others = _near_misses(key)
    others += [_around(known["value"], key, _about(known, plain, key, entry)) for known in plain]
    others += [_around(known["value"], key, _perhaps(known, faint, key)) for known in faint]
    return NumberBox(
        label=box_words(key),
        weight=weight,
        right=_around(key["value"], key, credit=1),
        others=list(dict.fromkeys(others)),
        advice=inline(key.get("advice", "")),
        slips=[_around(k["value"], key, _named(k["name"], k["hint"], entry)) for k in plain],
        decimals=decimals_of(key),
        is_whole=key.get("limits", {}).get("whole", False),
    )


def _is_wrong_number(known: KnownMistake, key: StepKey) -> bool:
    """Not a word such as "undefined", which no box for a number takes."""
    value = known["value"]
    is_number = not isinstance(value, str) and math.isfinite(value)
    return is_number and not agrees(value, key["value"], key["tolerance"])


def _near_misses(key: StepKey) -> list[Interval]:
    """The values of two decimals to which the judge gives a part of the marks."""
    found = []
    nearest = round(100 * key["value"])
    reach = math.ceil(100 * 3 * min(key["tolerance"], WIDE))
    for hundredths in range(nearest - reach, nearest + reach + 1):
        verdict = judge_step(key, hundredths / 100)
        if 0 < verdict.credit < 1:
            exactly = Decimal(hundredths).scaleb(-2)
            found.append(Interval(exactly, Decimal(0), verdict.credit, inline(verdict.hint)))
    return found


def _around(value: float, key: StepKey, feedback: Markup = NO_TEXT, credit: float = 0) -> Interval:
    rounded = round(value, decimals_of(key) + MORE_DECIMALS) + 0  # the sum turns -0.0 into 0.0
    return Interval(Decimal(str(rounded)), Decimal(str(key["tolerance"])), credit, feedback)


def _rivals(known: KnownMistake, among: list[KnownMistake], key: StepKey) -> list[str]:
    """The hints of all mistakes whose values overlap this one's. An LMS shows only one match."""
    near = [one for one in among if agrees(one["value"], known["value"], 2 * key["tolerance"])]
    return list(dict.fromkeys(one["hint"] for one in near))


def _about(known: KnownMistake, plain: list[KnownMistake], key: StepKey, entry: Entry) -> Markup:
    hints = _rivals(known, plain, key)
    if len(hints) > 1:
        return inline(" ".join([EITHER, *hints]))
    return _named(known["name"], known["hint"], entry)


def _perhaps(known: KnownMistake, faint: list[KnownMistake], key: StepKey) -> Markup:
    """An LMS marks each box alone, so no other step can confirm a faint mistake."""
    return inline(" ".join([PERHAPS, *_rivals(known, faint, key)]))


def _named(mistake: str | None, hint: str, entry: Entry) -> Markup:
    if not mistake:
        return inline(hint)
    return escape(explain(mistake, entry["explanations"])["sentence"]) + " " + inline(hint)


def plainly(number: Decimal | float) -> str:
    """With no exponent and no trailing zeros."""
    return f"{Decimal(str(number)).normalize():f}"
