"""Work that is more alike than chance explains. Each finding is evidence, never a verdict."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import combinations
from keyword import iskeyword
from pathlib import Path
from typing import Any

from autograde.model.marks import Result
from autograde.model.names import Flag
from autograde.records import roster
from dtlesson.variants import Entry, Kind, StepKey, Variant

BY_CHANCE = 0.002  # how often an honest student's wrong answers may fit a classmate's this well
MOST_SOURCES = 2  # if more classmates fit equally well, nobody can fairly be named
RUN = 8  # code is compared in runs of this many tokens
RARE = 5  # a run that more students have is an idiom
ENOUGH_RUNS = 40  # rare runs that two students must have in common
ENOUGH_SHARE = 0.6  # and as a share of the rare runs of whichever has fewer
LONGEST_CODE = 20_000  # characters of an answer that are compared

Run = tuple[str, ...]
Fits = dict[str, set[str]]  # a student with a wrong answer -> the classmates whose numbers it fits


class Likeness(StrEnum):
    """What a finding rests on. `report.html` has the words for each."""

    NUMBERS = "numbers"
    CODE = Kind.CODE.value
    WORDS = "words"
    DTLIB = "dtlib"
    CLASSMATE_ID = Flag.CLASSMATE_ID.value
    UNKNOWN_ID = Flag.UNKNOWN_ID.value


@dataclass(frozen=True)
class Finding:
    kind: Likeness
    students: list[str]
    exercises: list[str]
    detail: str = ""


def findings(results: list[Result], entries: dict[str, Entry], ids: roster.Index) -> list[Finding]:
    numbers = {name: entry for name, entry in entries.items() if entry["kind"] == Kind.NUMBER}
    code = {name: entry for name, entry in entries.items() if entry["kind"] == Kind.CODE}
    key = "\n".join(
        entry["variants"][0]["solution"] for entry in code.values() if entry["variants"]
    )
    return [
        *_ids(results, ids),
        *_numbers(results, numbers),
        *_from_dtlib(results, list(code), key),
        *_shared_code(results, list(code), key),
    ]


def _ids(results: list[Result], ids: roster.Index) -> Iterator[Finding]:
    """Students who typed a classmate's ID, and groups who typed the same unknown one."""
    typed_by = defaultdict(list)
    for result in results:
        for typed in result.decidable_ids:
            owners = [student.id for student in roster.lookup(ids, typed)]
            if Flag.CLASSMATE_ID in result.flags and owners and result.student not in owners:
                yield Finding(Likeness.CLASSMATE_ID, [result.student, *owners], [], typed)
            if Flag.UNKNOWN_ID in result.flags and not owners:
                typed_by[typed].append(result.student)
    for typed, students in typed_by.items():
        if len(students) > 1:
            yield Finding(Likeness.UNKNOWN_ID, students, [], typed)


def _numbers(results: list[Result], entries: dict[str, Entry]) -> Iterator[Finding]:
    """Students of whom two or more wrong answers fit the numbers of one classmate."""
    fits = {name: _fits(results, name, entry["variants"]) for name, entry in entries.items()}
    luck = {name: _luck(fits[name], entry["variants"][0]) for name, entry in entries.items()}
    for student in (result.student for result in results):
        wrong = {name: fits[name][student] for name in entries if student in fits[name]}
        odds = _odds(wrong, luck, len(results))
        chances = {
            classmate: _chance(list(fitting.values()), len(wrong), len(results))
            for classmate, fitting in odds.items()
            if len(fitting) > 1
        }
        least = min(chances.values(), default=1)
        sources = sorted(classmate for classmate, chance in chances.items() if chance == least)
        if least < BY_CHANCE and len(sources) <= MOST_SOURCES:
            yield Finding(Likeness.NUMBERS, [student, *sources], list(odds[sources[0]]))


def _odds(
    wrong: dict[str, set[str]], luck: dict[str, float], class_size: int
) -> dict[str, dict[str, float]]:
    """By classmate, then by exercise: how likely it is that the answer fits them by chance."""
    odds = defaultdict[str, dict[str, float]](dict)
    for name, classmates in wrong.items():
        for classmate in classmates:
            odds[classmate][name] = luck[name] * len(classmates) / class_size
    return odds


def _chance(odds: list[float], wrong_answers: int, class_size: int) -> float:
    """Of so good a fit with any classmate, in any so many of the wrong answers."""
    ways = class_size * math.comb(wrong_answers, len(odds))
    return ways * math.prod(odds)


def _luck(fits: Fits, variant: Variant) -> float:
    """How often a wrong answer fits anybody at all. Each further number has to fit as well."""
    fitting = sum(bool(classmates) for classmates in fits.values())
    rate = (fitting + 1) / (len(fits) + 2)  # Laplace's estimate, which is never 0 or 1
    numbers = sum("options" not in step for step in variant["steps"])
    return rate**numbers


def _fits(results: list[Result], name: str, variants: list[Variant]) -> Fits:
    """For each answer that its own numbers do not explain, the classmates whose numbers do."""
    with_variant = defaultdict[int | None, set[str]](set)
    with_answer = defaultdict[tuple, set[str]](set)  # only answers that their own numbers explain
    unexplained = {}
    for result in results:
        mark = result.marks[name]
        typed = tuple(part["value"] for part in mark.parts)
        with_variant[mark.variant].add(result.student)
        if all(map(_is_explained, mark.parts)):
            with_answer[typed].add(result.student)
        elif all(part["given"] for part in mark.parts):
            unexplained[result.student] = typed

    @cache
    def classmates(typed: tuple) -> set[str]:
        found = set(with_answer[typed])
        for place, variant in enumerate(variants):
            if all(map(_fits_step, typed, variant["steps"])):
                found |= with_variant[place]
        return found

    return {student: classmates(typed) for student, typed in unexplained.items()}


def _is_explained(part: dict[str, Any]) -> bool:
    return bool(part["credit"] or part["mistake"]) or part["value"] is None


def _fits_step(value: Any, step: StepKey) -> bool:
    if value is None:  # one of a classmate's options cannot be read as one of the student's own
        return step["value"] is None or "options" in step
    if isinstance(step["value"], str):
        return value == step["value"]
    # A third decimal must fit more closely than in marking, so that fewer numbers fit by chance.
    tolerance = step["tolerance"] if round(value, 2) == value else step["tolerance"] / 3
    return abs(value - step["value"]) <= tolerance


def _from_dtlib(results: list[Result], exercises: list[str], key: str) -> Iterator[Finding]:
    """Students with an answer that is a third dtlib's text, or that calls a ready-made function."""
    in_dtlib = _verbatim_runs(_dtlib_source()) - _verbatim_runs(key)
    for result in results:
        copied = [name for name in exercises if _is_copied(_code(result, name), in_dtlib)]
        called = [name for name in exercises if result.marks[name].mistake == Flag.READY_MADE]
        if copied or called:
            detail = result.flags.get(Flag.READY_MADE, "")
            yield Finding(Likeness.DTLIB, [result.student], copied or called, detail)


def _dtlib_source() -> str:
    """Read without importing dtlib, which would import numpy and pandas."""
    package = find_spec("dtlib")
    assert package and package.origin
    modules = sorted(Path(package.origin).parent.rglob("*.py"))
    return "\n".join(module.read_text("utf-8") for module in modules)


def _is_copied(code: str, original: set[Run]) -> bool:
    runs = _verbatim_runs(code)
    return len(runs & original) >= max(RUN, len(runs) / 3)


def _shared_code(results: list[Result], exercises: list[str], key: str) -> Iterator[Finding]:
    """Pairs who share most of their rare runs. Runs that are in the key show nothing."""
    rare = _rare_runs(results, exercises, _nameless_runs(key))
    own = Counter(student for holders in rare.values() for student in holders)
    shared = defaultdict[tuple[str, str], list[str]](list)  # the exercise of each run in common
    for (exercise, _), holders in rare.items():
        for pair in combinations(holders, 2):
            shared[pair].append(exercise)
    for (one, other), common in sorted(shared.items()):
        if len(common) >= max(ENOUGH_RUNS, ENOUGH_SHARE * min(own[one], own[other])):
            yield Finding(Likeness.CODE, [one, other], sorted(set(common)))


def _rare_runs(
    results: list[Result], exercises: list[str], in_key: set[Run]
) -> dict[tuple[str, Run], list[str]]:
    """By exercise and run, the few students who have it."""
    holders = defaultdict(list)
    for result in results:
        for name in exercises:
            for run in _nameless_runs(_code(result, name)) - in_key:
                holders[name, run].append(result.student)
    few = min(RARE, len(results) / 4)
    return {place: students for place, students in holders.items() if len(students) <= few}


def _code(result: Result, exercise: str) -> str:
    return result.marks[exercise].answer[:LONGEST_CODE]


@lru_cache(maxsize=1024)
def _verbatim_runs(source: str) -> set[Run]:
    return _runs(_tokens(source))


@lru_cache(maxsize=1024)
def _nameless_runs(source: str) -> set[Run]:
    """With every variable called `_`, so that renaming hides nothing."""
    return _runs(["_" if _is_variable(token) else token for token in _tokens(source)])


def _is_variable(token: str) -> bool:
    return token.isidentifier() and not iskeyword(token)


def _tokens(source: str) -> list[str]:
    """Without comments and docstrings. A call keeps its bracket, and an attribute its dot."""
    code = re.sub(r'(?s)""".*?"""|#[^\n]*', "", source)
    return re.findall(r"\.?\w+\(?|\S", code)


def _runs(tokens: list[str]) -> set[Run]:
    return {tuple(tokens[start : start + RUN]) for start in range(len(tokens) - RUN + 1)}
