"""The `dtcourse` command. Each command imports what it needs itself, so that help is instant."""

from autograde.cli import (
    by_hand,
    classes,
    collecting,
    demo,
    doctor,
    exams,
    forgetting,
    keys,
    marking,
    preparing,
    quizzes,
    remedying,
    returning,
    reviewing,
    week,
)
from autograde.cli.group import main

__all__ = [
    "by_hand",
    "classes",
    "collecting",
    "demo",
    "doctor",
    "exams",
    "forgetting",
    "keys",
    "main",
    "marking",
    "preparing",
    "quizzes",
    "remedying",
    "returning",
    "reviewing",
    "week",
]
