"""From what was seen of a notebook to its marks: the one path, whoever ran the notebook."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from autograde.exercises import Function
from autograde.exercises.level import Level
from autograde.intake.repair.notebooks import Cell, CellsByName
from autograde.marking.evidence import Evidence
from autograde.marking.identity import Directory
from autograde.marking.paper import Paper, which_paper
from autograde.model.bank import Bank
from autograde.model.cells import Part
from autograde.model.marks import Mark
from dtlesson.ids import pick, plain_id
from dtlesson.stamps import Stamp, stamps_in

LENT = "An earlier function of yours lost marks, so this one was tried with a correct {}."
REWRITTEN = "Other cells of yours change this function, so it was marked where it does best."
LONGEST_ID = 200
MOST_IDS = 5  # of those that a question was shown under before


@dataclass
class Sightings:
    """What a run of one notebook showed."""

    cells: list[Cell]
    answers: dict[str, Any] = field(default_factory=dict)  # by exercise: values, or outcomes
    ids: dict[str, Any] = field(default_factory=dict)  # by exercise: STUDENT_ID at its question
    typed: list[Any] = field(default_factory=list)  # STUDENT_ID at the end, then in its own cell
    judged: dict[tuple[str, int], Mark] = field(default_factory=dict)  # by exercise and variant

    def cells_of(self, name: str) -> list[Cell]:
        return self._cells_by_name[name]

    @cached_property
    def _cells_by_name(self) -> CellsByName:
        return CellsByName(self.cells)

    @property
    def typed_id(self) -> str:
        return next((text for text in map(_as_text, self.typed) if text.strip()), "")

    def claims(self, exercises: Iterable[str]) -> dict[str, list[str]]:
        """The IDs that the notebook ties each exercise to, the surest first."""
        claims = {}
        for name in exercises:
            stamps = [*self._stamps(Part.TEST.of(name)), *self._stamps(Part.QUESTION.of(name))]
            earlier = [stamp.get("earlier_ids") for stamp in stamps]
            found = [*(stamp.get("id") for stamp in stamps), self.ids.get(name), *self.typed]
            found += [one for ids in earlier if isinstance(ids, list) for one in ids[:MOST_IDS]]
            claims[name] = list(dict.fromkeys(filter(None, map(plain_id, map(_as_text, found)))))
        return claims

    def confirmed(self, exercise: str) -> dict[str, str]:
        """The values that the notebook's own check last read, as its saved output has them."""
        for stamp in self._stamps(Part.TEST.of(exercise)):
            if isinstance(read := stamp.get("read"), dict):
                return {name: value for name, value in read.items() if isinstance(value, str)}
        return {}

    def _stamps(self, cell_name: str) -> list[Stamp]:
        return self._stamps_by_cell.get(cell_name, [])

    @cached_property
    def _stamps_by_cell(self) -> dict[str, list[Stamp]]:
        return {c.name: stamps_in(c.original) for c in self.cells if c.original.get("outputs")}


class Judge:
    def __init__(self, level: Level, bank: Bank, directory: Directory) -> None:
        self.graded = level.graded
        self.salt = bank["salt"]
        self.entries = bank["exercises"]
        self.directory = directory
        counts = {name: len(self.entries[name]["variants"]) for name in self.graded}
        self.drawn = {name: count for name, count in counts.items() if count > 1}

    def place(self, exercise: str, name: str) -> int:
        entry = self.entries[exercise]
        kept = self.directory.stand_ins.get(name, {}).get(entry["numbers_of"])
        return pick(self.salt, entry, name) if kept is None else kept

    def paper(self, student: str, seen: Sightings) -> Paper:
        seen.judged.clear()  # the answers may have changed since it was last asked
        evidence = Evidence(partial(self._judged_once, seen), self.place, self.drawn)
        typed = {plain_id(_as_text(one)) for one in [*seen.typed, *seen.ids.values()]}
        return which_paper(student, seen.claims(self.drawn), evidence, self.directory, typed)

    def mark(self, exercise: str, paper: Paper, answer: Any) -> Mark:
        return self._on_paper(exercise, paper, partial(self._judged, answer=answer))

    def mark_seen(self, exercise: str, paper: Paper, seen: Sightings) -> Mark:
        """As `mark`, for the answer that the run showed. Choosing the paper may have judged it."""
        return self._on_paper(exercise, paper, partial(self._judged_once, seen))

    def _on_paper(self, exercise: str, paper: Paper, judged: Callable[[str, int], Mark]) -> Mark:
        place = self.place(exercise, paper.ids.get(exercise, paper.main))
        mark = judged(exercise, place)
        return replace(mark, variant=place, awaits=paper.doubts.get(exercise, mark.awaits))

    def stand_ins(self, exercise: str, marks: dict[str, Mark]) -> dict[str, str]:
        """Right versions of the earlier functions that this one may call and that lost marks."""
        function = self.graded[exercise]
        earlier = function.after if isinstance(function, Function) else []
        return {
            e.variables[0]: e.stand_in(self.entries[e.id]["variants"][0])
            for e in earlier
            if e.id in marks and not marks[e.id].is_full
        }

    def _judged_once(self, seen: Sightings, exercise: str, place: int) -> Mark:
        if (exercise, place) not in seen.judged:
            seen.judged[exercise, place] = self._judged(exercise, place, seen.answers[exercise])
        return seen.judged[exercise, place]

    def _judged(self, exercise: str, place: int, answer: Any) -> Mark:
        return self.graded[exercise].judge(self.entries[exercise]["variants"][place], answer)


def better_of(first: Mark, second: Mark, lent: Iterable[str]) -> Mark:
    """Of two tries of a function: one error is charged once."""
    if (second.score or 0) <= (first.score or 0):
        return first
    why = LENT.format(" and ".join(lent)) if lent else REWRITTEN
    return replace(second, message=f"{why} {second.message}".strip())


def summary(mark: Mark) -> str:
    named = f" ({mark.mistake})" if mark.mistake else ""
    waiting = f" Pending: {mark.awaits.detail}" if mark.awaits else ""
    return f"{mark.score:g} of {mark.max_score:g}{named}. {mark.message}{waiting}".strip()


def _as_text(value: Any) -> str:
    return str(value)[:LONGEST_ID] if isinstance(value, str | int | float) else ""
