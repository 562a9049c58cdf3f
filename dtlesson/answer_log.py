"""For whose numbers each answer was made, so that a change of ID cannot spoil it unseen."""

import contextlib
import hashlib
import json
import time
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from dtlesson import places
from dtlesson.reading import Unreadable, is_blank, read_number
from dtlesson.stamps import stamps_in

QUICKEST = 2  # seconds; an answer that follows its new question sooner was typed before it


class Made(NamedTuple):
    digest: str  # of the answer; empty while it is blank
    student: str  # the ID whose question was on the screen
    is_sure: bool = True


class History(TypedDict):
    """Of one exercise."""

    shown: list[str]  # the IDs under which its question was shown, the latest last
    made: dict[str, Made]  # by variable


class AnswerLog:
    """Kept in a file beside the notebook, so that it outlasts the kernel.

    Without that file, as on another computer, it starts from the notebook's saved outputs.
    """

    def __init__(self, path: Path, level: str = "", notebook: Path | None = None) -> None:
        """If the `notebook` is not known, any of this `level` in the log's folder may be it."""
        self._path = path
        self._changed: dict[str, float] = {}  # when a question was last shown under another ID
        self._histories: dict[str, History] = {}
        try:
            self._histories = _as_histories(json.loads(path.read_bytes()))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            self._histories = _from_saved_outputs(path.parent, level, notebook)
        else:
            saved = _from_saved_outputs(path.parent, level, notebook) if notebook else {}
            if _ids_in(saved) and _ids_in(saved).isdisjoint(_ids_in(self._histories)):
                self._histories = saved  # the file is of another student's notebook of this name

    @classmethod
    def of(cls, data: Path, namespace: dict[str, Any]) -> "AnswerLog":
        """The running notebook's log. `data` has the level's name and the notebook's folder."""
        notebook = places.own_notebook(data.parent, namespace)
        return cls(places.log_file(data.parent, data.stem, notebook), data.stem, notebook)

    def history(self, exercise: str) -> History:
        return self._histories.setdefault(exercise, History(shown=[], made={}))

    def note_question(self, exercise: str, student: str) -> None:
        shown = self.history(exercise)["shown"]
        if shown[-1:] != [student]:
            self._changed[exercise] = time.monotonic()
            shown[:] = [*(other for other in shown if other != student), student]
            self._save()

    def note_answer(self, exercise: str, values: dict[str, Any], student: str) -> list[Made]:
        """How each of the answer's values was made, blank ones aside."""
        made = self.history(exercise)["made"]
        defined = {name: value for name, value in values.items() if value is not None}
        for name, value in defined.items():
            before = Made(*made.get(name, Made("", student)))
            if name not in made or before.digest != _digest(value):
                made[name] = self._new(exercise, _digest(value), before, student)
                self._save()
        return [Made(*made[name]) for name in defined if made[name][0]]

    def _new(self, exercise: str, digest: str, before: Made, student: str) -> Made:
        shown = self.history(exercise)["shown"] or [student]
        just_changed = time.monotonic() < self._changed.get(exercise, -QUICKEST) + QUICKEST
        if just_changed and not before.digest and len(shown) > 1:
            return Made(digest, shown[-2], is_sure=False)
        return Made(digest, shown[-1] if student else "")

    def _save(self) -> None:
        with contextlib.suppress(OSError):  # a log is a help, and never a need
            self._path.write_text(json.dumps(self._histories), "utf-8")


def _as_histories(saved: Any) -> dict[str, History]:
    """Raises if it has another shape."""
    return {
        exercise: History(
            shown=list(history["shown"]),
            made={name: Made(*made) for name, made in history["made"].items()},
        )
        for exercise, history in saved.items()
    }


def _ids_in(histories: dict[str, History]) -> set[str]:
    return {student for history in histories.values() for student in history["shown"]}


def _digest(value: Any) -> str:
    """The same for each way of typing one number."""
    if is_blank(value):
        return ""
    with contextlib.suppress(Unreadable):
        value = read_number(value)
    return hashlib.sha256(ascii(value).lower().encode()).hexdigest()[:16]


def _from_saved_outputs(folder: Path, level: str, own: Path | None) -> dict[str, History]:
    histories: dict[str, History] = {}
    with contextlib.suppress(OSError):
        paths = [own] if own else list(folder.glob("*.ipynb"))
        for path in sorted(paths, key=lambda path: path.stat().st_mtime):
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                histories |= _saved_in(json.loads(path.read_bytes()), level)
    return histories


def _saved_in(notebook: dict[str, Any], level: str) -> dict[str, History]:
    if notebook.get("metadata", {}).get("dtcourse", {}).get("level", level) != level:
        return {}
    stamps = [stamp for cell in notebook["cells"] for stamp in stamps_in(cell)]
    return _as_histories({s["exercise"]: s["history"] for s in stamps if "history" in s})
