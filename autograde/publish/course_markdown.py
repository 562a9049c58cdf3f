"""The dialect of Markdown in which the course's own text is written."""

from collections.abc import Callable

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def course_markdown(maths: Callable[[str, dict], str]) -> MarkdownIt:
    """`maths` makes HTML of a formula, given its LaTeX and a dict with `display_mode`."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, renderer=maths, double_inline=True)
