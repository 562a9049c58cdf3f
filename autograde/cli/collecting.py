"""Commands that bring the class and its work in."""

from pathlib import Path
from typing import Any

import click

from autograde.cli.group import FILE, level_argument, main
from autograde.course import Course


@main.command()
@click.argument("file", type=FILE, required=False)
@click.option("--drop-others", is_flag=True, help="Drop the students who are not in FILE.")
@click.pass_obj
def roster(course: Course, file: Path | None, drop_others: bool) -> None:
    """Add and update students from a class list, or list them."""
    from autograde.intake.rosters import enrol
    from autograde.records.roster import everyone

    course.levels or course.level("")  # which refuses a folder that is not a course
    rows = ([s.id, s.name, *s.aliases, "dropped" * s.dropped] for s in everyone(course).values())
    click.echo(enrol(course, file, drop_others) if file else "\n".join(map("\t".join, rows)))


@main.command()
@level_argument
@click.argument("path", metavar="DOWNLOAD", type=click.Path(exists=True, path_type=Path))
@click.option("--worksheet", type=FILE, help="Moodle's grading worksheet for this assignment.")
@click.option("--assign", metavar="SENDER=ID", multiple=True, help="Say whose files these are.")
@click.pass_obj
def collect(course: Course, assign: tuple[str], **what: Any) -> None:
    """Sort an LMS's zip, a folder or one notebook into submitted/."""
    from autograde.intake import collecting

    chosen = dict(pair.rpartition("=")[::2] for pair in assign)
    click.echo("\n".join(collecting.collect(course, assign=chosen, **what)))
