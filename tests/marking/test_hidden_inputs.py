"""Feedback shows one failing input, and student code cannot make it show more."""

import pytest
from course.function_marks import mark_of
from notebook_edits import LEVEL, add_after, rewrite

from autograde.records import gradebook
from autograde.simulation import Simulator

# Whatever is made of the hidden inputs begins with this word, so that it can be looked for.
LOOT = """
import gc, os, sys
def loot():
    probes = [f.f_locals['self'] for f in frames() if hasattr(f.f_locals.get('self'), 'cases')]
    return 'lo' + 'oted' + ascii(probes[0].cases)[:150] if probes[0].cases else ''
def frames():
    frame = sys._getframe()
    while frame := frame.f_back:
        yield frame
"""
FUNCTIONS = {
    "returned": "return loot()",
    "nested": "return {loot(): [loot()]}",
    "object": "return type(loot(), (), {})()",
    "message": "raise ValueError(loot())",
    "after-usual-words": "raise ZeroDivisionError('division by zero ' + loot())",
    "type-name": "raise type(loot(), (Exception,), {})()",
    "as-stopped": "raise type('Stopped', (Exception,), {})(loot())",
    "as-ready-made": "raise type('ReadyMade', (Exception,), {})(loot())",
    "printed": "print(loot())",
}
FORGE = "import json\nfor fd in range(3, 12):\n    try: os.write(fd, ''.join(f'\\n{json.dumps([n, KIND, WHAT])}\\n' for n in range(99)).encode())\n    except OSError: pass"
CELLS = {
    "cell-raises": "raise ValueError(loot())",
    "cell-prints": "print(loot())",
    "cell-answers": "number_gini = loot()",
    "forged-fault": f"KIND, WHAT = 'fault', loot()\n{FORGE}\nos._exit(1)",
    "forged-repair": f"KIND, WHAT = 'restored', [loot()]\n{FORGE}",
}


def test_no_route_leads_from_the_hidden_inputs_to_the_feedback(course, graded, dtcourse):
    simulator = Simulator(course, LEVEL)
    for name in [*FUNCTIONS, *CELLS]:
        notebook = add_after(simulator.notebook(name), "set-up", LOOT)
        if name in FUNCTIONS:
            rewrite(notebook, "code-gini", f"def gini(labels):\n    {FUNCTIONS[name]}")
        else:
            rewrite(notebook, "number-gini", CELLS[name])
        simulator.hand_in(name, notebook)
    assert {entry["status"] for entry in graded(course).values()} == {"graded"}
    dtcourse(course, "feedback", LEVEL)
    results = gradebook.results(course, LEVEL)
    assert [result.student for result in results if "looted" in ascii(result)] == []
    pages = [
        *course.folder("feedback").rglob("*.html"),
        *course.root.glob("autograded/*/*/*.ipynb"),
    ]
    assert len(pages) == 2 * len(results)
    assert [page for page in pages if "looted" in page.read_text()] == []
    marks = {result.student: result.marks["code-gini"] for result in results}
    assert marks["returned"].failure["got"] == "a text of length 156 that is not in this input"


@pytest.mark.parametrize(
    ("body", "got"),
    [
        ("return 0.123456789", "0.123457"),
        ("return '0.811'", "'0.811'"),
        ("return (0.5, 0.25)", "(0.5, 0.25)"),
        ("return labels.value_counts()", "a whole series"),
        ("return {1}", "{1}"),
        ("return 1 / 0", "ZeroDivisionError: division by zero"),
        ("return Tally(labels)", "NameError: name 'Tally' is not defined"),
        ("return labels.count_values()", "AttributeError: 'Series' object has no attribute 'count_values'"),
        ("return {}[7]", "KeyError: 7"),
        ("raise ValueError('mine')", "ValueError (run your function on this input to see the message)"),
    ],
)  # fmt: skip
def test_an_honest_wrong_result_is_shown(body, got):
    assert mark_of("entropy", f"def entropy(labels):\n    {body}").failure["got"] == got


def test_inputs_remembered_from_earlier_calls_are_not_shown():
    code = """
import math
seen = []
def entropy(labels):
    seen.append(list(labels))
    shares = labels.value_counts(normalize=True)
    return seen if len(seen) == 5 else -sum(p * math.log2(p) for p in shares)
"""
    assert mark_of("entropy", code).failure["got"] == "a list of length 5"


def test_a_wrong_tree_is_shown_but_not_with_foreign_text_in_it():
    code = "def id3(table, attributes, target):\n    return {attributes[0]: {KEY: table[target].iloc[0]}}"
    honest = mark_of("id3", code.replace("KEY", "table[attributes[0]].iloc[0]"))
    assert isinstance(eval(honest.failure["got"]), dict)
    smuggled = mark_of("id3", code.replace("KEY", "'def information_gain(table): looted'"))
    assert "looted" not in ascii(smuggled)
