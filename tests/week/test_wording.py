from autograde.model.wording import counted, duration


def test_a_count_agrees_with_its_noun():
    assert [counted(n, "mark") for n in (0, 1, 1.5)] == ["0 marks", "1 mark", "1.5 marks"]
    assert [counted(n, "has", "have") for n in (1, 3000)] == ["1 has", "3000 have"]


def test_a_duration_has_no_part_that_is_zero():
    assert list(map(duration, (30, 60, 1501))) == ["30 min", "1 h", "25 h 1 min"]
