"""Canvas's and Moodle's downloads of group assignments, from collect to the feedback zip."""

import pytest
from pairs import DUE, NUMBER, PAIRS, WRITTEN

CANVAS = "Student,ID,SIS Login ID,Section\n" + "".join(
    f"{name},{number},{name.split()[0].lower()},A\n"
    for number, name in enumerate(["Ann Lee", "Bo Park", "Cy Roe", "Di Fox"], 11)
)
HEAD = "Identifier,Full name,Email address,Status,Group,Maximum Grade,Last modified (submission)\n"
NAMES = {"ann": "Ann Lee", "bo": "Bo Park", "cy": "Cy Roe", "di": "Di Fox"}
FOLDER = "{}_assignsubmission_file/"


def worksheet(desk, *groups):
    time = '"Wednesday, 4 March 2026, 10:00 AM"'
    rows = [
        f"Participant {number},{name},{login}@x.edu,Submitted for grading,{group},6,{time}\n"
        for number, ((login, name), group) in enumerate(zip(NAMES.items(), groups, strict=True), 1)
    ]
    text = HEAD + "".join(rows)
    return desk.file(text if any(groups) else text.replace("Group,", "Other,"), "worksheet.csv")


@pytest.mark.parametrize("groups_first", [True, False])
def test_a_canvas_group_download(desk, groups_first):
    desk.enrol(CANVAS)
    listing = PAIRS.replace("Elm", "Pair_2")
    if groups_first:
        desk.groups(listing)
    files = {"oak_12_90_a.ipynb": desk.work("ann"), "pair_2_13_91_a.ipynb": desk.work("di")}
    assert ("named after groups" in desk.collect(files)) != groups_first
    desk.groups(listing)
    desk.run("grade")
    assert desk.fill_sheet({"bo": 1, "cy": 2}) == ["bo", "cy"]
    assert [row[-1] for row in desk.rows("--format", "canvas", "--points", "6")[2:]] == list("5566")

    desk.run("excuse", "bo")
    assert "send them their page: bo." in desk.run("feedback")
    pages = desk.zipped("canvas")
    assert pages.keys() == files.keys()
    assert "Ann Lee (ann), Bo Park (bo)" in pages["oak_12_90_a.ipynb"]
    assert "excused" not in pages["oak_12_90_a.ipynb"]

    # Canvas may name another member in the next download.
    desk.collect({"oak_11_95_a.ipynb": desk.work("ann")})
    desk.run("grade")
    assert desk.marks(WRITTEN)["ann"] == 1
    desk.run("feedback")
    assert desk.zipped("canvas").keys() == {"oak_11_95_a.ipynb", "pair_2_13_91_a.ipynb"}


def test_a_moodle_group_download_brings_its_groups(desk):
    # The groups' numbers are also those of participants in the other group.
    oak, elm = FOLDER.format("Team Oak_3"), FOLDER.format("Elm  Ash_1")
    files = {f"{oak}a.ipynb": desk.work("bo"), f"{elm}a.ipynb": desk.work("cy", "slip")}
    sheet = worksheet(desk, "Team_Oak", "Team_Oak", "Elm & Ash", "Elm & Ash")
    assert "4 students have handed in, 0 have not" in desk.collect(files, "--worksheet", sheet)
    desk.run("grade")
    desk.fill_sheet({"ann": 2, "cy": 2})
    desk.settle(DUE)
    rows = desk.rows("--format", "moodle")[1:]
    assert [(row[0][-1], row[-1]) for row in rows] == [
        ("1", "4.5"),
        ("2", "4.5"),
        ("3", "3"),
        ("4", "3"),
    ]
    assert "send them" not in desk.run("feedback")
    assert desk.zipped("moodle").keys() == {f"{one}1-short-feedback.html" for one in (oak, elm)}

    # Ann's folder holds Oak's work, and she moves to the other group.
    sheet = worksheet(desk, "Elm & Ash", "Team_Oak", "Elm & Ash", "Elm & Ash")
    desk.collect(files, "--worksheet", sheet)
    desk.run("grade")
    assert desk.marks(NUMBER) == {"ann": 0, "bo": 2, "cy": 0, "di": 0}
    assert set(desk.marks(WRITTEN).values()) == {2}

    desk.groups("group,student\nElm,cy\nElm,di\n")
    assert "overrules Moodle's groups: Elm & Ash" in desk.run("groups")
    desk.run("grade")
    assert desk.marks(NUMBER)["ann"] == "missing"
    assert "send them their page: cy, di." in desk.run("feedback")
    assert desk.zipped("moodle").keys() == {f"{oak}1-short-feedback.html"}


def test_a_partner_who_uploaded_nothing_to_moodle_is_answered_under_their_own_number(desk):
    files = {FOLDER.format("Ann Lee_1") + "a.ipynb": desk.work("bo")}
    desk.collect(files, "--worksheet", worksheet(desk, "", "", "", ""))
    desk.groups()
    desk.run("grade")
    desk.run("feedback")
    folders = {name.partition("/")[0] + "/" for name in desk.zipped("moodle")}
    assert folders == {FOLDER.format("Ann Lee_1"), FOLDER.format("Bo Park_2")}


def test_without_canvass_numbers_the_groups_name_vouches_for_an_id(desk):
    desk.enrol("Username,Student ID\nann,4821\n")
    desk.groups()
    assert "2 students have handed in" in desk.collect({"oak_4821_90_a.ipynb": desk.work("ann")})
