"""Decision trees, small enough to read. Begin with `counts`, `measures`, `nodes`, `grower`."""

# ruff: noqa: F401
from . import datasets, working
from .counts import (
    entropy_of_counts,
    gain_of_counts,
    gain_ratio_of_counts,
    gini_of_counts,
    mean_information_of_counts,
    parent_of,
    self_information,
    split_info_of_counts,
)
from .learners import best_attribute, best_threshold, grow, id3, smallest_tree
from .measures import entropy, gain_ratio, gini, information_gain, split_counts, split_info
from .nested import predict
from .tree import Tree
