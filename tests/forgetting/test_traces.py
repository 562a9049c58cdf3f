"""What counts as a mention of the student, in somebody else's text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograde.forgetting.traces import Traces
from autograde.records.roster import Student

OTHERS = [Student("jlee", "Jo Ann Lee", "j.alee@x.edu")]
TREE = "A Counter counts the labels."


def traces_of(name, *ids):
    stand_ins = {one: f"x{place}" for place, one in enumerate(ids)}
    return Traces(Student(ids[0], name, aliases=list(ids[1:])), stand_ins, OTHERS, TREE)


ANN = traces_of("Ann Lee", "11", "alee@x.edu", "20260417")
ZOE = traces_of("Counter, Zoë", "zcounter")
LI = traces_of("李小龙", "s07")
CASES = [
    (ANN, "Ask Ann Lee, or LEE, ANN.", "Ask x0, or x0."),
    (ANN, "By Ann Lee (11), in lee_ann.py", "By x0, in x0.py"),
    (ANN, "Jo Ann Lee, j.alee@x.edu, and Ann", None),
    (ANN, 'STUDENT_ID = "11"', 'STUDENT_ID = "x0"'),
    (ANN, 'gain = "11"  # valid 11 of 0.20260417', None),
    (ANN, "Mail ALEE@x.edu, number 20260417.", "Mail x1, number x2."),
    (ZOE, "Thanks,\nZoë. /home/zcounter/", "Thanks,\nx0. /home/x0/"),
    (ZOE, "zoe counter, Zoe\u0308 Counter", "x0, x0"),
    (ZOE, "from collections import Counter", None),
    (LI, "我和李小龙一起, s07 but not s070", "我和x0一起, x0 but not s070"),
    (LI, "A" * 70 + "+s07/" + "B" * 70, None),
]


@pytest.mark.parametrize(("traces", "text", "scrubbed"), CASES)
def test_only_what_names_them_is_replaced(traces, text, scrubbed):
    assert traces.scrubbed(text) == (scrubbed or text)


@given(st.sampled_from(CASES), st.text(max_size=9), st.text(max_size=9), st.booleans())
def test_the_quick_look_misses_nothing(case, before, after, ascii_only):
    traces, text, _ = case
    notebook = {"source": [f"{before} {text} {after}"]}
    if traces.scrubbed_json(notebook) != notebook:
        assert traces.may_be_in(json.dumps(notebook, ensure_ascii=ascii_only))
