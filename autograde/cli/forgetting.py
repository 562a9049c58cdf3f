"""The command that erases a student."""

import click

from autograde.cli.display import progress_bar, say
from autograde.cli.group import main
from autograde.course import Course


@main.command()
@click.argument("student", metavar="ID")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.pass_obj
def forget(course: Course, student: str, yes: bool) -> None:
    """Erase a student from every file of the course.

    It first lists what it will delete or change, and asks. It cannot be undone.
    """
    from autograde.forgetting import erasing, telling

    with course.lock():
        with progress_bar("Searching the course folder"):
            plan = erasing.plan(course, student)
        say(*telling.before(plan))
        if not yes:
            click.confirm("This cannot be undone. Erase them?", abort=True)
        erasing.carry_out(plan)
    say(*telling.AFTER)
