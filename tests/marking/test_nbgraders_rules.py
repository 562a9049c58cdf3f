from hypothesis import given
from hypothesis import strategies as st
from nbformat import from_dict
from nbgrader.utils import compute_checksum, determine_grade

from autograde.intake.repair.template import Slot
from autograde.marking.plain import score_of_test

texts = st.floats().map(repr) | st.sampled_from(
    ["0", "1", "2", "2.5", "", " 1 ", "True", "'1'", "[1]"]
)
outputs = st.one_of(
    st.just({"output_type": "error"}),
    st.sampled_from(["stdout", "stderr"]).map(lambda name: {"output_type": "stream", "name": name}),
    st.builds(
        lambda kind, data: {"output_type": kind, "data": data},
        st.sampled_from(["execute_result", "display_data"]),
        st.fixed_dictionaries({}, optional={"text/plain": texts}),
    ),
)


@given(st.lists(outputs, max_size=4))
def test_a_test_scores_as_nbgrader_would_have_it(shown):
    labels = {"grade": True, "solution": False, "points": 2}
    cell = from_dict({"cell_type": "code", "metadata": {"nbgrader": labels}, "outputs": shown})
    try:
        expected, _ = determine_grade(cell)
    except (ValueError, KeyError):
        expected = None
    assert score_of_test(shown, 2) == expected


@given(
    source=st.text(),
    kind=st.sampled_from(["code", "markdown"]),
    labels=st.fixed_dictionaries(
        {"grade_id": st.text(min_size=1), "points": st.sampled_from([0, 2, 0.5])},
        optional=dict.fromkeys(["grade", "solution", "locked", "task"], st.booleans()),
    ),
)
def test_a_checksum_is_nbgraders(source, kind, labels):
    cell = {"cell_type": kind, "metadata": {"nbgrader": labels}, "source": source}
    slot = Slot(0, cell, "released", "released", set(), "")
    assert slot.checksum_of(source) == compute_checksum(from_dict(cell))
