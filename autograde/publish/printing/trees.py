"""Where each node of a tree stands in its drawing."""

from typing import Any

from dtlesson.reading import is_test
from dtlesson.variants import Variant

MOST_LEAVES = 10  # side by side on a page; a larger tree is only outlined


def drawing(variant: Variant) -> list[dict[str, Any]] | None:
    """Each leaf has a column of its own, and a test stands midway over its branches."""
    nodes: list[dict[str, Any]] = []

    def place(tree: Any, branch: str, depth: int) -> dict[str, Any]:
        if is_test(tree):
            [(text, branches)] = tree.items()
            children = [place(child, str(value), depth + 1) for value, child in branches.items()]
            columns = [child["column"] for child in children]
            column = (columns[0] + columns[-1]) / 2
        else:
            text, columns, column = tree, [], _leaves(nodes)
        nodes.append(
            {"text": str(text), "branch": branch, "depth": depth, "column": column, "to": columns}
        )
        return nodes[-1]

    place(variant["tree"], "", 0)
    return nodes if _leaves(nodes) <= MOST_LEAVES else None


def _leaves(nodes: list[dict[str, Any]]) -> int:
    return sum(not node["to"] for node in nodes)
