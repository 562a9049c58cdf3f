"""The five kinds of exercise: all that a level's `exercises.py` needs to import."""

from autograde.exercises.choice import Choice, Question, Right, Wrong
from autograde.exercises.exercise import Exercise, Mistake
from autograde.exercises.function import Function, Inputs
from autograde.exercises.number import Number, Step
from autograde.exercises.tree import Tree
from autograde.exercises.written import Written
from dtlesson.values import AnyOf, Between

__all__ = [
    "AnyOf",
    "Between",
    "Choice",
    "Exercise",
    "Function",
    "Inputs",
    "Mistake",
    "Number",
    "Question",
    "Right",
    "Step",
    "Tree",
    "Written",
    "Wrong",
]
