"""The `lesson` object of a notebook."""

import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import Markdown, display

from dtlesson import places, replies, stamps
from dtlesson.answer_log import AnswerLog, Made
from dtlesson.function_check import caution
from dtlesson.ids import ID_VARIABLE, pick, plain_id
from dtlesson.origins import from_the_paper, is_by_hand
from dtlesson.practice import Practice
from dtlesson.quoting import Quoting, install
from dtlesson.replies import Reply
from dtlesson.stamps import Stamp
from dtlesson.variants import Entry, Kind, Numbers, StudentData, Variant

NO_ID = "✋ Type your student ID into the first code cell and run it. Then run this cell again."
NOT_AN_EXERCISE = (
    "✋ There is no exercise `{name}`. This cell was changed: undo that, and type your answer in "
    "the answer's own cell. If another level has run in this kernel since, run all cells again."
)
OTHER_ID = "⚠️ {what} was made {then}, but your ID is now `{now}`, which has other numbers. "
BOTH_YOURS = "If both IDs are yours, leave it: it is marked on the numbers that you saw. If not: "
REDO = (
    "Run the question's cell, and work the question as it is shown now. If you get the same answer "
    "as before, delete it, run its cell and its check, and then type it again. If someone else "
    "used this computer under that ID, and you worked the question that you see, ignore this."
)
COMPUTED = (
    "✏️ Your cells compute this answer from the question's numbers. It is to be worked by hand: "
    "type the number itself. Arithmetic on numbers that you type is fine."
)


class Lesson:
    """Shows the exercises kept in the file `path`, and reads answers from `namespace`."""

    def __init__(self, path: str, namespace: dict[str, Any]) -> None:
        self._path = Path(path).resolve()
        self._file = places.data_file(self._path)
        self._namespace = namespace
        self._grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        self._followers: dict[str, Callable[[], None]] = {}
        self._followed = self._student
        self._practice = Practice()
        self._quoting = Quoting(namespace, lambda: self._hand_variables)
        _watch_cells(self)
        if not self._grading and (shell := get_ipython()):
            install(shell, self._quoting)

    def numbers(self, name: str) -> Numbers:
        """Your own numbers for a graded exercise; the practice ones until you give your ID."""
        return (self._variant(name) or self._exercises[name]["practice"][0])["numbers"]

    def follows_id(self, function: Callable[[], None]) -> Callable[[], None]:
        """Call `function` now, and again after any cell that changes the student's ID."""
        self._followers[function.__name__] = function
        self._followed = self._student
        function()
        return function

    def ask(self, name: str) -> None:
        """Show a graded exercise with your own numbers."""
        if self._grading or self._refuses(name):
            return
        variant = self._variant(name)
        if variant is None:
            display(Markdown(NO_ID))
            return
        self._log.note_question(name, self._student)
        display(_stamped(variant["prompt"], self._stamp(name) | {"id": self._student}))

    def practice(self, name: str, /, variant: int = 0, working: bool = False, **given: Any) -> None:
        """Mark a practice answer at once. Another `variant` has other numbers."""
        if self._grading or self._refuses(name):
            return
        for reply in self._practice.run(name, self._exercises[name], variant, working, given):
            _show(reply)

    def check(self, name: str) -> None:
        """Say whether a graded answer can be read. It does not say whether it is right."""
        if self._grading or self._refuses(name):
            return
        reply = self._reply(name)
        made = self._made(name)
        if self._exercises[name]["kind"] == Kind.CODE:
            _show(reply, stamps.of_function(name, reply.ready))
        else:
            _show(reply, self._answer_stamp(name, made) if made else None)
        if warning := self._warning(name):
            display(Markdown(warning))
        if not reply.ready and os.environ.get("NBGRADER_VALIDATING"):
            raise AssertionError(reply.text)

    def summary(self) -> None:
        """List what is still to do before you hand in."""
        if self._grading:
            return
        lines = [] if self._student else ["- Your student ID"]
        written = []
        cautions = []
        for name, exercise in self._exercises.items():
            if not exercise["points"]:
                continue
            if exercise["kind"] == Kind.WRITTEN:
                written.append(exercise["title"])
            elif not self._reply(name).ready:
                lines.append(f"- {exercise['title']}: see what its check says")
            elif warning := self._warning(name):
                lines.append(f"- {exercise['title']}: {warning}")
            elif exercise["kind"] == Kind.CODE:
                [function] = exercise["variables"]
                cautions.append(caution(function, self._namespace, self._earlier(name)))
        text = "**Still to do**\n\n" + "\n".join(lines) if lines else "✅ Every answer can be read."
        text = "\n\n".join(filter(None, [text, *cautions]))
        if written:
            text += f"\n\nI cannot see written answers, so check yourself: {'; '.join(written)}."
        display(Markdown(text + "\n\nSave the notebook before you hand it in."))

    @property
    def _student(self) -> str:
        return plain_id(self._namespace.get(ID_VARIABLE))

    @cached_property
    def _data(self) -> StudentData:
        if not self._file.exists():
            raise FileNotFoundError(f"Keep {self._path.name}, from the zip, beside this notebook.")
        return json.loads(self._file.read_bytes())

    @property
    def _exercises(self) -> dict[str, Entry]:
        return self._data["exercises"]

    @cached_property
    def _log(self) -> AnswerLog:
        return AnswerLog.of(self._path, self._namespace)

    @cached_property
    def _hand_variables(self) -> set[str]:
        try:
            entries = [entry for entry in self._exercises.values() if entry["kind"] != Kind.CODE]
        except FileNotFoundError:
            return set()  # the first exercise's cell says so
        return {variable for entry in entries for variable in entry["variables"]}

    def _refuses(self, name: Any) -> bool:
        if is_unknown := str(name) not in self._exercises:
            display(Markdown(NOT_AN_EXERCISE.format(name=name)))
        return is_unknown

    def _place(self, name: str, student: str) -> int:
        return pick(self._data["salt"], self._exercises[name], student)

    def _variant(self, name: str) -> Variant | None:
        variants = self._exercises[name]["variants"]
        if len(variants) > 1 and not self._student:
            return None
        return variants[self._place(name, self._student)]

    def _values(self, name: str) -> dict[str, Any]:
        return {word: self._namespace.get(word) for word in self._exercises[name]["variables"]}

    def _reply(self, name: str) -> Reply:
        variant = self._variant(name)
        if variant is None:
            return Reply(False, NO_ID)
        variables = self._exercises[name]["variables"]
        if advice := self._quoting.advice(variables):
            return Reply(False, advice)
        is_hand_answer = self._hand_variables.issuperset(variables)
        if is_hand_answer and (
            advice := replies.misspelt(variables, self._namespace, self._hand_variables)
        ):
            return Reply(False, advice)
        history = self._namespace.get("In", [])
        if is_by_hand(variant) and from_the_paper(history).intersection(variables):
            return Reply(False, COMPUTED)
        return replies.to_graded(variant, variables, self._namespace, self._earlier(name))

    def _earlier(self, name: str) -> dict[str, Variant]:
        """The functions that the level asks for before this exercise, by their names."""
        before = list(self._exercises.values())[: list(self._exercises).index(name)]
        functions = [entry for entry in before if entry["kind"] == Kind.CODE and entry["variants"]]
        return {entry["variables"][0]: entry["variants"][0] for entry in functions}

    def _after_cell(self) -> None:
        if self._followed != self._student:
            self._followed = self._student
            for function in self._followers.values():
                function()
        if not self._grading and self._file.exists():
            for name in self._exercises:
                self._made(name)

    def _made(self, name: str) -> list[Made]:
        """Empty where everyone has the same question."""
        if len(self._exercises[name]["variants"]) < 2:
            return []
        return self._log.note_answer(name, self._values(name), self._student)

    def _warning(self, name: str) -> str:
        """Empty unless some of the answer was made for other numbers than the ID now gives."""
        made = self._made(name) if self._student else []
        now = self._place(name, self._student) if made else None
        stale = [m for m in made if not m.student or self._place(name, m.student) != now]
        if not stale:
            return ""
        then = stale[0].student
        warning = OTHER_ID.format(
            what="This answer" if len(stale) == len(made) else "A part of this answer",
            then=f"under the ID `{then}`" if then else "before you gave your ID",
            now=self._student,
        )
        return warning + (BOTH_YOURS + REDO if _surely_under(made) else REDO)

    def _stamp(self, name: str) -> Stamp:
        history = self._log.history(name)
        return Stamp(exercise=name, earlier_ids=history["shown"][::-1], history=history)

    def _answer_stamp(self, name: str, made: list[Made]) -> Stamp:
        values = self._values(name).items()
        read = {word: value for word, value in values if isinstance(value, str | int | float)}
        return self._stamp(name) | {"id": _surely_under(made), "read": _as_text(read)}


def _surely_under(made: list[Made]) -> str:
    """The one ID under which the whole answer was made. Empty if that is not known."""
    students = {one.student if one.is_sure else "" for one in made}
    return students.pop() if len(students) == 1 else ""


def _as_text(values: dict[str, Any]) -> dict[str, str]:
    return {word: str(value) for word, value in values.items()}


def _watch_cells(lesson: Lesson) -> None:
    """In place of the lesson that an earlier set-up cell made, maybe with another dtlesson."""
    if shell := get_ipython():
        for callback in list(shell.events.callbacks["post_execute"]):
            earlier = getattr(callback, "__self__", None)
            if type(earlier).__module__ == __name__:
                _take_over(lesson, earlier)
                shell.events.unregister("post_execute", callback)
        shell.events.register("post_execute", lesson._after_cell)


def _take_over(lesson: Lesson, earlier: Any) -> None:
    """The log too, since it has no file in a folder that cannot be written."""
    if earlier._path.name == lesson._path.name:
        lesson._followers |= earlier._followers
        if "_log" in vars(earlier):
            lesson._log = earlier._log


def _stamped(text: str, stamp: Stamp | None) -> Markdown:
    return Markdown(text, metadata={stamps.KEY: stamp} if stamp else None)


def _show(reply: Reply, stamp: Stamp | None = None) -> None:
    display(_stamped(reply.text, stamp))
    if reply.tree is not None:
        from dtlesson import figures

        figures.tree(reply.tree)
