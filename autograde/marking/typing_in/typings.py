"""What typists have typed, and merging it with what is saved. Nothing here writes."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field

from autograde.marking.exams.boxes import Cells, ticks_key
from autograde.model.errors import CourseError
from dtlesson.reading import read_number
from dtlesson.words import Unreadable

MOST_CONFLICTS = 10  # that an error lists


@dataclass(frozen=True)
class Typing:
    """One student's paper in one file."""

    student: str
    place: str  # the file and the row
    cells: Cells
    seen: frozenset[str]  # the stamps of what it held when it was made, or when it was last read
    marker: str

    @property
    def changed(self) -> Cells:
        """Emptying a cell changes nothing, since another typist's copy has it empty too."""
        return {key: text for key, text in self.cells.items() if stamp(key, text) not in self.seen}


@dataclass
class Merged:
    new: dict[str, Cells] = field(default_factory=dict)  # by student
    markers: dict[tuple[str, str], str] = field(default_factory=dict)  # by student and key
    corrections: list[str] = field(default_factory=list)


def stamp(key: str, text: str) -> str:
    """The same for 0.50 and 0,5, since a spreadsheet may save one as the other."""
    plain = text.replace("\r", "").strip()
    with suppress(Unreadable):
        plain = f"{read_number(text):.5g}"
    return hashlib.sha256(ascii((key, plain)).encode()).hexdigest()[:6]


def stamps(cells: Cells) -> frozenset[str]:
    return frozenset(stamp(key, text) for key, text in cells.items())


def merge(typings: list[Typing], saved: dict[str, Cells], keep_saved: bool) -> Merged:
    """A typist may replace only what they saw. `saved` is by student."""
    merged = Merged()
    origins: dict[tuple[str, str], str] = {}
    conflicts = []
    for typing in typings:
        who = typing.student
        for key, text in typing.changed.items():
            old = saved.get(who, {}).get(key)
            rival = merged.new.get(who, {}).get(key)
            said = f"{typing.place} has {text!r} for {who}'s {key}, but"
            if old and stamp(key, old) == stamp(key, text):
                continue
            if rival and stamp(key, rival) != stamp(key, text):
                conflicts.append(f"{said} {origins[who, key]} has {rival!r}.")
            elif old and stamp(key, old) not in typing.seen:
                if not keep_saved:
                    conflicts.append(f"{said} {old!r} was saved meanwhile.")
            elif not rival:
                merged.new.setdefault(who, {})[key] = text
                origins[who, key] = typing.place
                merged.markers[who, key] = typing.marker
                if old and key != ticks_key(key.split()[0]):
                    merged.corrections.append(f"{who}, {key}: {old} is now {text}.")
    if conflicts:
        raise _conflict(conflicts)
    return merged


def _conflict(conflicts: list[str]) -> CourseError:
    more = len(conflicts) - MOST_CONFLICTS
    lines = conflicts[:MOST_CONFLICTS] + ([f"And {more} more."] if more > 0 else [])
    advice = (
        "Nothing was saved. Look at the paper, and mend or empty the cell that is wrong. Or add "
        "--keep-saved, and afterwards correct any saved one on a new sheet or page."
    )
    return CourseError("\n".join([*lines, advice]))
