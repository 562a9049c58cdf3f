"""The `lesson` object of a notebook."""

import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import Markdown, display

from dtlesson import replies
from dtlesson.answer_log import AnswerLog
from dtlesson.ids import ID_VARIABLE, STAMP, pick, plain_id
from dtlesson.origins import from_the_paper, is_by_hand
from dtlesson.replies import Reply
from dtlesson.variants import Kind, Numbers, StudentData, Variant

NO_ID = "✋ Type your student ID into the first code cell and run it. Then run this cell again."
OTHER_ID = (
    "⚠️ This answer was made {then}, but your ID is now `{now}`, which has other numbers. "
    "{go_back}Work the question as it is shown now. If that gives the same answer, run the "
    "answer's cell once while it is empty, then type it again."
)
COMPUTED = (
    "✏️ Your cells compute this answer from the question's numbers. It is to be worked by hand: "
    "type the number itself. Arithmetic on numbers that you type is fine."
)


class Lesson:
    """Shows the exercises kept in the file `path`, and reads answers from `namespace`."""

    def __init__(self, path: str, namespace: dict[str, Any]) -> None:
        self._path = Path(path).resolve()
        self._namespace = namespace
        self._grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        self._log = AnswerLog(self._path.with_name(f".{self._path.stem}-answers.json"))
        self._followers: dict[str, Callable[[], None]] = {}
        self._followed = self._student
        _watch_cells(self)

    @property
    def _student(self) -> str:
        return plain_id(self._namespace.get(ID_VARIABLE))

    @cached_property
    def _data(self) -> StudentData:
        if not self._path.exists():
            raise FileNotFoundError(f"Keep {self._path.name}, from the zip, beside this notebook.")
        return json.loads(self._path.read_bytes())

    def _variant(self, name: str) -> Variant | None:
        exercise = self._data["exercises"][name]
        if len(exercise["variants"]) > 1 and not self._student:
            return None
        return exercise["variants"][pick(self._data["salt"], exercise, self._student)]

    def follows_id(self, function: Callable[[], None]) -> Callable[[], None]:
        """Call `function` now, and again after any cell that changes the student's ID."""
        self._followers[function.__name__] = function
        self._followed = self._student
        function()
        return function

    def _after_cell(self) -> None:
        if self._followed != self._student:
            self._followed = self._student
            for function in self._followers.values():
                function()
        if self._path.exists() and not self._grading:
            for name in self._data["exercises"]:
                self._made_under(name)

    def _made_under(self, name: str) -> str | None:
        """The ID under which the answer was made, if that has other numbers than today's."""
        exercise = self._data["exercises"][name]
        if len(exercise["variants"]) < 2:
            return None
        values = [self._namespace.get(variable) for variable in exercise["variables"]]
        then = self._log.made_under(name, values, self._student)
        if not then:
            return then
        places = {pick(self._data["salt"], exercise, student) for student in (then, self._student)}
        return then if len(places) > 1 else None

    def _warning(self, then: str) -> str:
        when = f"under the ID `{then}`" if then else "before you gave your ID"
        go_back = f"If `{then}` is yours, put it back and run all cells. If not: " if then else ""
        return OTHER_ID.format(then=when, now=self._student, go_back=go_back)

    def numbers(self, name: str) -> Numbers:
        """Your own numbers for a graded exercise; the practice ones until you give your ID."""
        return (self._variant(name) or self._data["exercises"][name]["practice"][0])["numbers"]

    def ask(self, name: str) -> None:
        """Show a graded exercise with your own numbers."""
        if not self._grading:
            variant = self._variant(name)
            display(_stamped(variant["prompt"] if variant else NO_ID, self._student))

    def practice(self, name: str, /, variant: int = 0, working: bool = False, **given: Any) -> None:
        """Mark a practice answer at once. Another `variant` has other numbers."""
        if self._grading:
            return
        exercise = self._data["exercises"][name]
        key = exercise["practice"][int(variant) % len(exercise["practice"])]
        if variant:
            display(Markdown(key["prompt"]))
        _show(replies.to_practice(key, given))
        if working:
            display(Markdown(f"**The working**\n\n{key['working']}"))

    def check(self, name: str) -> None:
        """Say whether a graded answer can be read. It does not say whether it is right."""
        if self._grading:
            return
        reply = self._reply(name)
        _show(reply)
        if self._student and (then := self._made_under(name)) is not None:
            display(_stamped(self._warning(then), then))
        if not reply.ready and os.environ.get("NBGRADER_VALIDATING"):
            raise AssertionError(reply.text)

    def summary(self) -> None:
        """List what is still to do before you hand in."""
        if self._grading:
            return
        lines = [] if self._student else ["- Your student ID"]
        graded = {name: item for name, item in self._data["exercises"].items() if item["points"]}
        written = [item["title"] for item in graded.values() if item["kind"] == Kind.WRITTEN]
        for name, exercise in graded.items():
            if exercise["kind"] != Kind.WRITTEN and not self._reply(name).ready:
                lines.append(f"- {exercise['title']}")
            elif (then := self._made_under(name)) is not None:
                lines.append(f"- {exercise['title']}: {self._warning(then)}")
        text = "**Still to do**\n\n" + "\n".join(lines) if lines else "✅ Every answer can be read."
        if written:
            text += f"\n\nI cannot see written answers, so check yourself: {'; '.join(written)}."
        display(Markdown(text + "\n\nSave the notebook before you hand it in."))

    def _reply(self, name: str) -> Reply:
        variant = self._variant(name)
        if variant is None:
            return Reply(False, NO_ID)
        variables = self._data["exercises"][name]["variables"]
        history = self._namespace.get("In", [])
        if is_by_hand(variant) and from_the_paper(history).intersection(variables):
            return Reply(False, COMPUTED)
        return replies.to_graded(variant, variables, self._namespace)


def _watch_cells(lesson: Lesson) -> None:
    """In place of the lesson that an earlier run of the set-up cell made."""
    if shell := get_ipython():
        for callback in list(shell.events.callbacks["post_execute"]):
            if isinstance(getattr(callback, "__self__", None), Lesson):
                lesson._followers |= callback.__self__._followers
                shell.events.unregister("post_execute", callback)
        shell.events.register("post_execute", lesson._after_cell)


def _stamped(text: str, student: str) -> Markdown:
    """The ID is saved with the output, which tells the grader what the student saw."""
    return Markdown(text, metadata={STAMP: student} if student else None)


def _show(reply: Reply) -> None:
    display(Markdown(reply.text))
    if reply.tree is not None:
        from dtlesson import figures

        figures.tree(reply.tree)
