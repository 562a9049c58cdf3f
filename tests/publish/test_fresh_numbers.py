"""Numbers for exams and quizzes are in no bank, whichever comes first."""

import json
import re
from dataclasses import replace

import pytest

from autograde.course import Course
from autograde.exercises import Number
from autograde.exercises.level import load
from autograde.publish.fresh_numbers import draw_fresh
from autograde.publish.start import create
from autograde.publish.telling_rows import rewards_a_guess
from autograde.publish.traces import figures, shape
from autograde.publish.variants import build_bank, shared_with_reserved
from autograde.records import bank, reserved

LEVEL = "2-application"
SMALL = """from autograde.exercises import Number
half = Number("number-half", points=1, prompt="Halve {x}.", answer=lambda x: x / 2,
              draw=lambda random: {"x": random.randint(1, %d)})
"""


def drawn(course, name, level, ids, count, **options):
    loaded = load(course, level)
    asked = [(loaded, loaded.exercises[one]) for one in ids]
    return [one.entry["variants"] for one in draw_fresh(course, name, asked, count, **options)]


def numbers(variants):
    return [json.dumps(variant["numbers"]) for variant in variants]


def with_pool(tmp_path, size):
    create(tmp_path, secret="one")
    folder = tmp_path / "solutions" / "7-small"
    folder.mkdir()
    (folder / "lesson.md").write_text("{{ start }}\n\n{{ number-half }}\n")
    (folder / "exercises.py").write_text(SMALL % size)
    return Course(tmp_path)


def test_figures_are_the_same_in_any_order_scale_or_exercise():
    node = figures({"counts": [4, 17]})
    assert node == figures({"counts": [34, 8]}) == figures({"counts": [17, 4], "claim": 0.3})
    assert node != figures({"counts": [4, 19]})
    split = figures({"children": [[1, 5], [7, 2]], "attribute": "Term", "values": ["A", "B"]})
    assert split == figures({"children": [[2, 7], [5, 1]], "root": [20, 20]})
    table = figures({"table": {"Cap": ["a", "b"], "Edible": ["Yes", "No"]}})
    assert table == figures({"table": {"Edible": ["No", "Yes"], "Hat": ["b", "a"]}})


def test_they_share_no_answer_with_the_bank_or_with_each_other(course):
    [first] = drawn(course, "one", LEVEL, ["number-entropy"], 20)
    [second] = drawn(course, "two", LEVEL, ["number-entropy"], 20)
    entry = bank.entries(course, LEVEL)["number-entropy"]
    banked = {round(v["steps"][0]["value"], 3) for v in [*entry["practice"], *entry["variants"]]}
    fresh = {round(v["steps"][0]["value"], 3) for v in [*first, *second]}
    assert len(fresh) == 40
    assert fresh.isdisjoint(banked)


def test_a_name_keeps_its_numbers_and_may_get_more(course):
    [three] = drawn(course, "one", LEVEL, ["number-gini"], 3)
    _, five = drawn(course, "one", LEVEL, ["number-slip", "number-gini"], 5)
    [two] = drawn(course, "one", LEVEL, ["number-gini"], 2)
    assert (five[:3], five[:2], len(set(numbers(five)))) == (three, two, 5)
    reserved.retire(course, "one")
    [new] = drawn(course, "one", LEVEL, ["number-gini"], 5)
    assert set(numbers(new)).isdisjoint(numbers(five))


def test_exercises_that_share_numbers_still_do_and_versions_are_alike(course):
    ids = ["tree-mushrooms", "number-mushrooms"]
    trees, roots = drawn(course, "one", "5-mastery", ids, 3, alike=True)
    assert numbers(trees) == numbers(roots)
    assert len({str(variant["tree"]).count(":") for variant in trees}) == 1
    assert len(set(map(shape, trees))) == 1


def test_versions_of_a_choice_have_other_questions_and_letters(course):
    [variants] = drawn(course, "one", LEVEL, ["choice-range"], 3)
    assert len({variant["numbers"]["question"] for variant in variants}) == 3
    assert len({variant["steps"][0]["value"] for variant in variants}) == 3


def test_no_round_guess_earns_anything_unless_it_is_exact(course):
    exercise = load(course, LEVEL).exercises["number-entropy"]
    [variants] = drawn(course, "one", LEVEL, ["number-entropy"], 60)
    assert len(variants) == 60
    for variant in variants:
        for guess in ("0", "0.5", "1"):
            assert exercise.judge(variant, {"number_entropy": guess}).score == 0


@pytest.mark.parametrize(
    ("answer", "is_dropped"),
    [(1, False), (0.997, True), (0.985, True), (0.504, True), (0.9, False)],
)
def test_a_guess_that_passes_for_early_rounding_counts_too(answer, is_dropped):
    exercise = Number("number-own", points=1, prompt="?", answer=lambda x: float(x))
    assert rewards_a_guess({exercise.id: exercise.variant({"x": answer})}) == is_dropped


@pytest.mark.parametrize("count", [6, 40])
def test_an_exam_asks_for_no_root_that_a_wrong_rule_finds_too(course, count):
    [variants] = drawn(course, "one", "3-analysis", ["choice-root"], count, alike=True)
    assert len({variant["numbers"]["question"] for variant in variants}) == 6
    for variant in variants:
        rows = re.findall(r"\| (\w+) \| ([\d.]+) \| ([\d.]+) \|", variant["prompt"])
        most_mixed = max(rows, key=lambda row: float(row[1]))[0]
        purest = min(rows, key=lambda row: float(row[2]))[0]
        [step] = variant["steps"]
        assert step["options"][step["value"]] not in (most_mixed, purest)


def test_a_later_release_has_enough_left_and_avoids_them(tmp_path):
    course = with_pool(tmp_path, 100)
    [fresh] = drawn(course, "one", "7-small", ["number-half"], 300)
    assert len(fresh) == 19  # half of what homework can spare
    level = load(course, "7-small")
    holders = reserved.holders(course)
    made = build_bank(level, "any secret", None, holders.keys())
    entry = made["exercises"]["number-half"]
    assert set(numbers(fresh)).isdisjoint(numbers([*entry["practice"], *entry["variants"]]))
    assert shared_with_reserved(level, made, holders) == []


def test_a_pool_that_was_narrowed_since_still_releases_and_says_so(tmp_path):
    course = with_pool(tmp_path, 100)
    drawn(course, "one", "7-small", ["number-half"], 300)
    (tmp_path / "solutions/7-small/exercises.py").write_text(SMALL % 61)
    level = load(course, "7-small")
    holders = reserved.holders(course)
    made = build_bank(level, "any secret", None, holders.keys())
    assert len(made["exercises"]["number-half"]["variants"]) == 30
    assert "shares some with one" in shared_with_reserved(level, made, holders)[0]


@pytest.mark.parametrize("name", ["code-gini", "choice-gini"])
def test_fixed_wording_is_not_called_fresh_and_points_may_differ(course, name):
    level = load(course, LEVEL)
    [fresh] = draw_fresh(course, "one", [(level, replace(level.exercises[name], points=7))], 2)
    assert not fresh.has_own_numbers
    assert fresh.entry["points"] == 7
