"""Code that may be right with the student's pandas or numpy is held, and no other."""

import numpy as np
import pandas as pd
import pytest
from marking.class_runs import held, results_of
from marking.plain_lab import LAB, release_lab, solved_lab
from notebook_edits import LEVEL, cell_of, edit, rewrite

from autograde.marking import changes, libraries, whole_class
from autograde.marking.other_version import OtherVersion
from autograde.model.container import Container
from autograde.simulation import Simulator

with_pandas_3 = pytest.mark.skipif(hasattr(pd, "value_counts"), reason="it needs pandas 3")
COLAB = {"pandas": "2.2.3", "numpy": "2.1.3"}
HERE = {"pandas": pd.__version__, "numpy": np.__version__}
REMOVED = "p = pd.value_counts(labels) / len(labels); return 1 - (p**2).sum()"
SHARES = "p = pd.Series(labels).value_counts(normalize=True); "
POSITIONS = SHARES + "return 1 - sum(p[i] ** 2 for i in range(len(p)))"
SILENT = SHARES + "return 1 - (p**2).sum() if pd.Series(['a']).dtype == object else 0"
IN_PLACE = SHARES + "p = p.values; p **= 2; return 1 - p.sum()"
CHAINED = SHARES + "d = p.to_frame('p'); d['p'][:] = p**2; return 1 - d['p'].sum()"
GROUPED = (
    "d = pd.DataFrame({'y': list(labels), 'x': 0}); "
    "return 1 - d.groupby('y').apply(lambda g: (len(g['y']) / len(d)) ** 2).sum()"
)
LONG_ONES = SHARES + "return 1 - (p**2).sum() if len(labels) < 15 else p.nothing"


def with_gini(simulator, student, body, versions=None, passed=True):
    source = f"import pandas as pd\ndef gini(labels):\n    {body}"
    notebook = rewrite(simulator.notebook(student), "code-gini", source)
    if versions:
        exercise = "code-entropy" if passed is None else "code-gini"
        stamp = {"exercise": exercise, "libraries": versions, "passed": passed}
        output = {"output_type": "display_data", "metadata": {"text/markdown": {"dtcourse": stamp}}}
        cell_of(notebook, "code-gini-test")["outputs"] = [output]
    return notebook


@with_pandas_3
def test_only_what_a_version_may_explain_is_held(course, dtcourse):
    doubtful = {
        "removed": (REMOVED, COLAB),
        "removed-cleared": (REMOVED,),
        "positions": (POSITIONS, COLAB, False),
        "positions-cleared": (POSITIONS,),
        "silent": (SILENT, COLAB),
        "silent-unchecked": (SILENT, COLAB, None),
        "in-place-cleared": (IN_PLACE,),
        "chained-cleared": (CHAINED,),
        "grouped-cleared": (GROUPED,),
        "newer": ("return pd.gini_of_tomorrow(labels)", HERE | {"pandas": "9.0.0"}),
    }
    final = {
        "removed-there-too": (REMOVED, HERE, False),
        "positions-there-too": (POSITIONS, HERE, False),
        "misspelt": ("return pd.valeu_counts(labels)", COLAB, False),
        "wrong": ("return 0.5", COLAB, False),
        "wrong-cleared": ("return 0.5",),
        "wrong-unchecked": ("return 0.5", HERE, None),
        "chained-there-too": (CHAINED, HERE, None),
        "hidden-inputs": (LONG_ONES, COLAB),
        "odd-stamp": ("return 0.5", {"pandas": ["<b>"]}),
    }
    simulator = Simulator(course, LEVEL)
    work = {name: with_gini(simulator, name, *case) for name, case in (doubtful | final).items()}
    results = results_of(course, dtcourse, LEVEL, work)
    expected = {name: {"code-gini": "other-version"} if name in doubtful else {} for name in work}
    assert {name: held(result) for name, result in results.items()} == expected
    assert not any(result.marks["code-gini"].is_full for result in results.values())
    said = dtcourse(course, "grade", LEVEL).output
    assert f"ran with pandas 2.2.3, and was graded with pandas {pd.__version__}" in said


@with_pandas_3
def test_a_plain_assignment_is_held_for_a_removed_name(tmp_path, dtcourse):
    course = release_lab(tmp_path, dtcourse)
    total = "import pandas as pd\ntotal = pd.{}(pd.Series(range(55))).sum()"
    work = {n: solved_lab(course, total=total.format(n)) for n in ("value_counts", "valeu_counts")}
    results = results_of(course, dtcourse, LAB, work)
    assert held(results["value_counts"]) == {"total-check": "other-version"}
    assert held(results["valeu_counts"]) == {}


def test_a_name_that_is_newer_than_the_grader_is_explained():
    error = "AttributeError: module 'pandas' has no attribute 'col'"
    assert "pandas added in 3.0" in OtherVersion([], COLAB).explain(error)
    assert not OtherVersion([], {"pandas": "3.0.0"}).explain(error)


def test_other_versions_mark_again_what_lost_marks_and_are_named(course, dtcourse, monkeypatch):
    simulator = Simulator(course, LEVEL)
    work = {"right": simulator.notebook("right"), "wrong": with_gini(simulator, "wrong", REMOVED)}
    work["held"] = with_gini(simulator, "held", "return 0.5", COLAB)
    results_of(course, dtcourse, LEVEL, work)
    before = libraries.installed()
    monkeypatch.setattr(libraries, "installed", lambda: before | COLAB)
    said = " ".join(dtcourse(course, "grade", LEVEL).output.split())
    assert "marked 2, unchanged 1" in said and f"pandas {pd.__version__} → 2.2.3" in said
    assert "marked 0, unchanged 3" in dtcourse(course, "grade", LEVEL).output
    for module in (changes, whole_class):
        monkeypatch.setattr(module, "__version__", "99")
    edit(course.root / "solutions" / LEVEL / "exercises.py", "points=3", "points=4")
    assert "Key or limits changed, New dtcourse" in dtcourse(course, "grade", LEVEL).output


def test_changing_back_takes_no_settled_mark_away(course, dtcourse, monkeypatch, tmp_path):
    """A readable file stands in for the library, so that the code works only while it is there."""
    (library := tmp_path / "library").mkdir()
    (course.root / "course.toml").write_text(f"[limits]\nreadable = [{str(library)!r}]\n")
    works = f"__import__('os').listdir({str(library)!r})"
    body = f"{SHARES}return 1 - (p**2).sum() if {works} else 0"
    simulator = Simulator(course, LEVEL)
    work = {"held": with_gini(simulator, "held", body, COLAB)}
    work["cleared"] = with_gini(simulator, "cleared", body)
    for notebook in work.values():
        rewrite(notebook, "number-gini", "")

    def ginis():
        marks = [r.marks["code-gini"] for r in results_of(course, dtcourse, LEVEL, {}).values()]
        return [mark.cause or mark.score for mark in marks]

    results_of(course, dtcourse, LEVEL, work)
    assert ginis() == [0, "other-version"]
    (library / "old").touch()
    with monkeypatch.context() as patch:
        patch.setattr(libraries, "installed", lambda: COLAB)
        assert ginis() == [3, 3]
    (library / "old").unlink()
    assert ginis() == [3, 3]


def test_a_container_has_the_versions_that_the_course_asks_for():
    image = libraries.in_image(Container(packages=("pandas==1.5.3", "seaborn")))
    assert libraries.changes(libraries.installed(), image) == [f"pandas {pd.__version__} → 1.5.3"]
