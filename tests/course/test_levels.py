"""What must hold of every level: its keys, its mistakes, its banks, and what students receive."""

import ast
import json
import re
import zipfile
from pathlib import Path
from random import Random
from statistics import mean

import nbclient
import nbformat
import pytest
from notebook_edits import LEVELS, PACK, SWEEP, packed_files, rewrite

from autograde.exercises.level import load
from autograde.publish.notebook import variant_for
from autograde.records import bank
from autograde.simulation import Simulator
from dtlesson.replies import to_practice
from scripts import notebooks

ROOT = Path(__file__).parents[2]


def typed(exercise, variant, mistake=None):
    """The values in the answer cell of a hand exercise."""
    cell = ast.parse(exercise.solved(variant, mistake))
    return {line.targets[0].id: ast.literal_eval(line.value) for line in cell.body}


def by_hand(course, level, kinds=("number", "choice", "tree")):
    entries = bank.load(course, level)["exercises"]
    exercises = load(course, level).exercises.values()
    return [(exercise, entries[exercise.id]) for exercise in exercises if exercise.kind in kinds]


@pytest.mark.parametrize(
    ("ids", "level"),
    [(10, LEVELS[1]), *(pytest.param(50, level, marks=pytest.mark.slow) for level in LEVELS)],
)
def test_for_any_id_the_key_earns_all_and_the_untouched_notebook_nothing(
    level, make_course, dtcourse, graded, ids
):
    course = make_course(level)
    simulator = Simulator(course, level)
    for number in range(ids):
        path = course.folder("submitted", f"k{number}", level, f"{level}.ipynb")
        dtcourse(course, "key", level, "--student", f"k{number}", "--out", path)
        simulator.hand_in(
            f"b{number}",
            simulator.notebook(f"b{number}", "blank") if number else simulator.released,
        )
    found = graded(course, level)
    assert len(found) == 2 * ids
    for student, entry in found.items():
        for name, mark in entry["exercises"].items():
            if student[0] == "b":
                assert (mark["score"], mark["pending"]) == (0, False), (student, name)
            elif name.startswith("written-"):
                assert (mark["score"], mark["pending"]) == (None, True)
            else:
                assert (mark["score"], mark["mistake"]) == (mark["max_score"], None), (
                    student,
                    name,
                )


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
def test_each_known_mistake_is_named_and_loses_marks(level, make_course, graded):
    course = make_course(level)
    simulator, planted = Simulator(course, level), {}
    for name, exercise in simulator.level.graded.items():
        variants = simulator.bank["exercises"][name]["variants"]
        wanted = {
            known["name"] for variant in variants for known in exercise.known_mistakes(variant)
        }
        for number in range(5000):
            variant = variant_for(simulator.bank, name, student := f"{name}-{number}")
            if here := sorted(
                wanted & {known["name"] for known in exercise.known_mistakes(variant)}
            ):
                wanted.remove(here[0])
                planted[student] = name, here[0]
                blank = simulator.notebook(student, "blank")
                simulator.hand_in(student, rewrite(blank, name, exercise.solved(variant, here[0])))
        assert not wanted
    found = graded(course, level)
    for student, (name, mistake) in planted.items():
        mark = found[student]["exercises"][name]
        assert (name, mark["mistake"]) == (name, mistake)
        assert mark["score"] < mark["max_score"]


@pytest.mark.parametrize("level", SWEEP)
def test_in_every_variant_the_key_earns_all_and_no_mistake_does(level, released):
    for exercise, entry in by_hand(released(level), level):
        for variant in entry["variants"]:
            assert exercise.judge(variant, typed(exercise, variant)).score == exercise.points
            rounded = typed(exercise, variant, "no mistake, but each step to three decimals")
            assert exercise.judge(variant, rounded).score == exercise.points
            for known in exercise.known_mistakes(variant):
                mark = exercise.judge(variant, typed(exercise, variant, known["name"]))
                assert (mark.mistake, mark.score < exercise.points) == (known["name"], True)


@pytest.mark.parametrize("level", SWEEP)
def test_practice_is_plentiful_names_mistakes_and_is_not_the_graded_work(level, released):
    for exercise, entry in by_hand(released(level), level):
        assert exercise.kind == "choice" or len(entry["practice"]) > 30
        assert {v["prompt"] for v in entry["practice"]}.isdisjoint(
            v["prompt"] for v in entry["variants"]
        )
        for variant in entry["practice"]:
            names = [step["name"] for step in variant.get("steps", [{"name": "answer"}])]
            right = to_practice(
                variant, dict(zip(names, typed(exercise, variant).values(), strict=True))
            )
            assert "✅" in right.text and "❌" not in right.text
            for known in exercise.known_mistakes(variant) if not exercise.flaw(variant) else []:
                given = dict(
                    zip(names, typed(exercise, variant, known["name"]).values(), strict=True)
                )
                assert known["hint"] in to_practice(variant, given).text


@pytest.mark.parametrize("level", LEVELS)
def test_copying_a_classmate_earns_under_a_quarter(level, released):
    course, random = released(level), Random(1)
    exercises = [e for e, entry in by_hand(course, level, ("number", "tree")) if entry["variants"]]
    released_bank, shares = bank.load(course, level), []
    for _ in range(100):
        source, copier = (str(random.randrange(10**8)) for _ in range(2))
        earned = [
            e.judge(
                variant_for(released_bank, e.id, copier),
                typed(e, variant_for(released_bank, e.id, source)),
            ).score
            for e in exercises
        ]
        shares.append(sum(earned) / sum(e.points for e in exercises))
    print(f"{level}: copying earns {mean(shares):.1%}")
    assert mean(shares) < 0.25


def strings_in(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in strings_in(part)]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize("level", LEVELS)
def test_students_receive_no_answer_hidden_case_secret_or_solution(level, released):
    course = released(level)
    with zipfile.ZipFile(course.folder("release", f"{level}.zip")) as archive:
        files = {
            i.filename.removeprefix(f"{level}/"): archive.read(i).decode()
            for i in archive.infolist()
            if not i.is_dir()
        }
    assert {name.partition("/")[0] for name in files} == {
        f"{level}.ipynb",
        f"{level}.json",
        "START-HERE.md",
        "dtlesson",
        "dtlib",
    }
    packed = packed_files(json.loads(files[f"{level}.ipynb"]))
    # The cell carries nothing but these same files, so what follows searches it too.
    assert {n.removeprefix("dtlesson/packed/"): data.decode() for n, data in packed.items()} == {
        name: text for name, text in files.items() if not name.endswith((".ipynb", "HERE.md"))
    }
    assert not any(course.secret in text or "HIDDEN TESTS" in text for text in files.values())
    data = json.loads(files[f"{level}.json"])
    cells = json.loads(files[f"{level}.ipynb"])["cells"]
    words = "\n".join([*strings_in(data), *("".join(cell["source"]) for cell in cells)])
    for name, entry in bank.load(course, level)["exercises"].items():
        practised = [[step["value"] for step in v.get("steps", [])] for v in entry["practice"]]
        for variant, public in zip(
            entry["variants"], data["exercises"][name]["variants"], strict=True
        ):
            assert set(public) <= {"prompt", "numbers", "steps", "examples", "ready_made"}
            assert all(
                set(step) <= {"label", "options", "by_hand", "limits"}
                for step in public.get("steps", [])
            )
            limits = [step.get("limits") for step in public.get("steps", [])]
            first = data["exercises"][name]["variants"][0]
            assert limits == [step.get("limits") for step in first.get("steps", [])]  # so no clue
            assert entry["kind"] not in ("choice", "code") or "numbers" not in public
            assert entry["kind"] == "choice" or variant["working"] not in words
            assert (
                entry["kind"] != "number"
                or [step["value"] for step in variant["steps"]] not in practised
            )
            examples = [example["arguments"] for example in variant.get("examples", [])]
            assert not [
                c
                for c in variant.get("cases", [])
                if c in examples or json.dumps(c) in files[f"{level}.json"]
            ]
            returns = re.findall(r"return .{25,}", variant.get("solution", ""))
            assert not [line for line in returns if line in words]


ONLY_STUDENT_PACKAGES = """
import sys
sys.modules.update(dict.fromkeys(["autograde", "solutions", "nbgrader", "jupytext"]))
"""


@pytest.mark.parametrize("level", SWEEP)
def test_the_untouched_zip_runs_top_to_bottom_with_kind_words(
    level, released, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    zipfile.ZipFile(released(level).folder("release", f"{level}.zip")).extractall(tmp_path)
    notebook = nbformat.read(tmp_path / level / f"{level}.ipynb", 4)
    rewrite(notebook, "student-id", 'STUDENT_ID = "s01"')
    notebook.cells.insert(0, nbformat.v4.new_code_cell(ONLY_STUDENT_PACKAGES))
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "import dtlesson\n"
            f"assert all(m.__file__.startswith({str(tmp_path)!r}) for m in (dtlib, dtlesson))"
        )
    )
    nbclient.execute(notebook, cwd=str(tmp_path / level))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    said = "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
    assert "No answer yet" in said and "Still to do" in said and "✋" not in said


@pytest.mark.parametrize("level", LEVELS)
def test_the_committed_notebooks_have_not_drifted(level, released):
    def sources(notebook):
        return [(cell["id"], PACK.sub("", "".join(cell["source"]))) for cell in notebook["cells"]]

    def unpacked(notebook):
        files = packed_files(notebook)
        data = files.pop(f"dtlesson/packed/{level}.json")
        return files, data

    def nearly(text):  # the last digits of a logarithm differ between systems
        return pytest.approx(float(text))

    course, advice = released(level), "run `make notebooks`"
    for folder, fresh in [
        (ROOT / "notebooks", notebooks.student_notebook(course, level)),
        (ROOT / "solutions" / level, notebooks.key_notebook(course, level)),
    ]:
        committed = json.loads((folder / f"{level}.ipynb").read_bytes())
        assert sources(committed) == sources(fresh), advice
        (files, data), (fresh_files, fresh_data) = unpacked(committed), unpacked(fresh)
        assert [
            name for name in files | fresh_files if files.get(name) != fresh_files.get(name)
        ] == [], advice
        assert bool(json.loads(data, parse_float=nearly) == json.loads(fresh_data)), advice
    assert {path.suffix for path in (ROOT / "notebooks").glob("[!.]*")} == {".ipynb"}, advice
