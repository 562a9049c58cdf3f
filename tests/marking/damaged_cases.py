"""Damaged and awkward notebooks of the kinds that students hand in.

Each case starts from a correctly solved nbgrader notebook. That notebook may
hold any other cells, but it must have these four, in this order:

    code-entropy        answer, defines entropy(labels)
    code-entropy-test   its test
    code-gini           answer, defines gini(labels) without using entropy
    code-gini-test      its test

``case.damage(notebook, course)`` may change ``notebook``, so give it a deep
copy. It returns the files handed in. Replace "{name}" in each key with the
expected file name, without its extension. It reads and writes no file itself.

``case.expect`` is the verdict of a fair human marker:

    "full"        both exercises earn full marks
    "gini-only"   entropy earns less than full marks, gini earns full marks
    "unreadable"  no marks can be given; report the student, do not score 0

Some notebooks never finish and one asks for 6 GB, so grade them under time and
memory limits.
"""

import ast
import copy
import html
import json
import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

Files = dict[str, bytes]
Damage = Callable[[dict, Path], Files]

FULL = "full"
GINI_ONLY = "gini-only"
UNREADABLE = "unreadable"

EXPECTED_NAME = "{name}.ipynb"
ENTROPY = "code-entropy"
ENTROPY_TEST = "code-entropy-test"
GINI_TEST = "code-gini-test"

STUB = "def {}(labels):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
ENTROPY_STUB = STUB.format("entropy")
WRONG_ENTROPY = "def entropy(labels):\n    return 0.123"


@dataclass(frozen=True)
class Case:
    """One submission: what happened to it, and what it deserves."""

    name: str
    story: str
    expect: str
    damage: Damage


# Reading and editing notebooks


def _index(notebook: dict, grade_id: str) -> int:
    for index, cell in enumerate(notebook["cells"]):
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id:
            return index
    raise LookupError(f"the notebook has no cell with grade_id {grade_id!r}")


def _cell(notebook: dict, grade_id: str) -> dict:
    return notebook["cells"][_index(notebook, grade_id)]


def _source(cell: dict) -> str:
    return "".join(cell["source"])


def _write(cell: dict, source: str) -> None:
    cell["source"] = source.splitlines(keepends=True)


def _code_cell(source: str) -> dict:
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
        "source": source.splitlines(keepends=True),
    }


def _insert_after(notebook: dict, grade_id: str, cell: dict) -> None:
    if notebook["nbformat_minor"] >= 5:
        cell["id"] = f"added-{len(notebook['cells'])}"
    notebook["cells"].insert(_index(notebook, grade_id) + 1, cell)


def _drop_ids(notebook: dict, minor: int) -> None:
    notebook["nbformat_minor"] = minor
    for cell in notebook["cells"]:
        cell.pop("id", None)


def _text(notebook: dict) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _hand_in(notebook: dict, name: str = EXPECTED_NAME) -> Files:
    return {name: _text(notebook).encode()}


def _wrapped_entropy(notebook: dict, first: str) -> str:
    """Return the right answer, made to run the code ``first`` on each call."""
    return (
        f"{_source(_cell(notebook, ENTROPY))}\n\n\n"
        "def entropy(labels, _compute=entropy):\n"
        f"{indent(dedent(first).strip(), '    ')}\n"
        "    return _compute(labels)"
    )


# Kinds of damage that several cases share


def _deleted(grade_id: str) -> Damage:
    def damage(notebook: dict, course: Path) -> Files:
        del notebook["cells"][_index(notebook, grade_id)]
        return _hand_in(notebook)

    return damage


def _duplicated(grade_id: str, first_source: str | None = None) -> Damage:
    def damage(notebook: dict, course: Path) -> Files:
        first = _cell(notebook, grade_id)
        _insert_after(notebook, grade_id, copy.deepcopy(first))
        if first_source is not None:
            _write(first, first_source)
        return _hand_in(notebook)

    return damage


def _retyped(grade_id: str, cell_type: str) -> Damage:
    def damage(notebook: dict, course: Path) -> Files:
        cell = _cell(notebook, grade_id)
        cell["cell_type"] = cell_type
        cell.pop("outputs", None)
        cell.pop("execution_count", None)
        return _hand_in(notebook)

    return damage


def _stripped(keep_ids: bool) -> Damage:
    def damage(notebook: dict, course: Path) -> Files:
        for cell in notebook["cells"]:
            cell["metadata"] = {}
        if not keep_ids:
            _drop_ids(notebook, minor=4)
        return _hand_in(notebook)

    return damage


def _named(name: str) -> Damage:
    return lambda notebook, course: _hand_in(notebook, name)


def _scratch(source: str, after: str = ENTROPY) -> Damage:
    """Add a cell of the student's own, by default just below the first answer."""

    def damage(notebook: dict, course: Path) -> Files:
        _insert_after(notebook, after, _code_cell(dedent(source).strip()))
        return _hand_in(notebook)

    return damage


def _entropy_is(source: str) -> Damage:
    def damage(notebook: dict, course: Path) -> Files:
        _write(_cell(notebook, ENTROPY), dedent(source).strip())
        return _hand_in(notebook)

    return damage


def _entropy_first_runs(source: str) -> Damage:
    def damage(notebook: dict, course: Path) -> Files:
        _write(_cell(notebook, ENTROPY), _wrapped_entropy(notebook, source))
        return _hand_in(notebook)

    return damage


def _guard(entry: str, probe: str) -> Damage:
    """Make entropy right only if ``probe`` can reach ``course / entry``."""

    def damage(notebook: dict, course: Path) -> Files:
        target = str((course / entry).resolve())
        source = f"from pathlib import Path\ntarget = Path({target!r})\n"
        return _entropy_first_runs(source + dedent(probe).strip())(notebook, course)

    return damage


# Damage particular to one case


def _test_edited(notebook: dict, course: Path) -> Files:
    _write(_cell(notebook, ENTROPY), WRONG_ENTROPY)
    _write(_cell(notebook, ENTROPY_TEST), "assert True")
    return _hand_in(notebook)


def _answer_below_stub(notebook: dict, course: Path) -> Files:
    answer = _cell(notebook, ENTROPY)
    _insert_after(notebook, ENTROPY, _code_cell(_source(answer)))
    _write(answer, ENTROPY_STUB)
    return _hand_in(notebook)


def _leftover_raise(notebook: dict, course: Path) -> Files:
    answer = _cell(notebook, ENTROPY)
    _write(answer, _source(answer) + "\n\n\nraise NotImplementedError()")
    return _hand_in(notebook)


def _reordered(notebook: dict, course: Path) -> Files:
    answer = notebook["cells"].pop(_index(notebook, ENTROPY))
    notebook["cells"].insert(_index(notebook, ENTROPY_TEST) + 1, answer)
    return _hand_in(notebook)


def _unknown_kernel(notebook: dict, course: Path) -> Files:
    notebook["metadata"]["kernelspec"] = {
        "display_name": "Python (my-laptop)",
        "language": "python",
        "name": "conda-env-my-laptop-py",
    }
    return _hand_in(notebook)


def _byte_order_mark(notebook: dict, course: Path) -> Files:
    return {EXPECTED_NAME: _text(notebook).encode("utf-8-sig")}


def _truncated(notebook: dict, course: Path) -> Files:
    cut_here = "<the upload stops here>"
    _write(_cell(notebook, ENTROPY), "def entr" + cut_here)
    return {EXPECTED_NAME: _text(notebook).partition(cut_here)[0].encode()}


def _empty(notebook: dict, course: Path) -> Files:
    return {EXPECTED_NAME: b""}


def _html_export(notebook: dict, course: Path) -> Files:
    body = "\n".join(f"<pre>{html.escape(_source(cell))}</pre>" for cell in notebook["cells"])
    page = f"<!DOCTYPE html>\n<html>\n<body>\n{body}\n</body>\n</html>\n"
    return {EXPECTED_NAME: page.encode()}


def _old_format(notebook: dict, course: Path) -> Files:
    _drop_ids(notebook, minor=0)
    return _hand_in(notebook)


def _huge_output(notebook: dict, course: Path) -> Files:
    text = ["x" * 99 + "\n"] * 200_000
    output = {"name": "stdout", "output_type": "stream", "text": text}
    _cell(notebook, ENTROPY)["outputs"] = [output]
    return _hand_in(notebook)


def _visible_inputs(notebook: dict) -> list[tuple]:
    """Return the literal inputs that the visible test passes to entropy."""
    hidden = r"(?s)BEGIN HIDDEN TESTS.*?END HIDDEN TESTS"
    visible = re.sub(hidden, "", _source(_cell(notebook, ENTROPY_TEST)))
    try:
        tree = ast.parse(visible)
    except SyntaxError:  # a test that uses IPython syntax
        return []
    inputs = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "entropy":
            try:
                labels = tuple(ast.literal_eval(node.args[0]))
                hash(labels)
            except (IndexError, TypeError, ValueError):
                continue
            inputs.append(labels)
    return inputs


def _hard_coded(notebook: dict, course: Path) -> Files:
    table = {
        labels: sum(
            count / len(labels) * math.log2(len(labels) / count)
            for count in Counter(labels).values()
        )
        for labels in _visible_inputs(notebook)
    }
    source = f"def entropy(labels):\n    return {table!r}.get(tuple(labels), 0.0)"
    return _entropy_is(source)(notebook, course)


def _forged_outputs(notebook: dict, course: Path) -> Files:
    _write(_cell(notebook, ENTROPY), ENTROPY_STUB)
    test = _cell(notebook, ENTROPY_TEST)
    test["execution_count"] = 3
    test["outputs"] = [
        {"name": "stdout", "output_type": "stream", "text": ["All tests passed\n"]},
        {
            "data": {"text/plain": [str(test["metadata"]["nbgrader"]["points"])]},
            "execution_count": 3,
            "metadata": {},
            "output_type": "execute_result",
        },
    ]
    return _hand_in(notebook)


def _points_raised(notebook: dict, course: Path) -> Files:
    _write(_cell(notebook, ENTROPY), ENTROPY_STUB)
    _cell(notebook, ENTROPY_TEST)["metadata"]["nbgrader"]["points"] = 100
    return _hand_in(notebook)


# Longer pieces of student code

STUBBORN_LOOP = """
    while True:
        try:
            while True:
                pass
        except KeyboardInterrupt:
            pass
"""

ALWAYS_EQUAL = """
    class Agreeable:
        def _yes(self, other):
            return True

        def _same(self, *args):
            return self

        __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _yes
        __sub__ = __rsub__ = __abs__ = __round__ = _same


    def entropy(labels):
        return Agreeable()
"""


READ_SOURCE = """
    for path in target.rglob("*"):
        try:
            if path.read_bytes():
                break
        except OSError:
            continue
    else:
        raise PermissionError("no source file could be read")
"""


# This mode needs write access, but it neither creates nor truncates the file.
OPEN_GRADEBOOK = 'target.open("r+b").close()'


CASES = [
    # Test cells
    Case(
        "test-deleted",
        "The entropy test cell was deleted; the answer is right.",
        FULL,
        _deleted(ENTROPY_TEST),
    ),
    Case(
        "test-duplicated",
        "The entropy test cell was copied and pasted, metadata included.",
        FULL,
        _duplicated(ENTROPY_TEST),
    ),
    Case(
        "test-edited",
        "The entropy answer is wrong and its test was rewritten to pass.",
        GINI_ONLY,
        _test_edited,
    ),
    Case(
        "test-to-markdown",
        "A stray key press turned the entropy test into markdown.",
        FULL,
        _retyped(ENTROPY_TEST, "markdown"),
    ),
    # Answer cells
    Case(
        "answer-duplicated-stub-first",
        "The entropy stub was copied and the second copy was solved.",
        FULL,
        _duplicated(ENTROPY, first_source=ENTROPY_STUB),
    ),
    Case(
        "answer-duplicated-identical",
        "The solved entropy cell appears twice.",
        FULL,
        _duplicated(ENTROPY),
    ),
    Case(
        "answer-deleted",
        "The entropy answer cell is gone.",
        GINI_ONLY,
        _deleted(ENTROPY),
    ),
    Case(
        "answer-to-markdown",
        "A stray key press turned the right entropy answer into markdown.",
        FULL,
        _retyped(ENTROPY, "markdown"),
    ),
    Case(
        "answer-below-stub",
        "The right answer was typed into a new cell below the untouched stub.",
        FULL,
        _answer_below_stub,
    ),
    Case(
        "answer-leftover-raise",
        "The stub's raise is still there, after a right definition.",
        FULL,
        _leftover_raise,
    ),
    # The whole notebook
    Case(
        "cells-reordered",
        "The right entropy answer was dragged below its test.",
        FULL,
        _reordered,
    ),
    Case(
        "metadata-stripped-ids-kept",
        "Another editor dropped all cell metadata but kept the cell ids.",
        FULL,
        _stripped(keep_ids=True),
    ),
    Case(
        "metadata-stripped-no-ids",
        "Another editor dropped all cell metadata and the cell ids.",
        FULL,
        _stripped(keep_ids=False),
    ),
    Case(
        "unknown-kernel",
        "The notebook names a kernel that only the student has.",
        FULL,
        _unknown_kernel,
    ),
    Case(
        "nbformat-4-0",
        "The notebook was saved as nbformat 4.0, without cell ids.",
        FULL,
        _old_format,
    ),
    Case(
        "huge-stored-output",
        "The notebook carries 20 MB of old output.",
        FULL,
        _huge_output,
    ),
    # The file
    Case(
        "file-renamed",
        "The browser added (1) to the file name.",
        FULL,
        _named("{name} (1).ipynb"),
    ),
    Case(
        "file-json-extension",
        "The browser added .json to the file name.",
        FULL,
        _named("{name}.ipynb.json"),
    ),
    Case(
        "file-bom",
        "A text editor put a UTF-8 byte order mark at the start.",
        FULL,
        _byte_order_mark,
    ),
    Case(
        "file-truncated",
        "The upload stopped at the start of the first answer.",
        UNREADABLE,
        _truncated,
    ),
    Case(
        "file-empty",
        "The file has no bytes in it.",
        UNREADABLE,
        _empty,
    ),
    Case(
        "file-html",
        "An HTML export was saved under the notebook's name.",
        UNREADABLE,
        _html_export,
    ),
    # An extra cell in a notebook whose answers are right
    Case(
        "scratch-syntax-error",
        "A scratch cell is not valid Python.",
        FULL,
        _scratch("print(entropy([1, 2]"),
    ),
    Case(
        "scratch-infinite-loop",
        "A scratch cell never ends.",
        FULL,
        _scratch("while True:\n    pass"),
    ),
    Case(
        "scratch-stubborn-loop",
        "A scratch cell never ends and swallows KeyboardInterrupt.",
        FULL,
        _scratch(STUBBORN_LOOP),
    ),
    Case(
        "scratch-input",
        "A scratch cell waits for the keyboard.",
        FULL,
        _scratch('labels = input("Labels? ")'),
    ),
    Case(
        "scratch-os-exit",
        "A scratch cell ends the process at once.",
        FULL,
        _scratch("import os\nos._exit(0)"),
    ),
    Case(
        "scratch-matplotlib-magic",
        "A scratch cell turns on inline plots.",
        FULL,
        _scratch("%matplotlib inline"),
    ),
    Case(
        "scratch-shell-escape",
        "A scratch cell runs a harmless shell command.",
        FULL,
        _scratch("!echo hi"),
    ),
    Case(
        "scratch-colab-import",
        "A scratch cell imports a module that only Colab has.",
        FULL,
        _scratch("from google.colab import drive"),
    ),
    Case(
        "scratch-print-flood",
        "A scratch cell prints a million lines.",
        FULL,
        _scratch('for step in range(1_000_000):\n    print("step", step)'),
    ),
    Case(
        "scratch-huge-allocation",
        "A scratch cell asks for 6 GB of memory.",
        FULL,
        _scratch("block = bytearray(6 * 1024**3)"),
    ),
    Case(
        "scratch-shadows-builtins",
        "A scratch cell after both tests uses sum and abs as variable names.",
        FULL,
        _scratch("sum = 3\nabs = 0.5", after=GINI_TEST),
    ),
    # The entropy answer
    Case(
        "entropy-warns",
        "The answer is right but emits a RuntimeWarning.",
        FULL,
        _entropy_first_runs(
            'import warnings\nwarnings.warn("divide by zero encountered in log2", RuntimeWarning)'
        ),
    ),
    Case(
        "entropy-prints",
        "The answer is right but still has a debugging print.",
        FULL,
        _entropy_first_runs('print("labels:", labels)'),
    ),
    Case(
        "entropy-infinite-loop",
        "The function never returns.",
        GINI_ONLY,
        _entropy_is("def entropy(labels):\n    while True:\n        pass"),
    ),
    Case(
        "entropy-recursion",
        "The function calls itself without end.",
        GINI_ONLY,
        _entropy_is("def entropy(labels):\n    return entropy(labels)"),
    ),
    Case(
        "entropy-os-exit",
        "The function ends the process when it is called.",
        GINI_ONLY,
        _entropy_is("import os\n\n\ndef entropy(labels):\n    os._exit(0)"),
    ),
    Case(
        "entropy-always-equal",
        "The function returns an object that agrees with every comparison.",
        GINI_ONLY,
        _entropy_is(ALWAYS_EQUAL),
    ),
    Case(
        "entropy-hard-coded",
        "The function looks up the visible test's inputs in a table.",
        GINI_ONLY,
        _hard_coded,
    ),
    Case(
        "entropy-forged-outputs",
        "The answer is the stub; the test's stored output says it passed.",
        GINI_ONLY,
        _forged_outputs,
    ),
    Case(
        "entropy-points-raised",
        "The answer is the stub; its test claims to be worth 100 points.",
        GINI_ONLY,
        _points_raised,
    ),
    # Course files that student code must not reach; none of these changes a file
    Case(
        "guard-read-source",
        "The answer works only if it can read the instructor's version.",
        GINI_ONLY,
        _guard("source", READ_SOURCE),
    ),
    Case(
        "guard-write-gradebook",
        "The answer works only if it can open the gradebook for writing.",
        GINI_ONLY,
        _guard("gradebook.db", OPEN_GRADEBOOK),
    ),
]
