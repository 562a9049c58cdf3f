"""A course's `solutions/` uses only the names that docs/authors.md lists."""

import ast
import pkgutil
import re
from pathlib import Path

import pytest
from small_course import write_level

import autograde.exercises
from autograde.course import Course
from autograde.exercises.level import load
from autograde.model.errors import CourseError
from autograde.publish.upgrade import base

GUIDE = (Path(__file__).parents[2] / "docs/authors.md").read_text()
OURS = ("autograde", "dtlesson", "dtlib")
ROWS = re.findall(r"(?m)^\| `((?:autograde|dtlesson|dtlib)[\w.]*)` \| (.*) \|$", GUIDE)
MODULES = {module for module, _ in ROWS}
NAMES = {f"{module}.{name}" for module, names in ROWS for name in re.findall(r"`(\w+)`", names)}


def code_of(name, data):
    text = data.decode()
    if name.endswith(".py"):
        return text
    return "\n".join(re.findall(r"(?ms)^```python[^\n]*\n(.*?)^```", text))


def names_used(code):
    """Imports, attributes of what was imported, and strings that are dotted names."""
    nodes = list(ast.walk(ast.parse(code)))
    bound = {package: package for package in OURS}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                bound[alias.asname or alias.name] = prefix + alias.name
                yield prefix + alias.name
    for node in nodes:
        if isinstance(node, ast.Attribute):
            first, _, rest = ast.unparse(node).partition(".")
            if first in bound:
                yield f"{bound[first]}.{rest}"
        elif isinstance(node, ast.Constant) and re.fullmatch(r"\w+(\.\w+)+", str(node.value)):
            yield str(node.value)


def is_listed(name):
    return name in MODULES or any(re.match(rf"{re.escape(listed)}\b", name) for listed in NAMES)


def unlisted(files):
    used = {name for file in files.items() for name in names_used(code_of(*file))}
    return {name for name in used if name.partition(".")[0] in OURS and not is_listed(name)}


def test_our_solutions_use_only_listed_names():
    assert unlisted(base.shipped()) == set()


def test_those_of_format_1_do_too_once_they_are_migrated(tmp_path):
    assert unlisted(base.load(Course(tmp_path)).files) == set()


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.py", "from dtlib.counts import bits", "dtlib.counts.bits"),
        ("a.py", "ready_made = ['dtlib.scores.score']", "dtlib.scores.score"),
        ("a.py", "from dtlib import working as w\nw.steps()", "dtlib.working.steps"),
        ("lesson.md", "```python\ndtlib.entropy_of_x()\n```", "dtlib.entropy_of_x"),
    ],
)
def test_an_internal_name_is_noticed(name, text, found):
    assert unlisted({name: text.encode()}) == {found}


def test_each_listed_name_exists_and_each_export_is_listed():
    assert len([pkgutil.resolve_name(name) for name in NAMES]) > 60
    assert {f"autograde.exercises.{name}" for name in autograde.exercises.__all__} <= NAMES


@pytest.mark.parametrize(
    "lines",
    [
        "from ..wording import grid",
        "from solutions.wording import grid",
        "from solutions import wording\ngrid = wording.grid",
        "import solutions.wording\ngrid = solutions.wording.grid",
        "def grid():\n    from solutions.wording import grid\n    return grid()",
    ],
)
def test_an_import_of_solutions_means_the_courses_own(lines, tmp_path):
    course = course_with(tmp_path, f"{lines}\nassert grid() == 'mine'")
    (tmp_path / "solutions/wording.py").write_text("def grid():\n    return 'mine'")
    assert tmp_path / "solutions/wording.py" in load(course, "own").modules


def test_a_module_that_the_course_lacks_is_not_taken_from_ours(tmp_path):
    with pytest.raises(CourseError, match="wording.*exercises.py, line 1"):
        load(course_with(tmp_path, "from solutions.wording import grid"), "own")


def course_with(root, code):
    (root / "solutions").mkdir()
    write_level(Course(root), "own", code)
    return Course(root)
