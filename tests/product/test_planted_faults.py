"""Each fault planted in the marking code is caught by a test."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from notebook_edits import edit

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
VERDICTS, RULES = "dtlesson/verdicts.py", "tests/dtlesson/test_marking_rules.py"
REGRADING = "tests/records/test_regrading.py"
FAULTS = {
    "wider-tolerance": (VERDICTS, "BY_HAND = 0.006", "BY_HAND = 0.007", RULES),
    "flipped-comparison": (
        VERDICTS,
        "gains[attribute] < best - tolerance",
        "gains[attribute] > best - tolerance",
        RULES,
    ),
    "ties-refused": (VERDICTS, "if best > tolerance:", "if gains:", RULES),
    "any-near-miss-pays": (VERDICTS, "value == round(value, 2) and ", "", RULES),
    "invented-chains-pay": (
        "autograde/exercises/number.py",
        "if verdict.credit or verdict.mistake:",
        "if True:",
        RULES,
    ),
    "mistakes-too-close": (
        "autograde/exercises/number.py",
        '2 * key["tolerance"]',
        'key["tolerance"]',
        RULES,
    ),
    "short-trees-pay": ("autograde/exercises/tree.py", "whole = max(", "whole = min(", RULES),
    "loose-functions": (
        "dtlesson/values.py",
        "TOLERANCE = 1e-4",
        "TOLERANCE = 1e-3",
        RULES,
    ),
    "classmates-numbers": (
        "autograde/marking/identity.py",
        'Identity(student, {"classmate-id"',
        'Identity(name, {"classmate-id"',
        f"{REGRADING}::test_whose_numbers_count",
    ),
    "manual-mark-ignored": (
        "autograde/records/gradebook.py",
        'grade["manual_score"] if by_hand else grade["auto_score"]',
        'grade["auto_score"]',
        f"{REGRADING}::test_a_mark_by_hand_awaits_review_once_its_answer_changes",
    ),
    "error-charged-twice": (
        "autograde/marking/level.py",
        "(second.score or 0) <= (first.score or 0)",
        "(second.score or 0) >= (first.score or 0)",
        "tests/reports/test_feedback.py::test_an_error_in_an_earlier_function_is_charged_once",
    ),
    "edited-test-kept": (
        "autograde/intake/repair/steps.py",
        "cell.kind, cell.source = slot.kind, slot.source",
        "cell.kind = slot.kind",
        "tests/marking/test_stock.py::test_data_files_plots_partial_credit_and_warnings",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault, tmp_path):
    file, old, new, test = FAULTS[fault]
    copy = shutil.copytree(
        ROOT,
        tmp_path / "copy",
        ignore=shutil.ignore_patterns(".*", "demo", "__pycache__", "*.ipynb"),
    )
    edit(copy / file, old, new)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--exitfirst",
        f"--basetemp={tmp_path / 'inner'}/run",
        test,
    ]
    (tmp_path / "inner").mkdir()
    done = subprocess.run(
        command,
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy)},
        timeout=300,
        capture_output=True,
        text=True,
    )
    assert "1 failed" in done.stdout.splitlines()[-1], done.stdout[-2000:]
