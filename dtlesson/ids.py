"""From a student's ID to their own numbers."""

import hashlib
import unicodedata
from typing import Any

from dtlesson.variants import Entry

ID_VARIABLE = "STUDENT_ID"


def plain_id(student_id: Any) -> str:
    """IDs are compared without regard to case and outer spaces."""
    text = "" if student_id is None else str(student_id)
    return unicodedata.normalize("NFKC", text).strip().casefold()


def pick(salt: str, exercise: Entry, student_id: Any) -> int:
    """The place in the bank of this student's variant. Released courses rely on this very hash."""
    text = f"{salt}\n{exercise['numbers_of']}\n{plain_id(student_id)}"
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], "big") % len(exercise["variants"])
