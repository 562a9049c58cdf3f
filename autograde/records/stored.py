"""The JSON files that a course folder keeps, read back as typed records."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograde.course import write_whole
from autograde.model.errors import CourseError

Record = TypeVar("Record")


def read(path: Path, kind: type[Record], absent: Record) -> Record:
    """The file's record, or `absent` if there is no such file."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return absent
    except (msgspec.DecodeError, UnicodeError) as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from your backup.") from None


def write(path: Path, record: Any) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")
