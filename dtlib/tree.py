"""A grown tree, and all that one can ask of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from . import nested, pruning
from .columns import as_table, column, read_labels, respell, sort_key, unknown
from .layers import Data, one_node
from .methods import EPSILON, Method, check
from .nodes import Node, divide, likeliest
from .routing import Plan, route
from .scores import score
from .tallies import weigh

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
        if all(isinstance(c, float) for c in classes) and any(c % 1 > 0 for c in classes):
            classes = []
        return cls(nested.from_nested(tree, classes), classes)

    def to_dict(self) -> Any:
        return nested.to_nested(self.root, self.label)

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.root)

    @property
    def n_leaves(self) -> int:
        """Empty branches count too."""
        return len(self.root.leaves())

    @property
    def depth(self) -> int:
        return len(self.plan.trail(len(self.plan.nodes) - 1)) - 1  # the last node is a deepest one

    def predict(self, table: Any) -> np.ndarray:
        """Each row's most probable class (the earliest of a tie), or its quantity."""
        leaf, blends = self.outcomes(as_table(table))
        result = self.plan.likeliest[leaf] if self.classes else self.plan.value[leaf, 0]
        result[leaf < 0] = likeliest(blends) if self.classes else blends[:, 0]
        return pd.Series(self.classes).to_numpy()[result] if self.classes else result

    def predict_proba(self, table: Any) -> pd.DataFrame:
        """Each row's probabilities, with a column for each class."""
        if not self.classes:
            raise ValueError("A regression tree has no classes. Use predict.")
        table = as_table(table)
        leaf, blends = self.outcomes(table)
        shares = self.plan.value.take(leaf, axis=0)
        shares[leaf < 0] = blends
        return pd.DataFrame(shares, table.index, self.classes, copy=False)

    def outcomes(self, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each row's leaf, or -1 if it reaches several; then the mean value for each such row."""
        leaf, blends = np.full(len(table), -1), np.zeros((len(table), len(self.root.value)))
        for rows, leaves, weights in route(self.plan, table):
            leaf[rows], some = np.where(weights < 1, -1, leaves), (weights < 1).nonzero()[0]
            for c, blend in enumerate(blends.T if len(some) else []):
                np.add.at(blend, rows[some], weights[some] * self.plan.value[leaves[some], c])
        return leaf, blends[leaf < 0]

    def rules(self) -> list[str]:
        """One IF ... THEN for each leaf."""
        return [self.rule(path, node) for path, node in self.root.walk() if not node.children]

    def explain(self, row: Any) -> str:
        """The rule that one row follows, or each rule's share in it, and then the prediction."""
        table = as_table(row)
        if len(table) != 1:
            raise ValueError(f"explain takes one row, such as table.iloc[0], not {len(table)}.")
        plan, lines = self.plan, []
        _, leaves, weights = map(np.concatenate, zip(*route(plan, table), strict=True))
        for trail, share in sorted(zip(map(plan.trail, leaves), weights, strict=True)):
            path = [plan.nodes[i].conditions[j - plan.first[i]] for i, j in pairwise(trail)]
            rule = self.rule(map(str, path), plan.nodes[trail[-1]])
            lines.append(rule if share == 1 else f"{share:.0%}: {rule}")
        return "\n".join([*lines, f"Prediction: {self.predict(table)[0]}"])

    def gains(self, *branches: Any) -> pd.DataFrame:
        """Every attribute's score at the node that these branches lead to: gains('Sunny').

        Name the sides of a threshold '<=' and '>'. NaN marks an attribute that offers no test.
        """
        data = self.training_data()
        node, rows = self.root, data.all_rows
        for branch in branches:
            names = {c.label: i for i, c in enumerate(node.conditions)}
            names |= {c.operator: i for i, c in enumerate(node.conditions) if c.operator != "="}
            if (i := names.get(str(branch))) is None:
                raise ValueError(unknown("branch", branch, names))
            node, rows = node.children[i], divide(node, data, rows)[i]
        if not node.weight:
            raise ValueError("No training row takes that branch, so it has no gains.")
        scores = score(one_node(data, rows), self.method)
        gain = np.where(scores.gain > -np.inf, scores.gain.clip(min=0) * scores.unit, np.nan)[:, 0]
        info = np.where(np.isnan(gain), np.nan, scores.split_info[:, 0])
        table = {"gain": gain, "split_info": info, "gain_ratio": gain / info}
        return pd.DataFrame(table, data.names)

    def prune_reduced_error(self, table: Any) -> "Tree":
        """A tree without the splits that do not help on this held-out table."""
        table = as_table(table)
        y, labels = read_labels(column(table, self.training_data().target), not self.classes)
        if labels:
            numbers = {label: i for i, label in enumerate(self.classes)}
            y = np.take([numbers.get(label, -1) for label in respell(labels, {*numbers})], y)
            if y.max() < 0:
                raise ValueError(unknown("class", labels[0], self.classes))
        losses = pruning.held_out_losses(self.plan, table, y, bool(labels))
        return replace(self, root=pruning.cheapest(self.plan, losses))

    def prune_cost_complexity(self, alpha: float) -> "Tree":
        """The subtree with the least mean impurity + alpha * leaves; scikit-learn's ccp_alpha."""
        check("ccp_alpha", alpha)
        plan, criterion, n_rows = self.plan, self.method.criterion, len(self.training_data().y)
        disorder = weigh(plan.value.T * plan.weight, criterion)[1] if self.classes else plan.error
        return replace(self, root=pruning.cheapest(plan, (disorder / n_rows + alpha).tolist()))

    def draw(self, ax: Any = None) -> Any:
        """Draw on these matplotlib axes, or on a new figure that fits. Returns the figure."""
        from .drawing import draw

        return draw(self.root, self.describe, ax)

    def __repr__(self) -> str:
        lines = []
        for path, node in list(self.root.walk())[1:]:
            outcome = "" if node.children else f": {self.describe(node)}"
            lines.append(f"{'|   ' * (len(path) - 1)}{path[-1]}{outcome}")
        return "\n".join(lines) or self.describe(self.root)

    def label(self, node: Node) -> Any:
        return self.classes[leaf_class(node.value)] if self.classes else node.value[0]

    def describe(self, leaf: Node) -> str:
        """The label, then (training rows/those of another class), as in 'Yes (8/2)'."""
        label = str(self.label(leaf)) if self.classes else f"{self.label(leaf):.6g}"
        wrong = f"/{round(leaf.error, 2):.10g}" if self.classes and leaf.error > EPSILON else ""
        return f"{label} ({round(leaf.weight, 2):.10g}{wrong})" if self.data else label

    def rule(self, path: Iterable[str], leaf: Node) -> str:
        return f"IF {' AND '.join(path) or 'anything'} THEN {self.describe(leaf)}"

    def training_data(self) -> Data:
        if self.data is None:
            raise ValueError("A tree made from a dict has no training rows. Make one with grow.")
        return self.data
