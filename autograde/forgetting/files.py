"""What becomes of one file, on the disk or in a zip."""

import csv
import io
import json
import sqlite3
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograde.course import KEPT
from autograde.forgetting import database, records, tables
from autograde.forgetting.digests import rekeyed
from autograde.forgetting.subject import Subject
from autograde.intake.tables import decode
from autograde.records import exams, settings_file

MOST_BYTES = 1 << 30  # of a file, or of a zip's contents
NESTED_ZIPS = 4
# The course itself, which is the same for every student.
LESSONS = ("solutions", "source", "release", "bank", "upgrades", "secret.txt", "nbgrader_config.py")
BY_STUDENT = ("submitted", "autograded", "feedback")
PERSONAL_PDFS = [f"exams/*/{name}{n}.pdf" for name in ("papers", "keys") for n in ("", "-[0-9]*")]
REPORT = "For teaching staff only: it names students."
UTF_16 = (b"\xff\xfe", b"\xfe\xff")
CANNOT_BE_READ = (ValueError, RuntimeError, LookupError, TypeError, AttributeError, OSError)
DAMAGED = (csv.Error, sqlite3.Error, zipfile.BadZipFile, zlib.error, EOFError, SyntaxError)


@dataclass(frozen=True)
class Owner:
    """Of a file in a student's folder."""

    student: str
    level: str
    step: str  # one of BY_STUDENT, or "earlier"
    place: int  # of the student's folder among the parts of the path


def owner_of(path: PurePosixPath) -> Owner | None:
    for place in range(len(path.parts)):
        match path.parts[place:]:
            case (step, student, level, *_) if step in BY_STUDENT and not student.endswith(".zip"):
                return Owner(student, level, step, place + 1)
            case ("collected", level, "earlier", student, _, *_):
                return Owner(student, level, "earlier", place + 3)
    return None


@dataclass
class Cleaner:
    """Paths are from the course folder, with nbgrader's usual names. A zip counts as a folder."""

    subject: Subject
    unsearched: list[str] = field(default_factory=list)

    def new_path(self, path: PurePosixPath, inner: str = "") -> PurePosixPath | None:
        """None if the file goes. `inner` is its name in a zip."""
        subject = self.subject
        owner = owner_of(path)
        if owner is None:
            is_theirs = subject.sent(inner) if inner else self._is_their_file(path)
            return None if is_theirs or any(map(path.match, PERSONAL_PDFS)) else path
        is_their_page = (owner.student, owner.step) == (subject.id, "feedback")
        if is_their_page or subject.is_gone(owner.student, owner.level):
            return None
        within = map(subject.traces.scrubbed, path.parts[owner.place + 1 :])
        return PurePosixPath(*path.parts[: owner.place], subject.renamed(owner.student), *within)

    def cleaned(self, path: PurePosixPath, data: bytes) -> bytes | None:
        """None if the file goes. One that cannot be searched stays as it is, and is noted."""
        try:
            return self._cleaned(path, data)
        except (*CANNOT_BE_READ, *DAMAGED):
            self.unsearched.append(str(path))
            return data

    def _is_their_file(self, path: PurePosixPath) -> bool:
        """Such as an emailed notebook, a key for their numbers, or a download that is unzipped."""
        return path.parts[0] not in (*KEPT, "exams") and self.subject.sent(str(path))

    def _cleaned(self, path: PurePosixPath, data: bytes) -> bytes | None:
        level = path.parts[path.parts.index("marking") + 1] if "marking" in path.parts[:-2] else ""
        if data.startswith(database.HEADER):
            return database.cleaned_copy(self.subject, data)
        if path.suffix.lower() == ".xlsx" and not owner_of(path):
            return tables.cleaned_workbook(self.subject, data, level)
        if data.startswith(b"PK\3\4"):
            return self._cleaned_zip(path, data)
        if b"\0" in data[:1000] and not data.startswith(UTF_16) or data.startswith(b"%PDF"):
            raise ValueError("it is not text")
        text = decode(data)
        new = self._cleaned_text(path, text, level)
        if new is None:
            return None
        return data if new == text else _encoded(new, path)

    def _cleaned_text(self, path: PurePosixPath, text: str, level: str) -> str | None:
        subject = self.subject
        kind = path.suffix.lower()
        if owner_of(path) or kind == ".ipynb":
            return self._cleaned_work(path, text)
        if kind in (".html", ".htm"):
            holds_answers = level and any(ref in text for ref in subject.refs)
            is_ours = REPORT in text or level and subject.traces.may_be_in(text)
            return None if holds_answers or is_ours else subject.traces.scrubbed(text)
        if kind in (".csv", ".tsv") or kind == ".txt" and tables.has_headings(text):
            return tables.cleaned_text(subject, text, level)
        if path.name == "course.toml":
            return subject.traces.scrubbed(settings_file.renaming(text, subject.traces.renamed))
        if kind != ".json":
            return subject.traces.scrubbed(text)
        old = json.loads(text)
        if path.name == "roster.json":
            return _as_json(text, old, records.class_list(subject, old))
        return rekeyed(subject, _as_json(text, old, records.cleaned(subject, old, path)))

    def _cleaned_work(self, path: PurePosixPath, text: str) -> str:
        traces = self.subject.traces
        if path.name == exams.TYPED or not traces.may_be_in(text):
            return text
        try:
            old = json.loads(text)
        except (ValueError, RecursionError):
            return traces.scrubbed(text)
        return _as_json(text, old, traces.scrubbed_json(old))

    def _cleaned_zip(self, path: PurePosixPath, data: bytes) -> bytes:
        with zipfile.ZipFile(io.BytesIO(data)) as old:
            members = old.infolist()
            depth = sum(part.lower().endswith(".zip") for part in path.parts)
            if depth > NESTED_ZIPS or sum(member.file_size for member in members) > MOST_BYTES:
                raise ValueError("it is too large")
            before = [(member, member.filename, old.read(member)) for member in members]
        after = [
            (member, *new)
            for member, name, contents in before
            if (new := self._member(path, name, contents))
        ]
        if after == before:
            return data
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for member, name, contents in after:
                member.filename = name
                archive.writestr(member, contents, compresslevel=1)
        return buffer.getvalue()

    def _member(self, archive: PurePosixPath, name: str, data: bytes) -> tuple[str, bytes] | None:
        inner = PurePosixPath(name.lstrip("/"))
        if name.endswith("/"):
            return None if self.subject.names_folder(str(inner)) else (name, data)
        if _is_of_the_course(archive / inner):
            return name, data
        moved = self.new_path(archive / inner, name)
        contents = self.cleaned(archive / inner, data) if moved else None
        if moved is None or contents is None:
            return None
        parts = moved.parts[len(archive.parts) :]
        return (name if parts == inner.parts else "/".join(parts)), contents


def _is_of_the_course(path: PurePosixPath) -> bool:
    """In a backup or a Gradescope zip. No student's notebook is taken for that."""
    is_code = not {*LESSONS, "package"}.isdisjoint(path.parts) and path.suffix != ".ipynb"
    return is_code and not owner_of(path)


def _as_json(text: str, old: object, new: object) -> str:
    return text if new == old else json.dumps(new, indent=1) + "\n"


def _encoded(text: str, path: PurePosixPath) -> bytes:
    """Excel takes a table for UTF-8 only if it says so."""
    is_table = path.suffix.lower() in (".csv", ".tsv")
    return text.encode("utf-8-sig" if is_table and not text.isascii() else "utf-8", "replace")
