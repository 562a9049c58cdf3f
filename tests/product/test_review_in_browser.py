"""Simulated markers on their pages, in a real browser."""

import csv
import json
import re
from random import Random

import pytest
from playwright.sync_api import expect
from reviewing import LAB, LINES, lab_course, marks_of, page_of, scores, write_lab

from autograde.records import roster
from autograde.records.roster import Student
from autograde.simulation import Simulator

pytestmark = pytest.mark.slow
LEVEL, QUESTION = "5-mastery", "written-trust"
# What a simulated marker looks for, for each line of the rubric, and its points.
SIGNS = {"disagree": 0.75, "few rows": 0.75, "attribute": 0.5}
SENTENCES = [
    "Some identical rows disagree, so one leaf has $H = -\\sum_i p_i \\log_2 p_i > 0$.",
    "Several leaves rest on very few rows.",
    "Another attribute, such as smell, would help.",
]
COMMENT = "Say what would help."
HOSTILE = """<script>window.ran = 1</script></script><img src=x onerror="window.ran = 1">
<a href="https://example.invalid">go</a> [go](javascript:window.ran=1) ![](https://example.invalid/a.png)
<style>body { display: none }</style><!-- $\\text{<img src=x onerror=alert(1)>}$ $\\href{javascript:1}{x}$"""
ANSWERS = {
    "a1": "First answer.",
    "a2": "Second answer.",
    "a3": {"why": HOSTILE, "more": "Forests."},
}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, path):
    with page.expect_download() as download:
        press(page, "Control+s")
    download.value.save_as(path)
    return path


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def hand_in(simulator, student, answer):
    notebook = simulator.notebook(student, "blank")
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == QUESTION:
            cell["source"] = answer
    simulator.hand_in(student, notebook)


def mark_one(page):
    """Gives the number of keystrokes. The comment is typed once, and picked after that."""
    text = page.locator("#answer").inner_text()
    met = [str(number) for number, sign in enumerate(SIGNS, 1) if sign in text]
    keys = {0: ["0"], 3: ["a"]}.get(len(met), met)
    if met == ["1"]:
        keys += ["q"] if page.locator("#comments button").count() else ["c", *COMMENT, "Enter"]
    press(page, *keys, "Enter")
    return len(keys) + 1


def test_three_markers_mark_a_class_of_300_by_keyboard(make_course, dtcourse, page):
    course = make_course(LEVEL)
    students = [Student(f"u{n:05}", f"Simulated Pupil{chr(97 + n % 26)}") for n in range(300)]
    roster.save(course, students)
    simulator = Simulator(course, LEVEL)
    random = Random(0)
    answers = {}
    for student in students:
        said = [sentence for sentence in SENTENCES if random.random() < 0.6]
        answers[student.id] = " ".join([*said, f"So say I, {student.name} ({student.id})."])
        hand_in(simulator, student.id, answers[student.id])
    assert f"Next: dtcourse review {LEVEL}" in dtcourse(course, "grade", LEVEL).output
    dtcourse(course, "review", LEVEL, "--markers", 3)

    page.on("dialog", lambda dialog: dialog.accept())
    keystrokes = marked = 0
    for number in (1, 2, 3):
        path = page_of(course, f"marker-{number}", LEVEL)
        assert not re.search(r"(?i)u\d{5}|simulated|pupil", path.read_text("utf-8"))
        page.goto(path.as_uri())
        expect(page.locator("#numbers table").first).to_be_visible()
        total = int(page.locator("#progress").get_attribute("max"))
        for done in range(total):
            if (number, done) == (2, 50):
                page.reload()
                expect(page.locator("#marked")).to_have_text(f"50 of {total} marked")
                hand_in(simulator, "u00007", "Second thoughts.")
                dtcourse(course, "grade", LEVEL)
            keystrokes += mark_one(page)
        expect(page.locator("#notice")).to_contain_text("All are marked")
        saved(page, path.with_suffix(".csv"))
        marked += total
    print(f"{keystrokes} keystrokes for {marked} answers on pages")
    assert marked == 300 + 2 * 5 and keystrokes + 3 <= 3 * 300

    said = dtcourse(course, "marks", LEVEL).output
    assert "u00007 has another answer now" in said and "Saved 299 marks" in said
    dtcourse(course, "feedback", LEVEL)
    exported = json.loads(dtcourse(course, "export", LEVEL, "--format", "json").stdout)
    assert len(exported) == 300
    for entry in exported:
        student, part = entry["student"], entry["exercises"][QUESTION]
        if student == "u00007":
            assert part["cause"] == "answer-changed"
            continue
        met = [sign for sign in SIGNS if sign in answers[student]]
        comment = COMMENT if met == ["disagree"] else ""
        letter = course.folder("feedback", student, LEVEL, f"{LEVEL}.html").read_text("utf-8")
        assert (part["score"], part["pending"]) == (sum(map(SIGNS.get, met)), False)
        assert (part.get("comment", ""), COMMENT in letter) == (comment, bool(comment))
        assert (letter.count("&nbsp;Met"), letter.count("&nbsp;Missed")) == (len(met), 3 - len(met))


@pytest.fixture
def course(tmp_path, dtcourse):
    course = lab_course(tmp_path / "course", list(map(Student, ANSWERS)), ANSWERS)
    dtcourse(course, "grade", LAB)
    dtcourse(course, "review", LAB)
    return course


@pytest.fixture
def tab(page, course):
    """On the marker's page, in a browser that may open further tabs. No script may fail."""
    tab = page.context.browser.new_context().new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto(page_of(course).as_uri())
    yield tab
    assert not errors


def go_to(tab, words):
    press(tab, "ArrowLeft", "ArrowLeft", "ArrowLeft")
    for _ in range(4):
        if words in tab.locator("#answer").inner_text():
            return
        press(tab, "ArrowRight")
    raise AssertionError(f"no answer has {words!r}")


def test_a_students_html_is_text(tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    go_to(tab, "<script>window.ran")
    expect(tab.locator("#answer :is(script, img, a, style, [href], [onerror])")).to_have_count(0)
    # Should any get through, the page's policy stops it.
    tab.evaluate("""() => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", resolve);
        document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="window.ran = 1">');
    })""")
    assert tab.evaluate("window.ran") is None and not asked


def test_zero_unmarked_undo_and_typed_marks(dtcourse, course, tab, tmp_path):
    score = tab.locator("#score")
    go_to(tab, "First")
    for keys, shown in [
        (["1"], "2 / 3"),
        (["1"], "Not marked, of 3"),
        (["0"], "0 / 3"),
        (["a", "1"], "1 / 3"),
        (["u", "Control+z"], "0 / 3"),
        (["m", *"25", "Enter"], "Not marked, of 3"),
        (["Backspace", *",5", "c", *'=1+1, "so"', "Shift+Enter", "x", "Escape"], "2.5 / 3"),
    ]:
        press(tab, *keys)
        expect(score).to_have_text(shown)
    go_to(tab, "Second")
    # The keys that give & and ф on French and Russian keyboards.
    tab.locator("body").dispatch_event("keydown", {"key": "ф", "code": "KeyA"})
    tab.locator("body").dispatch_event("keydown", {"key": "&", "code": "Digit1"})
    press(tab, "n", *"910.5", "Enter")
    dtcourse(course, "marks", LAB, saved(tab, tmp_path / "one.csv"))
    assert scores(course) == {"a1": 2.5, "a2": 1} and scores(course, "more")["a3"] == 10.5
    assert marks_of(course)["a1"].comment == '=1+1, "so"\nx'
    assert [row["comment"][0] for row in rows_in(tmp_path / "one.csv") if row["comment"]] == ["'"]
    go_to(tab, "Second")
    press(tab, "x")
    said = dtcourse(course, "marks", LAB, saved(tab, tmp_path / "two.csv")).output
    assert "a2, why: 1 is taken back" in said and scores(course) == {"a1": 2.5}


def test_the_mouse_does_it_all_and_comments_are_picked_again(tab):
    go_to(tab, "First")
    tab.get_by_role("button", name="Names overfitting").click()
    tab.locator("#comment").fill("Give a remedy.")
    tab.get_by_role("button", name="Next").click()
    tab.locator("#comment").fill("remed")
    tab.locator("#comments").get_by_text("Give a remedy.").click()
    expect(tab.locator("#comment")).to_have_value("Give a remedy.")
    tab.locator("#comments").get_by_text("Give a remedy.").click()
    expect(tab.locator("#comment")).to_have_value("")
    tab.get_by_role("button", name="As the last").click()
    expect(tab.locator("#comment")).to_have_value("Give a remedy.")
    press(tab, "Enter")
    expect(tab.locator("#marked")).to_have_text("2 of 4 marked")
    expect(tab.locator("#score")).to_contain_text("Not marked")


def test_tabs_share_work_and_markers_do_not(dtcourse, course, tab, tmp_path):
    other = tab.context.new_page()
    other.goto(tab.url)
    press(tab, "1", "Enter")
    expect(other.locator("#marked")).to_have_text("1 of 4 marked")
    press(other, "ArrowRight", "2")
    assert sorted(row["mark"] for row in rows_in(saved(tab, tmp_path / "x.csv"))) == ["1", "2"]
    dtcourse(course, "review", LAB, "--markers", 2)
    other.goto(page_of(course, "marker-2").as_uri())
    expect(other.locator("#marked")).to_contain_text("0 of")


def test_unsaved_work_is_guarded_even_where_nothing_is_kept(tab, tmp_path):
    tab.add_init_script(
        'Object.defineProperty(window, "localStorage", {get() { throw new Error("off"); }})'
    )
    warnings = []
    tab.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    tab.reload()
    expect(tab.locator("#unkept")).to_be_visible()
    press(tab, "1", "c", *'A, "b"', "Shift+Enter", "c", "Escape")
    path = saved(tab, tmp_path / "x.csv")
    tab.reload()
    assert warnings == []
    tab.locator("#file").set_input_files(path)
    expect(tab.locator("#score")).to_have_text("2 / 3")
    expect(tab.locator("#comment")).to_have_value('A, "b"\nc')
    press(tab, "2")
    tab.reload()
    assert warnings == ["beforeunload"]


def test_a_new_page_asks_only_for_what_is_undecided(dtcourse, course, tab, tmp_path):
    def read_and_review():
        dtcourse(course, "marks", LAB, saved(tab, tmp_path / "x.csv"))
        dtcourse(course, "review", LAB)

    press(tab, "1", "Enter", "1", "Enter", "1")
    read_and_review()
    write_lab(course, f"{LINES}\n- 3: Gives an example.")
    dtcourse(course, "grade", LAB)
    dtcourse(course, "review", LAB)
    tab.reload()
    expect(tab.locator("#marked")).to_have_text("0 of 4 marked")
    expect(tab.locator("#lines .undecided")).to_contain_text("Gives an example")
    press(tab, "ArrowLeft", "ArrowLeft", "3", "Enter", "Enter", "Enter")
    read_and_review()
    assert sorted(scores(course).values()) == [1, 1, 2.5]
    dtcourse(course, "override", LAB, "a1", "why", "auto")
    read_and_review()
    tab.reload()
    expect(tab.locator("#marked")).to_have_text("2 of 4 marked")
    go_to(tab, "First")
    press(tab, "Enter")
    read_and_review()
    assert sorted(scores(course).values()) == [1, 1, 2.5]


def test_enter_in_a_box_stays_on_the_answer(dtcourse, course, tab, tmp_path):
    go_to(tab, "First")
    press(tab, "m", *"75%", "Enter", "c", *"Good.", "Enter", "m", "2", "Enter")
    expect(tab.locator("#answer")).to_contain_text("First")
    press(tab, "n", "m", "7", "Enter")
    expect(tab.locator("#score")).to_have_text("7 / 12")
    press(tab, "8", "Enter")
    expect(tab.locator("#score")).to_contain_text("Not marked")
    dtcourse(course, "marks", LAB, saved(tab, tmp_path / "x.csv"))
    assert {s: m.comment for s, m in marks_of(course).items() if m.comment} == {"a1": "Good."}
    assert scores(course) == {"a1": 2} and scores(course, "more")["a3"] == 8


def test_a_new_page_keeps_unread_ticks_on_a_reworded_line(dtcourse, course, tab, tmp_path):
    press(tab, "1", "Enter")
    dtcourse(course, "marks", LAB, saved(tab, tmp_path / "x.csv"))
    press(tab, "1")
    saved(tab, tmp_path / "unread.csv")
    write_lab(course, LINES.replace("Names", "Mentions"))
    for words in (["grade", LAB], ["marks", LAB, "--reworded"], ["review", LAB]):
        dtcourse(course, *words)
    tab.reload()
    expect(tab.locator("#marked")).to_have_text("2 of 4 marked")
    expect(tab.locator("#lines [aria-pressed=true]")).to_contain_text("Mentions")


def test_the_page_says_what_is_so(course, tab, tmp_path):
    tab.set_viewport_size({"width": 1280, "height": 760})
    press(tab, "m", "5")
    expect(tab.locator("#refusal")).to_contain_text("from 0 to 3")
    press(tab, "Escape", "1")
    expect(tab.locator("#refusal")).to_be_hidden()
    saved(tab, tmp_path / "x.csv")
    expect(tab.locator("#notice")).to_contain_text("Saved as")
    press(tab, "2")
    expect(tab.locator("#notice")).to_be_hidden()
    tab.evaluate("""() => {
        for (const id of ["prompt", "lines"]) document.getElementById(id).style.height = "60rem";
    }""")
    for part in ("#map", "#next"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=1)


def test_a_flag_reaches_the_instructor_until_they_answer(dtcourse, course, tab, tmp_path):
    go_to(tab, "Second")
    press(tab, "f")
    go_to(tab, "First")
    press(tab, "1", "f")
    said = dtcourse(course, "marks", LAB, saved(tab, tmp_path / "x.csv")).output
    assert "a1, why: flagged for you by marker 1." in said
    assert "a2, why: flagged for you by marker 1, with no mark." in said
    dtcourse(course, "report", LAB)
    assert "gave 2 and flagged it" in (course.root / "reports" / "lab.html").read_text("utf-8")
    dtcourse(course, "feedback", LAB)
    assert "flagged" not in course.folder("feedback", "a1", LAB, "lab.html").read_text("utf-8")
    dtcourse(course, "override", LAB, "a1", "why", 2)
    assert "flagged" not in dtcourse(course, "marks", LAB).output


def test_the_page_fits_a_phone(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    go_to(tab, "<script>")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    expect(tab.get_by_role("button", name="Next")).to_be_in_viewport()
