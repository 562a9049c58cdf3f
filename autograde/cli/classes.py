"""Commands for a class with sections, groups and excused students."""

from pathlib import Path

import click

from autograde.cli.display import say
from autograde.cli.group import FILE, level_argument, main
from autograde.course import Course


@main.command()
@level_argument
@click.argument("file", type=FILE, required=False)
@click.option("--use", metavar="STUDENT", multiple=True, help="Count this member's hand-in.")
@click.option("--undo", is_flag=True, help="Take back the latest FILE, or that --use.")
@click.pass_obj
def groups(course: Course, level: str, file: Path | None, use: tuple[str, ...], undo: bool) -> None:
    """Let one hand-in count for a whole group.

    FILE has the columns `group` and `student`, or is Canvas's export of a group set, or Moodle's
    grading worksheet. It replaces the level's earlier one. Without it, the groups are listed.
    """
    from autograde.marking import grouping
    from autograde.records.exams import refuse_exam

    refuse_exam(course, level, "no groups")
    if file and (use or undo):
        raise click.UsageError("FILE takes neither --use nor --undo.")
    with course.lock():
        if file:
            say(*grouping.give(course, level, file))
        elif use:
            say(*grouping.use(course, level, use, undo))
        elif undo:
            say(*grouping.undo(course, level))
        else:
            say(*grouping.listed(course, level))


@main.command()
@level_argument
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@click.option("--undo", is_flag=True, help="Let the level count for them again.")
@click.pass_obj
def excuse(course: Course, level: str, students: tuple[str, ...], undo: bool) -> None:
    """Excuse students from a level.

    It gets no grade in an export, and their total leaves it out. Without a STUDENT, those who are
    excused are listed.
    """
    from autograde.marking import excusing

    if undo and not students:
        raise click.UsageError("Name each STUDENT who is no longer excused.")
    with course.lock():
        say(*excusing.excuse(course, level, students, undo))


@main.command()
@level_argument
@click.argument("file", type=FILE, required=False)
@click.option("--day-first/--month-first", default=None, help="How to read 03/04/2026.")
@click.option("--undo", is_flag=True, help="Take back the latest FILE.")
@click.pass_obj
def times(
    course: Course, level: str, file: Path | None, day_first: bool | None, undo: bool
) -> None:
    """Read when work was handed in, if its zip does not say.

    FILE has the columns `student` and `submitted`, or an LMS's names for them. Without it, the
    times are listed.
    """
    from autograde.marking import timing
    from autograde.records.exams import refuse_exam

    refuse_exam(course, level, "no times of handing in")
    if file and undo:
        raise click.UsageError("--undo takes no FILE.")
    with course.lock():
        if file:
            say(*timing.give(course, level, file, day_first))
        elif undo:
            say(*timing.undo(course, level))
        else:
            say(*timing.listed(course, level))
