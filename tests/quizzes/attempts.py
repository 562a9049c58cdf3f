"""Answering an imported question as students would, and holding its marks against the judge's."""

import re
from functools import cache

from quizzes.lms import words

from autograde.records import reserved
from autograde.reports.rendering import markdown
from dtlesson.chains import judge_step


def variants_of(course, quiz, level, exercise):
    """Keyed by the exercise itself, from the numbers that the quiz reserved."""
    owner = exercise.numbers_of or exercise
    numbers = reserved.load(course, f"quiz-{quiz}").numbers[f"{level}/{owner.id}"]
    return [exercise.variant(one) for one in numbers]


@cache
def shown(text):
    """The words of the course's Markdown, with formulas as an LMS wants them."""
    maths = re.sub(r"(?<![$\\])\$([^$]+)\$(?!\$)", r"$\\(\1\\)$", text)
    return words(str(markdown(maths, mathml=False))).replace("$\\(", "\\(").replace("\\)$", "\\)")


def typed(exercise, variant, mistake=None):
    return re.findall(r'= "(.*?)"', exercise.solved(variant, mistake))


def check_number(question, exercise, variant, lms):
    """Returns how many mistakes were tried."""
    assert shown(variant["prompt"]) in words(question.shown)
    right = typed(exercise, variant)
    assert question.attempt(right) == (1, ""), "the right answer does not earn all"
    known = exercise.known_mistakes(variant)
    for name in {mistake["name"] for mistake in known}:
        share, _ = question.attempt(typed(exercise, variant, name))
        assert share < 1, f"{name} earns full marks"
    for box, key in zip(question.boxes, variant["steps"], strict=True):
        _check_feedback(box, key)
        _check_bounds(box, key, lms)
    for mistake in known:
        assert shown(mistake["hint"]) not in words(question.shown), "feedback shows too soon"
    if lms == "moodle" and exercise.steps:
        total = sum(step.weight for step in exercise.steps)
        for place, step in enumerate(exercise.steps):
            alone = [text if at == place else "" for at, text in enumerate(right)]
            assert abs(question.attempt(alone)[0] - step.weight / total) < 1e-9, "another weight"
    return len(known)


def _check_feedback(box, key):
    for mistake in (one for one in key["mistakes"] if not one.get("faint")):
        value = mistake["value"]
        if isinstance(value, str) and "options" not in key:
            continue
        credit, feedback = box.mark(value if isinstance(value, str) else f"{value:.6f}")
        assert credit < 1, f"{mistake['name']} earns full marks"
        if credit == 0:
            assert shown(mistake["hint"]) in words(feedback), f"{mistake['name']} has no feedback"


def _check_bounds(box, key, lms):
    """On both sides of the tolerance. Canvas has no part marks."""
    if "options" in key:
        return
    decimals = 0 if key.get("limits", {}).get("whole") else 3
    for units in range(-20, 21):
        text = f"{key['value'] + units / 10**decimals:z.{decimals}f}"
        if abs(abs(float(text) - key["value"]) - key["tolerance"]) < key["tolerance"] / 1000:
            continue  # on the very bound, rounding in binary decides
        credit = judge_step(key, text).credit
        expected = credit if lms == "moodle" else credit == 1
        assert box.mark(text)[0] == expected, f"{text} is not marked as the judge marks it"


def check_choice(question, asked):
    assert words(question.shown) == shown(f"{asked.scene}\n\n{asked.prompt}")
    assert sorted(question.boxes[0].options) == sorted(shown(one.text) for one in asked.options)
    for option in asked.options:
        share, feedback = question.attempt([shown(option.text)])
        assert share == hasattr(option, "why"), "an option is marked wrongly"
        assert shown(getattr(option, "why", None) or option.reply) in feedback
