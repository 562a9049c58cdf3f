"""Users' text in a spreadsheet."""

import re
from typing import Any


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[-=+@].", cell, re.S) else cell


def legal(text: str) -> str:
    """XML cannot hold control characters, and a cell holds 32,767 others."""
    text = re.sub("[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]", "", text)
    return text if len(text) < 32_000 else f"(Cut short: see the notebook.) {text[:32_000]}"
