"""Marking a piece of code in this process, as the grader would."""

import json
import math
from functools import cache
from random import Random

import numpy as np
import pandas as pd

import dtlib
from autograde.exercises import Function
from dtlesson.calls import call_each
from dtlesson.values import unpack
from solutions.functions import gain, impurity, ratio, thresholds, trees

SECRETS = ["first", "second", "third"]
EXERCISES = {
    exercise.variables[0]: exercise
    for module in (impurity, gain, ratio, trees, thresholds)
    for exercise in vars(module).values()
    if isinstance(exercise, Function)
}


@cache
def variant_of(name, secret=SECRETS[0]):
    exercise, random = EXERCISES[name], Random(secret)
    drawn = (exercise.variant(exercise.draw_numbers(random)) for _ in range(20))
    return json.loads(json.dumps(next(v for v in drawn if not exercise.flaw(v))))


def notebook_with(code, name):
    supplied = {other: getattr(dtlib, other) for other in EXERCISES if other != name}
    namespace = supplied | {"math": math, "np": np, "pd": pd, "dtlib": dtlib}
    exec(code, namespace)
    return namespace


def judged(exercise, variant, namespace):
    inputs = map(unpack, variant["cases"])
    outcomes = call_each(namespace, exercise.variables[0], inputs, variant["ready_made"])
    return exercise.judge(variant, json.loads(json.dumps(list(outcomes))))


def mark_of(name, code, secret=SECRETS[0]):
    return judged(EXERCISES[name], variant_of(name, secret), notebook_with(code, name))


def returning(name, expression):
    """The stub, ending in this expression."""
    return EXERCISES[name].stub().replace("raise NotImplementedError()", f"return {expression}")
