import pytest

from autograde.records.roster import Student
from autograde.reports.anonymous import HIDDEN, Hider

ROSTER = [
    Student("mquill", "Mara Quill", "m.quill@uni.example", aliases=["20314159"]),
    Student("11", "Will Long"),
    Student("s003", "José O'Neil-Núñez"),
    Student("tree", "Shannon Li"),
    Student("z9", "An To"),
    Student("0500", "王小明"),
]
HIDER = Hider(ROSTER, "Shannon defined the entropy of a tree.", {})


@pytest.mark.parametrize(
    ("author", "text", "shown"),
    [
        ("11", "As QUILL, Mara said; ask mara.", "As # said; ask #."),
        ("11", "m.quill@uni.example or MQuill or 20314159", "# or # or #"),
        ("11", "# by quillmara\nmara_tree = grow()", "# by #\n#_tree = grow()"),
        (
            "11",
            r'File "C:\Users\mq99\a.py", /home/some one/b.py',
            r'File "C:\Users\#\a.py", /home/#/b.py',
        ),
        ("11", "Jose O’Neil-Nunez (S003), Jose\u0301", "# (#), #"),
        ("11", 'Will, STUDENT_ID = "11"', '#, STUDENT_ID = "#"'),
        ("s003", "I asked Will and Li. By will long.", "I asked # and #. By #."),
        ("s003", "An To, ID: z9", "#, ID: #"),
        ("s003", "我是王小明。", "我是#。"),
    ],
)
def test_names_and_ids_are_hidden(author, text, shown):
    assert HIDER.hide(text, [author]).replace(HIDDEN, "#") == shown


@pytest.mark.parametrize(
    "text",
    [
        "Will it overfit? A long tree will, as Shannon knew.",
        "It leads to an impure leaf, z9.",
        "11 of 14 rows, 0.0500 bits, and 0.20314159.",
        "li = [max(x) for x in rows]",
        "![](data:image/png;base64,iVBOR+Mara/mquill+A==)",
    ],
)
def test_ordinary_words_numbers_and_pictures_stay(text):
    assert HIDER.hide(text, ["mquill"]) == text


def test_a_word_that_the_class_uses_is_ordinary():
    roster = [Student("x1", "Ada Branch")]
    assert Hider(roster, "", {"x2": "a branch"}).hide("One branch") == f"One {HIDDEN}"
    texts = dict.fromkeys(["x2", "x3", "x4"], "a branch")
    assert Hider(roster, "", texts).hide("One branch") == "One branch"


def test_a_name_does_not_become_ordinary_by_signing_with_it():
    roster = [Student("abranch", "Ada Branch")]
    texts = {"abranch": "ada abranch", "x2": "ada abranch", "x3": "ada abranch", "x4": "abranch"}
    assert Hider(roster, "", texts).hide("ada; abranch") == f"{HIDDEN}; {HIDDEN}"
