"""A page that runs its own script and no other, and reaches nothing outside its file."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.reports.rendering import render

FOLDER = Path(__file__).parent / "templates" / "marking"


def render_with_scripts(template: str, scripts: list[str], **values: Any) -> str:
    """`template` extends `marking/shell.html`, which needs a `title`, a `marker` and `data`."""
    script = "\n".join(['"use strict";', *((FOLDER / name).read_text("utf-8") for name in scripts)])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render(template, script=Markup(script), script_digest=digest, **values)
