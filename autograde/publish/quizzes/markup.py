"""HTML that Moodle and Canvas both show, and the XML that carries it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from autograde.publish.course_markdown import course_markdown

# Canvas drops style sheets, and neither LMS draws a table's lines by itself.
TABLE = "border-collapse: collapse; margin-bottom: 1em"
CELL = "border: 1px solid #999; padding: 0.2em 0.7em"
OPENS_MATHS = re.compile(r"\$(?=\$)|\\(?=[(\[])")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def block(text: str) -> Markup:
    """The course's own Markdown."""
    return Markup(_parser().render(text))


@cache
def inline(text: str) -> Markup:
    return Markup(_parser().renderInline(text))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    """A cell is text, or `Markup`."""
    lines = [_row("th", headings), *(_row("td", row) for row in rows)]
    return Markup('<table style="{}">{}</table>').format(TABLE, Markup().join(lines))


def paragraph(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text)


def element(tag: str, *content: Element | str, **attributes: str) -> Element:
    """It holds either other elements or one text. `continue_` stands for `continue`."""
    named = {name.rstrip("_"): value for name, value in attributes.items()}
    made = Element(tag, named)
    for part in content:
        if isinstance(part, str):
            made.text = str(part)  # not Markup, which would escape what ElementTree has escaped
        else:
            made.append(part)
    return made


def xml_file(root: Element) -> bytes:
    ElementTree.indent(root, " ")
    text = NOT_IN_XML.sub(" ", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


def _row(tag: str, cells: Sequence[str]) -> Markup:
    made = (Markup('<{0} style="{1}">{2}</{0}>').format(tag, CELL, cell) for cell in cells)
    return Markup("<tr>{}</tr>").format(Markup().join(made))


@cache
def _parser() -> MarkdownIt:
    parser = course_markdown(_formula)
    parser.add_render_rule("text", _text)
    parser.add_render_rule("table_open", lambda *_: f'<table style="{TABLE}">')
    parser.add_render_rule("th_open", _cell)
    parser.add_render_rule("td_open", _cell)
    return parser


def _formula(latex: str, how: dict) -> str:
    """Neither LMS takes single dollars."""
    return str(escape(f"$${latex}$$" if how["display_mode"] else rf"\({latex}\)"))


def _text(_renderer: Any, tokens: Any, place: int, *_: Any) -> str:
    """MathJax looks for a formula within one text node, so a tag keeps these signs as text."""
    return OPENS_MATHS.sub(r"<span>\g<0></span>", str(escape(tokens[place].content)))


def _cell(_renderer: Any, tokens: Any, place: int, *_: Any) -> str:
    token = tokens[place]
    return f'<{token.tag} style="{CELL}; {token.attrs.get("style", "text-align:left")}">'
