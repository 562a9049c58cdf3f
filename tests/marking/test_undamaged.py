"""What an editor does to every notebook is no damage, and our own failures are no one's mark."""

import errno
import shutil

import pytest
from marking.class_runs import results_of
from marking.plain_lab import (
    LAB,
    as_files,
    as_saved_by_colab,
    lab_cells,
    release_lab,
    released_lab,
    solved_lab,
    tracked,
)
from notebook_edits import LEVEL, hand_in, new_cell, rewrite

from autograde.intake.repair.template import templates
from autograde.model.errors import CourseError
from autograde.records import gradebook
from autograde.simulation import Simulator

COLAB_BADGE = '<a href="https://colab.research.google.com/github/a/b.ipynb"><img src="b.svg"/></a>'
DEEPNOTE_FOOTER = (
    "<a style='display:flex;' href='https://deepnote.com?utm_source=created-in-deepnote-cell'>\n"
    "<img alt='Created in deepnote.com' src='data:image/svg+xml;base64,PD94' > </img>\n"
    "Created in <span>Deepnote</span></a>"
)


def colab(notebook):
    saved = as_saved_by_colab(notebook)
    saved["cells"].insert(0, new_cell(COLAB_BADGE, "markdown"))
    return saved


def vs_code(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "python3", "display_name": ".venv"}
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace("\n", "\r\n").splitlines(keepends=True)
        cell["metadata"]["vscode"] = {"languageId": "python"}
    return notebook


def classic(notebook):
    for cell in notebook["cells"]:
        del cell["id"]
    return notebook | {"nbformat_minor": 4}


def kaggle(notebook):
    notebook["metadata"] = {"kaggle": {"accelerator": "none"}, "kernelspec": {"name": "python3"}}
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        cell["metadata"]["trusted"] = True
    return classic(notebook)


def deepnote(notebook):
    for cell in notebook["cells"]:
        cell["metadata"]["deepnote_cell_type"] = cell["cell_type"]
    saved = classic(notebook) | {"metadata": {"deepnote_notebook_id": "1"}, "nbformat_minor": 0}
    saved["cells"].append(new_cell(DEEPNOTE_FOOTER, "markdown"))
    return saved


def conda(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "conda-base-py", "display_name": "Python [conda]"}
    return notebook


EDITORS = [colab, vs_code, classic, kaggle, deepnote, conda]


def listed(results):
    return {name: (r.repairs, r.flags, r.pending) for name, r in results.items()}


def test_a_level_saved_by_any_editor_has_nothing_listed(course, dtcourse):
    simulator = Simulator(course, LEVEL)
    stub = simulator.level.graded["code-gini"].stub()
    work = {
        save.__name__: save(rewrite(simulator.notebook(save.__name__), "code-gini", stub))
        for save in EDITORS
    }
    results = results_of(course, dtcourse, LEVEL, work)
    assert listed(results) == dict.fromkeys(work, ([], {}, False))
    assert len({result.score for result in results.values()}) == 1


def test_a_plain_assignment_and_its_notebook_of_locked_cells_have_nothing_listed(
    tmp_path, dtcourse
):
    course = release_lab(tmp_path, dtcourse, lab=lab_cells(), intro=[tracked("demo", "print(1)")])
    work = {
        save.__name__: as_files(save(solved_lab(course)))
        | as_files(save(released_lab(course, "intro")), "intro")
        for save in EDITORS
    }
    work["without-intro"] = solved_lab(course)
    only_intro = {"only-intro": as_files(released_lab(course, "intro"), "intro")}
    results = results_of(course, dtcourse, LAB, work | only_intro)
    assert results.pop("only-intro").status == "unreadable"
    assert listed(results) == dict.fromkeys(work, ([], {}, False))
    assert {result.score for result in results.values()} == {3}


@pytest.mark.parametrize("step", ["source", "release"])
@pytest.mark.parametrize("text", ['{"cells": [', "[]"])
def test_a_damaged_notebook_of_the_course_is_named(course, step, text):
    course.folder(step, LEVEL, f"{LEVEL}.ipynb").write_text(text)
    with pytest.raises(CourseError, match=f"{step}.*cut off or damaged.*dtcourse release"):
        templates(course, LEVEL)


def test_a_full_disk_stops_grading_and_is_no_ones_status(course, dtcourse, graded, monkeypatch):
    simulator = Simulator(course, LEVEL)
    for student in ("s1", "odd"):
        hand_in(course, student, as_files(simulator.notebook(student), LEVEL) | {"a.csv": b"1"})
    copy_file = shutil.copyfile

    def full(source, target):
        if "autograded" in target.parts:
            raise OSError(errno.ENOSPC, "No space left on device", str(source))
        return copy_file(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", full)
        assert "No space left" in dtcourse(course, "grade", LEVEL, fails=True).output
    assert {result.status for result in gradebook.results(course, LEVEL)} == {"ungraded"}
    assert list(course.folder("autograded").glob("*/*")) == []
    clash = course.folder("submitted", "odd", LEVEL, f"{LEVEL}.json")
    clash.mkdir()
    (clash / "x").touch()
    assert {name: entry["score"] for name, entry in graded(course).items()} == {
        "s1": 20,
        "odd": None,
    }
