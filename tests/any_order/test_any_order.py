"""Commands in any order end as a fresh course would, given the facts and decisions.

SEQUENCES and SEED in the environment choose a longer or another run.
"""

import os

import pytest
from any_order.small_course import Shelf
from any_order.term import Term
from any_order.week import Week
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

SEQUENCES = int(os.environ.get("SEQUENCES", 8))


@pytest.mark.parametrize(
    ("machine", "sequences", "steps"),
    [
        (Term, 2, 8),
        pytest.param(Week, SEQUENCES, 14, marks=pytest.mark.slow),
        pytest.param(Term, SEQUENCES, 22, marks=pytest.mark.slow),
    ],
)
def test_any_order_ends_as_a_fresh_course_would(tmp_path, machine, sequences, steps):
    shelf = Shelf(tmp_path, with_exam=machine is Term)
    chosen = settings(
        max_examples=sequences,
        stateful_step_count=steps,
        derandomize=False,
        phases=[Phase.generate],  # shrinking would take hours, and the notes show the sequence
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    seeded = seed(int(os.environ.get("SEED", steps)))(lambda: machine(shelf))
    run_state_machine_as_test(seeded, settings=chosen)
