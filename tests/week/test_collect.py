import json
import shlex
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograde.course import Course
from autograde.intake.downloads import archives, collecting
from autograde.records import downloads

LEVEL = "2-application"
NOTEBOOK = f"{LEVEL}.ipynb"
CLASS = "id,name\ns01,Mara Quill\ns02,José Núñez\ns03,Bo Neil\n"


def held(course, student):
    folder = course.folder("submitted", student, LEVEL)
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("latin-1") for path in files}


def earlier(course):
    return sorted(path.read_text() for path in course.root.glob("collected/*/earlier/**/*.ipynb"))


def test_a_plain_folder_is_matched_by_id_or_name(enrol, dtcourse, course, tmp_path):
    enrol(CLASS)
    for name in ["S01/hw.ipynb", "Nunez, Jose.ipynb", "hw_s03 (1).ipynb", "s01_s02.ipynb", "x.pdf"]:
        (path := tmp_path / "inbox" / "week 2" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    (tmp_path / "inbox/week 2/S01/key.ipynb").symlink_to(course.root / "secret.txt")
    said = dtcourse(course, "collect", "2", tmp_path / "inbox").output
    assert held(course, "s01") == {NOTEBOOK: "S01/hw.ipynb"}
    assert held(course, "s02") == {NOTEBOOK: "Nunez, Jose.ipynb"}
    assert held(course, "s03") == {NOTEBOOK: "hw_s03 (1).ipynb"}
    assert "may be s01 or s02" in said and "x.pdf" in said
    assert "3 ungraded, 2 unplaced" in dtcourse(course, "status").output


def test_one_emailed_notebook_can_be_assigned_but_only_once(enrol, dtcourse, course, tmp_path):
    enrol(CLASS)
    (path := tmp_path / "final.ipynb").write_text("one")
    run = lambda *more, **how: dtcourse(course, "collect", "2", path, *more, **how).output  # noqa: E731
    assert "Nothing was collected" in run(fails=True)
    assert "No file here is from 'last'" in run("--assign", "last=s01", fails=True)
    assert "No one student has the ID" in run("--assign", "final=s99", fails=True)
    run("--assign", "final=s01")
    path.write_text("another student's")
    assert "Not placed" in run()
    assert held(course, "s01") == {NOTEBOOK: "one"}


def test_without_a_roster_students_are_added_as_they_hand_in(collect, course):
    said = collect({f"{LEVEL}_s01.ipynb": "a", "s02/a.ipynb": "b", NOTEBOOK: "c", "x.txt": "d"})
    collect({"quillmara_4821_9_hw.ipynb": "e"})
    assert course.submitters(LEVEL) == ["4821", "s01", "s02"]
    assert said.count("Not placed") == 2


def test_a_moodle_worksheet_serves_as_the_roster(collect, course, tmp_path):
    (worksheet := tmp_path / "w.csv").write_text(
        "Identifier,Full name,Email address,Status\nParticipant 7,Bo,bo@x.edu,2 hours late\n"
    )
    collect({"Bo_7_assignsubmission_file/a.ipynb": "one"}, "--worksheet", worksheet)
    collect({"Bo_7_assignsubmission_file/a.ipynb": "two"})
    assert held(course, "bo@x.edu") == {NOTEBOOK: "two"} and earlier(course) == ["one"]
    assert "same assignment" in collect({"Bo_8_assignsubmission_file/a.ipynb": "x"}, fails=True)


def test_an_old_download_never_displaces_newer_work(enrol, collect, course):
    enrol(CLASS)
    old, new = ({f"Lab_s01_attempt_2026-03-0{day}-10-00-00_a.ipynb": day} for day in "12")
    for files in (old, new, old, new):
        collect(files)
    assert held(course, "s01") == {NOTEBOOK: "2", "timestamp.txt": "2026-03-02 10:00:00.000000 UTC"}
    assert set(earlier(course)) == {"1"}


def test_canvas_resubmissions_go_by_file_id(collect, course):
    collect({"q_1_10_hw.ipynb": "first"})
    collect({"q_1_12_hw-1.ipynb": "third", "q_1_13_data.csv": "d"})
    collect({"q_1_11_hw.ipynb": "second"})
    assert held(course, "1") == {NOTEBOOK: "third", "data.csv": "d"}
    assert earlier(course) == ["first", "second"]


def test_a_later_pdf_does_not_displace_the_notebook(enrol, collect, course):
    enrol(CLASS)
    said = collect(
        {
            "1-8 - Mara Quill - Mar 4, 2026 907 PM/a.ipynb": "work",
            "1-8 - Mara Quill - Mar 5, 2026 907 PM/a.pdf": "print",
            "3-8 - Bo Neil - 4 mars 2026 21 h 07/a.pdf": "print",
        }
    )
    assert held(course, "s01")[NOTEBOOK] == "work"
    assert held(course, "s03") == {"a.pdf": "print"} and "s03: the time could not be read" in said
    assert "no notebook was found" in said


def test_an_lms_number_or_a_shared_name_is_not_taken_for_a_student(enrol, collect, course):
    enrol("id,name\n601,Mara Quill\n7,Bo Neil\n")
    folders = ["601-8 - Al Other", "5-8 - Bo Neil", "6-8 - Bo Neil"]
    files = {f"{folder} - Mar 4, 2026 907 PM/a.ipynb": "x" for folder in folders}
    said = collect(files | {"otheral_601_1_a.ipynb": "x"}, fails=True)
    assert said.count("Not placed") == 4 and course.submitters(LEVEL) == []


def test_a_file_name_cannot_claim_another_sender(collect, course):
    claim = "Lab_s02_attempt_2026-03-04-10-00-00_a.ipynb"
    collect(
        {
            f"q_1_9_{claim}": "a",
            f"s01/{claim}": "b",
            f"Lab_s03_attempt_2026-03-04-10-00-00_{claim}": "c",
        }
    )
    assert course.submitters() == ["1", "s01", "s03"]


def test_a_students_zip_is_opened_and_cannot_set_its_own_time(collect, course, zip_of):
    inner = {"w/a.ipynb": "a", "w/data/d.csv": "d", "w/old/a.ipynb": "b", "w/timestamp.txt": "1999"}
    clutter = {"__MACOSX/w/._a.ipynb": "x", "w/.ipynb_checkpoints/a.ipynb": "x", "w/": ""}
    collect({"s01.zip": zip_of({"again.zip": zip_of(inner | clutter)})})
    assert held(course, "s01") == {
        "a.ipynb": "a",
        "sent-a.ipynb": "b",
        "data/d.csv": "d",
        "sent-timestamp.txt": "1999",
    }


def test_one_students_bad_zip_does_not_stop_the_class(collect, course, zip_of, monkeypatch):
    monkeypatch.setattr(archives, "ATTEMPT_MB", 1)
    said = collect(
        {
            "s01.zip": zip_of({"../../escape.ipynb": "x"}),
            "s02.zip": zip_of({"a.ipynb": "0" * (1 << 20) + "0"}),
            "s03.zip": "not a zip",
            "s04.ipynb": "fine",
            "s05.ipynb": "0" * (1 << 20) + "0",
            "../s06.ipynb": "x",
        }
    )
    assert said.count("left shut") == 3 and "'../s06.ipynb': its path is unsafe" in said
    assert "'s05.ipynb': it holds over" in said
    assert list(held(course, "s01")) == ["s01.zip"] and held(course, "s04") == {NOTEBOOK: "fine"}
    assert not list(course.root.parent.rglob("escape*"))


def test_a_download_that_is_broken_huge_or_of_another_level_is_refused(
    collect, dtcourse, course, tmp_path, monkeypatch
):
    (path := tmp_path / "cut.zip").write_bytes(b"PK\3\4 cut short")
    assert "Download it again" in dtcourse(course, "collect", "2", path, fails=True).output
    assert "named for 6-project" in collect({"s01/6-project.ipynb": "x"}, fails=True)
    monkeypatch.setattr(archives, "ATTEMPT_MB", 1)
    assert "holds over" in collect({"s01.ipynb": "0" * (3 << 20)}, fails=True)
    assert course.submitters() == []


def test_a_damaged_member_is_listed(dtcourse, course, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "d.zip", "w") as archive:
        archive.writestr("s01.ipynb", "intact")
        archive.writestr("s02.ipynb", "before")
    path.write_bytes(path.read_bytes().replace(b"before", b"behind"))
    assert "cannot be unpacked" in dtcourse(course, "collect", "2", path).output
    assert course.submitters() == ["s01"]


PARTS = ["..", ".", "/", "\\", "s01", "a.ipynb", "_1_2_", "_7_assignsubmission_", "C:", "é" * 200]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1).map("".join), max_size=4))
def test_no_name_leads_out_of_the_students_folders(tmp_path_factory, zip_of, names):
    outer = tmp_path_factory.mktemp("names")
    (source := outer / "course/source" / LEVEL).mkdir(parents=True)
    (source / NOTEBOOK).touch()
    files = {f"s02/{name}": "x" for name in names} | dict.fromkeys([*names, "s09.ipynb"], "x")
    collecting.collect(Course(outer / "course"), LEVEL, zip_of(files, outer / "d.zip"), None, {})
    written = [p.relative_to(outer).parts for p in outer.rglob("*") if p.is_file()]
    written = [parts for parts in written if outer.joinpath(*parts).read_bytes() == b"x"]
    assert written
    assert all(p[1] == "collected" or (p[1], p[3]) == ("submitted", LEVEL) for p in written)


def test_collecting_a_download_again_keeps_work_emailed_since(
    enrol, dtcourse, course, zip_of, tmp_path
):
    enrol("Student,ID,SIS Login ID,Section\nMara Quill,11,mquill,A\n")
    download = zip_of({"quillmara_11_90_a.ipynb": "cut off"}, tmp_path / "canvas.zip")
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "mquill.ipynb").write_text(name)
    steps = [(download, "cut off"), ("first", "first"), (download, "first"), ("second", "second")]
    for source, expected in [*steps, ("first", "first")]:
        dtcourse(
            course,
            "collect",
            LEVEL,
            source if source == download else tmp_path / source / "mquill.ipynb",
        )
        assert held(course, "11") == {NOTEBOOK: expected}


def test_the_files_of_one_canvas_attempt_stay_together(collect, course):
    names = ["hw.ipynb", "hw-1.ipynb", "data-1.csv", "data-2.csv"]
    collect({f"q_1_{serial}_{name}": name for serial, name in enumerate(names, 10)})
    assert held(course, "1") == {name: name for name in names}
    assert earlier(course) == []


def test_two_files_of_one_name_are_both_kept(enrol, collect, course):
    enrol(CLASS)
    collect({"s01/a.ipynb": "one", "Mara Quill/a.ipynb": "two"})
    assert sorted([held(course, "s01")[NOTEBOOK], *earlier(course)]) == ["one", "two"]


def test_a_word_of_a_name_is_not_taken_for_a_classmates_login(enrol, collect, course):
    enrol("Username,Name\nalee,Ann Lee\nlee,Bo Lee\nmquill,Mara Quill\n2026,Cy Park\n")
    collect({"hw_lee.ipynb": "Bo's"})
    said = collect(
        {
            "Ann Lee homework 2.ipynb": "Ann's",
            "Kim Lee homework 2.ipynb": "a stranger's",
            "Kim Roe 2026.ipynb": "another stranger's",
            "mquill second try.ipynb": "Mara's",
        }
    )
    work = {student: held(course, student)[NOTEBOOK] for student in course.submitters()}
    assert work == {"alee": "Ann's", "lee": "Bo's", "mquill": "Mara's"}
    assert said.count("Not placed") == 2


def test_brightspaces_times_are_read_in_each_spelling(collect, course):
    spellings = {
        "2026-03-04 2107": "2026-03-04T21:07:00",
        "2026-03-04 907 PM": "2026-03-04T21:07:00",
        "2026-03-04 0005": "2026-03-04T00:05:00",
        "Mar 4, 2026 907\u202fPM": "2026-03-04T21:07:00",
        "Mar 4, 2026 1207 AM": "2026-03-04T00:07:00",
        "4 March 2026 21_07": "2026-03-04T21:07:00",
        "2026-03-04": "",
        "Mar 4, 2026": "",
    }
    said = collect({f"{n}-8 - Al - {text}/a.ipynb": "x" for n, text in enumerate(spellings)})
    receipts = downloads.load(course, LEVEL).receipts
    assert {text: receipts[str(n)].time for n, text in enumerate(spellings)} == spellings
    assert said.count("the time could not be read") == 2


@pytest.mark.parametrize(
    "name",
    [
        "roster.json",
        f"collected/{LEVEL}/download.json",
        "collected/assigned.json",
        "collected/columns.json",
    ],
)
def test_a_record_that_is_cut_off_is_named(name, enrol, collect, course):
    gradebook = "Student,ID,SIS Login ID,Section,Lab (5)\nMara Quill,11,mquill,A,\n"
    enrol(gradebook)
    collect({"quillmara_11_90_a.ipynb": "one"})
    (course.root / name).write_text('{"cut": "of')
    if "columns" in name:
        said = enrol(gradebook + "Bo Neil,12,bo,A,\n", fails=True).output
        assert "Neil" not in (course.root / "roster.json").read_text()
    else:
        said = collect({"quillmara_11_91_a.ipynb": "two"}, fails=True)
    assert f"{name} is damaged" in said
    assert held(course, "11") == {NOTEBOOK: "one"}


def test_no_escape_code_reaches_the_terminal(enrol, collect, dtcourse, course):
    title = "\x1b]0;title\x07"  # click itself strips colours only
    said = enrol(f"id,name,login,{title}\ns01,Mara{title},m{title}q,\n").output
    said += dtcourse(course, "roster").output
    said += collect({"s01.ipynb": "x", f"{title}.ipynb": "x", "\x9b2J.ipynb": "x"})
    assert "Mara" in said and not {"\x1b", "\x07", "\x9b"} & set(said)


def test_work_that_collect_could_not_use_is_flagged_and_never_made_zero(
    enrol, collect, dtcourse, course, work, graded
):
    enrol("id,name\ns1,Sam Lee\ns2,Sam Lee\ns3,Bo Neil\ns4,Al Absent\n")
    collect({"Sam Lee.ipynb": work("s1"), "s3.ipynb": work("s3")})
    collect({"s3.ipynb": work("s3")[:500]})
    said = dtcourse(course, "grade", LEVEL).output
    assert "An unplaced file (2)" in said and "A newer attempt is of no use (1)" in said
    exported = dtcourse(course, "export", LEVEL, "--format", "json", "--missing-as-zero").stdout
    assert [(entry["score"], entry["flags"]) for entry in json.loads(exported)] == [
        (None, ["unplaced"]),
        (None, ["unplaced"]),
        (20, ["passed-over"]),
        (0, []),
    ]


def test_a_file_that_is_ignored_keeps_nobody_from_zero(
    enrol, dtcourse, course, work, zip_of, tmp_path
):
    def collect(text, *options, **how):
        files = {"s1.ipynb": work("s1"), "lind trial.ipynb": text}
        path = zip_of(files, tmp_path / "all.zip")
        return dtcourse(course, "collect", LEVEL, path, *options, **how).output

    def given_zero():
        dtcourse(course, "grade", LEVEL)
        return zeros(dtcourse, course)[0]

    enrol("id,name\ns1,Sam Lee\ns2,Anna Lind\n")
    assert "--ignore" in collect(work("s2")) and given_zero() == []
    assert "are from: 'lind trial'" in collect(work("s2"), "--ignore", "s1", fails=True)
    assert "Ignored" in collect(work("s2"), "--ignore", "lind trial") and given_zero() == ["s2"]
    dtcourse(course, "collect", LEVEL, "--undo")
    assert given_zero() == []
    collect(work("s2"), "--ignore", "lind trial")
    assert "Not placed" not in collect(work("s2")) and given_zero() == ["s2"]
    assert "Not placed" in collect(work("s2") + " ") and given_zero() == []
    collect(work("s2"), "--assign", "lind trial=s2")
    assert course.submitters(LEVEL) == ["s1", "s2"]


def test_an_excusal_in_the_roster_file_survives_the_export(enrol, collect, dtcourse, course, work):
    head = 'Student,ID,SIS Login ID,Section,2-application (7)\nPoints Possible,,,,"1.000,00"\n'
    enrol(f"{head}Mara Quill,11,mq,A,\nBo Neil,12,bo,A,EX\nAl Absent,13,al,A,\n")
    collect({"quillmara_11_90_a.ipynb": work("mq")})
    dtcourse(course, "grade", LEVEL)
    exported = dtcourse(course, "export", LEVEL, "--format", "canvas", "--missing-as-zero").stdout
    assert exported.splitlines()[2:] == ["Mara Quill,11,,mq,A,1000", "Al Absent,13,,al,A,0"]


def zeros(dtcourse, course):
    result = dtcourse(course, "export", LEVEL, "--format", "json", "--missing-as-zero")
    return [e["student"] for e in json.loads(result.stdout) if e["score"] == 0], result.stderr


@pytest.mark.parametrize(
    ("name", "typed"),
    [("alnd-own", ""), ("AnnaLind_hw", ""), ("lind own", ""), ("mine", "ALnd")],
)
def test_a_file_that_may_be_a_students_keeps_them_from_zero(
    enrol, dtcourse, course, tmp_path, name, typed
):
    enrol("id,name,login\n712,Anna Lind,alnd\n713,Bo Neil,bneil\n714,Cy Roe,croe\n")
    (first := tmp_path / "714.ipynb").write_text("cut off")
    said = dtcourse(course, "collect", LEVEL, first).output
    assert said.startswith(f"{LEVEL}: 1 student has handed in, 2 have not.")
    assert "replaced" not in said
    (path := tmp_path / f"{name}.ipynb").write_text(json.dumps([f'STUDENT_ID = "{typed}"']))
    said = dtcourse(course, "collect", LEVEL, path).output
    step = dtcourse(course, "grade", LEVEL).output.partition("Next: ")[2].partition("  #")[0]
    assert f"If it is 712's, run: {step}" in said
    given, notes = zeros(dtcourse, course)
    assert given == ["713"] and f"1 file is still unplaced in {LEVEL}: '{name}.ipynb'" in notes
    dtcourse(course, *shlex.split(step)[1:])
    assert course.submitters(LEVEL) == ["712", "714"]


def test_a_claim_outlasts_a_namesake_and_reaches_a_late_enrolment(
    enrol, collect, dtcourse, course, tmp_path
):
    enrol(CLASS)
    collect({"s01.ipynb": "x", "lindanna_77_5_hw.ipynb": "y", "smithbo_78_6_hw.ipynb": "z"})
    for typed in ("s02", "nobody"):
        (path := tmp_path / "hw.ipynb").write_text(json.dumps([f"STUDENT_ID = '{typed}'"]))
        dtcourse(course, "collect", LEVEL, path)
    enrol(f"{CLASS}s04,Anna Lind\n")
    dtcourse(course, "grade", LEVEL)
    assert zeros(dtcourse, course)[0] == ["s03"]
