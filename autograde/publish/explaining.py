"""For each mistake: its sentence, the section of a lesson that mends it, and the practice."""

import re
from dataclasses import dataclass

from autograde.exercises import Exercise
from autograde.exercises.exercise import Wording
from autograde.exercises.level import MARKER, Level
from autograde.exercises.reads import unnoted
from dtlesson.explanations import ANY_OTHER
from dtlesson.variants import Entry, Explanation

FENCE = re.compile(r"^```.*?^```[ \t]*$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(rf"{FENCE.pattern}|^## +(?P<heading>[^\n]+)", re.MULTILINE | re.DOTALL)
DRAWS = re.compile(r"\b(figures|play|lesson)\.")
PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")


@dataclass(frozen=True)
class Section:
    level: str  # such as "Level 2"; empty for the level that is being released
    heading: str
    text: str


def add_explanations(
    level: Level, entries: dict[str, Entry], is_elsewhere: bool = False
) -> dict[str, str]:
    """Returns the text of each section that they name, by its heading.

    If the exercises are asked elsewhere, as in an exam, their own level is named too.
    """
    own = _sections(level.lesson, _short_title(level.lesson, level.name) if is_elsewhere else "")
    texts = {}
    for name, entry in entries.items():
        entry["explanations"] = {}
        for wording in _wordings(level.exercises[name]):
            folder, _, teacher = wording.taught_with.rpartition("/")
            is_here = folder in ("", level.name)
            sections = own if is_here else _sections_of_another(level, folder)
            section = sections.get(teacher) or own.get(name) or Section("", "", "")
            practised = [name, teacher] if is_here else [name]
            entry["explanations"][wording.mistake] = Explanation(
                sentence=wording.sentence,
                level=section.level,
                section=section.heading,
                practice=_first_practice(practised, entries),
            )
            if entry["points"] and section.heading:
                texts[section.level + section.heading] = section.text
    return texts


def _wordings(exercise: Exercise) -> list[Wording]:
    """One for each mistake: the first that has a sentence."""
    found = {ANY_OTHER: Wording(ANY_OTHER, "")}
    for wording in exercise.wordings():
        if wording.mistake not in found or not found[wording.mistake].sentence:
            found[wording.mistake] = wording
    return list(found.values())


def _first_practice(names: list[str], entries: dict[str, Entry]) -> str:
    practised = (entries[name] for name in names if name in entries)
    return next((entry["title"] for entry in practised if entry["practice"]), "")


def _sections_of_another(level: Level, folder: str) -> dict[str, Section]:
    """Empty if the course has no such level. No mark depends on it, so the read is not noted."""
    path = level.folder.with_name(folder) / "lesson.md"
    if not path.exists():
        return {}
    with unnoted():
        lesson = path.read_text("utf-8-sig", errors="replace")
    return _sections(lesson, _short_title(lesson, folder))


def _short_title(lesson: str, folder: str) -> str:
    title = re.search(r"^# +([^:\n]+)", lesson, re.MULTILINE)
    return title[1].strip() if title else folder


def _sections(lesson: str, level: str) -> dict[str, Section]:
    """The section in which each exercise is first placed."""
    headings = [found for found in HEADING.finditer(lesson) if found["heading"]]
    ends = [found.start() for found in headings[1:]] + [len(lesson)]
    sections: dict[str, Section] = {}
    for heading, end in zip(headings, ends, strict=False):
        text = lesson[heading.end() : end]
        for name, _half in MARKER.findall(text):
            sections.setdefault(name, Section(level, heading["heading"].strip(), _to_read(text)))
    return sections


def _to_read(text: str) -> str:
    """Without what only a notebook can show."""
    text = FENCE.sub(lambda fence: "" if DRAWS.search(fence[0]) else fence[0], text)
    return PICTURE.sub("", MARKER.sub("", text)).strip()
