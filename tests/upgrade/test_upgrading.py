"""`upgrade` and `init --from`, with one small level standing for the lessons that we ship."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from notebook_edits import edit
from small_course import everything, write_level

from autograde.course import Course
from autograde.exercises.level import load
from autograde.publish.start import create
from autograde.publish.upgrade import base, upgrading
from autograde.records import bank, moves
from autograde.sandbox import backends
from autograde.sandbox.shared import seccomp
from autograde.simulation import Simulator

EXERCISES = """
    from autograde.exercises import Number

    def draw(random):
        return {"x": random.randint(9, 999)}

    half = Number("number-half", points=2, prompt="Halve {x}.", variants=30, draw=draw,
                  answer=lambda x: x / 2)
    twice = Number("number-twice", points=1, prompt="Double {x}.", variants=30, draw=draw,
                   answer=lambda x: x * 2)
"""
THIRD = (
    'third = Number("number-third", points=1, prompt="{x}/3", draw=draw, answer=lambda x: x / 3)'
)
LESSON = "small/lesson.md"
CODE = "small/exercises.py"


@pytest.fixture(scope="module")
def original(tmp_path_factory, dtcourse):
    """What we ship, and a course made from it in which the simulated s1 has 3 of 3."""
    root = tmp_path_factory.mktemp("upgrade")
    (root / "solutions").mkdir()
    write_level(Course(root), "small", EXERCISES)
    for name in ("start-here.md", "flashcards.md"):
        shutil.copy(base.SHIPPED / name, root / "solutions")
    course = Course(root / "course")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(base, "SHIPPED", root / "solutions")
        create(course.root)
    dtcourse(course, "release", "small")
    simulator = Simulator(course, "small")
    simulator.hand_in("s1", simulator.notebook("s1"))
    dtcourse(course, "grade", "small")
    return root


@pytest.fixture
def ours(original, tmp_path, monkeypatch):
    monkeypatch.setattr(base, "SHIPPED", shutil.copytree(original / "solutions", tmp_path / "ours"))
    return base.SHIPPED


@pytest.fixture
def taught(original, ours, tmp_path):
    return Course(shutil.copytree(original / "course", tmp_path / "course"))


@pytest.fixture
def untaught(ours, tmp_path):
    """Its level has no lesson, so that an upgrade has nothing to release and is quick."""
    (ours / LESSON).rename(ours / "small/notes.md")
    create(tmp_path / "new")
    edit(ours / "small/notes.md", "# Small", "# Mended")
    return Course(tmp_path / "new")


def own(course, name="small/notes.md"):
    return course.root / "solutions" / name


def points(course):
    return {name: exercise.points for name, exercise in load(course, "small").graded.items()}


def test_it_says_whose_marks_would_move_and_a_dry_run_changes_nothing(taught, ours, dtcourse):
    assert not base.has_news(taught)
    for step in ("source", "release", "autograded"):  # paths that a copy must not follow
        with (taught.root / "nbgrader_config.py").open("a") as config:
            config.write(f"c.CourseDirectory.{step}_directory = {str(taught.root / step)!r}\n")
    edit(ours / CODE, "x / 2", "x / 2 + 1")
    edit(ours / CODE, "(9, 999)", "(1000, 9999)")
    before = everything(taught)
    said = " ".join(dtcourse(taught, "upgrade", "--dry-run").output.split())
    assert "small s1 3 1 number-half 2 → 0" in said
    assert everything(taught) == before
    assert base.has_news(taught)


def test_the_manuals_commands_and_its_conflict(taught, ours, dtcourse, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/upgrading.md").read_text("utf-8")
    [conflict] = re.findall(r"```text\n(.*?)```", manual, re.S)
    _, yours, _, theirs, _ = conflict.splitlines()
    course = Course(taught.root.rename(tmp_path / "this-year"))
    edit(own(course, LESSON), "# Small", f"# Small\n\n{yours}")
    edit(ours / LESSON, "# Small", f"# Small\n\n{theirs}")
    edit(ours / CODE, "x / 2", "x / 2 + 1")
    monkeypatch.chdir(course.root)
    for line in re.findall(r"^\$ (.*)", manual, re.M):
        program, *words = line.replace("2-application", "small").split()
        if program == "cd":
            monkeypatch.chdir(*words)
            continue
        if words[0] == "init":
            monkeypatch.chdir(tmp_path)
        dtcourse(".", *words)
        if words[0] == "grade":
            assert conflict in Path("upgrades/conflicts/1", LESSON).read_text()
            assert "s1,,graded,1,3" in dtcourse(".", "export", "small").stdout
    assert "x / 2 + 1" not in own(course, CODE).read_text()
    next_year = Course(tmp_path / "next-year")
    assert "x / 2 + 1" in own(next_year, CODE).read_text()
    assert yours in own(next_year, LESSON).read_text()


def test_a_released_level_gains_no_exercise_until_next_year(
    taught, ours, dtcourse, graded, tmp_path
):
    edit(ours / CODE, "half = ", f"{THIRD}\nhalf = ")
    edit(ours / LESSON, "{{ finish }}", "{{ number-third }}\n\n{{ finish }}")
    edit(ours / LESSON, "# Small", "# Mended")
    frozen = bank.load(taught, "small")["frozen"]
    assert "number-third would be added" in dtcourse(taught, "upgrade").output
    assert "# Mended" in own(taught, LESSON).read_text() and not base.has_news(taught)
    assert graded(taught, "small")["s1"]["max_score"] == 3
    assert bank.load(taught, "small")["frozen"] == frozen
    new = Course(tmp_path / "next")
    dtcourse(".", "init", new.root, "--from", taught.root)
    assert base.has_news(new) and new.secret != taught.secret
    dtcourse(new, "upgrade")
    assert "number-third" in points(new)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (CODE, "points=2", "points=5", "number-half would go from 2 to 5 points"),
        (LESSON, "{{ number-twice }}", "", "number-twice would be dropped"),
        (CODE, "points=1,", "points=1, numbers_of=half,", "number-twice would get other numbers"),
    ],
)
def test_a_released_level_keeps_its_exercises_and_points(
    taught, ours, dtcourse, name, old, new, said
):
    edit(ours / name, old, new)
    before = base.read(taught.root / "solutions")
    assert said in dtcourse(taught, "upgrade").output
    assert base.read(taught.root / "solutions") == before


def test_if_a_merged_level_fails_nothing_changes_and_keep_gets_past_it(taught, ours, dtcourse):
    edit(own(taught, LESSON), "# Small", "# Small\n\n```python\nshown = 1\n```")
    edit(ours / LESSON, "print('a figure')", "assert 'shown' not in globals()")
    (ours / "small/new.py").write_text("")
    before = everything(taught)
    said = dtcourse(taught, "upgrade", fails=True).output
    assert "small does not release" in said and ".upgrading" not in said
    assert everything(taught) == before
    assert "added     small/new.py" in dtcourse(taught, "upgrade", "--keep", LESSON).output
    assert own(taught, LESSON).read_bytes() == before[own(taught, LESSON)]


def test_student_code_is_not_run_unconfined_unasked(taught, ours, dtcourse, monkeypatch):
    monkeypatch.setattr(backends, "confining", lambda: backends.LOCAL)
    monkeypatch.setattr(seccomp, "obstacle", lambda: "It needs Linux.")
    edit(ours / LESSON, "# Small", "# Mended")
    assert "--no-sandbox" in dtcourse(taught, "upgrade", fails=True).output
    assert "would move no mark" in dtcourse(taught, "upgrade", "--no-sandbox").output


def test_twice_in_a_row_and_again_after_an_undo(untaught, dtcourse):
    assert "no upgrade to undo" in dtcourse(untaught, "upgrade", "--undo", fails=True).output
    dtcourse(untaught, "upgrade")
    after = everything(untaught)
    assert "nothing to take" in dtcourse(untaught, "upgrade").output
    assert everything(untaught) == after
    edit(own(untaught), "a figure", "my figure")
    dtcourse(untaught, "upgrade", "--undo")
    assert "# Small" in own(untaught).read_text() and "my figure" in own(untaught).read_text()
    assert base.has_news(untaught)
    dtcourse(untaught, "upgrade")
    assert "# Mended" in own(untaught).read_text() and "my figure" in own(untaught).read_text()


def test_an_undo_is_whole(untaught, dtcourse):
    dtcourse(untaught, "upgrade")
    after = everything(untaught)
    said = dtcourse(untaught, "upgrade", "--undo", "--keep", "small", fails=True).output
    assert "whole upgrade" in said and everything(untaught) == after


@pytest.mark.parametrize("name", [LESSON, "start-here.md"])
def test_conflict_markers_never_reach_students(taught, dtcourse, name):
    path = own(taught, name)
    lines = path.read_text().splitlines()
    markers = ["<<<<<<< yours", "Mine.", "=======", "Ours.", ">>>>>>> dtcourse"]
    path.write_text("\n".join([*lines, *markers]))
    said = dtcourse(taught, "release", "small", fails=True).output
    assert f"solutions/{name}, line {len(lines) + 1}" in said


def test_an_undo_keeps_a_later_edit_of_the_same_line(untaught, dtcourse):
    dtcourse(untaught, "upgrade")
    edit(own(untaught), "# Mended", "# Mine")
    assert "conflict" in dtcourse(untaught, "upgrade", "--undo").output
    assert "# Mine" in own(untaught).read_text()


def test_a_conflict_is_listed_until_it_is_settled(untaught, ours, dtcourse, tmp_path):
    edit(own(untaught), "# Small", "# Mine")
    dtcourse(untaught, "upgrade")
    edit(ours / "small/notes.md", "a figure", "a chart")
    assert "upgrades/conflicts/1/small/notes.md" in dtcourse(untaught, "upgrade").output
    assert "# Mine" in own(untaught).read_text() and "a chart" in own(untaught).read_text()
    assert "notes.md" in dtcourse(".", "init", tmp_path / "next", "--from", untaught.root).output
    conflict = untaught.root / "upgrades/conflicts/1/small/notes.md"
    assert "# Mended" in conflict.read_text() and base.notices(untaught)
    conflict.unlink()
    assert not base.notices(untaught)


@pytest.mark.parametrize("renames", range(5))
def test_a_killed_upgrade_is_finished_by_the_next_command(untaught, dtcourse, monkeypatch, renames):
    rename = Path.rename
    left = iter(range(renames))

    def dying(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", dying)
        dtcourse(untaught, "upgrade", fails=True)
    assert "nothing to take" in dtcourse(untaught, "upgrade").output
    assert "# Mended" in own(untaught).read_text()
    assert not (untaught.root / moves.STAGING).exists()
    dtcourse(untaught, "upgrade", "--undo")
    assert "# Small" in own(untaught).read_text()


def test_of_two_at_once_one_finds_nothing_to_take(untaught):
    with ThreadPoolExecutor(2) as pool:
        outcomes = pool.map(
            upgrading.upgrade, [untaught] * 2, [upgrading.Options(backends.LOCAL)] * 2
        )
    said = sorted(outcome.lines for outcome in outcomes)
    assert said == [["There is nothing to take."], ["updated   small/notes.md"]]


def test_an_edit_made_during_the_trial_is_not_lost(untaught, dtcourse, monkeypatch):
    try_out = upgrading.try_out

    def with_an_edit(*arguments):
        edit(own(untaught), "a figure", "my figure")
        return try_out(*arguments)

    monkeypatch.setattr(upgrading, "try_out", with_an_edit)
    assert "edited meanwhile" in dtcourse(untaught, "upgrade", fails=True).output
    assert "my figure" in own(untaught).read_text()


def test_an_older_dtcourse_does_not_take_newer_lessons_away(untaught, dtcourse, monkeypatch):
    monkeypatch.setattr("autograde.__version__", "0.1.5")
    assert not base.has_news(untaught)
    assert "Install that version" in dtcourse(untaught, "upgrade", fails=True).output


def test_next_year_shares_no_gradebook_with_this_one(untaught, dtcourse, tmp_path):
    with (untaught.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.CourseDirectory.db_url = 'sqlite:///{untaught.gradebook}'\n")
        config.write("c.CourseDirectory.ignore = ['*.log']\n")
    new = Course(tmp_path / "next")
    dtcourse(".", "init", new.root, "--from", untaught.root)
    assert new.gradebook.parent == new.root
    assert new.directory_setting("ignore", []) == ["*.log"]


def test_next_year_needs_a_course_and_a_place_outside_it(untaught, dtcourse, tmp_path):
    said = dtcourse(".", "init", tmp_path / "next", "--from", tmp_path / "no", fails=True).output
    assert "not a course folder" in said
    inside = untaught.root / "next"
    assert "outside" in dtcourse(".", "init", inside, "--from", untaught.root, fails=True).output
    assert not inside.exists() and not (tmp_path / "next").exists()


def test_an_exam_keeps_its_numbers_and_its_moves_are_shown(dtcourse, taught, ours):
    dtcourse(taught, "exam", "final", "small/number-twice", "--versions", 1)
    [variant] = bank.entries(taught, "final")["number-twice"]["variants"]
    typed = taught.root / "typed.csv"
    typed.write_text(f"student,number-twice.answer\ns1,{3 * variant['numbers']['x']}\n")
    dtcourse(taught, "marks", "final", typed)
    edit(ours / CODE, "x * 2", "x * 3")
    assert "number-twice 0 → 1" in dtcourse(taught, "upgrade").output
    dtcourse(taught, "grade", "final")
    [after] = bank.entries(taught, "final")["number-twice"]["variants"]
    assert after["numbers"] == variant["numbers"]
    assert "s1,,graded,1,1" in dtcourse(taught, "export", "final").stdout
