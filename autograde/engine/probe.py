"""Runs beside the student's code and reports what it sees. It knows no expected value.

A job is a list of steps, each one of
    {"run": source, "keep_going": bool, "ours": bool}   a cell; ours may patch builtins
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
from contextlib import contextmanager
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

from autograde.engine.shell import Shell
from dtlesson.calls import call_each, stand_ins
from dtlesson.values import pack, unpack

OUT_OF_MEMORY = "It ran out of memory."
LONGEST_VALUE = 50_000
ALL_OUTPUT = 16 * 2**20
RECURSION = 1000
BUILTINS = vars(builtins)
SIGNS_OF_SHADOWING = {"TypeError", "AttributeError"}


class Probe:
    def __init__(self, cases: dict[str, list], room: int) -> None:
        """All that can be done before the fork."""
        self.shell, self.room, self.written = Shell.start(), room, 0
        self.cases, self.builtins = cases, dict(BUILTINS)
        self.unused = {name: list(map(unpack, packed)) for name, packed in cases.items()}
        self.tools = {name: value for name, value in BUILTINS.items() if callable(value)}

    def run(self, steps: list[dict], channel: int) -> None:
        self.channel, self.pid = channel, os.getpid()
        for self.step, step in enumerate(steps):
            self.report("at", 0)
            self.shell.capture(self.room if self.written < ALL_OUTPUT else 1000)
            cuts = {int(place): why for place, why in step.get("cuts", {}).items()}
            if "run" in step:
                self.run_cell(step, cuts)
                self.report("saw", self.shell.outputs.items)
            elif "call" in step:
                self.call(step, cuts)
            elif not cuts:
                self.report("saw", {name: self.read(name) for name in step["read"]})
        self.step = len(steps)
        self.report("at", 0)

    def report(self, kind: str, value: Any) -> None:
        if os.getpid() != self.pid:  # a copy made by the student's own fork
            os._exit(0)
        line = f"\n{json.dumps([self.step, kind, value])}\n"
        self.written += os.write(self.channel, line.encode())

    def give_up_on_memory(self) -> NoReturn:
        """What filled the memory may still be held, so start again without it."""
        self.shell.user_ns.clear()
        self.report("fault", OUT_OF_MEMORY)
        os._exit(1)

    def run_cell(self, step: dict, cuts: dict[int, str]) -> None:
        """Run the statements up to an error; after it, if `keep_going`, only the definitions."""
        if 0 in cuts:
            return self.shell.outputs.fail("Stopped", cuts[0])
        try:
            statements, failed = self.shell.statements(step["run"]), False
        except Exception as error:
            return self.shell.outputs.fail(type(error).__name__, str(error))
        for place, statement in enumerate(statements, 1):
            if not failed or step.get("keep_going") and _only_defines(statement):
                self.report("at", place)
                show = place == len(statements) and not step["run"].rstrip().endswith(";")
                work = partial(self.execute, statement, show)
                [outcome] = [_stopped(cuts[place])] if place in cuts else self.unshadowed(work)
                if outcome:
                    self.shell.outputs.fail(outcome["error"], outcome["message"])
                    failed = True
        if step.get("ours"):
            self.builtins.update(BUILTINS)
        BUILTINS.update(self.builtins)
        if len(statements) + 1 not in cuts:
            self.report("at", len(statements) + 1)
            self.shell.events.trigger("post_execute")  # draws the figures
        return self.tidy_up()

    def execute(self, statement: ast.stmt, show: bool) -> Iterator[dict]:
        try:
            self.shell.execute(statement, show)
            outcome = {}
        except MemoryError:
            self.give_up_on_memory()
        except BaseException as error:
            outcome = {"error": type(error).__name__, "message": str(error)}
        yield outcome

    def unshadowed(self, work: Callable[[], Iterator[dict]]) -> list[dict]:
        """If it fails since a name was reused, as in `sum = 3`, try it with the old meaning."""
        first, space = list(work()), self.shell.user_ns
        if not _shadowed(first):
            return first
        reused = [n for n in space if n in self.tools and n[0] != "_" and not _is_tool(space[n])]
        with self.lending({name: self.tools[name] for name in reused}):
            second = list(work()) if reused else first
        if _shadowed(second) >= _shadowed(first):
            return first
        self.report("restored", reused)
        return second

    @contextmanager
    def lending(self, values: dict[str, Any]) -> Iterator[None]:
        space = self.shell.user_ns
        own = {name: space.get(name) for name in values}
        space.update(values)
        yield
        space.update({name: own[name] for name in own if space.get(name) is values[name]})

    def tidy_up(self) -> None:
        """Undo what a cell did to the interpreter, which would hurt the cells after it."""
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

    def outcomes(self, step: dict, cuts: dict[int, str]) -> Iterator[dict]:
        fresh = self.unused.pop(step["cases"], None) or list(map(unpack, self.cases[step["cases"]]))
        inputs = fresh[: min(cuts, default=len(fresh))]
        calls = call_each(self.shell.user_ns, step["call"], inputs, step["ready_made"])
        for done, outcome in enumerate(calls, 1):
            if outcome.get("error") == "MemoryError":
                self.give_up_on_memory()
            yield {"value": _bounded(outcome["value"])} if "value" in outcome else outcome
            self.report("at", min(done, len(fresh) - 1))
        if cuts:
            yield _stopped(cuts[min(cuts)])


def _stopped(why: str) -> dict[str, str]:
    return {"error": "Stopped", "message": why}


def _shadowed(outcomes: list[dict]) -> int:
    """How many of them failed in a way that a reused name would explain."""
    return [o.get("error") in SIGNS_OF_SHADOWING for o in outcomes].count(True)


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return isinstance(statement.value, ast.Constant | ast.Dict | ast.Lambda)
    return isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _bounded(packed: Any) -> Any:
    return packed if len(json.dumps(packed)) <= LONGEST_VALUE else ["other", "a very long value"]
