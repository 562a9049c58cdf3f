"""docs/dtlib.md shows what dtlib really prints, and lists every public name."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import dtlib

MANUAL = Path(__file__).parents[2] / "docs/dtlib.md"
TEXT = MANUAL.read_text("utf-8")


def public_names():
    """Each (module, name) in the table of public names."""
    section = TEXT.split("## Public names")[1].split("\n## ")[0]
    rows = [re.findall(r"`(.+?)`", line) for line in section.splitlines() if line.startswith("| `")]
    return [(module, name) for module, *names in rows for name in names]


def test_every_example_prints_what_the_manual_shows():
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testfile(
        str(MANUAL), module_relative=False, optionflags=flags, encoding="utf-8", verbose=False
    )
    assert result.failed == 0
    assert result.attempted == TEXT.count(">>> ") > 0


def test_no_example_is_in_a_form_that_goes_unchecked():
    assert set(re.findall(r"^```(\w+)", TEXT, re.MULTILINE)) == {"pycon"}


def test_the_manual_lists_just_what_dtlib_exports():
    listed = [name for module, name in public_names() if module == "dtlib"]
    assert sorted(listed) == sorted(dtlib.__all__)


def test_every_listed_name_exists():
    for module, name in public_names():
        assert hasattr(import_module(module), name), (module, name)
