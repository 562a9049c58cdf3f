"""The files, settings and scripts in docs/architecture.md and docs/security.md are real."""

import re
import runpy
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from autograde.course import KEPT
from autograde.model.limits import Limits
from autograde.model.settings import parse

ROOT = Path(__file__).parents[2]
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text("utf-8")
SECURITY = (ROOT / "docs/security.md").read_text("utf-8")
CODE, FOLDER = ARCHITECTURE.split("## The course folder")


def script_named(name):
    return import_module(re.search(rf"`python -m (\w+\.{name})`", ARCHITECTURE)[1])


def test_every_source_file_that_they_name_exists():
    packages = ("autograde", "dtlesson", "dtlib", "solutions")
    files = [path.as_posix() for package in packages for path in (ROOT / package).rglob("*.*")]
    named = re.findall(r"`([\w/]+\.(?:py|js|typ|html))`", CODE + SECURITY)
    assert len(named) > 50
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_the_layers_are_those_that_are_enforced():
    linter = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    [enforced] = [
        contract["layers"] for contract in linter["contracts"] if "containers" in contract
    ]
    table = CODE.split("| Layer | Job |\n|---|---|\n")[1].split("\n\n")[0]
    listed = [re.findall(r"`(\w+)", row.split("|")[1]) for row in table.splitlines()]
    assert listed == [layer.split(" | ") for layer in enforced]


def test_the_folder_table_has_every_fact_and_decision():
    assert [name for name in KEPT if f"`{name}" not in FOLDER] == []


@pytest.mark.slow
def test_the_search_for_hidden_inputs_runs_on_one_function(tmp_path, monkeypatch):
    script = script_named("choose_inputs")
    monkeypatch.setattr(script.chosen, "__file__", str(tmp_path / "chosen.py"))
    script.main(["information_gain"])
    shapes = runpy.run_path(str(tmp_path / "chosen.py"))["SHAPES"]
    assert shapes.keys() == script.chosen.SHAPES.keys()
    assert len(shapes["information_gain"]) == 1


@pytest.mark.slow
def test_the_count_of_wrong_edits_runs_on_one_function(monkeypatch, capsys):
    script = script_named("wrong_edits")
    monkeypatch.setattr(script, "EXERCISES", {"gini": script.EXERCISES["gini"]})
    script.main()
    assert "% of the markings give full marks" in capsys.readouterr().out


def test_the_example_of_a_readable_folder_is_understood():
    [example] = re.findall(r"```toml\n(.*?)```", SECURITY, re.DOTALL)
    assert parse(tomllib.loads(example)).limits.readable == ("/srv/data",)


def test_the_limits_have_the_defaults_that_are_listed():
    listed = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+)", SECURITY, re.MULTILINE))
    numbers = {name: int(number.replace(",", "")) for name, number in listed.items()}
    limits = Limits()
    assert numbers.pop("total_timeout") * limits.timeout == limits.total_seconds
    others = set(limits.__struct_fields__) - {"total_timeout", "readable"}
    assert numbers == {name: getattr(limits, name) for name in others}
