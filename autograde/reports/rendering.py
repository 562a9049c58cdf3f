"""Render Jinja templates and Markdown as HTML, with maths that needs no network."""

import re
from functools import cache
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from autograde.publish.course_markdown import course_markdown
from autograde.reports.writing import picture
from dtlesson.variants import Kind

CODE = re.compile(r"`([^`\n]+)`")
FIRST_SENTENCE = re.compile(r"(?:`[^`]*`|[^`])*?[.?!](?=\s+[A-Z]|\s*$)")
LONGEST_REMARK = 160


@cache
def _formula(latex: str, display: bool) -> str:
    from latex2mathml.converter import convert  # slow to import, and not every page has maths

    try:
        return convert(latex, display="block" if display else "inline")
    except Exception:  # latex2mathml has a dozen unrelated classes for LaTeX that it cannot read
        return str(escape(latex))


@cache
def _parser(mathml: bool) -> MarkdownIt:
    def maths(latex: str, how: dict) -> str:
        if mathml:
            return _formula(latex, how["display_mode"])
        fence = "$$" if how["display_mode"] else "$"
        return str(escape(fence + latex + fence))

    return course_markdown(maths)


@cache
def markdown(text: str, mathml: bool = True) -> Markup:
    """Render the course's own Markdown, never a `written` one. Jupyter wants its maths as LaTeX."""
    return Markup(_parser(mathml).render(text))


def _with_code(text: str) -> Markup:
    """Plain text, which may quote a student. Only its backticks mean anything."""
    return Markup(CODE.sub(r"<code>\1</code>", str(escape(text))))


def _first_sentence(text: str) -> str:
    """Empty if it is too long for a table."""
    found = FIRST_SENTENCE.match(text[: 2 * LONGEST_REMARK])
    sentence = found[0] if found else text
    return sentence if len(sentence) <= LONGEST_REMARK else ""


def _points(value: float) -> str:
    return f"{round(value, 2):g}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("autograde.reports"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"markdown": markdown, "picture": picture, "points": _points}
_TEMPLATES.filters |= {"with_code": _with_code, "first_sentence": _first_sentence}
_TEMPLATES.globals["Kind"] = Kind


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
