"""From each LMS's roster export and zip to its import file.

In every class Mara is on time with a renamed file, José resubmits, Bo is missing, and two students
are called Sam Lee, of whom the second is late and hands in a zip.
"""

import io
import json
import zipfile

import pytest

LEVEL = "2-application"
POLICY = """timezone = "America/New_York"
[due]
2-application = 2026-03-04
[late]
flat_percent = 10
"""


@pytest.fixture
def finish(dtcourse, course, rows_of):
    """Grade, write feedback, and give the import file's rows and the feedback zip's files."""
    (course.root / "course.toml").write_text(POLICY)

    def run(lms, *options):
        assert "Run `dtcourse grade" in dtcourse(course, "export", LEVEL, fails=True).output
        dtcourse(course, "grade", LEVEL)
        assert f"feedback {LEVEL}" in dtcourse(course, "status").output
        said = dtcourse(course, "feedback", LEVEL).output
        assert f"export {LEVEL} --format {lms}" in dtcourse(course, "status").output
        result = dtcourse(course, "export", LEVEL, "--format", lms, *options)
        assert "1 of 5 students is left out: 1 missing" in result.stderr
        assert ("grades first" in result.stderr) == ("grades first" in said) == (lms == "moodle")
        assert len(list(course.root.glob(f"collected/{LEVEL}/earlier/**/*.ipynb"))) == 1
        packs = [zipfile.ZipFile(path) for path in course.root.glob("feedback/*.zip")]
        return rows_of(result), {
            name: pack.read(name) for pack in packs for name in pack.namelist()
        }

    return run


def test_canvas(enrol, collect, finish, work, zip_of, dtcourse, course):
    enrol(
        "Student,ID,SIS User ID,SIS Login ID,Section,Level 2: Application (5512),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,100.00,(read only)\n"
        '"Quill, Mara",11,0071,mquill,A,,\n"Núñez, José",12,11,jnunez,A,,\n'
        '"Neil, Bo",13,73,bo,A,,\n'
        '"Lee, Sam",14,74,slee,A,,\n"Lee, Sam",15,75,slee2,B,,\n"Student, Test",99,,abc,A,,\n'
    )
    collect({"núñezjosé_12_900_hw.ipynb": work("jnunez", "blank")})
    said = collect(
        {
            "quillmara_11_901_my_2_3_work.ipynb": work("0071"),
            "núñezjosé_12_905_hw-1.ipynb": work("jnunez"),
            "leesam_14_902_hw.ipynb": work("slee", "blank"),
            "leesam_LATE_15_903_hw.zip": zip_of({f"{LEVEL}/{LEVEL}.ipynb": work("slee2")}),
            "studenttest_99_904_hw.ipynb": work("abc"),
        }
    )
    assert "4 students have handed in, 1 has not" in said
    assert "'studenttest_99_904_hw.ipynb': sender '99' is not on the roster" in said
    rows, feedback = finish("canvas")
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Level 2: Application (5512)"],
        ["Points Possible", "", "", "", "", "100"],
        ["Quill, Mara", "11", "0071", "mquill", "A", "100"],
        ["Núñez, José", "12", "11", "jnunez", "A", "100"],
        ["Lee, Sam", "14", "74", "slee", "A", "0"],
        ["Lee, Sam", "15", "75", "slee2", "B", "90"],
    ]
    assert len(feedback) == 4 and json.loads(feedback["núñezjosé_12_905_hw-1.ipynb"])["cells"]
    page = zipfile.ZipFile(io.BytesIO(feedback["leesam_LATE_15_903_hw.zip"])).read(f"{LEVEL}.html")
    assert b"10% of the score is deducted" in page

    for rule in [
        "percent_a_day = 10",
        "flat_percent = 10\n[extensions]\n2-application.75 = 2026-03-09",
    ]:
        (course.root / "course.toml").write_text(POLICY.replace("flat_percent = 10", rule))
        result = dtcourse(course, "export", LEVEL, "--format", "json")
        late = json.loads(result.stdout)[-1]
        assert (late["score"], late["flags"]) == (late["max_score"], ["late", "late-no-time"])
        assert "no time for your policy to go by: 15" in result.stderr


def test_moodle(enrol, collect, finish, work, zip_of, tmp_path, dtcourse, course, rows_of):
    people = ["Mara,Quill,mq", "José,Núñez,jn", "Bo,Neil,bo", "Sam,Lee,s1", "Sam,Lee,s2"]
    enrol(
        "First name,Last name,ID number,Email address\n"
        + "".join(f"{p},{p[-2:]}@x.edu\n" for p in people)
    )
    head = (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
    )
    row = 'Participant {},{},{}@x.edu,Submitted for grading,,10.00,Yes,"{}",-,\n'.format
    (worksheet := tmp_path / "worksheet.csv").write_text(
        head
        + row(71, "Mara Quill", "mq", "Wednesday, 4 March 2026, 11:59 PM")
        + row(72, "José Núñez", "jn", "Tuesday, 3 March 2026, 9:07 AM")
        + row(73, "Bo Neil", "bo", "-")
        + row(75, "Sam Lee", "s1", "Tuesday, 3 March 2026, 9:07 AM")
        + row(74, "Sam Lee", "s2", "Thursday, 5 March 2026, 12:01 AM"),
        "utf-8-sig",
    )
    first = {"José Núñez_72_assignsubmission_file/hw.ipynb": work("jn", "blank")}
    assert "needs --worksheet" in collect(first, fails=True)
    collect(first, "--worksheet", worksheet)
    files = {
        "Mara Quill_71_assignsubmission_file_/Untitled.ipynb": work("mq"),
        "José Núñez_72_assignsubmission_file/hw.ipynb": work("jn@x.edu"),
        "Sam Lee_75_assignsubmission_file_hw.ipynb": work("s1", "blank"),
        "Sam Lee_74_assignsubmission_file/hw.zip": zip_of({"hw.ipynb": work("s2")}),
    }
    collect(files, "--worksheet", worksheet)
    rows, feedback = finish("moodle")
    assert rows == [
        ["Identifier", "Full name", "Email address", "Last modified (grade)", "Grade"],
        ["Participant 72", "José Núñez", "jn@x.edu", "-", "10"],
        ["Participant 71", "Mara Quill", "mq@x.edu", "-", "10"],
        ["Participant 75", "Sam Lee", "s1@x.edu", "-", "0"],
        ["Participant 74", "Sam Lee", "s2@x.edu", "-", "9"],
    ]
    assert b"deducted" in feedback[f"Sam Lee_74_assignsubmission_file/{LEVEL}-feedback.html"]
    assert b"deducted" not in feedback[f"Sam Lee_75_assignsubmission_file_{LEVEL}-feedback.html"]
    total = rows_of(dtcourse(course, "export", "total", "--format", "moodle"))
    assert total[-1] == ["Sam Lee", "s2", "", "s2@x.edu", "3.24"]


def test_blackboard(enrol, collect, finish, work, zip_of):
    people = ["Quill,Mara,m_quill", "Núñez,José,quill", "Neil,Bo,bo", "Lee,Sam,s1", "Lee,Sam,s2"]
    text = "Last Name,First Name,Username,Student ID,Lab_2 [Total Pts: 50 Score] |55120\n"
    text += "".join(f"{p},0{n},\n" for n, p in enumerate([*people, "Me,Me,me_previewuser"]))
    enrol(text.replace(",", "\t"), encoding="utf-16")
    collect(
        {
            "Lab_2_m_quill_attempt_2026-03-04-23-59-59_mine.ipynb": work("00"),
            "Lab_2_m_quill_attempt_2026-03-04-23-59-59.txt": "Name: Mara Quill (m_quill)",
            "Lab_2_quill_attempt_2026-03-01-10-00-00_hw.ipynb": work("quill", "blank"),
            "Lab_2_quill_attempt_2026-03-02-10-00-00_hw.ipynb": work("quill"),
            "Lab_2_s1_attempt_2026-03-02-10-00-00_hw.ipynb": work("s1", "blank"),
            "Lab_2_s2_attempt_2026-03-05-00-00-01_hw.zip": zip_of({"hw.ipynb": work("s2")}),
        }
    )
    rows, feedback = finish("blackboard")
    assert rows == [
        ["Username", "Student ID", "Lab_2 [Total Pts: 50 Score] |55120"],
        ["m_quill", "00", "50"],
        ["quill", "01", "50"],
        ["s1", "03", "0"],
        ["s2", "04", "45"],
    ]
    assert feedback == {}


def test_brightspace(enrol, collect, finish, work, zip_of):
    people = ["mq,Quill,Mara", "jn,Núñez,José", "bo,Neil,Bo", "s1,Lee,Sam", "s2,Lee,Sam"]
    text = "OrgDefinedId,Username,Last Name,First Name,Lab 2 Points Grade <Numeric MaxPoints:40>,"
    text += "End-of-Line Indicator\n" + "".join(f"#0{n},#{p},,#\n" for n, p in enumerate(people))
    enrol(text, encoding="utf-8-sig")
    files = {
        "index.html": "<html>",
        "601-88 - Mara Quill - Mar 4, 2026 1159 PM - my - work.ipynb": work("mq"),
        "602-88 - Jose Nunez - Mar 4, 2026 907 AM/hw.ipynb": work("jn", "blank"),
        "602-88 - Jose Nunez - Mar 4, 2026 107 PM/hw.ipynb": work("jn"),
        "603-88 - Sam Lee - Mar 1, 2026 907 PM/hw.ipynb": work("s1", "blank"),
        "604-88 - Sam Lee - Mar 5, 2026 1201 AM/hw.zip": zip_of({"hw.ipynb": work("s2")}),
    }
    said = collect(files)
    assert "2 students have handed in" in said and said.count("may be s1 or s2") == 2
    assert "Not placed" not in collect(files, "--assign", "603=s1", "--assign", "604=04")
    assert "Not placed" not in collect(files)
    rows, feedback = finish("brightspace", "--column", "lab 2")
    assert rows == [
        ["OrgDefinedId", "Username", "Lab 2 Points Grade", "End-of-Line Indicator"],
        ["01", "jn", "40", "#"],
        ["00", "mq", "40", "#"],
        ["03", "s1", "0", "#"],
        ["04", "s2", "36", "#"],
    ]
    assert f"602-88 - Jose Nunez - Mar 4, 2026 107 PM/{LEVEL}-feedback.html" in feedback
