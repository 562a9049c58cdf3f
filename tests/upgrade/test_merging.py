"""The three-way merge of solutions/, and what next year keeps of the settings."""

import tomllib

import pytest

from autograde.publish.upgrade.merging import REMOVED, merge
from autograde.records.settings_file import without

TEXT = b"".join(b"line %d\n" % number for number in range(10))
YOURS = TEXT.replace(b"line 1", b"yours")
OURS = TEXT.replace(b"line 8", b"ours")
BOTH = YOURS.replace(b"line 8", b"ours")


def crlf(text):
    return text.replace(b"\n", b"\r\n")


def one(data):
    return {} if data is None else {"a": data}


@pytest.mark.parametrize(
    ("base", "yours", "ours", "merged", "conflict"),
    [
        (TEXT, YOURS, OURS, BOTH, None),
        (TEXT, crlf(YOURS), OURS, crlf(BOTH), None),
        (TEXT, crlf(TEXT), OURS, crlf(OURS), None),
        (TEXT, crlf(TEXT), None, None, None),
        (TEXT, b"caf\xe9\n" + TEXT, OURS, b"caf\xe9\n" + OURS, None),
        (TEXT, OURS, OURS, OURS, None),
        (None, YOURS, None, YOURS, None),
        (None, None, b"", b"", None),
        (None, YOURS, OURS, YOURS, OURS),
        (TEXT, None, TEXT, None, None),
        (TEXT, None, OURS, None, OURS),
        (TEXT, YOURS, None, YOURS, REMOVED),
        (b"\0a", b"\0a", b"\0\r\n", b"\0\r\n", None),
        (b"\0a", b"\0b", b"\0c", b"\0b", b"\0c"),
    ],
    ids=lambda value: "",
)
def test_one_file(base, yours, ours, merged, conflict):
    result = merge(one(base), one(yours), one(ours))
    assert result.files == one(merged)
    assert result.conflicts == one(conflict)


def test_of_clashing_lines_yours_stay_and_the_rest_is_taken():
    result = merge(one(TEXT), one(YOURS), one(OURS.replace(b"line 1", b"caf\xc3\xa9")))
    assert result.files == one(BOTH)
    assert b"<<< yours\nyours\n=======\ncaf\xc3\xa9\n>>>>>>> dtcourse" in result.conflicts["a"]


def test_a_deleted_level_stays_deleted():
    result = merge({"1/lesson.md": TEXT}, {}, {"1/lesson.md": OURS, "1/new.py": b"x"})
    assert not result.files and not result.conflicts


def test_edits_and_imports_follow_a_renamed_file():
    own = b"from . import a, old\nfrom solutions.f.old import x\nold.y, bold.y, 'old'\n"
    elsewhere = b"from ..f.old import x\nfrom .old import y\n"
    yours = {"f/old.py": YOURS, "f/own.py": own, "g/own.py": elsewhere}
    assert merge({"f/old.py": TEXT}, yours, {"f/new.py": OURS}).files == {
        "f/new.py": BOTH,
        "f/own.py": b"from . import a, new\nfrom solutions.f.new import x\nnew.y, bold.y, 'old'\n",
        "g/own.py": b"from ..f.new import x\nfrom .old import y\n",
    }


def test_a_rename_never_overwrites_your_own_file():
    result = merge({"old": TEXT}, {"old": YOURS, "new": b"mine"}, {"new": TEXT})
    assert result.files == {"old": YOURS, "new": b"mine"}
    assert result.conflicts.keys() == {"old", "new"}


def test_settings_are_dropped_however_they_are_written_and_comments_stay():
    text = b"""\xef\xbb\xbfdrafts = { a = "count" }
# Dates
[due]
a = 2026-03-04
[extensions.a]
"s1" = 2026-03-05
[limits]
readable = [
  "/due",  # data
]
"""
    left = without(text, ["due", "extensions", "drafts"]).decode("utf-8-sig")
    assert tomllib.loads(left) == {"due": {}, "limits": {"readable": ["/due"]}}
    assert "# Dates" in left and "# data" in left
