"""The `dtcourse` command. Each command imports what it needs itself, so that help is instant."""

from autograde.cli import (
    by_hand,
    classes,
    collecting,
    demo,
    doctor,
    exams,
    keys,
    marking,
    preparing,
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
    "keys",
    "main",
    "marking",
    "preparing",
    "remedying",
    "returning",
    "reviewing",
    "week",
]
