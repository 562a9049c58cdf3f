"""Running Typst on a template and its data."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from autograde.publish.printing.nodes import Unprintable

TEMPLATES = Path(__file__).parent / "templates"
NO_CHARACTER = "\U0010fffe"  # Unicode promises that it will never be one
REMEMBERED_RUNS = 10  # Typst keeps each layout until this many later runs have not used it


def typeset(
    template: str, data: Any, files: Mapping[str, bytes], system_fonts: bool = False
) -> bytes:
    """The template can read `files` by their names, and nothing else on this computer."""
    with _compiler(template, data, files, system_fonts) as compiler:
        return compiler.compile(format="pdf", timestamp=0, pdf_tags=False)


def free_memory() -> None:
    """Typst has no call for this, so run it on next to nothing until it has forgotten the rest."""
    with _compiler("glyphs.typ", ["."], {}, system_fonts=False) as compiler:
        for _ in range(REMEMBERED_RUNS + 1):
            compiler.compile(format="svg")


def without_a_glyph(characters: set[str], system_fonts: bool) -> set[str]:
    """Typst says nothing of these, and draws an empty box. So draw each, and look for that box."""
    tried = sorted(characters)
    if not tried:
        return set()
    with _compiler("glyphs.typ", [NO_CHARACTER, *tried], {}, system_fonts) as compiler:
        empty_box, *drawn = compiler.compile(format="svg")
    return {character for character, page in zip(tried, drawn, strict=True) if page == empty_box}


@contextmanager
def _compiler(
    template: str, data: Any, files: Mapping[str, bytes], system_fonts: bool
) -> Iterator[Any]:
    import typst  # slow to load

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for file in TEMPLATES.glob("*.typ"):
            shutil.copyfile(file, folder / file.name)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        inputs = {"data": json.dumps(data)}
        try:
            yield typst.Compiler(
                folder / template, root=folder, font_paths=_fonts(system_fonts), sys_inputs=inputs
            )
        except typst.TypstError as error:
            raise Unprintable(f"it cannot be printed: {error.message}") from None


@cache
def _fonts(system_fonts: bool) -> Any:
    import typst

    return typst.Fonts(include_system_fonts=system_fonts)
