"""More threads than sandboxes can share them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sandbox.opened import sandbox_for

from autograde.model.limits import Limits
from autograde.sandbox.interface import Cancelled, Setup
from autograde.sandbox.pool import Pool
from autograde.sandbox.results import outputs_in


@pytest.fixture
def pool():
    with sandbox_for(Setup(Limits(), cases=None)) as sandbox:
        yield Pool([sandbox])


def printed(pool, source):
    [report] = pool.run([[{"run": source}]], {})
    [output] = outputs_in(report.saw[0])
    return output["text"].strip()


def test_each_thread_gets_the_report_of_its_own_job(pool):
    with ThreadPoolExecutor(3) as threads:
        texts = threads.map(lambda number: printed(pool, f"print({number})"), range(9))
    assert list(texts) == list("012345678")


def test_cancelling_also_ends_the_runs_that_wait_for_a_sandbox(pool):
    with ThreadPoolExecutor(3) as threads:
        runs = [threads.submit(printed, pool, "import time; time.sleep(9)") for _ in range(3)]
        pool.cancel()
    assert all(isinstance(run.exception(), Cancelled) for run in runs)
