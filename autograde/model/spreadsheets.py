"""Users' text in a spreadsheet."""

import re
from typing import Any


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[-=+@].", cell, re.S) else cell
