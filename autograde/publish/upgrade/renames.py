"""Following a renamed file: it moves with its edits, and imports of it get the new name."""

import re
from pathlib import PurePosixPath

from autograde.publish.upgrade.base import Files

FROM_IMPORT = re.compile(
    r"^[ \t]*from +(?P<module>[\w.]+) +import +(?P<names>\([^)]*\)|.*)", re.MULTILINE
)


def followed(files: Files, renames: dict[str, str]) -> Files:
    for old, new in renames.items():
        files = _with_new_imports(files, PurePosixPath(old), PurePosixPath(new))
    return {renames.get(name, name): data for name, data in files.items()}


def _with_new_imports(files: Files, old: PurePosixPath, new: PurePosixPath) -> Files:
    if old.suffix != ".py" or old.parent != new.parent:
        return files
    changed = dict(files)
    for name, data in files.items():
        if name.endswith(".py"):
            code = data.decode(errors="surrogateescape")
            code = _renamed_in(code, PurePosixPath(name), old.with_suffix(""), new.stem)
            changed[name] = code.encode(errors="surrogateescape")
    return changed


def _renamed_in(code: str, file: PurePosixPath, old: PurePosixPath, new: str) -> str:
    word = re.escape(old.name)
    for statement in list(FROM_IMPORT.finditer(code)):
        source = _path_of(statement["module"], file)
        if source == old:  # from .old import name
            code = code.replace(statement[0], re.sub(rf"\b{word}(?= +import)", new, statement[0]))
        elif source == old.parent and re.search(rf"\b{word}\b", statement["names"]):
            # from . import old, and then old.name
            code = code.replace(statement[0], re.sub(rf"\b{word}\b", new, statement[0]))
            code = re.sub(rf"(?<![\w.]){word}(?=\.\w)", new, code)
    return code


def _path_of(module: str, file: PurePosixPath) -> PurePosixPath | None:
    """Where in solutions/ an import in this file leads, if it stays there."""
    parts = module.lstrip(".").split(".")
    dots = len(module) - len(module.lstrip("."))
    if 0 < dots <= len(file.parents):
        return file.parents[dots - 1].joinpath(*parts)
    if not dots and parts[0] == "solutions":
        return PurePosixPath(*parts[1:])
    return None
