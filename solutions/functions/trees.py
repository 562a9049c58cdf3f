"""`id3` and `predict`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import dtlib
from autograde.exercises import TOLERANCE, Function, Verdict, is_test, judge_tree
from dtlib import best_attribute

from . import growths, walks
from .declaring import LEARNERS, TABLE, TENNIS, calls, has_a_row, known, paragraphs, spelt_out
from .drafts import all_attributes
from .shapes import chosen_for
from .wrong_trees import WRONG_TREES


def id3(table: Any, attributes: list[str], target: str) -> Any:
    """The ID3 tree: a label, or {attribute: {value: subtree}}."""
    labels = table[target]
    if labels.nunique() == 1 or not attributes:
        return labels.value_counts().idxmax()
    best = best_attribute(table, attributes, target)
    rest = [attribute for attribute in attributes if attribute != best]
    return {best: {value: id3(rows, rest, target) for value, rows in table.groupby(best)}}


def predict(tree: Any, row: pd.Series, default: Any) -> Any:
    """The label that the tree gives the row; `default` where a value has no branch."""
    while isinstance(tree, dict):
        [(attribute, branches)] = tree.items()
        if row[attribute] not in branches:
            return default
        tree = branches[row[attribute]]
    return tree


def full_tree(table: pd.DataFrame, attributes: list[str], target: str) -> Any:
    """Of the right trees, one that splits at zero gain too: it says most beside a wrong one."""
    return dtlib.grow(table[[*attributes, target]], target, "id3", min_gain=-1).to_dict()


def is_tree(tree: Any) -> bool:
    if is_test(tree):
        return all(is_tree(child) for branches in tree.values() for child in branches.values())
    return not isinstance(tree, dict | list | tuple)


def wrong_type_in(tree: Any) -> Verdict | None:
    """The first leaf that is no label, or branch that is named by no value."""
    if isinstance(tree, str | int | float):
        return None
    if tree is None:
        hint = "Every path through a function must end in `return`, with a label or a tree."
        return Verdict("None stands in place of a node.", mistake="returns-nothing", hint=hint)
    if not is_test(tree):
        what = f"an array, {tree!r}" if isinstance(tree, np.ndarray) else repr(tree)
        hint = "`unique` and `mode` give a collection, even of one label. Take the label out of it."
        return Verdict(f"a leaf is {what}.", mistake="leaf-not-a-label", hint=hint)
    [branches] = tree.values()
    if any(isinstance(value, tuple) for value in branches):
        hint = "Name it by the value itself. `groupby` gives tuples if it is given a list."
        return Verdict("a branch is named by a tuple.", mistake="tuple-for-value", hint=hint)
    return next(filter(None, map(wrong_type_in, branches.values())), None)


def highest_fault(
    tree: Any, table: pd.DataFrame, attributes: list[str], target: str
) -> Verdict | None:
    """The wrong node that is nearest to the root, whatever the order of the branches."""
    if not is_tree(tree):
        hint = "Each node is a label, or a dict with one key: `{attribute: {value: subtree}}`."
        return Verdict("the result is not a tree.", mistake="not-a-tree", hint=hint)
    if fault := wrong_type_in(tree):
        return fault
    columns = {name: table[name].tolist() for name in [*attributes, target]}
    faults = [v for v in judge_tree(tree, columns, attributes, target, TOLERANCE) if v.mistake]
    node = min(faults, key=lambda node: (node.label.count("="), node.label), default=None)
    if node is None:
        return None
    place = node.label.replace("The root", "the root")
    return replace(node, label=f"the tree first goes wrong at {place}. {node.hint}")


def subtree_returned(tree: Any, row: pd.Series, default: Any) -> Any:
    """Your function stops after one test, and returns a subtree. Go on until you reach a label."""
    if not isinstance(tree, dict):
        return tree
    [(attribute, branches)] = tree.items()
    return branches.get(row[attribute], default)


def default_ignored(tree: Any, row: pd.Series, default: Any) -> Any:
    """Your function gives None for a value without a branch. Return `default` there."""
    while isinstance(tree, dict):
        tree = subtree_returned(tree, row, None)
    return tree


def recursion_not_returned(tree: Any, row: pd.Series, default: Any) -> Any:
    """Your function loses the result from a subtree. Does the recursive call have a `return` before
    it?"""
    child = subtree_returned(tree, row, default)
    return None if isinstance(child, dict) else child


def recursion_not_returned__leaf(tree: Any, row: pd.Series, default: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    return None if subtree_returned(tree, row, None) is not None else default


def first_branch_for_unseen(tree: Any, row: pd.Series, default: Any) -> Any:
    """Your function sends a value without a branch down the first one. It should give `default`."""
    while isinstance(tree, dict):
        [(attribute, branches)] = tree.items()
        tree = branches.get(row[attribute], next(iter(branches.values())))
    return tree


def first_branch_only(tree: Any, row: pd.Series, default: Any) -> Any:
    """Your function tries only the first branch. Give up after the loop over the branches, not
    inside it."""
    while isinstance(tree, dict):
        [(attribute, branches)] = tree.items()
        value = next(iter(branches))
        tree = branches[value] if row[attribute] == value else default
    return tree


WIND = "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}"

code_id3 = Function(
    "code-id3",
    points=5,
    title="ID3 in code",
    paper_wording=spelt_out("entropy", "information_gain", "best_attribute"),
    prompt=paragraphs(
        """Write `id3(table, attributes, target)`, which returns the ID3 tree: either a label, or a
        dict `{attribute: {value: subtree}}`. Rows that all agree make a leaf. So do rows with no
        attribute left, and that leaf is their commonest label. Any other node tests the unused
        attribute with the highest information gain, with a branch for each of its values. An
        attribute that one branch uses is still unused in the branches beside it.""",
        f"""{TABLE} `attributes` lists the columns that may be tested, perhaps not all of them.
        Their values are strings or whole numbers too; keep values and labels just as they are.""",
        """Break any tie as you like. Where the best gain is 0, you may split or stop. A value that
        no row of a node has needs no branch; if you give it one, end it in a label.""",
        """`entropy`, `information_gain` and `best_attribute` are supplied. Calling a ready-made
        learner, such as `dtlib.id3` or `dtlib.grow`, earns nothing.""",
    ),
    solution=id3,
    answer=full_tree,
    fault=highest_fault,
    sentences={
        "tuple-for-value": "Your function names a branch by a tuple, not by a value.",
        "not-a-tree": "Your function returns something that is not a tree of the form asked for.",
        "leaf-not-a-label": "Your function puts another type of value where a leaf's label is due.",
    },
    allows=has_a_row,
    examples=calls(
        "id3",
        "pd.DataFrame({'Wind': ['Weak', 'Strong'], 'Play': ['Yes', 'No']}), ['Wind'], 'Play'",
        f"{TENNIS}, ['Outlook', 'Temperature', 'Humidity', 'Wind'], 'Play'",
        "pd.DataFrame({'Wind': ['Weak'] * 3 + ['Strong'], 'Play': ['No', 'Yes', 'Yes', 'No']}), "
        "['Wind'], 'Play'",
        "pd.DataFrame({'y': [0, 0, -1, 7], 'a': [0, 0, 5, 5], 'b': list('pqpq'), "
        "'c': [1, 2, 3, 4]}, index=[9, 4, 6, 2]), ['b', 'a'], 'y'",
        "pd.DataFrame({'a': list('ppqqr'), 'b': list('uvuvu'), 'y': list('YNNYY')}), "
        "['a', 'b'], 'y'",
    ),
    arguments=all_attributes,
    ordinary=[growths.BASE, *chosen_for("id3")],
    inputs=growths.INPUTS,
    mistakes=WRONG_TREES,
    ready_made=["dtlib.smallest_tree", *LEARNERS],
)

code_predict = Function(
    "code-predict",
    points=3,
    title="Predicting with a tree",
    prompt=paragraphs(
        """Write `predict(tree, row, default)`, which follows the row down the tree and returns the
        label that it reaches. If the row's value has no branch at some test, return `default`.""",
        """`tree` is a label, or a dict `{attribute: {value: subtree}}` of any depth. `row` is a
        pandas Series with a value for every attribute of the tree, and perhaps for others.
        Labels, values and `default` are strings or whole numbers.""",
        """Calling a ready-made version, such as `dtlib.predict` or the `predict` of a
        `dtlib.Tree`, earns nothing.""",
    ),
    solution=predict,
    answer=dtlib.predict,
    examples=calls(
        "predict",
        f"{WIND}, pd.Series({{'Wind': 'Strong'}}), 'Yes'",
        f"{WIND}, pd.Series({{'Wind': 'Calm'}}), 'Unknown'",
        f"{{'Sky': {{'Rain': {WIND}}}}}, pd.Series({{'Sky': 'Rain', 'Wind': 'Weak'}}), 'No'",
        "{'a': {0: 0, 5: 1}}, pd.Series({'b': 5, 'a': 0}), 9",
        "'Yes', pd.Series({'Wind': 'Weak'}), 'No'",
    ),
    ordinary=walks.ORDINARY,
    inputs=walks.INPUTS,
    mistakes=known(
        *(subtree_returned, default_ignored, first_branch_for_unseen, first_branch_only),
        *(recursion_not_returned, recursion_not_returned__leaf),
    ),
    ready_made=["dtlib.predict"],
)
