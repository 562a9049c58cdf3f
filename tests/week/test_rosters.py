import csv
import io
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from autograde.course import Course
from autograde.intake import tables
from autograde.intake.rosters import enrolling
from autograde.records import downloads, roster

CLEAN = 'id,name,email\n007,José Núñez,jn@x.edu\n012,"O’Neil, Bo",bo@x.edu\n'
STUDENTS = [("007", "José Núñez", "jn@x.edu"), ("012", "O’Neil, Bo", "bo@x.edu")]
SEMICOLONS = "id;name;email\n007;José Núñez;jn@x.edu\n012;O’Neil, Bo;bo@x.edu\n"
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "windows-1252": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "separator line": f"sep=;\n{SEMICOLONS}".encode(),
    "title rows": f"Decision trees, spring\n\n{SEMICOLONS}".encode(),
    "empty rows": CLEAN.replace("\n", "\n,,\n\n").encode(),
    "header case": CLEAN.replace("id,name,email", "Student ID , NAME,E-mail").encode(),
    "totals row": f"{CLEAN}Total,,\n".encode(),
    "details above": f"Email,prof@x.edu\n{CLEAN}".encode(),
    "pasted twice": (CLEAN * 2).encode(),
    "guarded zeros": CLEAN.replace("007", '="007"').replace("012", "'012").encode(),
}


def listed(course):
    return [(s.id, s.name, s.email) for s in roster.load(course) if not s.dropped]


@pytest.mark.parametrize("how", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, how):
    (tmp_path / "class.csv").write_bytes(SAVED[how])
    enrolling.enrol(Course(tmp_path), tmp_path / "class.csv")
    assert listed(Course(tmp_path)) == STUDENTS


def test_a_workbook_keeps_the_zeros_that_it_shows(dtcourse, course, tmp_path):
    sheet = (book := Workbook()).active
    for row in [["Class list"], [], ["ID", "Name", "Email"], *STUDENTS]:
        sheet.append(row)
    sheet["A4"], sheet["A4"].number_format = 7, "000"
    book.save(tmp_path / "class.xlsx")
    dtcourse(course, "roster", tmp_path / "class.xlsx")
    assert listed(course) == STUDENTS


def test_a_bad_roster_names_its_cause_and_changes_nothing(enrol, course, zip_of, monkeypatch):
    enrol(CLEAN)
    for text, cause in [
        ("name\nBo\n", "no column headed 'id'"),
        ("", "no column headed 'id'"),
        ("id,name\n", "lists no students"),
        ("id,name\na,Al\nA,Bo\n", "row 3: A is another student's ID"),
        ("id,name\n../../x,Al\n", "row 2: the ID '../../x' is empty or unfit"),
        ("id,name\n,Al\n", "row 2: the ID ''"),
        ("id,name\n1.23457E+11,Al\n", "rounded the ID"),
        ("id,name\na,Quill, Mara\n", "row 2 has more cells"),
        ('id,name\na,"Al\nb,Bo\n', "is not a table"),
        (zip_of({"letter.txt": "hello"}), "is not a table"),
    ]:
        assert cause in enrol(text, fails=True).output
    monkeypatch.setattr(tables, "MOST_BYTES", 10)
    assert "holds over" in enrol(CLEAN, fails=True).output
    assert listed(course) == STUDENTS


def test_students_join_and_leave_and_come_back(enrol, dtcourse, course):
    enrol(CLEAN)
    assert "1 of them new. 2 not in the file were kept" in enrol("id\n300\n").output
    enrol("id\n007\n300\n", "--drop-others")
    assert listed(course) == [STUDENTS[0], ("300", "", "")]
    assert "012\tO’Neil, Bo\tbo@x.edu\tdropped" in dtcourse(course, "roster").output
    enrol(CLEAN)
    assert len(listed(course)) == 3


def test_an_lms_export_adds_ids_to_known_students_without_confusing_them(enrol, course):
    enrol("id,name\n7,Mara Quill\n9,Bo Neil\n")
    canvas = "Student,ID,SIS User ID,SIS Login ID,Section\nQuill Mara,9,7,mq,A\nNeil Bo,55,9,bn,A\n"
    for _ in range(2):
        enrol(canvas)
        assert {s.id: s.columns["canvasid"] for s in roster.load(course)} == {"7": "9", "9": "55"}
    assert roster.find(course, " MQ ").id == "7"


def test_commands_outside_a_course_say_so(dtcourse, tmp_path):
    for command in ("roster", "status"):
        assert "not a course folder" in dtcourse(tmp_path, command, fails=True).output


@settings(max_examples=40)
@given(
    people=st.dictionaries(
        st.text("0123456789", min_size=1, max_size=8),
        st.text("aéñß,;\"'=<>/.", min_size=1, max_size=12),
        min_size=1,
    ),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_ids_and_names_survive_any_dialect(tmp_path_factory, people, separator, encoding):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(
        [("ID", "Name"), *people.items()]
    )
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert {s.id: s.name for s in enrolling.read(path, {})[0].values()} == people


NUMBERED = "ID,Username,Name\n1,al,Al Roe\n2,bo,Bo Lee\n3,cy,Cy Lee\n"


def test_an_id_never_passes_to_another_person(enrol, course):
    enrol(NUMBERED)
    before = roster.load(course)
    for text in [
        "ID,Username,Name\n1,bo,Bo Lee\n2,cy,Cy Lee\n",
        "ID,Username\n1,bo\n2,cy\n",
        "ID,Name\n1,Al Roe\n2,Cy Lee\n",
        "ID,Username,Name\n3,di,Di Lee\n",
        "ID,Username\n3,di\n",
        "ID,Name\n3,Di Park\n",
    ]:
        assert "another person" in enrol(text, "--drop-others", fails=True).output
    assert roster.load(course) == before


def test_a_dropped_students_number_is_not_given_away(enrol):
    enrol("Student ID,Name\n5001234,Al Roe\n5001235,Bo Lee\n")
    enrol("Student ID,Name\n5001235,Bo Lee\n", "--drop-others")
    assert "'Al Roe'" in enrol("Student ID,Name\n5001234,Di Park\n", fails=True).output


def test_a_corrected_id_or_name_stays_with_its_student(enrol, course):
    enrol(NUMBERED)
    said = enrol("ID,Username,Name\n10,al,Al Roe\n2,bo,Robin Park\n3,cyl,Cy Lee\n").output
    assert "0 of them new" in said
    assert [roster.find(course, typed).id for typed in ("10", "bo", "cyl")] == ["1", "2", "3"]
    assert "3 is not in the file, but may be 30" in enrol("ID,Name\n30,Cy Lee\n").output


def test_a_number_that_was_wrong_goes_to_its_true_owner(enrol, course):
    enrol("Username,Student ID\nal,5001\n")
    enrol("Username,Student ID\nal,5002\nbo,5001\n")
    assert roster.find(course, "5001").id == "bo"


def test_a_late_roster_finds_those_who_have_handed_in(enrol, collect, course):
    collect({"quillmara_4821_9_a.ipynb": "Mara's", "neilbo_4822_8_a.ipynb": "Bo's"})
    enrol("Username,Student ID,Name\nmq,4822,Mara Quill\nbo,7,Bo Neil\ncy,4821,Cy Park\n")
    names = {student.id: student.name for student in roster.load(course)}
    assert names == {"4821": "Mara Quill", "4822": "Bo Neil", "cy": "Cy Park"}
    assert "Not placed" not in collect({"quillmara_4821_10_a.ipynb": "Mara's again"})


def test_a_late_roster_cannot_give_their_work_to_a_stranger(enrol, collect):
    collect({"quillmara_4821_9_a.ipynb": "Mara's"})
    assert "another student's ID" in enrol("id,name\n4821,Cy Park\n", fails=True).output


def test_a_student_with_a_headings_word_is_no_header(enrol, course):
    rows = "al,Al,Roe,\nsk1,Sid,Kumar,auditing\nmail,Mai,Login,\ntotal,Tom,Tal,\n"
    enrol(f"Username,First name,Last name,\n{rows}")
    assert [student.id for student in roster.load(course)] == ["al", "sk1", "mail", "total"]


@pytest.mark.parametrize("heading", ["Student #", "Matrikelnummer"])
def test_the_columns_that_were_used_and_left_are_named(heading, enrol, course):
    said = enrol(f"Student,{heading},Email,Badge\nAl Roe,5001,al@x.edu,77\n").output
    assert f"Used as IDs: '{heading}', 'Email'." in said
    assert said.splitlines()[-1].startswith("Left out") and "'Badge'" in said
    assert roster.find(course, "5001").name == "Al Roe"


def test_a_spoilt_id_is_refused_in_any_column(enrol):
    for cell, cause in [("1.23E+08", "rounded"), ("1E+08", "rounded"), ("#REF!", "error")]:
        assert cause in enrol(f"Username,Student ID\nal,{cell}\n", fails=True).output


def test_ids_are_the_same_in_any_width_and_case(enrol, collect, course):
    enrol("id,login\ns01,mq\n")
    assert "0 of them new" in enrol("id\nＳ０１\n").output
    collect({"ｍｑ.ipynb": "x"})
    assert course.submitters() == ["s01"]
    assert roster.find_in(roster.by_any_id(roster.load(course)), " ＭＱ").id == "s01"


def test_excusals_and_points_follow_the_latest_file_that_has_their_column(enrol, course):
    def canvas(columns, points, cells):
        head = f"Student;ID;SIS Login ID;Section;{columns}\n  Points Possible;;;;{points}\n"
        enrol(f"{head}Al Roe;1;al;A;{cells}\n")
        return roster.find(course, "al").excused

    assert canvas("One (5);Two (6)", "1.000,00;1,000.00", "EX;EX") == ["One (5)", "Two (6)"]
    enrol('Username,"Lab [Total Pts: 1,000.5 Score] |9"\nal,3\n')
    assert roster.find(course, "al").excused == ["One (5)", "Two (6)"]
    assert downloads.columns(course) == {
        "One (5)": "1.000,00",
        "Two (6)": "1,000.00",
        "Lab [Total Pts: 1,000.5 Score] |9": "1,000.5",
    }
    assert canvas("One (5)", "20", "") == ["Two (6)"]
    assert canvas("Second (6)", "20", "EX") == ["Second (6)"]
    assert "Two (6)" not in downloads.columns(course)


def test_a_cell_is_read_as_the_spreadsheet_shows_it(tmp_path):
    cells = [(1, "0%"), (0.075, "0.0%"), (50, '0"%"'), (0, "General"), (False, "General")]
    cells.append((date(2026, 1, 2), "d-mmm"))
    sheet = (book := Workbook()).active
    sheet.append(["mark"])
    for row, (value, form) in enumerate(cells, 2):
        sheet.cell(row, 1, value).number_format = form
    book.save(tmp_path / "marks.xlsx")
    marks = [row["mark"] for row in tables.read(tmp_path / "marks.xlsx", ["mark"])[1].values()]
    assert marks == ["100%", "7.5%", "50%", "0", "FALSE", "2026-01-02 00:00:00"]


def test_canvas_points_are_found_in_a_sheet_that_was_rearranged(enrol, course):
    enrol("Lab （5）,Section,ID,SIS Login ID,Student\n20,,,,Points Possible\nEX,A,1,al,Al Roe\n")
    assert downloads.columns(course) == {"Lab （5）": "20"}
    assert roster.find(course, "al").excused == ["Lab （5）"]
