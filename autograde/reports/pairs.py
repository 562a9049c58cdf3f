"""Work that is more alike than chance explains. Each finding is evidence, never a verdict."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations
from keyword import iskeyword
from typing import Any

from autograde.model.marks import Result
from autograde.model.names import Flag
from autograde.records import roster

BY_CHANCE = 0.002  # how often an honest student's wrong answers may fit a classmate's this well
RUN = 8  # code is compared in runs of this many tokens
RARE = 5  # a run that more students have is an idiom
ENOUGH_RUNS, ENOUGH_SHARE = 40, 0.6  # of the rare runs, that two students must share


@dataclass(frozen=True)
class Finding:
    kind: str  # the report's template has the words for each
    students: list[str]
    exercises: list[str]
    detail: str = ""


def findings(results: list[Result], exercises: dict[str, Any], ids: roster.Index) -> list[Finding]:
    code = {name: about for name, about in exercises.items() if about["kind"] == "code"}
    numbers = {name: about for name, about in exercises.items() if about["kind"] == "number"}
    return [*_ids(results, ids), *_numbers(results, numbers), *_code(results, code)]


def _ids(results: list[Result], ids: roster.Index) -> Iterator[Finding]:
    sharing = defaultdict(list)
    for result in results:
        for typed in result.decidable_ids:
            owners = [student.id for student in roster.lookup(ids, typed)]
            if Flag.CLASSMATE_ID in result.flags and owners and result.student not in owners:
                yield Finding(Flag.CLASSMATE_ID, [result.student, *owners], [], typed)
            if Flag.UNKNOWN_ID in result.flags and not owners:
                sharing[typed].append(result.student)
    yield from (Finding(Flag.UNKNOWN_ID, s, [], typed) for typed, s in sharing.items() if s[1:])


def _numbers(results: list[Result], exercises: dict[str, Any]) -> Iterator[Finding]:
    fits = {name: _fits(results, name, about["variants"]) for name, about in exercises.items()}
    luck = {name: _luck(fits[name], about["variants"][0]) for name, about in exercises.items()}
    for result in results:
        wrong = {name: f[result.student] for name, f in fits.items() if result.student in f}
        odds: dict[str, dict[str, float]] = defaultdict(dict)
        for name, classmates in wrong.items():
            for classmate in classmates:
                odds[classmate][name] = luck[name] * len(classmates) / len(results)
        tries = [len(results) * math.comb(len(wrong), k) for k in range(len(wrong) + 1)]
        chance = {s: tries[len(p)] * math.prod(p.values()) for s, p in odds.items() if len(p) > 1}
        least = min(chance.values(), default=1)
        sources = sorted(classmate for classmate in chance if chance[classmate] == least)
        if least < BY_CHANCE and len(sources) <= 2:  # among more, nobody can fairly be named
            yield Finding("numbers", [result.student, *sources], list(odds[sources[0]]))


def _luck(fits: dict[str, set[str]], variant: dict) -> float:
    """How often a wrong answer fits anybody at all. Each further number has to fit as well."""
    numbers = sum("options" not in step for step in variant["steps"])
    return ((sum(map(bool, fits.values())) + 1) / (len(fits) + 2)) ** numbers


def _fits(results: list[Result], name: str, variants: list[dict]) -> dict[str, set[str]]:
    """For each answer that its own numbers do not explain, the classmates whose numbers do."""
    owners, wrong = defaultdict[Any, set](set), {}  # by variant, and by what they typed
    for result in results:
        mark = result.marks[name]
        typed = tuple(part["value"] for part in mark.parts)
        owners[mark.variant].add(result.student)
        if all(p["credit"] or p["mistake"] or p["value"] is None for p in mark.parts):
            owners[typed].add(result.student)
        elif all(p["given"] for p in mark.parts):
            wrong[result.student] = typed

    @cache
    def classmates(typed: tuple) -> set[str]:
        fitting = (n for n, v in enumerate(variants) if all(map(_fit, typed, v["steps"])))
        return owners[typed].union(*(owners[n] for n in fitting))

    return {student: classmates(typed) for student, typed in wrong.items()}


def _fit(value: Any, step: dict[str, Any]) -> bool:
    """Three decimals are held closer than marking holds them: fewer numbers then fit by chance."""
    if value is None or isinstance(step["value"], str):  # a classmate's option is unreadable here
        return value == step["value"] or (value is None and "options" in step)
    return abs(value - step["value"]) <= step["tolerance"] / (1 if round(value, 2) == value else 3)


def _code(results: list[Result], exercises: dict[str, Any]) -> Iterator[Finding]:
    """Runs that are in the key, or that many students share, show nothing."""
    key = "\n".join(v["solution"] for about in exercises.values() for v in about["variants"][:1])
    library = [f.read_text("utf-8") for f in files("dtlib").iterdir() if f.name.endswith(".py")]
    in_dtlib = _runs("\n".join(library), names=True) - _runs(key, names=True)
    given, runs, holders = _runs(key), {}, defaultdict(list)
    for result in results:
        answers = {name: result.marks[name].answer[:20_000] for name in exercises}
        verbatim = {name: _runs(answer, names=True) for name, answer in answers.items()}
        taken = [n for n, own in verbatim.items() if len(own & in_dtlib) >= max(RUN, len(own) / 3)]
        if taken := taken or [n for n in exercises if result.marks[n].mistake == "ready-made"]:
            yield Finding("dtlib", [result.student], taken, result.flags.get(Flag.READY_MADE, ""))
        runs[result.student] = {(e, run) for e, a in answers.items() for run in _runs(a) - given}
        for run in runs[result.student]:
            holders[run].append(result.student)
    rare = {run: who for run, who in holders.items() if len(who) <= min(RARE, len(results) / 4)}
    shared = Counter(pair for who in rare.values() for pair in combinations(who, 2))
    for one, other in (pair for pair, count in shared.items() if count >= ENOUGH_RUNS):
        both, own = runs[one] & runs[other], [runs[s] & rare.keys() for s in (one, other)]
        if shared[one, other] >= ENOUGH_SHARE * min(map(len, own)):
            yield Finding("code", [one, other], sorted({run[0] for run in both if run in rare}))


def _runs(source: str, names: bool = False) -> set[tuple[str, ...]]:
    """Comments, docstrings and layout do not count; nor do variables' names, unless asked."""
    tokens = re.findall(r"\.?\w+\(?|\S", re.sub(r'(?s)""".*?"""|#[^\n]*', "", source))
    tokens = ["_" if t.isidentifier() and not (names or iskeyword(t)) else t for t in tokens]
    return set(zip(*(tokens[start:] for start in range(RUN)), strict=False))
