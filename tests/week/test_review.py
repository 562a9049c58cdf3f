"""`review` and `marks`, with files as a marking page saves them. The page itself is tested in a
browser, in tests/product/test_review_in_browser.py."""

import hashlib
import re
import shutil
import sqlite3
from contextlib import closing
from itertools import permutations

import pytest
from marking.plain import hand_in_answers
from notebook_edits import edit, rewrite
from openpyxl import load_workbook
from reviewing import (
    LAB,
    LINES,
    answers_on,
    data_in,
    lab_course,
    marks_of,
    page_of,
    row,
    save,
    scores,
    write_lab,
)

from autograde.model.names import Cause
from autograde.records import roster
from autograde.records.hand_marks import about_answer
from autograde.records.roster import Student
from autograde.simulation import Simulator

ANSWERS = {
    "mquill": "It memorises noise.",
    "twin": "It memorises noise.  \n",
    "bo": "Depth hurts; prune, says Mara Quill (mquill@uni.example).",
    "cy": "<script>alert(1)</script> No idea.",
    "di": {"why": "Leaves get tiny.", "more": "Forests help."},
    "ed": "Variance grows.",
    "flo": "Trees are greedy.",
}
NAMES = {"mquill": "Mara Quill"}


@pytest.fixture(scope="module")
def marked(tmp_path_factory, dtcourse):
    students = [
        Student(name, NAMES.get(name, ""), f"{name}@uni.example", columns={"section": "AB"[n % 2]})
        for n, name in enumerate([*ANSWERS, "late"])
    ]
    course = lab_course(tmp_path_factory.mktemp("review") / "c", students, ANSWERS)
    dtcourse(course, "grade", LAB)
    return course


@pytest.fixture
def course(marked, copy_of):
    return copy_of(marked)


@pytest.fixture
def page(dtcourse, course):
    dtcourse(course, "review", LAB)
    return page_of(course)


@pytest.fixture
def read(dtcourse, course, tmp_path):
    """Save these rows as a page would, and read them."""

    def run(*rows, options=(), fails=False):
        path = save(tmp_path / "saved.csv", rows)
        return dtcourse(course, "marks", LAB, path, *options, fails=fails).output

    return run


def in_formgrader(course, student, *score):
    whose = """cell_id IN (SELECT id FROM base_cell WHERE name = 'why') AND notebook_id IN (
    SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id
    WHERE student_id = ?)"""
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        if score:
            db.execute(f"UPDATE grade SET manual_score = ? WHERE {whose}", [*score, student])
        return db.execute(f"SELECT manual_score FROM grade WHERE {whose}", [student]).fetchone()[0]


def met(mark):
    return [tick.met for tick in mark.ticks]


def tokens_by_page(course):
    pages = sorted(page_of(course).parent.glob("*.html"))
    return {page.stem: [answer["token"] for answer in answers_on(page)] for page in pages}


def test_ticks_reach_feedback_for_all_who_gave_the_answer(dtcourse, course, page, read):
    assert f"dtcourse review {LAB}" in dtcourse(course, "status").output
    said = read(
        row(page, "memorises", [1], "'- Say how to mend it."),
        row(page, "No idea", []),
        row(page, "Forests", "7,5"),
        row(page, "Variance", "", "A draft"),
    )
    assert "Saved 4 marks" in said and "still pending: 4" in said
    assert scores(course) == {"mquill": 2, "twin": 2, "cy": 0}
    assert scores(course, "more")["di"] == 7.5
    mark = marks_of(course)["twin"]
    assert (met(mark), mark.marker) == ([True, False], "marker 1")
    assert mark.comment == "- Say how to mend it." and in_formgrader(course, "twin") == 2
    dtcourse(course, "feedback", LAB)
    letter = course.folder("feedback", "twin", LAB, "lab.html").read_text("utf-8")
    assert letter.index("Met") < letter.index("Names overfitting") < letter.index("Missed")
    assert "Say how to mend it" in letter and "marker 1" not in letter
    assert "Names overfitting" not in course.folder("release", LAB, "lab.ipynb").read_text()


def test_a_page_names_nobody_and_confirms_no_guess(course, page):
    text = page.read_text("utf-8").lower()
    assert not [word for word in ("mara", "quill", "uni.example", "twin") if word in text]
    assert about_answer("ed", "why", ANSWERS["ed"])[1:] not in text
    assert hashlib.sha256(ascii(("ed", "why")).encode()).hexdigest()[:10] not in text
    assert [answer["count"] for answer in answers_on(page) if "noise" in answer["html"]] == [2]
    assert "It overfits, so prune it." in data_in(page)["questions"][0]["papers"][0]["model"]


def test_the_newest_save_counts_in_any_order(dtcourse, course, page, tmp_path):
    old = [row(page, "Variance", [1], "Old."), row(page, "greedy", [2], "Gone.")]
    new = [row(page, "Variance", [1, 2], "New."), row(page, "greedy", "")]
    files = [save(tmp_path / "x.csv", old), save(tmp_path / "x (1).csv", new)]
    unmarked = course.gradebook.read_bytes()
    for first, second in permutations(files):
        for readings in ([[first], [second], [first]], [[first, second]]):
            course.gradebook.write_bytes(unmarked)
            for paths in readings:
                dtcourse(course, "marks", LAB, *paths)
            marks = marks_of(course)
            assert scores(course) == {"ed": 3}
            assert (marks["ed"].comment, marks["flo"].comment) == ("New.", "")


def test_a_file_that_a_spreadsheet_saved_again_reads_the_same(dtcourse, course, page, tmp_path):
    rows = [row(page, "Variance", [1], "Très bien"), row(page, "greedy", [2])]
    dtcourse(course, "marks", LAB, save(tmp_path / "x.csv", rows))
    rows[0][1] = "2,00"
    again = save(tmp_path / "excel.csv", rows, "cp1252", ";")
    assert "Saved 0 marks" in dtcourse(course, "marks", LAB, again).output
    rows[1][1] = "1,5"
    dtcourse(course, "marks", LAB, save(again, rows, "utf-16", "\t"), tmp_path / "x.csv")
    marks = marks_of(course)
    assert (met(marks["ed"]), marks["ed"].comment) == ([True, False], "Très bien")
    assert (marks["flo"].score, marks["flo"].ticks) == (1.5, [])


def test_the_wrong_file_is_named_with_what_to_do(dtcourse, course, page, read, tmp_path):
    good = row(page, "Variance", [1])
    assert "must press Save" in dtcourse(course, "marks", LAB, page, fails=True).output
    for column, name in [(3, "ticks"), (4, "marker"), (5, "changed")]:
        bad = [*good[:column], "" if name == "marker" else "1.8E+12", *good[column + 1 :]]
        assert f"column {name!r}" in read(bad, fails=True)
    assert "is not a mark" in read(row(page, "Variance", "4"), fails=True)
    assert "marked differently" in read(good, [good[0], "1", *good[2:]], fails=True)
    assert "does not know" in read([*good[:-1], f"p{'0' * 16}/3"], fails=True)
    shutil.copytree(course.folder("source", LAB), course.folder("source", "other"))
    dtcourse(course, "release", "other")
    path = save(tmp_path / "x.csv", [good])
    assert f"dtcourse marks {LAB} " in dtcourse(course, "marks", "other", path, fails=True).output
    assert "Nothing is collected for other" in dtcourse(course, "review", "other").output
    assert dtcourse(course, "marks", "other").output.count("\n") == 1
    (other := page.parent.with_name("other")).mkdir(exist_ok=True)
    shutil.copy(path, other)
    said = dtcourse(course, "marks", "other", fails=True).output
    assert f"Nothing was saved. Move it into {page.parent}" in said
    assert scores(course) == {}
    shutil.copy(path, page.parent)
    assert "not saved" in dtcourse(course, "review", LAB, fails=True).output
    assert "Saved 1 mark from 1" in dtcourse(course, "marks", LAB).output


def test_only_the_student_who_resubmits_is_stale(dtcourse, course, page, read):
    first = row(page, "memorises", [1], "On the first.")
    hand_in_answers(course, "twin", {"why": "Second thoughts."})
    dtcourse(course, "grade", LAB)
    assert "twin has another answer now" in read(first)
    assert scores(course) == {"mquill": 2}
    dtcourse(course, "review", LAB)
    read(row(page, "Second thoughts", [2]))
    assert (scores(course)["twin"], marks_of(course)["twin"].comment) == (1, "")
    hand_in_answers(course, "twin", {"why": ANSWERS["twin"]})
    dtcourse(course, "grade", LAB)
    mark = marks_of(course)["twin"]
    assert (mark.score, met(mark), mark.comment) == (2, [True, False], "On the first.")


def test_ticks_follow_the_rubric_or_else_are_pending(dtcourse, course, page, read):
    read(row(page, "Variance", [1]), row(page, "greedy", [1, 2]), row(page, "tiny", "1.5"))
    unread = row(page, "No idea", [2])

    def change(lines, points=3):
        write_lab(course, lines, points)
        return dtcourse(course, "grade", LAB).output

    first, second = LINES.splitlines()
    change(f"{second.replace('1:', '5:')}\n{first.upper()}", points=2)
    read(unread)
    assert scores(course) == {"ed": 0.571429, "flo": 2, "di": 1, "cy": 1.428571}
    assert in_formgrader(course, "ed") == 0.571429
    change(first)
    assert scores(course) == {"ed": 3, "flo": 3, "di": 1.5, "cy": 0}
    assert "new or reworded line" in change(f"{LINES}\n- 3: Gives an example.")
    assert scores(course) == {"di": 1.5} and in_formgrader(course, "ed") is None
    dtcourse(course, "marks", LAB, "--reworded")
    assert marks_of(course)["ed"].cause == Cause.RUBRIC_CHANGED
    change(LINES.replace("Names", "Mentions"))
    assert scores(course) == {"di": 1.5}
    dtcourse(course, "marks", LAB, "--reworded")
    assert scores(course) == {"ed": 2, "flo": 3, "di": 1.5, "cy": 1}


def test_a_mark_that_was_set_later_stands_and_has_no_ticks(dtcourse, course, page, read):
    rows = [row(page, "Variance", [1]), row(page, "greedy", [1])]
    read(*rows)
    dtcourse(course, "override", LAB, "ed", "why", "2.5")
    in_formgrader(course, "flo", 0.5)
    read(*rows)
    write_lab(course, LINES.replace("2:", "5:").replace("1:", "4:"))
    dtcourse(course, "grade", LAB)
    given = {s: (m.score, m.ticks, m.marker) for s, m in marks_of(course).items() if m.by_hand}
    assert given == {"ed": (2.5, [], "the instructor"), "flo": (0.5, [], "formgrader")}
    rows = [row(page, "Variance", []), row(page, "tiny", [1, 2])]
    assert f"override {LAB} ed why 0" in read(*rows, fails=True)
    assert "di" not in scores(course)
    read(*rows, options=["--keep-saved"])
    read(*rows)
    assert scores(course) == {"ed": 2.5, "flo": 0.5, "di": 3}


def test_sheets_and_pages_check_each_other(dtcourse, course, page, read, tmp_path):
    def fill(marks):
        book = load_workbook(sheet)
        for cells in book.active.iter_rows():
            if cells[0].value in marks:
                cells[2].value, cells[3].value = marks[cells[0].value]
        book.save(sheet)

    sheet = page.with_name("why.xlsx")
    dtcourse(course, "sheets", LAB)
    fill({"mquill": (0, None), "twin": (2, None)})
    said = dtcourse(course, "marks", LAB).output
    assert "Identical answers to why have different marks: mquill 0, twin 2" in said
    assert "mquill 1, twin 2" in dtcourse(course, "override", LAB, "mquill", "why", 1).output
    dtcourse(course, "report", LAB)
    assert "Identical answers with" in (course.root / "reports" / "lab.html").read_text("utf-8")
    fill({"ed": (1, None)})
    saved = save(tmp_path / "x.csv", [row(page, "Variance", [1], "From the page.")])
    assert "marked differently" in dtcourse(course, "marks", LAB, sheet, saved, fails=True).output
    fill({"ed": (2, "From the sheet.")})
    dtcourse(course, "marks", LAB, sheet, saved)
    mark = marks_of(course)["ed"]
    assert (met(mark), mark.comment) == ([True, False], "From the page.\n\nFrom the sheet.")


def test_an_answer_for_every_marker_gets_the_middle_mark(dtcourse, course, tmp_path):
    dtcourse(course, "review", LAB, "--markers", "ann,bea,cal")
    pages = [page_of(course, name) for name in ("ann", "bea", "cal")]
    [html] = {answers_on(page)[0]["html"] for page in pages}
    files = [
        save(tmp_path / f"{page.stem}.csv", [row(page, html, lines, f"By {page.stem}.")])
        for page, lines in zip(pages, [[], [1], [1, 2]], strict=True)
    ]
    unmarked = course.gradebook.read_bytes()
    for order in permutations(files):
        course.gradebook.write_bytes(unmarked)
        said = [dtcourse(course, "marks", LAB, path).output for path in order][-1]
        given = {s: m for s, m in marks_of(course).items() if m.by_hand}
        assert {(m.score, m.marker, m.comment) for m in given.values()} == {(2, "bea", "By bea.")}
    assert "markers differ on 1 answer." in said
    dtcourse(course, "report", LAB)
    report = (course.root / "reports" / "lab.html").read_text("utf-8")
    student = next(iter(given))
    assert "harsher by 83%" in report and "kinder by 67%" in report and "1 of 1" in report
    assert f"dtcourse override {LAB} {student} why MARK" in report
    dtcourse(course, "override", LAB, student, "why", "2.5")
    dtcourse(course, "marks", LAB, save(files[0], [row(pages[0], html, [2])]))
    mark = marks_of(course)[student]
    assert (mark.score, [opinion.score for opinion in mark.opinions]) == (2.5, [1, 2, 3])


def test_dealing_again_loses_and_doubles_nothing(dtcourse, course, read):
    dtcourse(course, "review", LAB, "--markers", "2")
    before = tokens_by_page(course)
    shared = set.intersection(*map(set, before.values()))
    assert len(shared) == 2 and sum(map(len, before.values())) == 7 + len(shared)
    first = page_of(course)
    done = [answer for answer in answers_on(first) if answer["token"] not in shared][-1]
    read(row(first, done["html"], [1], "Kept."))
    unread = row(
        page_of(course, "marker-2"), answers_on(page_of(course, "marker-2"))[1]["html"], []
    )
    hand_in_answers(course, "late", {"why": "A late thought."})
    dtcourse(course, "grade", LAB)
    dtcourse(course, "review", LAB)
    after = tokens_by_page(course)
    assert all(set(before[name]) <= set(after[name]) for name in before)
    assert sum(map(len, after.values())) == 8 + len(shared)
    dtcourse(course, "review", LAB, "--markers", "3")
    three = tokens_by_page(course)
    assert sum(map(len, three.values())) == 8 + 2 * len(shared) and len(three["marker-3"]) > 2
    assert (
        "Removed: marker-2.html, marker-3.html"
        in dtcourse(course, "review", LAB, "--markers", 1).output
    )
    assert [a["given"]["comment"] for a in answers_on(first) if a["given"]] == ["Kept."]
    read(unread)
    assert set(scores(course).values()) == {0, 2}
    for bad in ("0", "ann,Ann", "ann,,bo", "../x", "=cmd"):
        said = dtcourse(course, "review", LAB, "--markers", bad, fails=True).output
        assert "--markers cannot be" in said


def test_a_late_identical_answer_is_offered_with_the_earlier_mark(dtcourse, course, page, read):
    given = row(page, "Variance", [1])
    read(given)
    hand_in_answers(course, "late", {"why": ANSWERS["ed"]})
    dtcourse(course, "grade", LAB)
    dtcourse(course, "review", LAB)
    [answer] = [answer for answer in answers_on(page) if "Variance" in answer["html"]]
    assert (answer["count"], answer["given"]["mark"], answer["read"]) == (2, "2", given[5])
    read(given)
    assert scores(course) == {"ed": 2, "late": 2}


def test_each_section_has_its_own_pages(dtcourse, course, read):
    dtcourse(course, "review", LAB, "--section", "a")
    dtcourse(course, "review", LAB, "--section", "B", "--markers", "ann")
    pages = [page_of(course, "marker-1-of-section-a"), page_of(course, "ann-of-section-b")]
    in_a = [student.id for student in roster.load(course) if student.section == "A"]
    assert sum(answer["count"] for answer in answers_on(pages[0])) == len(in_a) + 1
    read(row(pages[0], "memorises", [1]), row(pages[1], "Variance", [2]))
    assert scores(course) == {
        "mquill": 2,
        "twin": 2,
        "ed": 1,
    }  # the twin is in B, and is marked alike
    assert "Nobody is in" in dtcourse(course, "review", LAB, "--section", "C", fails=True).output


def test_a_pair_is_marked_once_and_both_see_the_ticks(dtcourse, course, read, tmp_path):
    (tmp_path / "pairs.csv").write_text("group,student\nP,ed\nP,late\n")
    dtcourse(course, "groups", LAB, tmp_path / "pairs.csv")
    dtcourse(course, "grade", LAB)
    dtcourse(course, "review", LAB)
    read(row(page_of(course), "Variance", [1]))
    assert scores(course) == {"ed": 2, "late": 2} and met(marks_of(course)["late"]) == [True, False]
    dtcourse(course, "override", LAB, "late", "why", 1, "--alone")
    assert scores(course) == {"ed": 2, "late": 1} and marks_of(course)["late"].ticks == []
    assert "Identical" not in dtcourse(course, "marks", LAB).output


def test_a_deleted_folder_is_made_again_and_its_files_still_count(dtcourse, course, page, read):
    given = row(page, "Variance", [1])
    shutil.rmtree(page.parent)
    assert f"dtcourse review {LAB}" in read(given, fails=True)
    dtcourse(course, "review", LAB)
    read(given)
    assert scores(course) == {"ed": 2}


def test_a_rubric_change_can_be_tried_and_need_not_lower_a_mark(dtcourse, course, page, read):
    read(row(page, "Variance", [1]), row(page, "greedy", [1]))
    dtcourse(course, "feedback", LAB)
    write_lab(course, LINES.replace("1:", "4:"))
    assert re.search(r"ed +2\b.* 1\b", dtcourse(course, "grade", LAB, "--dry-run").output)
    dtcourse(course, "grade", LAB)
    dtcourse(course, "keep", LAB)
    read(row(page, "greedy", []))
    assert scores(course) == {"ed": 2, "flo": 0}


@pytest.mark.slow
def test_a_level_has_its_rubric_own_numbers_and_pending_code(dtcourse, make_course, tmp_path):
    level, written = "5-mastery", "written-trust"
    students = ["u001", "u002", "u003"]
    course = make_course(level, students)
    simulator = Simulator(course, level)
    code = next(name for name in simulator.level.graded if name.startswith("code-"))
    for student in students:
        notebook = simulator.notebook(student)
        rewrite(notebook, written, "Too few rows.")
        if student == "u001":
            stub = simulator.level.graded[code].stub()
            body = stub.replace("raise NotImplementedError()", "import no_such_package")
            rewrite(notebook, code, f"# u001, with u002\n{body}")
        simulator.hand_in(student, notebook)
    dtcourse(course, "grade", level)
    dtcourse(course, "review", level)
    page = page_of(course, level=level)
    assert "u00" not in page.read_text("utf-8").replace("\\u00", "")
    trust = data_in(page)["questions"][0]
    tables = {mark.variant for mark in marks_of(course, "tree-mushrooms", level).values()}
    assert len({paper["numbers"] for paper in trust["papers"]}) == len(tables) > 1
    assert len(trust["answers"]) == len(tables)
    rows = [row(page, answer["token"], [1, 3]) for answer in trust["answers"]]
    rows.append(row(page, "the grader lacks a package", "1"))
    dtcourse(course, "marks", level, save(tmp_path / "x.csv", rows))
    assert marks_of(course, code, level)["u001"].score == 1
    edit(course.root / "solutions" / level / "exercises.py", '(2, "A remedy', '(4, "A remedy')
    dtcourse(course, "grade", level)
    assert {mark.score for mark in marks_of(course, written, level).values()} == {1.4}


@pytest.fixture
def shared(dtcourse, course, read):
    """Three markers give one answer 2, 3 and 0. Their pages, as they were sent, and the answer."""
    dtcourse(course, "review", LAB, "--markers", "ann,bea,cal")
    pages = [page_of(course, name) for name in ("ann", "bea", "cal")]
    pages = [shutil.copyfile(page, course.root.parent / page.name) for page in pages]
    token = answers_on(pages[0])[0]["token"]
    read(*(row(page, token, lines) for page, lines in zip(pages, [[1], [1, 2], []], strict=True)))
    assert set(scores(course).values()) == {2}
    return pages, token


def test_old_pages_count_after_each_accepted_rewording(dtcourse, course, read, shared):
    (ann, _, cal), token = shared
    [student, *_] = scores(course)
    for word in ("Mentions", "Speaks of", "Mentions"):
        write_lab(course, LINES.replace("Names", word))
        dtcourse(course, "grade", LAB)
        said = dtcourse(course, "marks", LAB, "--reworded").output
        assert "final again: " in said and student in said and "Saved" not in said
        assert in_formgrader(course, student) == 2
        read(row(ann, token, [1], word))
        mark = marks_of(course)[student]
        assert (mark.score, mark.pending, mark.comment, len(mark.opinions)) == (2, False, word, 3)
    assert "2 is now 3" in read(row(cal, token, [1, 2]))
    read(row(ann, answers_on(ann)[1]["token"], [2]))
    assert set(scores(course).values()) == {1, 3}
    assert "changed nothing" in dtcourse(course, "marks", LAB, "--reworded").output


def test_ticks_for_an_old_rubric_never_drop_out_of_the_middle(dtcourse, course, read, shared):
    old, token = shared
    write_lab(course, LINES.replace("Names overfitting", "Draws the tree"))
    dtcourse(course, "grade", LAB)
    dtcourse(course, "review", LAB)
    ann, bea, cal = (page_of(course, page.stem) for page in old)
    read(row(bea, token, [1, 2]), row(cal, token, []))
    assert scores(course) == {}
    read(row(ann, token, [2]))
    assert set(scores(course).values()) == {1}
    assert "1 is pending" in read(row(old[0], token, [1])) and scores(course) == {}
    dtcourse(course, "review", LAB, "--markers", "bea,cal")
    read(row(bea, token, [1, 2]))
    assert set(scores(course).values()) == {3}


def test_a_student_is_found_by_name_and_a_slip_gets_a_suggestion(dtcourse, course):
    dtcourse(course, "override", LAB, "Quill, Mara", "why", 1)
    assert scores(course) == {"mquill": 1}
    assert "mquill" in dtcourse(course, "excuse", LAB, "mara quill").output
    for slip in ("mqiull", "Mara Quil", "Quill"):
        said = dtcourse(course, "excuse", LAB, slip, fails=True).output
        assert "Did you mean mquill (Mara Quill)?" in said
    roster.save(course, [*roster.load(course), Student("mq2", "Mara Quill")])
    said = dtcourse(course, "forget", "Mara Quill", "--yes", fails=True).output
    assert "mq2 (Mara Quill) or mquill (Mara Quill)" in said


def test_ungraded_work_is_counted_in_hand_ins(dtcourse, course, tmp_path):
    (tmp_path / "pairs.csv").write_text("group,student\nP,ed\nP,late\n")
    dtcourse(course, "groups", LAB, tmp_path / "pairs.csv")
    hand_in_answers(course, "ed", {"why": "Second thoughts."})
    for command in ("export", "review"):
        assert "1 hand-in is not graded" in dtcourse(course, command, LAB, fails=True).output
