"""Choosing the right version of a function that is lent to later ones in place of a student's."""

import dtlib
from autograde.exercises import Function
from autograde.exercises.exercise import Variant, parameters
from autograde.exercises.level import Level, blaming
from dtlesson.calls import call_each
from dtlesson.values import unpack


def add_stand_ins(level: Level, entries: dict[str, dict]) -> None:
    functions = [e for e in level.graded.values() if isinstance(e, Function)]
    for function in functions:
        borrowers = [later for later in functions if function.id in (e.id for e in later.after)]
        banned = [dotted for later in borrowers for dotted in later.ready_made]
        for variant in entries[function.id]["variants"] if borrowers else []:
            with blaming(f"{function.id} cannot be lent to {borrowers[0].id}"):
                variant["stand_in"] = _source(function, variant, banned)


def _source(function: Function, variant: Variant, banned: list[str]) -> str:
    """dtlib's version where it will do, since then no solution comes near a student's code."""
    [name] = function.variables
    if _dtlib_will_do(function, variant, banned):
        return f"from dtlib import {name}"
    return function.stand_in(variant)


def _dtlib_will_do(function: Function, variant: Variant, banned: list[str]) -> bool:
    """It must be the exercise's own answer, take the same names, and run under the later bans."""
    [name] = function.variables
    if function.answer is not getattr(dtlib, name, None):
        return False
    if parameters(function.answer) != parameters(function.solution):
        return False
    outcomes = call_each({name: function.answer}, name, map(unpack, variant["cases"]), banned)
    return list(outcomes) == [{"value": expected} for expected in variant["expected"]]
