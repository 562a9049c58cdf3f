"""The list of commands in `dtcourse --help`, by when each is used."""

import inspect
from collections.abc import Mapping

import click

STAGES = {
    "To begin": ["demo", "doctor", "init", "roster"],
    "Each week, in this order": ["release", "collect", "grade", "feedback", "export"],
    "To see where things stand": ["status", "report"],
    "To mark by hand": ["review", "sheets", "marks", "override"],
    "For particular students": ["accept", "reject", "groups", "times", "excuse", "forget"],
    "When an exercise was wrong": ["keep", "credit"],
    "Exams, keys and other ways to teach": ["exam", "quiz", "key", "flashcards", "gradescope"],
    "With a newer dtcourse": ["upgrade"],
}
OTHERS = "Other commands"


def write_commands(commands: Mapping[str, click.Command], page: click.HelpFormatter) -> None:
    placed = {name for names in STAGES.values() for name in names}
    stages = STAGES | {OTHERS: sorted(commands.keys() - placed)}
    width = max(map(len, commands))
    for stage, names in stages.items():
        if names:
            with page.section(stage):
                page.write_dl([(name.ljust(width), _summary(commands[name])) for name in names])


def _summary(command: click.Command) -> str:
    """The first paragraph of its help, whole."""
    return " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split())
