"""A grown tree, and all that one can ask of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from . import nested, pruning
from .checks import unknown
from .columns import as_table, column, read_labels, read_quantities, respell, sort_key
from .growing import routing
from .growing.layers import Data
from .growing.refitting import divide
from .growing.routing import FlatTree
from .growing.scores import score_table
from .methods import EPSILON, Method, check_option
from .nodes import Node, likeliest

leaf_class = lru_cache(4096)(likeliest)  # most leaves of a large tree are alike


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A row with a missing or unseen value follows every branch, weighted as in training."""

    root: Node
    classes: list[Any]  # empty in regression
    method: Method = Method()
    data: Data | None = None  # the training rows; None for a tree made from a dict

    @classmethod
    def from_dict(cls, tree: Any) -> "Tree":
        """From a label or {attribute: {value: subtree}}. Leaves with fractions mean regression."""
        tree = tree.to_dict() if isinstance(tree, Tree) else tree
        classes = sorted(dict.fromkeys(nested.labels_in(tree)), key=sort_key)
        all_floats = all(isinstance(label, float) for label in classes)
        if all_floats and any(label % 1 > 0 for label in classes):
            classes = []
        return cls(nested.from_nested(tree, classes), classes)

    def to_dict(self) -> Any:
        return nested.to_nested(self.root, self.label)

    @cached_property
    def flat(self) -> FlatTree:
        """The tree as arrays, made when it is first needed."""
        return FlatTree(self.root)

    @property
    def n_leaves(self) -> int:
        """Empty branches count too."""
        return len(self.root.leaves())

    @property
    def depth(self) -> int:
        deepest = len(self.flat.nodes) - 1  # nodes go depth by depth
        return len(self.flat.trail(deepest)) - 1

    def predict(self, table: Any) -> np.ndarray:
        """Each row's most probable class (the earliest of a tie), or its quantity."""
        table = as_table(table)
        if not self.classes:
            return routing.predicted_values(self.flat, table)[:, 0]
        classes = pd.Series(self.classes).to_numpy()
        return classes[routing.predicted_classes(self.flat, table)]

    def predict_proba(self, table: Any) -> pd.DataFrame:
        """Each row's probabilities, with a column for each class."""
        if not self.classes:
            raise ValueError("A regression tree has no classes. Use predict.")
        table = as_table(table)
        shares = routing.predicted_values(self.flat, table)
        return pd.DataFrame(shares, table.index, self.classes, copy=False)

    def rules(self) -> list[str]:
        """One IF ... THEN for each leaf."""
        return [self.rule(path, node) for path, node in self.root.walk() if not node.children]

    def explain(self, row: Any) -> str:
        """The rule that one row follows, or each rule's share in it, and then the prediction."""
        table = as_table(row)
        if len(table) != 1:
            raise ValueError(f"explain takes one row, such as table.iloc[0], not {len(table)}.")
        lines = []
        for trail, share in routing.trails_taken(self.flat, table):
            leaf = self.flat.nodes[trail[-1]]
            rule = self.rule(map(str, self.flat.path(trail)), leaf)
            lines.append(rule if share == 1 else f"{share:.0%}: {rule}")
        return "\n".join([*lines, f"Prediction: {self.predict(table)[0]}"])

    def gains(self, *branches: Any) -> pd.DataFrame:
        """Every attribute's score at the node that these branches lead to: gains('Sunny').

        Name the sides of a threshold '<=' and '>'. NaN marks an attribute that offers no test.
        """
        data = self.training_data()
        node = self.root
        rows = data.all_rows
        for name in branches:
            branch = _branch_named(name, node)
            rows = divide(node, data, rows)[branch]
            node = node.children[branch]
        if not node.weight:
            raise ValueError("No training row takes that branch, so it has no gains.")
        return score_table(data, rows, self.method)

    def prune_reduced_error(self, table: Any) -> "Tree":
        """A tree without the splits that do not help on this held-out table."""
        table = as_table(table)
        target = column(table, self.training_data().target)
        y = _class_numbers(target, self.classes) if self.classes else read_quantities(target)
        losses = routing.losses(self.flat, table, y, classify=bool(self.classes))
        return replace(self, root=pruning.cheapest(self.flat, losses))

    def prune_cost_complexity(self, alpha: float) -> "Tree":
        """The subtree with the least mean impurity + alpha * leaves; scikit-learn's ccp_alpha."""
        check_option("ccp_alpha", alpha)
        n_rows = len(self.training_data().y)
        root = pruning.cost_complexity(self.flat, self.method.criterion, n_rows, alpha)
        return replace(self, root=root)

    def draw(self, ax: Any = None) -> Any:
        """Draw on these matplotlib axes, or on a new figure that fits. Returns the figure."""
        from .drawing import draw  # matplotlib is slow to load

        return draw(self.root, self.describe, ax)

    def __repr__(self) -> str:
        lines = []
        for path, node in list(self.root.walk())[1:]:
            outcome = "" if node.children else f": {self.describe(node)}"
            indent = "|   " * (len(path) - 1)
            lines.append(f"{indent}{path[-1]}{outcome}")
        return "\n".join(lines) or self.describe(self.root)

    def label(self, node: Node) -> Any:
        return self.classes[leaf_class(node.value)] if self.classes else node.value[0]

    def describe(self, leaf: Node) -> str:
        """The label, then (training rows/those of another class), as in 'Yes (8/2)'."""
        label = str(self.label(leaf)) if self.classes else f"{self.label(leaf):.6g}"
        if self.data is None:
            return label
        rows = f"{round(leaf.weight, 2):.10g}"
        if self.classes and leaf.error > EPSILON:
            return f"{label} ({rows}/{round(leaf.error, 2):.10g})"
        return f"{label} ({rows})"

    def rule(self, path: Iterable[str], leaf: Node) -> str:
        return f"IF {' AND '.join(path) or 'anything'} THEN {self.describe(leaf)}"

    def training_data(self) -> Data:
        if self.data is None:
            raise ValueError("A tree made from a dict has no training rows. Make one with grow.")
        return self.data


def _branch_named(name: Any, node: Node) -> int:
    """A branch goes by its label or, in a two-way test, by its operator alone."""
    numbered = list(enumerate(node.conditions))
    branches = {condition.label: branch for branch, condition in numbered}
    for branch, condition in numbered:
        if condition.operator != "=":
            branches[condition.operator] = branch
    if str(name) not in branches:
        raise ValueError(unknown("branch", name, branches))
    return branches[str(name)]


def _class_numbers(target: pd.Series, classes: list[Any]) -> np.ndarray:
    """The place of each row's label among a tree's classes, or -1 if it is not there."""
    codes, labels = read_labels(target)
    number_of = {label: number for number, label in enumerate(classes)}
    numbers = [number_of.get(label, -1) for label in respell(labels, set(classes))]
    y = np.take(numbers, codes)
    if y.max() < 0:
        raise ValueError(unknown("class", labels[0], classes))
    return y
