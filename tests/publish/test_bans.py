"""Another process checks the bans on slow libraries, and vouches only for those that hold."""

import sys
from dataclasses import replace

import pytest
from notebook_edits import LEVEL

from autograde.exercises.level import load
from autograde.model.errors import CourseError
from autograde.publish.bans import check_bans, found_sound_elsewhere

LIBRARY = "print('loading', end='')\ndef solve(): ...\ndef _score(): ...\nsize = len\n"


@pytest.fixture
def banning(released, tmp_path, monkeypatch):
    """`banning(name, ...)` gives a level with these bans, beside a library `heavy`."""
    (tmp_path / "heavy.py").write_text(LIBRARY)
    (tmp_path / "broken.py").write_text("raise RuntimeError('no licence')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    level = load(released(LEVEL), LEVEL)
    gini = level.graded["code-gini"]
    return lambda *names: replace(level, graded={gini.id: replace(gini, ready_made=names)})


def test_only_bans_that_hold_are_vouched_for(banning):
    holding = ["heavy.solve", "heavy.score", "heavy._score"]  # one of two namesakes is enough
    level = banning(*holding, "heavy.size", "heavy.absent", "uninstalled.solve")
    assert sorted(found_sound_elsewhere(level, [])) == sorted(holding)
    assert "heavy" not in sys.modules


def test_a_library_that_fails_to_import_is_still_named(banning):
    level = banning("broken.solve")
    with pytest.raises(CourseError, match="broken.solve cannot be imported.*no licence"):
        check_bans(level, found_sound_elsewhere(level, []))
