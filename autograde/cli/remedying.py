"""Commands for when an exercise or its key turns out to be wrong."""

import click

from autograde.cli.display import say
from autograde.cli.group import level_argument, main
from autograde.course import Course


@main.command()
@level_argument
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@click.option("--undo", is_flag=True, help="Give back the marks that the answers earn.")
@click.pass_obj
def credit(course: Course, level: str, exercises: tuple[str, ...], undo: bool) -> None:
    """Give everyone full marks for an exercise.

    It holds for all who hand in, whatever they wrote and whatever a marker gave. Without an
    EXERCISE, it lists those that are credited.
    """
    from autograde.marking import remedying

    with course.lock():
        say(*remedying.credit(course, level, exercises, undo))


@main.command()
@level_argument
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@click.option("--undo", is_flag=True, help="Let the marks follow the key again.")
@click.pass_obj
def keep(course: Course, level: str, exercises: tuple[str, ...], undo: bool) -> None:
    """Let no mended key lower a mark that was returned.

    A mark is returned once it is on a feedback page, or in an export that went into a file or is
    for an LMS. Run this before or after you mend the key. Without an EXERCISE, it covers them all.
    """
    from autograde.marking import remedying

    with course.lock():
        say(*remedying.keep(course, level, exercises, undo))
