"""Grading a class: which submissions need it, marking them on every core, and what moved."""

import os
import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from sqlite3 import Row

from msgspec.structs import replace

from autograde import __version__
from autograde.build.freshness import release_if_edited
from autograde.course import Course, CourseError
from autograde.engine import confine
from autograde.engine.grader import Grader
from autograde.engine.limits import limits_for
from autograde.engine.worker import Worker
from autograde.intake.identity import Directory
from autograde.model.limits import Limits
from autograde.model.marks import Result
from autograde.model.names import Flag, Status
from autograde.records import assignment, bank, gradebook
from autograde.records.entry import Ledger
from autograde.records.submissions import Submission, submissions

MOST_WORKERS = 16  # more would only wait for this process
SAVE_EVERY = 0.5  # seconds; a killed run loses no more than this


@dataclass
class Run:
    """What one call of `grade` did."""

    notes: list[str]
    unchanged: int
    marked: int = 0
    moved: list[list[str]] = field(default_factory=list)  # student, was, now, why


def grade(
    course: Course,
    level: str,
    timeout: float | None = None,
    sandbox: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    if sandbox and (obstacle := confine.obstacle()):
        raise CourseError(
            f"Student code cannot be confined here: {obstacle}. Unconfined, it can read the key "
            "and change your files. Grade on Linux 6.2 or later, or accept that with --no-sandbox."
        )
    with course.lock():
        notes = release_if_edited(course, level) if level in assignment.released(course) else []
        sitting = Sitting(course, level, limits_for(course, level, timeout), sandbox)
        before, handed_in = gradebook.stored(course, level), submissions(course, level)
        due = [s for s in handed_in.values() if not sitting.is_current(s, before.get(s.student))]
        run = Run(notes, unchanged=len(handed_in) - len(due))
        for submission, result in sitting.enter_all(due):
            if row := before.get(result.student):
                run.moved += _move(row, submission, result)
            run.marked += 1
            progress(run.marked, len(due))
    return run


class Sitting:
    """One level, graded under one set of limits."""

    def __init__(self, course: Course, level: str, limits: Limits, confined: bool) -> None:
        self.course, self.level, self.limits, self.confined = course, level, limits, confined
        self.directory = Directory(course)
        self.ledger = Ledger(course, level, self.directory.students)

    def is_current(self, submission: Submission, row: Row | None) -> bool:
        if not (row and gradebook.is_about(row, submission, self.ledger.key)):
            return False
        result = gradebook.result_in(row)
        if result.status == Status.UNREADABLE:
            settled = Flag.NOT_MARKED not in result.flags
        else:
            settled = self.course.folder("autograded", result.student, self.level).exists()
        return settled and row["setup"] == self._setup(result)

    def _setup(self, result: Result) -> str:
        """All else that a result rests on. The timeout only matters to work that was stopped."""
        limits = self.limits if "fault" in result.flags else replace(self.limits, timeout=0)
        identity = result.numbers_of and self.directory.identify(result.student, result.typed_id)
        return ascii([__version__, self.confined, limits, identity])

    def enter_all(self, due: list[Submission]) -> Iterator[tuple[Submission, Result]]:
        batch, saved = [], time.monotonic()
        for done, (submission, result) in enumerate(self._mark_all(due) if due else (), 1):
            batch.append((submission, result, self._setup(result)))
            if done == len(due) or time.monotonic() - saved > SAVE_EVERY:
                self.ledger.enter(batch)
                batch, saved = [], time.monotonic()
            yield submission, result

    def _mark_all(self, due: list[Submission]) -> Iterator[tuple[Submission, Result]]:
        released, idle = bank.load(self.course, self.level), queue.SimpleQueue[Worker]()
        setup = self.limits, self.confined, self.course.private_paths, bank.hidden_cases(released)

        def mark(submission: Submission) -> tuple[Submission, Result]:
            worker = idle.get()
            try:
                return submission, grader.mark(worker, submission)
            finally:
                idle.put(worker)

        with ExitStack() as stack:
            count = min(len(due), _cores(), MOST_WORKERS)
            workers = [stack.enter_context(closing(Worker(*setup))) for _ in range(count)]
            grader = Grader(self.course, self.level, released, self.directory)  # as they warm up
            pool = stack.enter_context(ThreadPoolExecutor(count))
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            for worker in workers:
                idle.put(worker)
                stack.callback(worker.cancel)
            for future in as_completed(pool.submit(mark, submission) for submission in due):
                yield future.result()


def _move(row: Row, submission: Submission, new: Result) -> list[list[str]]:
    """The student's line in the table of moves, if any exercise's automatic score changed."""
    old = gradebook.result_in(row)
    was, now = ({name: _points(m.score) for name, m in r.marks.items()} for r in (old, new))
    changed = [name for name in now | was if was.get(name) != now.get(name)]
    changes = "; ".join(f"{n} {was.get(n, 'none')} → {now.get(n, 'none')}" for n in changed)
    cause = "Other numbers" if old.numbers_of != new.numbers_of else "Key or limits changed"
    cause = "New submission" if row["digest"] != submission.digest else cause
    line = [new.student, _points(old.score), _points(new.score), f"{cause}: {changes}"]
    return [line] if changes else []


def _points(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
