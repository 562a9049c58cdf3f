"""All that `course.toml` may say. A setting that is not understood is refused, never ignored."""

import difflib
import json
import re
from collections.abc import Collection
from datetime import UTC, datetime, tzinfo
from enum import StrEnum
from typing import Annotated, Any, Literal, get_args, get_origin
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct

from autograde.model.container import Container
from autograde.model.errors import BadSetting
from autograde.model.limits import Limits
from autograde.model.times import moment

FORMAT = 2

Quantity = Annotated[float, Meta(ge=0, lt=1e9)]
Key = tuple[str, ...]  # ("late", "flat_percent")


class DraftRule(StrEnum):
    """What becomes of work that a student uploaded, but never submitted."""

    COUNT = "count"
    MISSING = "missing"


class Late(Struct, frozen=True):
    """The penalty, in per cent of the student's score."""

    flat_percent: Quantity = 0.0
    percent_a_day: Quantity = 0.0
    most_percent: Quantity = 100.0
    grace_minutes: Quantity = 0.0

    @property
    def deducts(self) -> bool:
        return bool(self.most_percent and (self.flat_percent or self.percent_a_day))


class Total(Struct, frozen=True):
    drop_lowest: Annotated[int, Meta(ge=0)] = 0  # how many of each student's levels
    never_drop: list[str] = []


class Settings(Struct, frozen=True):
    """The dictionaries are by level. A date without an offset is on the course's clock."""

    format: Literal[1, 2] = 1
    timezone: tzinfo | None = None
    due: dict[str, datetime] = {}
    sections: dict[str, dict[str, datetime]] = {}  # then by section
    late: Late = Late()
    extensions: dict[str, dict[str, datetime]] = {}  # then by any ID of the student's
    drafts: dict[str, DraftRule] = {}
    weights: dict[str, Quantity] = {}
    total: Total = Total()
    limits: Limits = Limits()
    container: Container = Container()

    @property
    def clock(self) -> tzinfo:
        return self.timezone or UTC


A_DATE = "a date with one meaning, such as 2026-03-04 23:59:00"
A_QUANTITY = "a number from 0 up, without quotes"
WANTED = {  # by setting, or by the table that it is in
    "format": f"{FORMAT}",
    "timezone": 'a zone such as "Europe/London"',
    "due": A_DATE,
    "late": A_QUANTITY,
    "sections": A_DATE,
    "extensions": A_DATE,
    "drafts": '"count" or "missing"',
    "weights": A_QUANTITY,
    "total": "a whole number from 0 up, without quotes",
    "total.never_drop": 'a list of levels, in brackets, such as ["6-project"]',
    "limits": "a positive number, without quotes",
    "limits.readable": 'a list of folders, in brackets, such as ["/a/folder"]',
    "container": 'the name of an image, such as "python:3.12-slim"',
    "container.packages": 'a list of packages, without spaces, such as ["seaborn", "nltk==3.9"]',
}
IF_A_LEVEL = " If it names a level or an exam, move the line under [weights] or [due]."
OTHER_WORDS = {  # what people call a setting, where spelling does not lead to it
    "deadlines": "due",
    "due_dates": "due",
    "penalty": "late",
    "late_penalty": "late",
    "section_due": "sections",
    "tz": "timezone",
}


def parse(table: dict[str, Any]) -> Settings:
    # A later format may have settings that this version does not know.
    if isinstance(stated := table.get("format"), int) and stated > FORMAT:
        raise BadSetting(f"format is {stated}, but this version reads {FORMAT}. Upgrade dtcourse.")
    settings = _read(Settings, table, ())
    for name in ("due", "sections", "extensions"):
        if any(getattr(settings, name).values()) and not settings.timezone:
            raise BadSetting(
                f"[{name}] has a date but there is no timezone. "
                'Write one at the top of the file, as in timezone = "Europe/London".'
            )
    return settings


def check_levels(settings: Settings, levels: list[str], exams: Collection[str] = ()) -> None:
    by_level = ("due", "sections", "extensions", "drafts", "weights")
    named = {name: set(getattr(settings, name)) for name in by_level}
    for name, theirs in (named | {"total": set(settings.total.never_drop)}).items():
        for level in sorted(theirs.difference(levels)):
            advice = _advice((name, level), levels)
            raise BadSetting(f"[{name}] has {level!r}, which is not a level. {advice}")
    for name in ("due", "sections", "extensions", "drafts"):
        for exam in sorted(named[name].intersection(exams)):
            raise BadSetting(
                f"[{name}] has {exam!r}, but an exam on paper is never late or a draft. Delete "
                f"that line. To print a date, put it into the title in exams/{exam}/exam.toml."
            )


def fault(key: Key, value: Any, wanted: str = "") -> BadSetting:
    wanted = wanted or WANTED.get(".".join(key)) or WANTED[key[0]]
    return BadSetting(f"{_dotted(key)} has {str(value)!r}. Write {wanted}.")


def _read(kind: Any, value: Any, key: Key) -> Any:
    """Tables are opened here, because msgspec's errors name neither a key nor a value."""
    is_struct = isinstance(kind, type) and issubclass(kind, Struct)
    if not is_struct and get_origin(kind) is not dict:
        return _single(kind, value, key)
    if not isinstance(value, dict):
        raise fault(key, value, f"a table, under a line [{_dotted(key)}]")
    if is_struct:
        return _struct(kind, value, key)
    return {name: _read(get_args(kind)[1], inner, (*key, name)) for name, inner in value.items()}


def _struct(kind: type[Struct], table: dict[str, Any], key: Key) -> Struct:
    kinds = {field.name: field.type for field in msgspec.structs.fields(kind)}
    for name in sorted(table.keys() - kinds):
        value = "" if isinstance(table[name], dict) else f" (set to {str(table[name])!r})"
        advice = _advice((*key, name), kinds)
        raise BadSetting(f"there is no setting {_dotted((*key, name))}{value}. {advice}")
    return kind(**{name: _read(kinds[name], value, (*key, name)) for name, value in table.items()})


def _single(kind: Any, value: Any, key: Key) -> Any:
    try:
        if kind is datetime:
            return msgspec.convert(moment(str(value)), datetime)
        if key == ("timezone",):
            return ZoneInfo(value)
        checked = msgspec.convert(value, kind)
        return value if isinstance(value, int) else checked  # so that 12 is not shown as 12.0
    except (msgspec.ValidationError, KeyError, ValueError, TypeError, OSError):
        raise fault(key, value) from None


def _advice(key: Key, known: Collection[str]) -> str:
    """Where a misplaced setting belongs, or else the nearest name."""
    name = key[-1].lower()
    homes = dict.fromkeys(Settings.__struct_fields__, "at the top of the file")
    homes |= dict.fromkeys(Late.__struct_fields__, "under [late]")
    homes |= dict.fromkeys(Total.__struct_fields__, "under [total]")
    homes |= dict.fromkeys(Limits.__struct_fields__, "under [limits]")
    homes |= dict.fromkeys(Container.__struct_fields__, "under [container]")
    if name in homes and name not in known:
        return f"Write it {homes[name]}."
    meant = {word: word for word in known} | {w: s for w, s in OTHER_WORDS.items() if s in known}
    nearest = difflib.get_close_matches(name, meant, n=1)
    choices = ", ".join(known)
    if nearest:
        return f"Write {meant[nearest[0]]!r}."
    is_in_a_fixed_table = len(key) > 1 and key[0] in ("late", "total", "limits", "container")
    return f"Write one of: {choices}.{IF_A_LEVEL if is_in_a_fixed_table else ''}"


def _dotted(key: Key) -> str:
    return ".".join(name if re.fullmatch(r"[\w-]+", name) else json.dumps(name) for name in key)
