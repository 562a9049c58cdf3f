"""The JSON files that a course folder keeps, read back as typed records."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from autograde.course import Course, write_whole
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


@dataclass(frozen=True)
class ByLevel(Generic[Record]):
    """A file of the course folder that has one record for each level. `kind()` is an empty one."""

    name: str
    kind: type[Record]

    def path(self, course: Course) -> Path:
        return course.root / self.name

    def load(self, course: Course, level: str) -> Record:
        return self._levels(course).get(level, self.kind())

    def save(self, course: Course, level: str, record: Record) -> None:
        levels = self._levels(course) | {level: record}
        write(self.path(course), {name: one for name, one in levels.items() if one != self.kind()})

    def _levels(self, course: Course) -> dict[str, Record]:
        kind: Any = self.kind
        return read(self.path(course), dict[str, kind], {})
