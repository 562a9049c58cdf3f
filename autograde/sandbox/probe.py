"""Runs beside the student's code and reports what it sees. It knows no expected value.

A job is a list of steps, each one of
    {"run": source, "keep_going": bool, "ours": bool, "given": source}
        a cell. What ours does to builtins and streams stays. "given" is the cell as released.
    {"kernel": {file: text}, "students_files": [file, ...]}
        write these notebooks, and from here on do all that a Jupyter kernel does
    {"read": [name, ...]}                               hand answers
    {"call": name, "cases": id, "ready_made": [...], "lend": {name: source}}
and may have "cuts": {place: why}, the statements or cases at which an earlier try was stopped.
Each event is a line of JSON: [step, "at", place] before a statement or a case is begun,
[step, "saw", value] for what it gave, and last [number of steps, "at", 0].
"""

import ast
import builtins
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from autograde.model.limits import Limits
from autograde.sandbox.definitions import only_defines
from autograde.sandbox.outputs import Output
from autograde.sandbox.scratch import Quota
from autograde.sandbox.shell import Execute, Shell
from dtlesson.calls import call_each, stand_ins
from dtlesson.values import pack, unpack

LONGEST_VALUE = 50_000
ALL_OUTPUT = 16 * 2**20
RECURSION = 1000
BUILTINS = vars(builtins)
SIGNS_OF_SHADOWING = {"TypeError", "AttributeError"}
DRAWING = -1  # the place after a cell's last statement, where its figures are drawn


class Probe:
    def __init__(self, cases: dict[str, list], limits: Limits) -> None:
        """All that can be done before the fork."""
        self.shell = Shell.start()
        self.shell.on_memory_error = partial(self.give_up, "memory")
        # The events are a file too, and must stay within the limit on a file's size.
        self.all_output = min(ALL_OUTPUT, int(limits.files_mb * 2**20 / 4))
        self.room = min(int(limits.output_kb * 1024), self.all_output)
        self.written = 0
        self.cases = cases
        self.unused = {name: list(map(unpack, packed)) for name, packed in cases.items()}
        self.builtins = dict(BUILTINS)
        self.tools = {name: value for name, value in BUILTINS.items() if callable(value)}

    def run(self, steps: list[dict], channel: int, quota: Quota) -> None:
        self.channel = channel
        self.quota = quota
        self.streams = (sys.stdout, sys.stderr)
        if not any("call" in step for step in steps):  # such a run is trusted to show no input
            self.cases.clear()
            self.unused.clear()
        for self.step, step in enumerate(steps):
            self.report("at", 0)
            self.shell.capture(self.room if self.written < self.all_output else 1000)
            self.take(step, {int(place): why for place, why in step.get("cuts", {}).items()})
            if quota.strict or step is steps[-1]:
                self.check_files()
        self.step = len(steps)
        self.report("at", 0)

    def take(self, step: dict, cuts: dict[int, str]) -> None:
        if "run" in step:
            self.run_cell(step, cuts)
            self.report("saw", self.shell.outputs.items)
        elif "call" in step:
            self.call(step, cuts)
        elif "kernel" in step:
            self.shell.become_kernel(step["students_files"])
            for name, text in {} if cuts else step["kernel"].items():
                Path(name).write_text(text, "utf-8")
        elif not cuts:
            self.report("saw", {name: self.read(name) for name in step["read"]})

    def report(self, kind: str, value: Any) -> None:
        if os.getpid() != self.shell.pid:  # a copy made by the student's own fork
            os._exit(0)
        line = f"\n{json.dumps([self.step, kind, value])}\n".encode()
        with suppress(OSError):
            written = os.write(self.channel, line)
            self.written += written
            if not line[written:]:
                return
        os._exit(1)  # going on would pass a lost event off as the student's error

    def move_on(self, place: int) -> None:
        if self.quota.strict:
            self.check_files()
        self.report("at", place)

    def check_files(self) -> None:
        if self.quota.is_passed([os.getpid()]):
            self.give_up("files")

    def give_up(self, limit: str) -> NoReturn:
        """What passed the limit may still be held, so start again without it."""
        self.shell.user_ns.clear()
        self.report("fault", limit)
        os._exit(1)

    def run_cell(self, step: dict, cuts: dict[int, str]) -> None:
        if 0 in cuts:
            self.shell.outputs.fail("Stopped", cuts[0])
            return
        callbacks = self.shell.events.callbacks
        if DRAWING in cuts:
            self.shell.events.callbacks = {event: [] for event in callbacks}
        self.shell.run_driven(step["run"], partial(self.run_statements, step, cuts))
        self.shell.events.callbacks = callbacks

    async def run_statements(
        self, step: dict, cuts: dict[int, str], statements: list[ast.stmt], execute: Execute
    ) -> bool:
        """Run the statements up to an error; after it, if `keep_going`, only the definitions."""
        given = self.statements_in(step["given"]) if "given" in step else set()
        failed = False
        try:
            for place, statement in enumerate(statements, 1):
                if failed and not (step.get("keep_going") and only_defines(statement)):
                    continue
                self.move_on(place)
                ours = bool(step.get("ours") or given and ast.dump(statement) in given)
                if place in cuts:
                    self.shell.outputs.fail("Stopped", cuts[place])
                if place in cuts or await self.run_statement(statement, execute, ours):
                    failed = True
        finally:
            self.tidy_up(keep=bool(step.get("ours")))
        self.move_on(DRAWING)
        return failed

    def statements_in(self, source: str) -> set[str]:
        try:
            return set(map(ast.dump, ast.parse(self.shell.transform_cell(source)).body))
        except SyntaxError:
            return set()

    async def run_statement(self, statement: ast.stmt, execute: Execute, ours: bool) -> bool:
        """True if it failed, even with the old meaning of each name that the student reused."""
        self.shell.authorship.students_turn = not ours
        reused_before = self.reused() if ours else {}
        error = await execute(statement)
        if ours:  # a test may hide `sum` on purpose, to see that the answer does without it
            for name in self.reused().keys() - reused_before.keys():
                del self.tools[name]
        if not (_is_shadowed(error) and (reused := self.reused())):
            return error is not None
        with self.lending(reused):
            second = await execute(statement)
        if _is_shadowed(second):
            self.shell.outputs.withdraw(second)
            return True
        self.shell.outputs.withdraw(error)
        self.report("restored", list(reused))
        return second is not None

    def reused(self) -> dict[str, Any]:
        """The old meaning of each name that now holds a value, as after `sum = 3`."""
        return {
            name: self.tools[name]
            for name, value in self.shell.user_ns.items()
            if name in self.tools and name[0] != "_" and not _is_tool(value)
        }

    @contextmanager
    def lending(self, values: dict[str, Any]) -> Iterator[None]:
        space = self.shell.user_ns
        own = {name: space.get(name) for name in values}
        space.update(values)
        yield
        space.update({name: own[name] for name in own if space.get(name) is values[name]})

    def tidy_up(self, keep: bool = False) -> None:
        """Undo what a cell did to the interpreter, which would hurt the cells after it."""
        if keep:
            self.builtins.update(BUILTINS)
            self.streams = (sys.stdout, sys.stderr)
        BUILTINS.update(self.builtins)
        sys.stdout, sys.stderr = self.streams
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION))
        if hasattr(signal, "alarm"):
            signal.alarm(0)
        self.tools |= {name: value for name, value in self.shell.user_ns.items() if _is_tool(value)}

    def read(self, name: str) -> Any:
        try:
            return _bounded(pack(self.shell.user_ns.get(name)))
        except Exception:
            return pack(object())

    def call(self, step: dict, cuts: dict[int, str]) -> None:
        with self.lending(stand_ins(step["lend"])):
            self.report("saw", self.unshadowed(partial(self.outcomes, step, cuts)))
        self.tidy_up()

    def unshadowed(self, outcomes: Callable[[], Iterator[dict]]) -> list[dict]:
        """The outcomes with the old meaning of each reused name, if fewer of them fail so."""
        first = list(outcomes())
        if not (_shadowed(first) and (reused := self.reused())):
            return first
        with self.lending(reused):
            second = list(outcomes())
        if _shadowed(second) >= _shadowed(first):
            return first
        self.report("restored", list(reused))
        return second

    def outcomes(self, step: dict, cuts: dict[int, str]) -> Iterator[dict]:
        fresh = self.unused.pop(step["cases"], None) or list(map(unpack, self.cases[step["cases"]]))
        inputs = fresh[: min(cuts, default=len(fresh))]
        calls = call_each(self.shell.user_ns, step["call"], inputs, step["ready_made"])
        for done, outcome in enumerate(calls, 1):
            if outcome.get("error") == "MemoryError":
                self.give_up("memory")
            yield {"value": _bounded(outcome["value"])} if "value" in outcome else outcome
            self.move_on(min(done, len(fresh) - 1))
        if cuts:
            yield {"error": "Stopped", "message": cuts[min(cuts)]}


def _is_shadowed(error: Output | None) -> bool:
    return error is not None and error["ename"] in SIGNS_OF_SHADOWING


def _shadowed(outcomes: list[dict]) -> int:
    """How many of them failed in a way that a reused name would explain."""
    return [o.get("error") in SIGNS_OF_SHADOWING for o in outcomes].count(True)


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _bounded(packed: Any) -> Any:
    return packed if len(json.dumps(packed)) <= LONGEST_VALUE else ["other", "a very long value"]
