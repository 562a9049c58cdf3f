"""What typists have typed, and merging it with what is saved. Nothing here writes."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from autograde.marking.exams.boxes import CLEAR, VERSION, Cells, in_words, is_ticks, names_of
from autograde.model.errors import CourseError
from dtlesson.reading import read_number
from dtlesson.variants import Entry
from dtlesson.words import Unreadable

MOST_FAULTS = 10  # that an error lists
AFTER_A_CONFLICT = "Look at the paper, and mend or empty the cell that is wrong."
OR_KEEP_SAVED = "Or add --keep-saved, and afterwards correct any saved one on a new sheet or page."


@dataclass(frozen=True)
class Typing:
    """One student's paper in one file."""

    student: str
    place: str  # the file and the row
    cells: Cells
    seen: frozenset[str]  # the stamps of what it held when it was made, or when it was last read
    marker: str
    is_afresh: bool = False  # the row was cleared since then, whatever it holds now

    @property
    def changed(self) -> Cells:
        """Emptying a cell changes nothing, since another typist's copy has it empty too."""
        seen = frozenset() if self.is_afresh else self.seen
        return {key: text for key, text in self.cells.items() if stamp(key, text) not in seen}

    @property
    def clears(self) -> bool:
        return self.cells.get(VERSION) == CLEAR


@dataclass
class Merged:
    new: dict[str, Cells] = field(default_factory=dict)  # by student
    markers: dict[tuple[str, str], str] = field(default_factory=dict)  # by student and key
    cleared: list[str] = field(default_factory=list)  # students
    corrections: list[str] = field(default_factory=list)


def stamp(key: str, text: str) -> str:
    """The same for 0.50 and 0,5, since a spreadsheet may save one as the other."""
    plain = text.replace("\r", "").strip()
    with suppress(Unreadable):
        plain = f"{read_number(text):.5g}"
    return _digest(key) + _digest(plain)


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:6]


def still_seen(seen: frozenset[str], keys: Iterable[str]) -> frozenset[str]:
    """Those that are of none of these keys."""
    starts = tuple(map(_digest, keys))
    return frozenset(one for one in seen if one and not one.startswith(starts))


def stamps(cells: Cells) -> frozenset[str]:
    return frozenset(stamp(key, text) for key, text in cells.items())


def merge(
    typings: list[Typing], saved: dict[str, Cells], entries: dict[str, Entry], keep_saved: bool
) -> Merged:
    """A typist may replace only what they saw. `saved` is by student."""
    names = names_of(entries)
    typings = list(_without_idle_clearing(typings, saved))
    merged = Merged()
    origins: dict[tuple[str, str], str] = {}
    between_files = list(_typed_into_cleared(typings, names))
    with_saved = []
    for typing in (t for t in typings if t.is_afresh or (t.clears and VERSION in t.changed)):
        if unseen := _unseen(typing, saved.get(typing.student, {}), names):
            said = f"{typing.place} clears {typing.student}'s paper, but"
            with_saved.append(f"{said} more was saved meanwhile: {', '.join(unseen)}.")
        else:
            merged.cleared.append(typing.student)
    for typing in (one for one in typings if not one.clears):
        who = typing.student
        for key, text in typing.changed.items():
            old = None if who in merged.cleared else saved.get(who, {}).get(key)
            rival = merged.new.get(who, {}).get(key)
            shown = partial(in_words, entries, key)
            said = f"{typing.place} has {shown(text)!r} for {who}'s {names[key]}, but"
            if old and stamp(key, old) == stamp(key, text):
                continue
            if rival and stamp(key, rival) != stamp(key, text):
                between_files.append(f"{said} {origins[who, key]} has {shown(rival)!r}.")
            elif old and stamp(key, old) not in typing.seen:
                with_saved.append(f"{said} {shown(old)!r} was saved meanwhile.")
            elif not rival:
                merged.new.setdefault(who, {})[key] = text
                origins[who, key] = typing.place
                merged.markers[who, key] = typing.marker
                if old and not is_ticks(key):
                    change = f"{shown(old)} is now {shown(text)}"
                    merged.corrections.append(f"{who}, {names[key]}: {change}.")
    _refuse_conflicts(between_files, [] if keep_saved else with_saved)
    return merged


def _refuse_conflicts(between_files: list[str], with_saved: list[str]) -> None:
    if between_files:
        raise refusal(between_files + with_saved, AFTER_A_CONFLICT)
    if with_saved:
        raise refusal(with_saved, f"{AFTER_A_CONFLICT} {OR_KEEP_SAVED}")


def _without_idle_clearing(typings: list[Typing], saved: dict[str, Cells]) -> Iterator[Typing]:
    """A page's row that is cleared before any of it was saved takes back only its own typing."""
    for typing in typings:
        if not typing.is_afresh or typing.seen & stamps(saved.get(typing.student, {})):
            yield typing
        elif not typing.clears:
            yield replace(typing, is_afresh=False, seen=frozenset())


def _typed_into_cleared(typings: list[Typing], names: dict[str, str]) -> Iterator[str]:
    """It would be lost with the rest. A row that is cleared only now gives up its own cells."""
    clearing = {one.student: one.place for one in typings if one.clears and VERSION in one.changed}
    for typing in (one for one in typings if not (one.clears and VERSION in one.changed)):
        new = [names[key] for key in typing.changed]
        if new and typing.clears:
            yield (
                f"{typing.place} has something new for {typing.student}, but its version is still "
                f"{CLEAR}. Type the paper's version there."
            )
        elif new and (place := clearing.get(typing.student)):
            yield (
                f"{place} clears {typing.student}'s paper, but {typing.place} has something new "
                f"for it: {', '.join(new)}."
            )


def _unseen(typing: Typing, saved: Cells, names: dict[str, str]) -> list[str]:
    known = {key: text for key, text in saved.items() if key in names and not is_ticks(key)}
    return [names[key] for key, text in known.items() if stamp(key, text) not in typing.seen]


def refusal(faults: list[str], advice: str = "") -> CourseError:
    more = len(faults) - MOST_FAULTS
    lines = faults[:MOST_FAULTS] + ([f"And {more} more."] if more > 0 else [])
    return CourseError("\n".join([*lines, f"Nothing was saved. {advice}".strip()]))
