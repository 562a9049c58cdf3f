"""Changing the text of `course.toml`, while its comments and layout stay."""

import codecs
import re
import tomllib
from collections.abc import Callable, Collection, Iterator
from typing import Any

LAST_KEY = re.compile(r"""(?<=")[^"]+(?="\s*=)|(?<=')[^']+(?='\s*=)|[\w-]+(?=\s*=)""")
COMMENT = re.compile(r"[ \t]+#[^\r\n]*")


def without(text: bytes, unwanted: Collection[str]) -> bytes:
    """Less these top-level settings. Of a table, the heading stays for the next entry."""
    body = text.removeprefix(codecs.BOM_UTF8)
    kept = [text.removesuffix(body)]
    table = ""
    for statement, parsed in _statements(body):
        name = next(iter(parsed), "")  # a comment or a blank line has none
        is_heading = statement.lstrip().startswith(b"[")
        if is_heading:
            table = name
        stays_anyway = not name or (is_heading and not parsed[name])
        if stays_anyway or (table or name) not in unwanted:
            kept.append(statement)
    return b"".join(kept)


def renaming(text: str, renamed: Callable[[str], str]) -> str:
    """With another ID in place of each that has an extension. The reason beside it goes."""
    parts = []
    table = ""
    for statement, parsed in _statements(text.encode()):
        name = next(iter(parsed), "")
        table = name if statement.lstrip().startswith(b"[") else table
        part = statement.decode()
        if "extensions" in (table, name):
            new = LAST_KEY.sub(lambda key: renamed(key[0]), part)
            part = part if new == part else COMMENT.sub("", new)
        parts.append(part)
    return "".join(parts)


def _statements(text: bytes) -> Iterator[tuple[bytes, dict[str, Any]]]:
    """A statement runs on until it parses, as a list over several lines does."""
    statement = b""
    for line in text.splitlines(keepends=True):
        statement += line
        try:
            parsed = tomllib.loads(statement.decode())
        except ValueError:
            continue
        yield statement, parsed
        statement = b""
    yield statement, {}  # what never parsed is kept, for the usual message about it
