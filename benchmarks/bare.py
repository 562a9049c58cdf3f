"""The least time that any grader could take: the students' own code, and nothing else.

It runs on every core, in warm processes that are not confined. The cells and calls are those that
`grade` runs. Reading a notebook, the lesson's own cells and making the inputs are not timed.
It counts processor time, and so leaves out any wait for a core.
"""

import contextlib
import io
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

from autograde.course import Course
from autograde.intake.repair.handin import open_hand_in
from autograde.intake.repair.notebooks import Cell
from autograde.intake.repair.template import templates
from autograde.marking.plan import plan_for
from autograde.model.cells import Role
from autograde.records import bank
from autograde.records.submissions import Submission, submissions
from autograde.sandbox.steps import ReadStep
from dtlesson.values import unpack
from dtlesson.variants import Entry, Kind


def bare_seconds(course: Course, level: str) -> float:
    cores = len(os.sched_getaffinity(0))
    shares = [(course, level, slice(start, None, cores)) for start in range(cores)]
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        return sum(pool.starmap(seconds_of_share, shares)) / cores


def seconds_of_share(course: Course, level: str, share: slice) -> float:
    os.chdir(course.folder("source", level))
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    sys.stdout = sys.stderr = io.StringIO()
    released = templates(course, level)
    entries = bank.entries(course, level)
    times = partial(level_times, entries=entries) if entries else plain_times

    def seconds_of(submission: Submission) -> float:
        hand_in = open_hand_in(submission.files, released, course.settings.limits.files_mb)
        return sum(sum(times(cells)) for cells in hand_in.notebooks.values())

    handed_in = list(submissions(course, level).values())
    seconds_of(handed_in[0])  # so that the imports are not timed
    return sum(map(seconds_of, handed_in[share]))


def level_times(cells: list[Cell], entries: dict[str, Entry]) -> Iterator[float]:
    namespace: dict = {}
    for planned in plan_for(cells, probe=lambda exercise: ReadStep(read=[])):
        entry = entries.get(planned.about)
        if planned.cell:
            seconds = timed(partial(exec, planned.source, namespace))
            if planned.cell.role in (Role.ANSWER, Role.ADDED):
                yield seconds
        elif entry and entry["kind"] == Kind.CODE and not planned.step["read"]:
            function = namespace[entry["variables"][0]]
            for case in entry["variants"][0]["cases"]:
                yield timed(partial(function, *unpack(case)))


def plain_times(cells: list[Cell]) -> Iterator[float]:
    """The tests count, as it is they that call the student's code."""
    namespace: dict = {}
    for cell in cells:
        if cell.kind == "code":
            yield timed(partial(exec, cell.source, namespace))


def timed(work: Callable[[], object]) -> float:
    started = time.process_time()
    with contextlib.suppress(Exception):
        work()
    return time.process_time() - started
