"""Under which ID each answer was made, so that a change of ID cannot spoil it unseen."""

import contextlib
import hashlib
import json
from pathlib import Path
from typing import Any

from dtlesson.reading import is_blank


class AnswerLog:
    """Kept in a file beside the notebook, so that it outlasts the kernel."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._made: dict[str, list[str]] = {}  # exercise -> its answer's digest, and the ID
        with contextlib.suppress(OSError, ValueError):  # a log is a help, and never a need
            self._made = json.loads(path.read_bytes())

    def made_under(self, exercise: str, values: list[Any], student: str) -> str | None:
        """The ID that was typed when these values first appeared. None for a blank answer."""
        if all(value is None for value in values):
            return None  # its cell has not run in this kernel
        digest = hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
        if self._made.get(exercise, [""])[0] != digest:
            self._made[exercise] = [digest, student]
            with contextlib.suppress(OSError):
                self._path.write_text(json.dumps(self._made))
        return None if all(map(is_blank, values)) else self._made[exercise][1]
