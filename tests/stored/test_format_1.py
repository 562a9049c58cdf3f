"""A course that an earlier release stored opens whole."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from notebook_edits import LEVEL, edit, lost, stock
from small_course import everything

from autograde.course import Course
from autograde.publish.upgrade import base
from autograde.records import bank, gradebook
from autograde.records.migrations import migrate
from autograde.records.migrations.texts import migrated
from autograde.simulation import Simulator

HERE = Path(__file__).parent
EXPORTS = json.loads((HERE / "format-1-exports.json").read_text())
LEVELS = ["1-recognition", LEVEL, "lab"]


@pytest.fixture
def midterm(tmp_path):
    with tarfile.open(HERE / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "midterm")


def as_then(now, then):
    """Later versions may add keys to the export."""
    if isinstance(then, dict):
        return {key: as_then(now[key], then[key]) for key in then}
    return (
        list(map(as_then, now, then)) if isinstance(then, list) and len(now) == len(then) else now
    )


def assert_same_exports(course, dtcourse):
    for level, then in EXPORTS.items():
        now = json.loads(dtcourse(course, "export", level, "--format", "json").stdout)
        assert as_then(now, then) == then, level


def comments(course):
    results = [result for level in LEVELS for result in gradebook.results(course, level)]
    return sorted((r.student, m.comment) for r in results for m in r.marks.values() if m.comment)


def test_it_gives_the_same_marks_as_it_is_and_after_grading_again(midterm, dtcourse):
    before = midterm.gradebook.read_bytes()
    frozen = bank.load(midterm, LEVEL)["frozen"]
    assert f"grade {LEVEL}" in dtcourse(midterm, "status").output
    assert [path.read_bytes() for path in midterm.root.glob("backups/*/gradebook.db")] == [before]
    assert_same_exports(midterm, dtcourse)
    for level in LEVELS:
        assert "moved" not in dtcourse(midterm, "grade", level).output
        dtcourse(midterm, "feedback", level)
        dtcourse(midterm, "report", level)
    assert_same_exports(midterm, dtcourse)
    assert comments(midterm) == [
        ("11", "Well put."),
        ("11", "Yes."),
        ("12", "Raised on appeal."),
        ("14", "Marked in formgrader."),
        ("15", "Shown in the lab."),
        ("17", "Oral exam."),
    ]
    assert bank.load(midterm, LEVEL)["frozen"] == frozen
    assert "Thursday lab" in midterm.folder("release", LEVEL, f"{LEVEL}.ipynb").read_text()
    assert len(list(midterm.root.glob("backups/*"))) == 1


def test_the_marks_that_it_returned_can_be_kept(midterm, dtcourse, graded):
    dtcourse(midterm, "keep", LEVEL)
    path = midterm.root / "solutions" / LEVEL / "exercises.py"
    edit(path, "answer=gini_of_counts,", "answer=lambda counts: gini_of_counts(counts) - 0.04,")
    assert "stay as they were returned" in dtcourse(midterm, "grade", LEVEL).output
    now = list(graded(midterm).values())
    assert as_then(now, EXPORTS[LEVEL]) == EXPORTS[LEVEL]


def test_its_sheet_and_decisions_carry_on(midterm, dtcourse, graded):
    assert "not saved" in dtcourse(midterm, "sheets", LEVEL, fails=True).output
    assert "Saved 1 mark" in dtcourse(midterm, "marks", LEVEL).output
    simulator = Simulator(midterm, LEVEL)
    simulator.hand_in("17", simulator.notebook("dshah"))
    simulator.hand_in("13", simulator.notebook("mquill"))
    found = graded(midterm)
    assert [found[s]["exercises"]["written-why"]["score"] for s in ("12", "15")] == [1.5, 1]
    assert found["17"]["exercises"]["code-gini"]["pending"]
    assert "classmate-id" in found["13"]["flags"] and "number-entropy" in lost(found["13"])
    assert found["15"]["exercises"]["code-entropy"]["mistake"] == "ready-made"


def test_a_file_restored_from_before_the_migration_is_migrated_again(midterm, dtcourse):
    old = {
        path: path.read_bytes() for path in (midterm.gradebook, midterm.root / "id-decisions.json")
    }
    dtcourse(midterm, "status")
    for path, data in old.items():
        path.write_bytes(data)
        assert_same_exports(midterm, dtcourse)


def test_its_solutions_are_rewritten_with_a_backup_and_again_when_restored(midterm, dtcourse):
    folder = midterm.root / "solutions"
    old = base.read(folder)
    backup = migrate(midterm)
    new = base.read(folder)
    assert base.read(backup / "solutions") == {n: old[n] for n in old if old[n] != new[n]} != {}
    assert new[f"{LEVEL}/exercises.py"] == old[f"{LEVEL}/exercises.py"]
    assert "title" not in (midterm.root / "course.toml").read_text()
    assert "solutions/ has changed" not in dtcourse(midterm, "status").output
    assert migrate(midterm) is None
    for name, data in old.items():
        (folder / name).write_bytes(data)
    assert_same_exports(midterm, dtcourse)
    assert base.read(folder) == new


def test_an_edit_that_was_never_graded_still_counts_after_the_migration(midterm, dtcourse):
    edit(midterm.root / "solutions" / LEVEL / "exercises.py", "wins / tickets)", "wins / 99)")
    assert "not graded" in dtcourse(midterm, "export", LEVEL, fails=True).output


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "a.py",
            "from dtlib.measures import (\r\n    gini as g,  # (mine)\r\n    cross_count,\r\n)\r\n",
            "# (mine)\r\nfrom dtlib import gini as g\r\nfrom dtlib.measures import cross_count\r\n",
        ),
        (
            "a.py",
            "def f():\n    from dtlib.counts import bits as h  # why\n    return h",
            "def f():\n    from dtlib import entropy_of_counts  # why\n\n    def h(counts):\n"
            "        return entropy_of_counts(counts) if any(counts) else 0.0\n\n    return h",
        ),
        ("a.py", "import dtlib.nested\ndtlib.nested.predict", "import dtlib\ndtlib.predict"),
        ("a.py", "['dtlib.routing.route']", "['dtlib.predict']"),
        ("7/lesson.md", "from dtlib.learners import grow\n", "from dtlib import grow\n"),
        ("7/files/a.py", "from dtlesson.values import same", "from dtlesson.values import same"),
    ],
)
def test_an_instructors_own_use_of_internal_names_is_rewritten_once(name, old, new):
    assert migrated(f"solutions/{name}", old.encode()) == new.encode()
    assert migrated(f"solutions/{name}", new.encode()) == new.encode()


@pytest.mark.slow
def test_an_upgrade_brings_the_projects_fix_and_keeps_edits_numbers_and_marks(
    midterm, dtcourse, graded
):
    project = "6-project"
    edit(
        midterm.root / "solutions" / project / "lesson.md",
        "{{ finish }}",
        "Due in week 9.\n\n{{ finish }}",
    )
    dtcourse(midterm, "release", project)
    notebook = midterm.folder("release", project, f"{project}.ipynb")
    assert "follows_id" not in notebook.read_text()
    simulator = Simulator(midterm, project)
    simulator.hand_in("11", simulator.notebook("mquill"))
    frozen = {level: bank.load(midterm, level)["frozen"] for level in (LEVEL, project)}
    assert base.has_news(midterm)

    said = dtcourse(midterm, "upgrade").output
    assert "would move no mark" in said and "conflict" not in said
    assert not base.has_news(midterm)
    ours = base.shipped()
    theirs = base.read(midterm.root / "solutions")
    assert ours.keys() == theirs.keys()
    edited = {name for name in ours if ours[name] != theirs[name]}
    assert edited == {f"{LEVEL}/exercises.py", f"{LEVEL}/lesson.md", f"{project}/lesson.md"}

    with_old_notebook = graded(midterm, project)["11"]
    assert with_old_notebook["score"] > 0 and not lost(with_old_notebook)
    assert "follows_id" in notebook.read_text() and "Due in week 9." in notebook.read_text()
    shutil.rmtree(midterm.folder("submitted", "11", project))  # the stored total has no project
    dtcourse(midterm, "grade", "1-recognition")
    assert graded(midterm)["15"]["exercises"]["code-entropy"]["mistake"] == "ready-made"
    assert_same_exports(midterm, dtcourse)
    assert "Thursday lab" in midterm.folder("release", LEVEL, f"{LEVEL}.ipynb").read_text()
    assert {level: bank.load(midterm, level)["frozen"] for level in frozen} == frozen


def test_next_year_has_its_edits_and_settings_but_nothing_of_its_term(midterm, dtcourse, tmp_path):
    before = everything(midterm)
    new = Course(tmp_path / "next year")
    assert "dtcourse upgrade" in dtcourse(".", "init", new.root, "--from", midterm.root).output
    assert everything(midterm) == before
    parts = sorted(path.name for path in new.root.iterdir())
    assert parts == ["course.toml", "nbgrader_config.py", "secret.txt", "solutions", "source"]
    assert [path.name for path in new.folder("source").iterdir()] == ["lab"]
    assert migrate(new) is None
    assert new.directory_setting("course_id", "") == "next-year"
    assert not new.settings.due
    assert (new.settings.late.flat_percent, new.settings.limits.timeout) == (10, 12)
    assert "# A date without a time" in (new.root / "course.toml").read_text()
    dtcourse(new, "release", LEVEL)
    numbers = [bank.load(course, LEVEL)["frozen"]["number-surprise"] for course in (new, midterm)]
    assert numbers[0] != numbers[1]


@pytest.mark.slow
def test_stocks_feedback_shows_no_hidden_test(midterm, dtcourse):
    dtcourse(midterm, "status")
    stock(midterm, "autograde", "lab", "--force", "--student", "12")
    stock(midterm, "generate_feedback", "lab", "--student", "12")
    page = BeautifulSoup(
        midterm.folder("feedback", "12", "lab", "lab.html").read_text(), "html.parser"
    )
    assert "AssertionError" in page.text and "double(2)" in page.text
    assert "double(3)" not in page.text


@pytest.mark.slow
def test_stocks_autograde_gives_the_same_marks_before_any_command_of_ours(midterm):
    def automatic_scores():
        with Gradebook(f"sqlite:///{midterm.gradebook}") as book:
            [notebook] = book.find_submission(LEVEL, "15").notebooks
            return {grade.name: grade.auto_score for grade in notebook.grades}

    then = automatic_scores()
    stock(midterm, "autograde", LEVEL, "--force", "--student", "15")
    assert automatic_scores() == then
    assert (then["code-entropy-test"], then["code-gini-test"]) == (0, 3)


def test_its_own_exercises_make_an_exam_with_numbers_that_its_homework_lacks(midterm, dtcourse):
    dtcourse(midterm, "exam", "final", "2/number-entropy", "2/choice-range", "--versions", 3)
    entry = bank.entries(midterm, LEVEL)["number-entropy"]
    used = [sorted(v["numbers"]["counts"]) for v in [*entry["practice"], *entry["variants"]]]
    fresh = bank.entries(midterm, "final")["number-entropy"]["variants"]
    assert [sorted(variant["numbers"]["counts"]) in used for variant in fresh] == [False] * 3
    said = dtcourse(midterm, "exam", "resit", "2/number-entropy", "--versions", 26).output
    assert "sets of numbers to spare" in said
    assert_same_exports(midterm, dtcourse)
