"""Seeing to it that no character is printed as an empty box."""

import json
import unicodedata
from dataclasses import dataclass
from typing import Any

from autograde.publish.printing.typesetting import without_a_glyph

BORROWED = (
    "The fonts of dtcourse lack some characters, such as {}, so this computer's were used too."
)


@dataclass(frozen=True)
class Coverage:
    """The fonts that come with Typst make a page the same everywhere, so they are tried first."""

    borrowed: set[str]  # characters that only this computer's own fonts have
    missing: set[str]  # characters that no font has

    @classmethod
    def of(cls, data: Any) -> "Coverage":
        unusual = {character for character in _characters(data) if not character.isascii()}
        lacking = without_a_glyph(unusual, system_fonts=False)
        missing = without_a_glyph(lacking, system_fonts=True)
        return cls(lacking - missing, missing)

    @property
    def notes(self) -> list[str]:
        return [BORROWED.format(_described(min(self.borrowed)))] if self.borrowed else []

    def first_missing(self, data: Any) -> str | None:
        found = self.missing and self.missing & _characters(data)
        return _described(min(found)) if found else None


def _characters(data: Any) -> set[str]:
    return set(json.dumps(data, ensure_ascii=False))


def _described(character: str) -> str:
    """By its code, since the terminal may not show it either."""
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()
