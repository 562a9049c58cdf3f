"""Text as the templates take it: a tree of plain data. `templates/prose.typ` has each kind."""

from typing import Any

Node = str | dict[str, Any]


class Unprintable(ValueError):
    """The message names the formula or picture, and what to do about it."""


def node(kind: str, *parts: Node, **settings: Any) -> Node:
    return {"kind": kind, "parts": parts, **settings}
