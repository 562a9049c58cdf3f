"""Commands for the marks that a person gives."""

from pathlib import Path

import click

from autograde.cli import exams
from autograde.cli.display import say
from autograde.cli.group import level_argument, main, refresh
from autograde.course import Course
from autograde.model.advice import command


@main.command()
@level_argument
@click.pass_obj
def sheets(course: Course, level: str) -> None:
    """Write a marking sheet for each question that a person marks."""
    from autograde.marking.by_hand.sheets import write_sheets

    if course.has_exam(level):
        exams.write_sheet(course, level)
        return
    with course.lock():
        paths = write_sheets(course, level)
    next_step = f"Fill in, then run: {command('marks', level)}"
    say(*map(str, paths), next_step if paths else "Nothing to mark.")


@main.command()
@level_argument
@click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1)
@click.option("--keep-saved", is_flag=True, help="In a conflict, keep the mark that is saved.")
@click.option("--reworded", is_flag=True, help="Keep the ticks of rubric lines that you reworded.")
@click.pass_obj
def marks(course: Course, level: str, files: tuple[Path], keep_saved: bool, reworded: bool) -> None:
    """Read what markers saved, from pages or sheets.

    It reads FILES, which may be folders, or else all in marking/LEVEL/.
    """
    from autograde.marking.by_hand.reading import read_sheets

    if course.has_exam(level):
        exams.read_papers(course, level, list(files), keep_saved, reworded)
        return
    with course.lock():
        say(*read_sheets(course, level, list(files), keep_saved, reworded))


@main.command()
@level_argument
@click.argument("who", metavar="STUDENT")
@click.argument("exercise")
@click.argument("mark")
@click.option(
    "--comment", help="Shown to the student beside the mark. Without it, any comment stays."
)
@click.option("--alone", is_flag=True, help="For this student only, not for their group.")
@click.pass_obj
def override(course: Course, alone: bool, **what: str) -> None:
    """Set one MARK by hand; `auto` gives back the automatic one."""
    from autograde.marking.by_hand import for_groups

    with course.lock():
        refresh(course, what["level"])  # the mark is out of today's points
        say(for_groups.override(course, alone=alone, **what))
