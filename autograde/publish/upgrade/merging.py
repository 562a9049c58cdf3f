"""The three-way merge of a whole `solutions/`. Where the sides disagree, the instructor's stays."""

from dataclasses import dataclass, field

from autograde.publish.upgrade import git
from autograde.publish.upgrade.base import Files
from autograde.publish.upgrade.renames import followed

REMOVED = b"dtcourse no longer has this file. Yours was kept, because you had edited it.\n"


@dataclass(frozen=True)
class Merge:
    files: Files = field(default_factory=dict)  # all of solutions/, merged
    conflicts: Files = field(default_factory=dict)  # what to show of each side that was not taken
    renames: dict[str, str] = field(default_factory=dict)


def merge(base: Files, yours: Files, offered: Files) -> Merge:
    """Make the change from `base` to `offered` in `yours`."""
    base = {name: _with_unix_lines(data) for name, data in base.items()}
    offered = {name: _with_unix_lines(data) for name, data in offered.items()}
    found = git.renames(base, offered)
    result = Merge(renames={old: new for old, new in found.items() if new not in yours})
    base = followed(base, result.renames)
    yours = followed(yours, result.renames)
    deleted_levels = _levels(base) - _levels(yours)
    for name in sorted({*base, *yours, *offered}):
        if name in yours or folder_of(name) not in deleted_levels:
            _merge_file(result, name, base.get(name), yours.get(name), offered.get(name))
    return result


def changed(before: Files, after: Files) -> list[str]:
    """The files that were added, removed or edited."""
    return [name for name in sorted({*before, *after}) if before.get(name) != after.get(name)]


def folder_of(name: str) -> str:
    return name.partition("/")[0]


def _levels(files: Files) -> set[str]:
    return {folder_of(name) for name in files if name == f"{folder_of(name)}/lesson.md"}


def _merge_file(
    result: Merge, name: str, base: bytes | None, yours: bytes | None, offered: bytes | None
) -> None:
    """None stands for a file that is not there."""
    comparable = yours and _with_unix_lines(yours)
    kept = yours
    if offered in (base, comparable):
        pass  # there is nothing new to take
    elif comparable == base:
        kept = offered and _with_lines_of(yours, offered)
    elif base and comparable and offered and _is_text(base + comparable + offered):
        merged = git.merge_text(base, comparable, offered)
        if merged.text != comparable:
            kept = _with_lines_of(yours, merged.text)
        if merged.conflict:
            result.conflicts[name] = merged.conflict
    else:
        result.conflicts[name] = REMOVED if offered is None else offered
    if kept is not None:
        result.files[name] = kept


def _is_text(data: bytes) -> bool:
    return b"\0" not in data


def _with_unix_lines(data: bytes) -> bytes:
    """An editor that saves Windows line ends has not edited every line."""
    return data.replace(b"\r\n", b"\n") if _is_text(data) else data


def _with_lines_of(model: bytes | None, data: bytes) -> bytes:
    if model and b"\r\n" in model and _is_text(model + data):
        return data.replace(b"\n", b"\r\n")
    return data
