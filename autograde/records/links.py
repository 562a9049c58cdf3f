"""Links among an assignment's source files, such as to data that several assignments share."""

from fnmatch import fnmatch
from pathlib import Path

from autograde.course import Course
from autograde.records.submissions import IGNORED


def source_links(course: Course, level: str) -> dict[str, Path]:
    """The links to files, which nbgrader follows. Like it, this follows no link to a folder."""
    source = course.folder("source", level)
    ignored = [*course.directory_setting("ignore", IGNORED), "*.ipynb"]
    theirs = course.nbgrader.get("Autograde", {}).get("exclude_overwriting", {}).get(level, [])
    links = [path for path in sorted(source.rglob("*")) if path.is_symlink() and path.is_file()]
    named = {link.relative_to(source).as_posix(): link for link in links}
    return {
        name: link
        for name, link in named.items()
        if name not in theirs
        and not any(fnmatch(part, pattern) for part in name.split("/") for pattern in ignored)
    }
