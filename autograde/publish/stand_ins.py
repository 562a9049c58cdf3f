"""Choosing the right version of a function that is lent to later ones in place of a student's."""

import dtlib
from autograde.exercises import Function
from autograde.exercises.exercise import parameters
from autograde.exercises.function import functions_among
from autograde.exercises.level import Level, blaming
from dtlesson.calls import call_each
from dtlesson.values import unpack
from dtlesson.variants import Entry, Variant


def add_stand_ins(level: Level, entries: dict[str, Entry]) -> None:
    functions = functions_among(level.graded.values())
    for function in functions:
        borrowers = [later for later in functions if _may_call(later, function)]
        if not borrowers:
            continue
        banned = [dotted for later in borrowers for dotted in later.ready_made]
        for variant in entries[function.id]["variants"]:
            with blaming(f"{function.id} cannot be lent to {borrowers[0].id}"):
                variant["stand_in"] = _source(function, variant, banned)


def _may_call(later: Function, function: Function) -> bool:
    return any(earlier.id == function.id for earlier in later.after)


def _source(function: Function, variant: Variant, banned: list[str]) -> str:
    """dtlib's version where it will do, since then no solution comes near a student's code."""
    if _dtlib_will_do(function, variant, banned):
        return f"from dtlib import {function.name}"
    return function.stand_in(variant)


def _dtlib_will_do(function: Function, variant: Variant, banned: list[str]) -> bool:
    """It must be the exercise's own answer, take the same names, and run under the later bans."""
    name = function.name
    if function.answer is not getattr(dtlib, name, None):
        return False
    if parameters(function.answer) != parameters(function.solution):
        return False
    outcomes = call_each({name: function.answer}, name, map(unpack, variant["cases"]), banned)
    return list(outcomes) == [{"value": expected} for expected in variant["expected"]]
