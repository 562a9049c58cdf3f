"""A TeX formula as nodes. It is read as the HTML pages read it, through MathML."""

import html
import re
import unicodedata
from functools import cache
from xml.etree.ElementTree import Element

from autograde.publish.printing.nodes import Node, Unprintable, node

# The kind of node for each MathML element that has a fixed number of parts, and that number.
SHAPES = {
    "mfrac": ("fraction", 2),
    "msub": ("subscript", 2),
    "msup": ("superscript", 2),
    "msubsup": ("scripts", 3),
    "munder": ("under", 2),
    "mover": ("over", 2),
    "munderover": ("limits", 3),
    "mroot": ("root", 2),
}
ROWS = {"math", "mrow", "mstyle", "mpadded", "mtd", "mtr"}
ROW_KINDS = {"msqrt": "square-root", "mphantom": "phantom", "menclose": "boxed"}
# Marks over a symbol, as the combining characters that Typst wants.
ACCENTS = {"¯": "\u0304", "^": "\u0302", "~": "\u0303", "˙": "\u0307", "→": "\u20d7"}
STRETCHED = {"\u2015": "line", "\u0332": "line", "\u203e": "line", "⏞": "brace", "⏟": "brace"}
UNLISTED_OPERATORS = {r"\arg", r"\argmax", r"\argmin"}  # latex2mathml leaves them as typed
NOT = "\u29f8"  # what \not becomes
STROKE = "\u0338"
BARE_PER_CENT = re.compile(r"(?<!\\)%")
ESCAPED = re.compile(r"\\([_%&#${} ])")


@cache
def formula(latex: str, display: bool) -> Node:
    from latex2mathml.converter import convert_to_element  # slow to import

    try:
        if BARE_PER_CENT.search(latex):
            raise Unprintable(r"TeX drops whatever follows a %, so write \%")
        return node("formula", _node(convert_to_element(latex)), display=display)
    except Exception as error:  # latex2mathml has a dozen unrelated classes
        cause = error if isinstance(error, Unprintable) else "its braces or commands do not match"
        raise Unprintable(f"the formula ${latex.strip()}$ cannot be printed: {cause}") from None


def _node(element: Element) -> Node:
    if element.tag in ("mi", "mo", "mn", "mtext"):
        return _styled(element, _symbol(element))
    if element.tag == "mspace":
        return _space(element)
    if element.tag in SHAPES:
        return _shape(element)
    if element.tag == "mtable":
        return node("matrix", *map(_node, element))
    if element.tag in ROW_KINDS:
        return node(ROW_KINDS[element.tag], *_row(element))
    if element.tag not in ROWS:
        raise Unprintable("write it with plainer commands")
    if len(element) and element[0].get("fence") == "true":
        return node("fenced", *_row(element))
    if element.get("displaystyle"):
        return node("sized", *_row(element), large=element.get("displaystyle") == "true")
    if len(element) == 1 and _text(element[0]) == ",":  # as in 1{,}000
        return node("ordinary", *_row(element))
    return node("row", *_row(element))


def _row(element: Element) -> list[Node]:
    parts: list[Node] = []
    children = list(element)
    for place, child in enumerate(children):
        before = children[max(0, place - 2) : place]
        if before and _is_not(before[-1]):
            parts[-1] = node("symbol", unicodedata.normalize("NFC", _text(child) + STROKE))
        elif len(before) == 2 and _is_bracketed(before[0], before[1], child):
            parts[-2:] = [node("fenced", *parts[-2:], _node(child))]
        else:
            parts.append(_node(child))
    return parts


def _is_not(element: Element) -> bool:
    return element.tag == "mpadded" and len(element) == 1 and _text(element[0]) == NOT


def _is_bracketed(left: Element, middle: Element, right: Element) -> bool:
    """The brackets of a matrix or a binomial, which MathML leaves to the browser to stretch."""
    is_tall = middle.tag == "mtable" or middle.get("linethickness") == "0"
    return is_tall and _text(left) + _text(right) in ("()", "[]", "{}", "||")


def _text(element: Element) -> str:
    return html.unescape(element.text or "")


def _symbol(element: Element) -> Node:
    text = _text(element)
    if element.tag == "mtext":
        words = ESCAPED.sub(r"\1", text.replace("\xa0", " "))
        if "\\" in words or "$" in ESCAPED.sub("", text):
            raise Unprintable(r"end the \text{...} before a command or a $")
        return node("words", words)
    if text in UNLISTED_OPERATORS:
        return node("operator", text[1:])
    if text.startswith("\\") and len(text) > 1:
        raise Unprintable(f"{text} is not a known command")
    if element.text == "&":
        return node("alignment")
    if len(text) > 1 and text.isalpha():
        return node("operator", text)
    if element.tag == "mn" or len(text) != 1:
        return text
    return node("symbol", text)


def _styled(element: Element, symbol: Node) -> Node:
    style = element.get("mathvariant", "")
    if "bold" in style:
        return node("bold-maths", symbol)
    return node("upright", symbol) if style == "normal" else symbol


def _space(element: Element) -> Node:
    if element.get("linebreak"):
        return node("line-break")
    width = element.get("width", "")
    return node("space", ems=float(width.removesuffix("em")) if width.endswith("em") else 0.0)


def _shape(element: Element) -> Node:
    kind, count = SHAPES[element.tag]
    if len(element) != count:
        raise Unprintable("a fraction, root or index lacks a part")
    if element.get("linethickness") == "0":
        kind = "stack"
    mark = _text(element[1])
    if kind == "over" and mark in ACCENTS:
        return node("accent", _node(element[0]), mark=ACCENTS[mark])
    if kind in ("over", "under") and mark in STRETCHED:
        return node(kind + STRETCHED[mark], _node(element[0]))
    return node(kind, *map(_node, element))
