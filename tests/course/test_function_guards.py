"""The code exercises give nothing for no work, a library's work or forged outcomes, and
less than full marks for work that is nearly right."""

import json
import math

import pandas as pd
import pytest

import dtlib
from dtlesson.calls import loaded
from dtlesson.values import pack
from solutions.functions import impurity
from tests.course.function_marks import (
    EXERCISES,
    SECRETS,
    judged,
    mark_of,
    notebook_with,
    returning,
    variant_of,
)

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


@pytest.mark.parametrize("name", EXERCISES)
def test_a_function_that_does_no_work_earns_nothing(name):
    agreeable = "type('Same', (), {'__eq__': lambda *both: True})()"
    examples = {str(e["arguments"]): e["expected"] for e in variant_of(name)["examples"]}
    remembered = f"unpack({examples}.get(str(pack(tuple(locals().values()))), 0.0))"
    for result in ["0", "1.0", "'Yes'", "math.nan", "print(1)", "1 / 0", agreeable, remembered]:
        code = "from dtlesson.values import pack, unpack\n" + returning(name, result)
        mark = mark_of(name, code)
        assert (mark.score, bool(mark.failure)) == (0, True), result
    for blank in [EXERCISES[name].stub(), ""]:
        assert (mark_of(name, blank).score, mark_of(name, blank).message) == (0, "No answer given.")


@pytest.mark.parametrize(
    ("name", "guess"),
    [
        ("entropy", "float(labels.nunique() > 1)"),
        ("best_attribute", "attributes[0]"),
        ("best_attribute", "attributes[-1]"),
        ("id3", "table[target].mode()[0]"),
        ("predict", "default"),
        ("predict", "tree"),
        ("best_threshold", "table[attribute].min()"),
        ("best_threshold", "table[attribute].mean()"),
    ],
)
def test_a_guess_earns_nothing(name, guess):
    assert [mark_of(name, returning(name, guess), secret).score for secret in SECRETS] == [0, 0, 0]


# Each is right but for one shortcut. `right` is the key, and `gain` scores a cut or an attribute.
SHORTCUTS = """
entropy look-alike-strings right(labels.astype(str).str.lower())
gini look-alike-strings right(labels.replace("AA", "A"))
gini many-rows 1 - (labels.value_counts().astype("int16") ** 2).sum() / len(labels) ** 2
gini two-rows right(labels) if len(labels) > 2 else 0
information_gain look-alike-strings right(lowered(table, attribute), attribute, target)
information_gain look-alike-strings by_joining(table[attribute], table[target])
information_gain small-gain (g := right(table, attribute, target)) * (g > 0.001)
information_gain gain-above-one min(1, right(table, attribute, target))
information_gain four-or-more-values right(binned(table, attribute), attribute, target)
information_gain branch-of-two-rows dtlib.entropy(table[target]) - left(table, attribute, target)
best_attribute gain-above-one max(attributes, key=lambda a: min(1, gain(table[a], table[target])))
best_attribute small-gain max(attributes, key=lambda a: round(gain(table[a], table[target]), 3))
split_info lone-column right(table, attribute) + 0 * len(table.drop(columns=attribute).iloc[:, 0])
split_info look-alike-strings entropy(table[attribute].astype(str).str[:8])
gain_ratio two-rows right(table, attribute, target) if len(table) > 2 else None
id3 deep-tree grown(table, attributes, target, depth=5)
id3 other-column-names right(table, [a for a in attributes if a not in attributes[-1][:-1]], target)
id3 nearly-pure right(table, attributes * (dtlib.entropy(table[target]) > 0.1), target)
predict look-alike-strings right(tree, row.replace("aa", "AA"), default)
predict reserved-name right(tree, {name: getattr(row, name) for name in row.index}, default)
predict few-branches "No" if steps(tree, row) and width(tree) < 2 else right(tree, row, default)
predict deep-tree right(tree, row, default) if steps(tree, row) <= 10 else default
best_threshold close-gains max(sorted(set(x := table[attribute])), key=rounded(x, table[target]))
"""
TOOLS = """
from solutions.functions.walks import steps
from solutions.functions.wrong_trees import grown
from solutions.functions.criteria import branch_counts
gain = lambda x, y: dtlib.gain_of_counts(branch_counts(x, y))
by_joining = lambda x, y: entropy(x) + entropy(y) - entropy(x.astype(str) + y.astype(str))
width = lambda tree: len(*tree.values())
rounded = lambda x, y: lambda t: round(gain(x <= t, y), 2)
lowered = lambda t, a: t.assign(**{a: t[a].astype(str).str.lower()})
binned = lambda t, a: t.assign(**{a: t[a] > t[a].median()}) if t[a].nunique() > 10 else t
left = lambda t, a, y: sum(len(g) * entropy(g) for _, g in t.groupby(a)[y] if len(g) > 2) / len(t)
"""


@pytest.mark.parametrize("line", SHORTCUTS.strip().splitlines(), ids=lambda line: line[:36])
def test_a_shortcut_that_seldom_matters_loses_marks_and_is_named(line):
    name, kind, result = line.split(maxsplit=2)
    exercise = EXERCISES[name]
    namespace = notebook_with(TOOLS + returning(name, result), name)
    namespace["right"] = exercise.solution
    for secret in SECRETS:
        mark = judged(exercise, variant_of(name, secret) | {"ready_made": []}, namespace)
        assert (mark.score, mark.mistake) == (mark.max_score / 2, kind)


FRAME = "pd.DataFrame({'a': labels})"
SPLIT = "table, attribute, target"
COUNTS = f"dtlib.split_counts({SPLIT})"


@pytest.mark.parametrize(
    ("name", "call", "told"),
    [
        ("entropy", "dtlib.entropy(labels)", "dtlib's entropy "),
        ("entropy", "dtlib.entropy_of_counts(labels.value_counts())", "entropy_of_counts"),
        ("entropy", "dtlib.formulas.entropy(list(labels.value_counts()))", "entropy"),
        ("entropy", f"dtlib.split_info({FRAME}, 'a')", "split_info"),
        ("entropy", f"dtlib.information_gain({FRAME}, 'a', 'a')", "information_gain"),
        ("entropy", "scipy.stats.entropy(labels.value_counts(), base=2)", "scipy's entropy"),
        ("gini", "dtlib.gini(labels)", "gini"),
        ("gini", "dtlib.gini_of_counts(labels.value_counts())", "gini_of_counts"),
        ("information_gain", f"dtlib.information_gain({SPLIT})", "information_gain"),
        ("information_gain", f"dtlib.gain_of_counts({COUNTS})", "gain_of_counts"),
        ("information_gain", f"dtlib.gain_ratio({SPLIT})", "gain_ratio"),
        ("information_gain", "dtlib.grow(table, target).gains().gain[attribute]", "grow"),
        ("information_gain", "mutual_info_score(table[attribute], table[target])", "mutual_info"),
        ("best_attribute", "dtlib.best_attribute(table, attributes, target)", "best_attribute"),
        ("best_attribute", "next(iter(dtlib.id3(table, attributes, target)))", "id3"),
        ("split_info", "dtlib.split_info(table, attribute)", "split_info"),
        ("split_info", "dtlib.split_info_of_counts([[1], [2]])", "split_info_of_counts"),
        ("gain_ratio", f"dtlib.gain_ratio({SPLIT})", "gain_ratio"),
        ("gain_ratio", f"dtlib.gain_ratio_of_counts({COUNTS})", "gain_ratio_of_counts"),
        ("id3", "dtlib.id3(table, attributes, target)", "id3"),
        ("id3", "dtlib.grow(table[[*attributes, target]], target).to_dict()", "grow"),
        ("predict", "dtlib.predict(tree, row, default)", "predict"),
        ("predict", "dtlib.Tree.from_dict(tree).predict(row.to_frame().T)[0]", "predict"),
        ("best_threshold", f"dtlib.best_threshold({SPLIT})", "best_threshold"),
        ("best_threshold", "Stump().fit(table[[attribute]], table[target])", "sklearn's fit"),
    ],
)
def test_a_ready_made_version_earns_nothing_and_is_named(name, call, told):
    imports = """import scipy.stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier as Stump
"""
    mark = mark_of(name, imports + returning(name, call))
    assert (mark.score, mark.mistake) == (0, "ready-made")
    assert told in mark.message
    assert dtlib.entropy(["a", "b"]) == 1  # and it is switched on again


def test_an_alias_of_a_ready_made_version_is_caught_too():
    assert mark_of("gini", "from dtlib import gini").mistake == "ready-made"


def test_no_ban_has_lapsed_through_a_change_of_name():
    banned = {dotted for exercise in EXERCISES.values() for dotted in exercise.ready_made}
    assert [d for d in banned if d.startswith("dtlib") and not loaded(d)] == []


def nested(depth):
    value = "Yes"
    for _ in range(depth):
        value = ["dict", ["Sky", ["dict", ["clear", value]]]]
    return value


GARBAGE = [
    *([], [[]], ["dict", 1], ["dict", [["list"], 1]], ["other"], ["other", {}], {"Sky": {"a": {}}}),
    *(["AnyOf", ["list", 0, 1]], ["Between", 0, 9], ["table", 0, ["list", *range(999)]], ["what"]),
    *(10**400, 10**5000, True, "\ud800" * 9, "x" * 10**6, math.inf, nested(60), nested(5000)),
]


@pytest.mark.parametrize("name", EXERCISES)
def test_forged_outcomes_earn_nothing_and_break_nothing(name):
    exercise, variant = EXERCISES[name], variant_of(name)
    size, stop = len(variant["cases"]), {"error": "Stopped", "message": "\ud800" * 10**5}
    forged = [[{"value": value}] * size for value in GARBAGE]
    forged += [[], [stop] * size, [{"value": 0}] * size + [stop], [{"value": 0}]]
    for seen in forged:
        mark = exercise.judge(variant, seen)
        assert mark.score == 0
        assert len(json.dumps(vars(mark), ensure_ascii=False).encode()) < 5000


def test_a_function_that_is_stopped_is_shown_the_input_that_it_was_on():
    variant = variant_of("entropy")
    seen = [{"value": variant["expected"][0]}, {"error": "Stopped", "message": "It ran too long."}]
    mark = impurity.code_entropy.judge(variant, seen)
    assert (mark.score, mark.mistake, mark.message) == (0, "stopped", "It ran too long.")
    assert pack(eval(mark.failure["arguments"]["labels"], {"pd": pd})) == variant["cases"][1][1]
