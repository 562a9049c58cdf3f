"""Each fault planted in the marking code is caught by a test.

A fault is planted by the shape of the code, in whichever file has it. `$a` stands for any name, so
renaming or moving the code leaves it in place.
"""

import builtins
import keyword
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
RULES = "tests/dtlesson/test_marking_rules.py"
REGRADING = "tests/records/test_regrading.py"


class Fault(NamedTuple):
    right: str
    wrong: str
    caught_by: str

    @property
    def shape(self):
        """A space stands for any white space, and a name that comes twice must be the same."""
        pattern, named = "", set()
        for piece in re.split(r"(\$\w|\s+)", self.right):
            if piece.isspace():
                pattern += r"\s+"
            elif piece in named:
                pattern += f"(?P={piece[1]})"
            elif piece.startswith("$"):
                pattern += rf"\b(?P<{piece[1]}>\w+)"
                named.add(piece)
            else:
                pattern += re.escape(piece)
        return re.compile(pattern)

    def planted_in(self, text):
        return self.shape.sub(
            lambda found: Template(self.wrong).substitute(found.groupdict()), text
        )


FAULTS = {
    "wider-tolerance": Fault("$a = 0.006", "$a = 0.007", RULES),
    "flipped-comparison": Fault("if $a.$b >= $c: return None", "if $a.$b < $c: return None", RULES),
    "ties-refused": Fault("if $a($b) > $s.$t: return $c.$d", "if $a($b) > -1: return $c.$d", RULES),
    "any-near-miss-pays": Fault("return $a == round($a, 2) and ", "return ", RULES),
    "invented-chains-pay": Fault("if $a.$v.$b or $a.$c: $d.$e($f)", "if True: $d.$e($f)", RULES),
    "mistakes-too-close": Fault('2 * $a["tolerance"]):', '$a["tolerance"]):', RULES),
    "short-trees-pay": Fault("= max($a($b), $a($c))", "= min($a($b), $a($c))", RULES),
    "loose-functions": Fault("$a = 1e-4", "$a = 1e-3", RULES),
    "classmates-numbers": Fault(
        "return $s not in ($a.$b, $a.$c)",
        "return $s != $a.$c",
        f"{REGRADING}::test_whose_numbers_count",
    ),
    "manual-mark-ignored": Fault(
        "$a=$b.$c, $d=None, $e=True",
        "$d=None, $e=True",
        f"{REGRADING}::test_a_mark_by_hand_awaits_review_once_its_answer_changes",
    ),
    "error-charged-twice": Fault(
        "($a.$s or 0) <= ($b.$s or 0)",
        "($a.$s or 0) >= ($b.$s or 0)",
        "tests/reports/test_feedback.py::test_an_error_in_an_earlier_function_is_charged_once",
    ),
    "edited-test-kept": Fault(
        "$a.$k = $b.$k $a.$s = $b.$s",
        "$a.$k = $b.$k",
        "tests/marking/test_stock.py::test_data_files_plots_partial_credit_and_warnings",
    ),
}


def sources(root):
    paths = [
        path for package in ("autograde", "dtlesson") for path in (root / package).rglob("*.py")
    ]
    return {path: path.read_text() for path in paths}


def renamed(text):
    """With another name for everything that Python or a string does not fix."""

    def other(found):
        is_fixed = found[0][0] == '"' or keyword.iskeyword(found[0]) or hasattr(builtins, found[0])
        return found[0] if is_fixed else f"{found[0]}_renamed"

    return re.sub(r'"[^"\n]*"|(?<![\w])[A-Za-z_]\w*', other, text)


@pytest.mark.parametrize("rename", [str, renamed])
def test_each_fault_has_one_place_whatever_things_are_called(rename):
    texts = [rename(text) for text in sources(ROOT).values()]
    places = {name: sum(len(f.shape.findall(text)) for text in texts) for name, f in FAULTS.items()}
    assert places == dict.fromkeys(FAULTS, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name, tmp_path):
    fault = FAULTS[name]
    unwanted = shutil.ignore_patterns(".*", "demo", "__pycache__", "*.ipynb")
    copy = shutil.copytree(ROOT, tmp_path / "copy", ignore=unwanted)
    for path, text in sources(copy).items():
        path.write_text(planted := fault.planted_in(text))
        compile(planted, path, "exec")
    (tmp_path / "inner").mkdir()
    options = ["--exitfirst", f"--basetemp={tmp_path / 'inner'}/run"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, fault.caught_by],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy)},
        timeout=300,
        capture_output=True,
        text=True,
    )
    assert "1 failed" in done.stdout.splitlines()[-1], done.stdout[-2000:]
