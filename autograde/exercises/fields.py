"""Putting numbers into the `{name}` fields of a text, whose LaTeX is full of braces too."""

import re
from typing import Any

# Code is matched first, so that a dollar sign in it opens no formula.
CODE_OR_MATHS = re.compile(
    r"(`+).+?\1|\\\$|(?P<maths>\$\$.+?\$\$|\$(?:[^$\n]|\n(?!\n))+\$|\\\(.+?\\\)|\\\[.+?\\\]"
    r"|\\begin\{([\w*]+)\}.+?\\end\{\3\})",
    re.DOTALL,
)
FIELD = re.compile(r"\{([^{}]+)\}")
TAKES_AN_ARGUMENT = re.compile(r"(\\[a-zA-Z]+\d?|[\^_\]]|(?<!\\)\})\s*$")
TAKES_A_WORD = re.compile(
    r"\\(text[a-z]*|math[a-z]+|operatorname|mbox|begin|end|(wide)?(hat|tilde)|bar|vec|overline)\s*$"
)
SUBSCRIPT = re.compile(r"(?<!\\log)_\s*$")
# What Python makes of \alpha, \beta, \frac, \vec, \right and \text in a string that is not raw.
EATEN_BACKSLASH = re.compile(r"[\a\b\f\v]|\right|\t(ext|imes|heta|frac)")


def with_fields(text: str, known: dict[str, Any]) -> str:
    """Fill in the fields that name a known value. All other braces stay as they are."""
    formulas = [range(*found.span()) for found in CODE_OR_MATHS.finditer(text) if found["maths"]]
    if any(EATEN_BACKSLASH.search(text, formula.start, formula.stop) for formula in formulas):
        raise ValueError('Python has read a backslash of the LaTeX: write the text as r"..."')

    def filled(field: re.Match) -> str:
        name = field[1]
        if name not in known:
            return field[0]
        value = known[name]
        shown = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        for formula in formulas:
            if field.start() in formula:
                return _in_maths(text[formula.start : field.start()], name, shown)
        return shown

    return FIELD.sub(filled, text)


def _in_maths(before: str, name: str, shown: str) -> str:
    r"""In `\frac{a}{b}` and `x^{n}`, the field's braces are also LaTeX's, so they stay."""
    unclear = TAKES_A_WORD.search(before)
    if not unclear and len(name) > 1:  # in `x_{i}`, one letter is taken for the value
        unclear = SUBSCRIPT.search(before)
    if unclear:
        lead = unclear[0].strip()
        raise ValueError(
            f"{lead}{{{name}}} may mean the word or its value. Write {lead}{{{{{name}}}}} for the "
            f"value, or {lead}{{{name}{{}}}} for the word"
        )
    return f"{{{shown}}}" if TAKES_AN_ARGUMENT.search(before) else shown
