"""The `lesson` object of a notebook."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from IPython.display import Markdown, display

from dtlesson import replies
from dtlesson.ids import pick, plain_id
from dtlesson.replies import Reply

NO_ID = "✋ Type your student ID into the first code cell and run it. Then run this cell again."


class Lesson:
    """Shows the exercises kept in the file `path`, and reads answers from `namespace`."""

    def __init__(self, path: str, namespace: dict[str, Any]) -> None:
        self._path, self._namespace = Path(path).resolve(), namespace
        self._grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"

    @cached_property
    def _data(self) -> dict:
        if not self._path.exists():
            raise FileNotFoundError(f"Keep {self._path.name}, from the zip, beside this notebook.")
        return json.loads(self._path.read_bytes())

    def _variant(self, name: str) -> dict | None:
        exercise, student = self._data["exercises"][name], self._namespace.get("STUDENT_ID")
        if len(exercise["variants"]) > 1 and not plain_id(student):
            return None
        return exercise["variants"][pick(self._data["salt"], exercise, student)]

    def numbers(self, name: str) -> dict[str, Any]:
        """Your own numbers for a graded exercise; the practice ones until you give your ID."""
        return (self._variant(name) or self._data["exercises"][name]["practice"][0])["numbers"]

    def ask(self, name: str) -> None:
        """Show a graded exercise with your own numbers."""
        if not self._grading:
            variant = self._variant(name)
            display(Markdown(variant["prompt"] if variant else NO_ID))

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
        if not reply.ready and os.environ.get("NBGRADER_VALIDATING"):
            raise AssertionError(reply.text)

    def summary(self) -> None:
        """List what is still to do before you hand in."""
        if self._grading:
            return
        lines = [] if plain_id(self._namespace.get("STUDENT_ID")) else ["- Your student ID"]
        graded = {name: item for name, item in self._data["exercises"].items() if item["points"]}
        written = [item["title"] for item in graded.values() if item["kind"] == "written"]
        for name, exercise in graded.items():
            if exercise["kind"] != "written" and not self._reply(name).ready:
                lines.append(f"- {exercise['title']}")
        text = "**Still to do**\n\n" + "\n".join(lines) if lines else "✅ Every answer can be read."
        if written:
            text += f"\n\nI cannot see written answers, so check yourself: {'; '.join(written)}."
        display(Markdown(text + "\n\nSave the notebook before you hand it in."))

    def _reply(self, name: str) -> Reply:
        variant = self._variant(name)
        if variant is None:
            return Reply(False, NO_ID)
        variables = self._data["exercises"][name]["variables"]
        return replies.to_graded(variant, variables, self._namespace)


def _show(reply: Reply) -> None:
    display(Markdown(reply.text))
    if reply.tree is not None:
        from dtlesson import figures

        figures.tree(reply.tree)
