"""One hand-in counts for a group, whatever the order of commands and changes of mind."""

import json
import re
import zipfile

import pytest
from any_order.small_course import LEVEL
from pairs import DUE, NUMBER, PAIRS, ROSTER, WRITTEN
from reviewing import answers_on, row, save
from small_course import hand_in_lab, write_lab

from autograde.marking import gradescope
from autograde.records import groups

LONG = "A deep tree learns the noise in its training rows, so it does worse on new ones."


def findings(page):
    found = re.findall(r"data-kind=\"([\w-]+)\" data-students='(.*?)'", page)
    return [(kind, json.loads(students)) for kind, students in found]


def test_one_hand_in_on_a_partners_numbers_is_marked_once_and_counts_for_both(desk):
    assert "2 groups (2 of 2)" in desk.groups()
    desk.hand_in("ann", desk.work("bo"))
    assert "classmate" not in desk.run("grade")
    assert desk.fill_sheet({"ann": 1.5}) == ["ann"]
    entries = desk.exported()
    assert [entry["score"] for entry in entries.values()] == [5.5, 5.5, None, None]
    assert entries["bo"]["group"] == "Oak" and entries["bo"]["flags"] == []
    for form in ("canvas", "moodle", "blackboard", "brightspace"):
        rows = desk.rows("--format", form, "--points", "60")
        assert [("ann" in row, "bo" in row) for row in rows if "55" in row] == [(1, 0), (0, 1)]
    assert desk.exported(level="total")["bo"]["score"] == 3.3
    desk.run("feedback")
    assert "“Oak”: Ann Lee (ann), Bo Park (bo)" in desk.page("bo")
    assert "5.5 of 6" in desk.page("bo")
    assert "2 graded, 2 missing (2 in groups, with 1 hand-in)" in (
        desk.dtcourse(desk.course, "status").output
    )
    assert "2 graded (in 1 hand-in)" in desk.report()
    assert "under the ID bo" in desk.run("key", "--student", "bo", "--out", desk.folder / "k.html")


def test_groups_that_come_after_marking_and_then_change_lose_no_mark(desk):
    for student in ("ann", "bo"):
        desk.hand_in(student, desk.work("ann"))
    desk.hand_in("cy", desk.work("cy"))
    desk.run("grade")
    desk.fill_sheet({"bo": 1, "cy": 2})
    alone = desk.exported()
    assert "classmate-id" in alone["bo"]["flags"] and desk.marks(NUMBER)["bo"] == 0

    assert "Next: dtcourse grade" in desk.groups()
    assert "not graded" in desk.run("export", fails=True)
    desk.run("grade")
    assert desk.marks(NUMBER) == dict.fromkeys(alone, 2)
    assert desk.marks(WRITTEN) == {"ann": 1, "bo": 1, "cy": 2, "di": 2}
    assert findings(desk.report()) == []
    paired = desk.exported()

    assert "No hand-in counts for them now: di" in desk.groups("group,student\nA,ann\nA,cy\n")
    desk.run("groups", "--undo")
    assert desk.exported() == paired
    desk.run("groups", "--undo")
    desk.run("grade")
    assert desk.exported() == alone
    assert "No file of groups" in desk.run("groups", "--undo", fails=True)


def test_of_different_hand_ins_the_latest_counts_unless_that_may_cost_marks(desk):
    desk.groups()
    desk.hand_in("ann", desk.work("ann", "slip"), "01 10:00:00")
    desk.hand_in("bo", desk.work("ann"), "02 10:00:00")
    desk.hand_in("cy", desk.work("cy"), "01 10:00:00")
    desk.hand_in("di", desk.work("cy", "slip"), "02 10:00:00")
    assert "The hand-in of bo counts, and not that of ann" in desk.run("grade")
    assert desk.marks(NUMBER) == {"ann": 2, "bo": 2, "cy": "which-hand-in", "di": "which-hand-in"}
    assert "To count it: dtcourse groups 1-short --use cy" in desk.run("groups")
    assert desk.fill_sheet({"bo": 1, "di": 2}) == ["bo", "di"]

    desk.run("groups", "--use", "cy", "--use", "ann")
    assert desk.marks(NUMBER) == {"ann": 0, "bo": 0, "cy": 2, "di": 2}
    assert desk.marks(WRITTEN) == {"ann": 1, "bo": 1, "cy": 2, "di": 2}
    desk.run("groups", "--use", "ann", "--undo")
    assert desk.marks(NUMBER)["ann"] == 2

    desk.hand_in("di", desk.work("cy", "reworded"), "03 10:00:00")
    desk.hand_in("bo", "not a notebook", "03 10:00:00")
    desk.run("grade")
    assert desk.marks(WRITTEN)["cy"] == "answer-changed"
    assert desk.marks(NUMBER) == {"ann": 0, "bo": 0, "cy": 2, "di": 2}


def test_different_hand_ins_without_times_wait_and_copies_do_not(desk):
    desk.groups()
    desk.hand_in("ann", desk.work("ann"))
    desk.hand_in("bo", desk.work("bo"))
    desk.hand_in("cy", desk.work("cy"), "03 10:00:00")
    desk.hand_in("di", desk.work("cy") + "\n", "05 10:00:00")
    assert "Next: dtcourse groups" in desk.run("grade")
    assert desk.marks(NUMBER) == {"ann": "which-hand-in", "bo": "which-hand-in", "cy": 2, "di": 2}
    desk.settle(DUE)
    assert desk.late() == {}


def test_what_is_one_members_own_stays_theirs(desk):
    desk.groups()
    desk.hand_in("ann", desk.work("ann"), "04 10:00:00")
    desk.hand_in("cy", desk.work("cy", "typo"), "04 10:00:00")
    desk.run("grade")
    desk.run("accept", "di")
    assert desk.marks(NUMBER)["cy"] == 2
    assert "all of Oak: ann, bo" in desk.run("override", "bo", WRITTEN, "2")
    desk.run("override", "ann", WRITTEN, "0.5", "--alone", "--comment", "Absent.")
    assert "ann alone has 0.5 of 2" in desk.run("groups")
    assert (desk.marks(WRITTEN)["ann"], desk.marks(WRITTEN)["bo"]) == (0.5, 2)
    desk.run("feedback")
    assert "Absent." in desk.page("ann") and "Absent." not in desk.page("bo")

    desk.settle(DUE)
    assert desk.late() == dict.fromkeys(["ann", "bo", "cy", "di"], 25)
    desk.settle(f"{DUE}[sections]\n1-short.Thu = 2026-03-05\n")
    assert desk.late() == {"cy": 25, "di": 25}
    desk.settle(f"{DUE}[extensions]\n1-short.di = 2026-03-05\n")
    assert desk.late() == {"ann": 25, "bo": 25}

    desk.run("excuse", "ann")
    assert desk.exported()["ann"]["status"] == "excused"
    before = desk.exported()["bo"]
    desk.enrol(re.sub("Ann.*\n", "", ROSTER), "--drop-others")
    assert desk.exported()["bo"] == before
    desk.fill_sheet({"ann": 1})
    assert desk.marks(WRITTEN)["bo"] == 1

    desk.enrol(ROSTER)
    desk.hand_in("ann", desk.work("ann", "reworded"))
    desk.run("grade")
    desk.run("override", "ann", WRITTEN, "2")
    assert (desk.marks(WRITTEN)["ann"], desk.marks(WRITTEN)["bo"]) == ("own-mark", 2)
    desk.run("override", "ann", WRITTEN, "auto", "--alone")
    assert desk.marks(WRITTEN)["ann"] == 2


def test_the_same_words_are_listed_unless_they_are_partners_or_few(desk):
    desk.groups("group,student\nOak,ann\nOak,bo\n")
    for student in ("ann", "bo"):
        desk.hand_in(student, desk.work("ann", words=LONG))
    desk.hand_in("cy", desk.work("cy"))
    desk.hand_in("di", desk.work("di"))
    desk.run("grade")
    assert findings(desk.report()) == []
    desk.hand_in("cy", desk.work("cy", words=LONG.upper().replace(",", "\n")))
    desk.run("grade")
    assert findings(desk.report()) == [("words", ["ann", "cy"])]
    assert findings(desk.report("--section", "Thu")) == [("words", ["ann", "cy"])]


def test_a_groups_answer_is_on_the_marking_page_of_each_members_section(desk):
    desk.groups()
    desk.hand_in("ann", desk.work("bo", words=LONG))
    desk.hand_in("di", desk.work("di"))
    desk.run("grade")
    desk.run("review", "--section", "Thu")
    [page] = (desk.course.root / "marking" / LEVEL).glob("*.html")
    assert len(answers_on(page)) == 1
    desk.run("marks", save(desk.folder / "saved.csv", [row(page, "noise", [1, 2], "Well put.")]))
    assert desk.marks(WRITTEN) == {"ann": 2, "bo": 2, "cy": "to-mark", "di": "to-mark"}
    desk.run("feedback")
    assert "Well put." in desk.page("bo")


def test_a_plain_assignment_has_groups_too(desk):
    write_lab(desk.course)
    desk.enrol("Username\ns1\n")
    desk.run("release", level="lab")
    hand_in_lab(desk.course)
    desk.run("grade", level="lab")
    desk.groups("group,student\n1,s1\n1,bo\n", level="lab")
    entries = desk.exported(level="lab")
    assert (entries["s1"]["score"], entries["bo"]["score"], entries["cy"]["score"]) == (1, 1, None)


@pytest.mark.parametrize("users", [["ann", "bo"], ["cy"]], ids=["in-gradescope", "in-the-file"])
def test_gradescope_takes_a_partners_numbers(desk, users):
    desk.groups("group,student\nElm,cy\nElm,bo\n")
    desk.run("gradescope", "--out", desk.folder / "a.zip")
    root = desk.folder / "autograder"
    with zipfile.ZipFile(desk.folder / "a.zip") as archive:
        archive.extractall(root / "source")
    (root / "submission").mkdir()
    (root / "submission/a.ipynb").write_text(desk.work("bo"))
    about = {"users": [{"email": f"{user}@x.edu"} for user in users]}
    (root / "submission_metadata.json").write_text(json.dumps(about))
    gradescope.run(root)
    assert json.loads((root / "results/results.json").read_text())["score"] == 4


@pytest.mark.parametrize(
    "text",
    [
        "Pairs for week 2\n\nStudent;Group\nBO@x.edu;oak\n ann ;Oak\nann;Oak\ncy;\n",
        'Team,Student\nOak,"Lee, Ann"\nOak,Bo Park\n',
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Lee, Ann",11,,ann,Tue,Oak,5,\n"Park, Bo",12,,bo,Thu,Oak,5,\n"Student, Test",9,,x,Tue,,,\n',
        "\ufeffIdentifier,Full name,Email address,Status,Group\n"
        "Participant 1,Ann Lee,ann@x.edu,,Oak\nParticipant 2,Bo Park,bo@x.edu,,Oak\n"
        "Participant 3,Cy Roe,cy@x.edu,,Default group\nParticipant 4,Di Fox,di@x.edu,,Default group",
    ],
    ids=["typed", "names", "canvas", "moodle"],
)
def test_a_list_of_groups_is_read_as_it_is_saved(desk, text):
    desk.groups(text)
    assert [group.members for group in groups.load(desk.course, LEVEL).groups] == [("ann", "bo")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{PAIRS}Elm,ann\n", "row 6: ann is in both 'Oak' and 'Elm'"),
        (f"{PAIRS}Elm,eve\n", "'eve' (row 6)"),
        ("group,id,name\nOak,ann,Bo Park\n", "'Bo Park ann' (row 2)"),
        (ROSTER, "no column headed 'group'"),
        ("group,who\nOak,ann\n", "no column headed 'student'"),
        ("group,student\n", "no rows"),
        ("group,student\nOak,ann\n,bo\nElm,cy\n,di\n", "every member's row"),
    ],
)
def test_a_bad_list_of_groups_changes_nothing(desk, text, words):
    desk.groups()
    before = groups.FILE.path(desk.course).read_bytes()
    assert words in desk.groups(text, fails=True)
    assert groups.FILE.path(desk.course).read_bytes() == before


def test_a_change_of_groups_says_whose_marks_and_dates_move(desk):
    desk.settle(DUE + "[sections]\n1-short.Thu = 2026-03-05 12:00:00\n")
    desk.groups()
    desk.hand_in("ann", desk.work("ann"), "04 11:00:00")
    desk.hand_in("cy", desk.work("cy", "slip"), "02 11:00:00")
    desk.run("grade")
    desk.fill_sheet({"ann": 2, "cy": 2})
    assert desk.late() == {}

    said = desk.groups("group,student\nElm,cy\nElm,bo\n")
    assert "may now be late: ann." in said
    for options in (["--dry-run"], []):
        said = " ".join(desk.run("grade", *options).split())
        assert "bo 6 4 Other partners: number-product 2 → 0" in said
        assert "di 4 none The work is now missing" in said
    assert desk.late() == {"ann": 25}
    assert "would move: 0" in desk.run("grade", "--dry-run")


def test_after_an_undo_the_way_back_is_not_another_undo(desk):
    desk.groups()
    desk.hand_in("ann", desk.work("ann"))
    said = desk.run("groups", "--undo")
    assert "No hand-in counts for them now: bo. To take this back, give that file again." in said


def test_a_mark_for_one_member_settles_no_dispute_and_yields_to_credit(desk):
    desk.groups()
    desk.hand_in("ann", desk.work("ann", words=LONG))
    desk.run("grade")
    desk.run("review", "--markers", "pat,sam")
    (desk.folder / "inbox").mkdir()
    for marker, ticks in {"pat": [1], "sam": [1, 2]}.items():
        page = desk.course.root / "marking" / LEVEL / f"{marker}.html"
        save(desk.folder / "inbox" / f"{marker}.csv", [row(page, "noise", ticks)])
    desk.run("marks", desk.folder / "inbox")
    assert "pat.html" in desk.run("review", "--markers", "Pat,Sam")
    assert "to mark" not in desk.run("review", "--markers", "Pat,Sam").replace(
        "0 answers to mark", ""
    )
    desk.run("override", "bo", WRITTEN, "0", "--alone")
    assert "To settle it" in desk.report("--section", "Thu")
    desk.run("credit", WRITTEN)
    assert "counts only after" in desk.run("override", "bo", WRITTEN, "1", "--alone")
