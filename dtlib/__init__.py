"""Decision trees, small enough to read. Begin with `formulas`, then `nodes` and `learners`."""

from . import datasets, working
from .counts import (
    entropy_of_counts,
    gain_of_counts,
    gain_ratio_of_counts,
    gini_of_counts,
    mean_information_of_counts,
    self_information,
    split_info_of_counts,
)
from .formulas import parent_of
from .learners import best_attribute, best_threshold, grow, id3, smallest_tree
from .measures import entropy, gain_ratio, gini, information_gain, split_counts, split_info
from .nested import predict
from .tree import Tree

__all__ = [
    "Tree",
    "best_attribute",
    "best_threshold",
    "datasets",
    "entropy",
    "entropy_of_counts",
    "gain_of_counts",
    "gain_ratio",
    "gain_ratio_of_counts",
    "gini",
    "gini_of_counts",
    "grow",
    "id3",
    "information_gain",
    "mean_information_of_counts",
    "parent_of",
    "predict",
    "self_information",
    "smallest_tree",
    "split_counts",
    "split_info",
    "split_info_of_counts",
    "working",
]
