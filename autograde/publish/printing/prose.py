"""Markdown as nodes."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograde.publish.printing.maths import formula
from autograde.publish.printing.nodes import Node, Unprintable, node

KINDS = {
    "paragraph": "paragraph",
    "heading": "heading",
    "blockquote": "quotation",
    "bullet_list": "bullets",
    "list_item": "row",
    "inline": "row",
    "strong": "strong",
    "em": "emphasis",
    "s": "deleted",
    "hardbreak": "line-break",
    "hr": "rule",
}
LINE_BREAK = re.compile(r"<br\s*/?>")  # the only way to break a line in a table's cell
DATA_ADDRESS = re.compile(r"data:[^,]*;base64,(.*)", re.DOTALL)
PICTURE = re.compile(r"!\[[^]]*\]\([^)]*\)")
LETTERS_A_LINE = 100
SHORT_FORMULA = 40  # characters of LaTeX; no line ends inside one
PICTURE_LINES = 18  # at its tallest
MOST_KEPT_TOGETHER = 26  # lines


class Prose:
    """Reads the Markdown of one PDF, and gathers the pictures that it shows."""

    def __init__(self) -> None:
        self.pictures: dict[str, bytes] = {}  # by the file names that they are given
        self._read: dict[tuple[str, Path | None], list[Node]] = {}

    def blocks(self, text: str, folder: Path | None = None) -> list[Node]:
        if (text, folder) not in self._read:
            trees = SyntaxTreeNode(_parser().parse(text)).children
            self._read[text, folder] = [self._block(tree, text, folder) for tree in trees]
        return self._read[text, folder]

    def _block(self, tree: SyntaxTreeNode, text: str, folder: Path | None) -> Node:
        """A short one is kept on one page."""
        first, last = tree.map or (0, 0)
        source = "\n".join(text.split("\n")[first:last])
        is_long = printed_lines(source) > MOST_KEPT_TOGETHER
        return node("block", self._node(tree, folder), is_long=is_long)

    def _parts(self, tree: SyntaxTreeNode, folder: Path | None) -> list[Node]:
        return [self._node(child, folder) for child in tree.children]

    def _node(self, tree: SyntaxTreeNode, folder: Path | None) -> Node:
        match tree.type:
            case "text":
                return _text(tree.content)
            case "softbreak":
                return " "
            case "code_inline":
                return node("code", tree.content)
            case "fence" | "code_block":
                return listing(tree.content)
            case "math_inline":
                inline = formula(tree.content, display=False)
                return node("unbroken", inline) if len(tree.content) <= SHORT_FORMULA else inline
            case "math_inline_double" | "math_block" | "math_block_label":
                return formula(tree.content, display=True)
            case "ordered_list":
                return node(
                    "numbered", *self._parts(tree, folder), start=tree.attrs.get("start", 1)
                )
            case "table":
                return self._table(tree, folder)
            case "link":
                return node("row", *self._parts(tree, folder), _address(tree))
            case "image":
                picture = _picture(unquote(str(tree.attrs["src"])), folder)
                file = hashlib.sha256(picture).hexdigest()
                self.pictures[file] = picture
                return node("picture", file=file, words=tree.content)
        return node(KINDS[tree.type], *self._parts(tree, folder))

    def _table(self, tree: SyntaxTreeNode, folder: Path | None) -> Node:
        rows = [row.children for section in tree.children for row in section.children]
        cells = [self._cell(cell, folder) for row in rows for cell in row]
        styles = [str(cell.attrs.get("style", "left")) for cell in rows[0]]
        return node("table", *cells, sides=[style.rpartition(":")[2] for style in styles])

    def _cell(self, cell: SyntaxTreeNode, folder: Path | None) -> Node:
        parts = [part for inline in cell.children for part in self._parts(inline, folder)]
        return parts[0] if len(parts) == 1 else node("row", *parts)


def printed_lines(markdown: str) -> int:
    """Roughly."""
    text, pictures = PICTURE.subn("", markdown)
    lines = sum(1 + len(line) // LETTERS_A_LINE for line in text.splitlines() if line)
    return lines + pictures * PICTURE_LINES


def listing(code: str) -> Node:
    return node("listing", code.rstrip("\n"))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
    parser.enable(["table", "strikethrough", "smartquotes"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # paper opens no link
    return parser.use(dollarmath_plugin, double_inline=True, allow_digits=False)


def _text(text: str) -> Node:
    return LINE_BREAK.sub("\n", text)


def _address(link: SyntaxTreeNode) -> str:
    """Paper cannot be clicked, so a web address is spelt out."""
    address = str(link.attrs["href"])
    is_hidden = address.startswith("http") and link.markup != "autolink"
    return f" ({address})" if is_hidden else ""


def _picture(address: str, folder: Path | None) -> bytes:
    try:
        if data := DATA_ADDRESS.fullmatch(address):
            return base64.b64decode(data[1])
        if folder and Path(address).parts[:1] == ("files",) and ".." not in Path(address).parts:
            return (folder / address).read_bytes()
    except (OSError, ValueError):
        pass
    raise Unprintable(
        f"the picture {address[:80]} cannot be found. Put it in the level's files/, "
        "and link to it as files/NAME"
    )
