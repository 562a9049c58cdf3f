"""Running Typst on a template and its data."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from autograde.publish.printing.nodes import Unprintable

TEMPLATES = Path(__file__).parent / "templates"


def typeset(template: str, data: Any, pictures: Mapping[bytes, str]) -> bytes:
    import typst  # slow to load

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in TEMPLATES.glob("*.typ"):
            shutil.copyfile(file, folder / file.name)
        for picture, file_name in pictures.items():
            (folder / file_name).write_bytes(picture)
        inputs = {"data": json.dumps(data)}
        compiler = typst.Compiler(folder / template, font_paths=_fonts(), sys_inputs=inputs)
        try:
            pdf = compiler.compile(format="pdf", timestamp=0, pdf_tags=False)
        except typst.TypstError as error:
            raise Unprintable(error.diagnostic) from None
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts(include_system_fonts=False)
