"""An instructor edits their own copy of the course."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from notebook_edits import LEVEL, edit, rewrite

from autograde.cli import main
from autograde.publish.notebook import variant_for
from autograde.records import bank
from autograde.simulation import Simulator

GUIDE = (Path(__file__).parents[2] / "docs/authors.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


def add(course, code):
    exercises, lesson = (
        course.root / "solutions" / LEVEL / n for n in ("exercises.py", "lesson.md")
    )
    exercises.write_text(f"{exercises.read_text()}\n{code}")
    names = re.findall(r'\(\s*"((?:number|choice|tree|code|written)-[a-z-]+)"', code)
    edit(
        lesson, "{{ finish }}", "".join(f"{{{{ {name} }}}}\n\n" for name in names) + "{{ finish }}"
    )
    return names


def test_the_guides_exercises_are_released_and_marked(course, dtcourse, graded):
    assert len(EXAMPLES[0].splitlines()) < 20
    names = add(course, "\n".join(EXAMPLES))
    dtcourse(course, "release", LEVEL)
    simulator, first = Simulator(course, LEVEL), names[0]
    exercise, entry = simulator.level.graded[first], simulator.bank["exercises"][first]
    assert len(entry["variants"]) >= 30 and len(exercise.mistakes) == 2
    simulator.hand_in("right", simulator.notebook("right"))
    for name in (mistake.name for mistake in exercise.mistakes):
        wrong = exercise.solved(variant_for(simulator.bank, first, name), name)
        simulator.hand_in(name, rewrite(simulator.notebook(name), first, wrong))
    found = graded(course)
    right = found.pop("right")["exercises"]
    assert len(names) == 7
    assert all(
        right[name]["score"] == right[name]["max_score"] or right[name]["pending"] for name in names
    )
    assert all(entry["exercises"][first]["mistake"] == name for name, entry in found.items())


def number(**changes):
    parts = {
        "points": 1,
        "prompt": '"{x}"',
        "draw": 'lambda r: {"x": r.randint(1, 999)}',
        "answer": "lambda x: x / 7",
    }
    arguments = ", ".join(f"{name}={value}" for name, value in (parts | changes).items())
    return f'from autograde.exercises import *\nnew = Number("number-new", {arguments})'


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            number(draw='lambda r: {"x": r.randint(1, 40)}'),
            "Too few variants of number-new survive: 9 graded",
        ),
        (
            number(mistakes='[Mistake("tiny", "", lambda x: x / 7 + 0.001)]'),
            "tiny is too close to the answer",
        ),
        (number(answer="lambda x: x / 0"), r"ZeroDivisionError.*exercises.py, line \d+"),
        (number(answer="lambda y: y"), "number-new fails on .*'y'"),
        (number(draw=None), "draw= or numbers_of="),
        (number(points=-1), "negative points"),
        (number() + "\n" + number().replace("new =", "twin ="), "two exercises have the id"),
        (number().replace('"number-new"', '"choice-new"'), "should look like 'number-"),
        ("def broken(:", "SyntaxError.*exercises.py"),
        (
            "import dataclasses\ndef gini(labels):\n    return 0.5\ncode_gini = dataclasses.replace(code_gini, solution=gini)",
            "The key fails its own test: code-gini earns 0 of 3",
        ),
        (
            "import dataclasses\nfor n, e in list(globals().items()):\n    if getattr(e, 'id', '') == 'number-entropy': globals()[n] = dataclasses.replace(e, prompt=lambda gone: '')\ndel e",
            "number-entropy fails",
        ),
    ],
)
def test_release_says_what_is_wrong_and_changes_nothing(course, dtcourse, code, words):
    before = course.folder("release", f"{LEVEL}.zip").read_bytes(), bank.load(course, LEVEL)
    add(course, code.replace('twin = Number("number', 'twin = Number("" "number'))
    assert re.search(words, dtcourse(course, "release", LEVEL, fails=True).output, re.DOTALL)
    assert (
        course.folder("release", f"{LEVEL}.zip").read_bytes(),
        bank.load(course, LEVEL),
    ) == before


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{{ finish }}", "{{ number-nowhere }}", "does not declare"),
        ("{{ finish }}", "{{ code-gini }}", "twice"),
        ("{{ start }}", "", "start"),
        ("{{ finish }}", "```python\nundefined_name\n```", "NameError"),
    ],
)
def test_a_fault_in_the_lesson_is_named(course, dtcourse, old, new, words):
    edit(course.root / "solutions" / LEVEL / "lesson.md", old, new)
    assert words in dtcourse(course, "release", LEVEL, fails=True).output


def test_rewording_reaches_students_and_only_redraw_changes_numbers(course, dtcourse):
    before = bank.load(course, LEVEL)["frozen"]
    edit(course.root / "solutions" / LEVEL / "lesson.md", "{{ choice-gini }}", "Grüße, class!")
    (course.root / "secret.txt").write_text("another")
    assert "choice-gini is not in lesson.md" in dtcourse(course, "release", LEVEL).output
    assert "Grüße, class!" in course.folder("release", LEVEL, f"{LEVEL}.ipynb").read_text()
    assert bank.load(course, LEVEL)["frozen"] == before
    dtcourse(course, "release", LEVEL, "--redraw")
    assert bank.load(course, LEVEL)["frozen"]["number-entropy"] != before["number-entropy"]


def test_an_edit_to_the_generated_notebook_is_neither_ignored_nor_lost(course, dtcourse):
    edit(course.folder("source", LEVEL, f"{LEVEL}.ipynb"), "Before you start", "My own words")
    assert "does not decide marks" in dtcourse(course, "grade", LEVEL, fails=True).output
    assert "were moved to" in dtcourse(course, "release", LEVEL).output
    [kept] = course.root.glob(f"edited-source-*/{LEVEL}/{LEVEL}.ipynb")
    assert "My own words" in kept.read_text()
    dtcourse(course, "grade", LEVEL)


def test_init_makes_a_private_secret_and_never_overwrites(tmp_path, dtcourse):
    (tmp_path / "class.csv").write_text("id\n007\n")
    (tmp_path / "empty.csv").write_text("")
    dtcourse(tmp_path, "init", tmp_path / "a", "--roster", tmp_path / "empty.csv", fails=True)
    for name in "ab":
        dtcourse(tmp_path, "init", tmp_path / name, "--roster", tmp_path / "class.csv")
    secret = tmp_path / "a/secret.txt"
    assert secret.read_text() != (tmp_path / "b/secret.txt").read_text()
    assert secret.stat().st_mode & 0o077 == 0
    assert json.loads((tmp_path / "a/roster.json").read_text())[0]["id"] == "007"
    assert "already has" in dtcourse(tmp_path, "init", tmp_path / "a", fails=True).output
    assert "already has" in dtcourse(tmp_path, "demo", tmp_path / "a", fails=True).output


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("course.toml", "format = 3", "Upgrade dtcourse"),
        ("course.toml", "title = unquoted", "cannot be read"),
        ("course.toml", "[limits]\ntimout = 5", "timout"),
        ("course.toml", "[limits]\ntimeout = '5'", "positive number"),
        ("course.toml", "[limits]\nreadable = '/usr'", "a list of folders"),
        ("nbgrader_config.py", "1 / 0", "ZeroDivisionError"),
        ("gradebook.db", "not a database", "backup"),
        (f"bank/{LEVEL}.json", "{", "backup"),
    ],
)
def test_a_damaged_course_folder_is_explained(course, dtcourse, file, text, words):
    (course.root / file).write_text(text)
    assert words in dtcourse(course, "grade", LEVEL, fails=True).output


def test_a_wrong_level_or_folder_is_explained(course, dtcourse, tmp_path):
    assert "2-application" in dtcourse(course, "grade", "7", fails=True).output
    assert "dtcourse release 3-analysis" in dtcourse(course, "grade", "3", fails=True).output
    assert "released" in CliRunner().invoke(main, ["status", "--course", str(course.root)]).output
    assert "dtcourse init" in dtcourse(tmp_path / "nowhere", "grade", "2", fails=True).output
