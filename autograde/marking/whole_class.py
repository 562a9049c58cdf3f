"""Grading a class: which submissions need it, marking them on every core, and what moved."""

import os
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograde import __version__, disk
from autograde.course import Course
from autograde.marking import changes, identity, libraries
from autograde.marking.exams.whose_paper import Owners
from autograde.marking.identity import Directory
from autograde.marking.limits import limits_for, setup_for
from autograde.model.advice import command
from autograde.model.container import Container
from autograde.model.errors import CourseError
from autograde.model.limits import Limits
from autograde.model.marks import Result
from autograde.model.names import Cause, Flag, Status
from autograde.model.progress import Progress, unseen
from autograde.records import (
    assignment,
    bank,
    downloads,
    exams,
    gradebook,
    hand_in_times,
    roster,
    stock_runs,
    timeouts,
)
from autograde.records.entry import Ledger, Marked
from autograde.records.fingerprints import digest
from autograde.records.gradebook import Stored
from autograde.records.submissions import Submission, submissions
from autograde.sandbox import opening
from autograde.sandbox.interface import Backend
from autograde.sandbox.pool import Pool

if TYPE_CHECKING:
    from autograde.marking.submission import SubmissionMarker

MOST_WORKERS = 16  # more would only wait for this process
SPARE_THREADS = 2  # to read and judge notebooks while every sandbox runs one
BY_THE_SANDBOX = (Cause.DENIED, Cause.MISSING_PACKAGE)  # another may not hold these marks
CONTAINERS = ("docker", "podman")
SAVE_EVERY = 0.5  # seconds; a killed run loses no more than this


@dataclass
class Run:
    """What one call of `grade` did."""

    notes: list[str] = field(default_factory=list)
    unchanged: int = 0
    marked: int = 0
    causes: dict[str, str] = field(default_factory=dict)  # by student: why they were marked again


def grade(
    course: Course,
    level: str,
    backends: list[Backend],
    timeout: float | None = None,
    progress: Progress = unseen,
) -> Run:
    with course.lock():
        notes = []
        assignment.items(course, level)  # which refuses a level that is not released
        hand_in_times.pin(course, level, downloads.load(course, level))
        limits = limits_for(course, level)
        chosen = timeouts.last_chosen(course, level, limits.timeout)
        if timeout:
            timeouts.remember(course, level, timeout, limits.timeout)
        elif chosen and chosen > limits.timeout:
            timeout = chosen  # or a regrade would take back the marks that it allowed
            notes.append(f"The time limit is still {chosen:g} s, as --timeout last set it.")
        limits = replace(limits, timeout=timeout or limits.timeout)
        run = ClassMarker(course, level, limits, backends).run(progress)
    run.notes[:0] = notes
    return run


def decide_ids(
    course: Course,
    level: str,
    named: Collection[str],
    everyone: bool,
    accepted: bool,
    backends: list[Backend],
    progress: Progress = unseen,
) -> Run:
    """Record the decision, and mark just those students again, as they were marked before."""
    with course.lock():
        results = {result.student: result for result in gradebook.results(course, level)}
        chosen = [roster.find(course, student).id for student in named]
        chosen += [name for name, result in results.items() if everyone and _awaits_id(result)]
        _require_ids(level, [results.get(student) for student in chosen])
        ids = {results[student].holder: results[student].decidable_ids for student in chosen}
        limits = limits_for(course, level)
        seconds = timeouts.last_chosen(course, level, limits.timeout) or limits.timeout
        identity.decide(course, level, ids, accepted)
        marker = ClassMarker(course, level, replace(limits, timeout=seconds), backends)
        return marker.run(progress, only=ids)


def _awaits_id(result: Result) -> bool:
    held = any(mark.cause == Cause.WHICH_PAPER for mark in result.marks.values())
    return held or Flag.UNKNOWN_ID in result.flags


def _require_ids(level: str, results: list[Result | None]) -> None:
    if any(result and result.status == Status.UNGRADED for result in results):
        raise CourseError(f"Their work has changed. Run `{command('grade', level)}` first.")
    if not results or not all(r and (r.typed_id or r.decidable_ids) for r in results):
        raise CourseError("Name students whose graded notebook holds an ID, as `grade` lists.")


class ClassMarker:
    """One level, graded under one set of limits."""

    def __init__(self, course: Course, level: str, limits: Limits, backends: list[Backend]) -> None:
        self.course = course
        self.level = level
        self.limits = limits
        self.backends = backends
        self.confined = all(backend.confines for backend in backends)
        self.directory = Directory.of(course, level)
        self.ledger = Ledger(course, level)
        self._retried: dict[str, Result] = {}  # by student, if only the libraries have changed

    def run(self, progress: Progress, only: Collection[str] | None = None) -> Run:
        before = gradebook.stored(self.course, self.level)
        handed_in = submissions(self.course, self.level)
        stock_runs.take_in_marks(self.course, self.level, handed_in)
        self._withdraw(sorted(before.keys() - handed_in.keys()))
        wanted = [s for s in handed_in.values() if only is None or s.student in only]
        current = [s.student for s in wanted if self._is_current(s, before.get(s.student))]
        results = {student: before[student].result for student in current}
        self._retried = {s: result for s, result in results.items() if self._may_gain(result)}
        due = [s for s in wanted if s.student not in results or s.student in self._retried]
        run = Run(unchanged=len(handed_in) - len(due))
        run.notes += _vanished(self.course, self.level, handed_in)
        for marked in self._enter_all(due, progress):
            if stored := before.get(marked.result.student):
                run.causes[marked.result.student] = changes.cause(stored, marked, self.ledger.key)
            run.marked += 1
            progress(run.marked, len(due))
        return run

    def _withdraw(self, students: list[str]) -> None:
        for student in students:
            disk.tidy_away(self.course.folder("autograded", student, self.level))
        if students:
            self.ledger.withdraw(students)

    def _is_current(self, submission: Submission, stored: Stored | None) -> bool:
        if not (stored and stored.is_current(submission, self.ledger.key)):
            return False
        result = stored.result
        if self._versions:
            settled = True
        elif result.status == Status.UNREADABLE:
            settled = Flag.NOT_MARKED not in result.flags
        else:
            settled = stock_runs.is_shown(self.course, self.level, stored)
        same_version = stored.row["version"] == __version__
        partners = self.directory.grouping.partners(result.student) if result.numbers_of else []
        settled = settled and result.marked_with == partners
        return settled and same_version and stored.row["setup"] == self._setup(result)

    def _may_gain(self, result: Result) -> bool:
        """Whether it lost marks under other libraries than today's."""
        return not self._versions and _falls_short(result) and result.libraries != self._libraries

    def _setup(self, result: Result) -> str:
        """All else that a result rests on. The timeout only matters to work that was stopped."""
        if self._versions:
            return self._versions
        untimed = replace(self.limits, timeout=0, total_timeout=None)
        limits = self.limits if Flag.FAULT in result.flags else untimed
        own = self.directory.own_ids(result.student) if result.numbers_of else []
        ids = [
            (name, self.directory.ownership(result.student, name).value, decided)
            for name in [*own, *result.seen_ids]
            for decided in [self.directory.decided_here(result.student, name)]
        ]
        installed = [name for name in result.missing if name.isidentifier() and find_spec(name)]
        basis = [self.confined, limits, ids, installed]
        if any(mark.cause in BY_THE_SANDBOX for mark in result.marks.values()):
            basis += [self._backend_name, self.course.settings.container]
        return ascii(basis)

    @cached_property
    def _versions(self) -> str:
        """Of an exam: a digest of those that a paper may fit, and whose they are. Else empty."""
        deal = exams.find_deal(self.course, self.level)
        if deal is None:
            return ""
        owners = Owners(self.course, self.level, deal)
        return digest([*exams.known_versions(self.course, deal), owners.digest])

    @cached_property
    def _libraries(self) -> libraries.Versions:
        """Asking which sandbox is used may be slow, so that is done only if it matters."""
        container = self.course.settings.container
        if container != Container() and self._backend_name in CONTAINERS:
            return libraries.in_image(container)
        return libraries.installed()

    @cached_property
    def _backend_name(self) -> str:
        return next((backend.name for backend in self.backends if not backend.obstacle()), "")

    def _enter_all(self, due: list[Submission], progress: Progress) -> Iterator[Marked]:
        batch = []
        saved = time.monotonic()
        for done, marked in enumerate(self._mark_all(due, progress) if due else (), 1):
            batch.append(marked)
            if done == len(due) or time.monotonic() - saved > SAVE_EVERY:
                self.ledger.enter(batch)
                batch = []
                saved = time.monotonic()
            yield marked

    def _mark_all(self, due: list[Submission], progress: Progress) -> Iterator[Marked]:
        if self.course.has_exam(self.level):
            return self._mark_papers(due)
        return self._mark_notebooks(due, progress)

    def _mark_papers(self, due: list[Submission]) -> Iterator[Marked]:
        """They are text, so they need no sandbox."""
        from autograde.marking.exams.judging import PaperMarker

        marker = PaperMarker(self.course, self.level)
        return (Marked(one, marker.mark(one.student), self._versions) for one in due)

    def _mark_notebooks(self, due: list[Submission], progress: Progress) -> Iterator[Marked]:
        released = bank.find(self.course, self.level)
        cases = bank.hidden_cases(released) if released else None
        setup = setup_for(self.course, self.limits, cases)

        @cache
        def marker() -> "SubmissionMarker":
            """Imported while the sandboxes warm up, and never by a run with nothing to do."""
            from autograde.marking.submission import SubmissionMarker

            return SubmissionMarker(
                self.course, self.level, released, self.directory, self._libraries
            )

        def mark(submission: Submission) -> Marked:
            result = marker().mark(pool, submission)
            if before := self._retried.get(submission.student):
                result = libraries.best_of_both(before, result)
            return Marked(submission, result, self._setup(result))

        with ExitStack() as stack:
            most = min(len(due), _cores(), MOST_WORKERS)
            opened = opening.sandboxes(self.backends, setup, most, progress, meanwhile=marker)
            workers = stack.enter_context(opened)
            pool = Pool(workers)
            threads = stack.enter_context(ThreadPoolExecutor(len(workers) + SPARE_THREADS))
            stack.callback(pool.cancel)
            stack.callback(threads.shutdown, wait=False, cancel_futures=True)
            for future in as_completed(threads.submit(mark, submission) for submission in due):
                yield future.result()


def _vanished(course: Course, level: str, handed_in: Collection[str]) -> list[str]:
    gone = sorted(downloads.load(course, level).receipts.keys() - set(handed_in))
    if not gone:
        return []
    return [
        f"The collected work of {', '.join(gone)} is no longer under submitted/, so it counts as "
        "missing. If you did not mean that, collect it again."
    ]


def _falls_short(result: Result) -> bool:
    return any(not mark.is_full and mark.cause != Cause.TO_MARK for mark in result.marks.values())


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
