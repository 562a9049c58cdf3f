"""Commands for the marks that a person gives."""

from pathlib import Path

import click

from autograde.cli.group import FILE, level_argument, main
from autograde.course import Course


@main.command()
@level_argument
@click.pass_obj
def sheets(course: Course, level: str) -> None:
    """Write a marking sheet for each question that a person marks."""
    from autograde.reports.sheets import write

    with course.lock():
        paths = "".join(f"{path}\n" for path in write(course, level))
    click.echo(f"{paths}Fill in, then run: dtcourse marks {level}" if paths else "Nothing to mark.")


@main.command()
@level_argument
@click.argument("files", type=FILE, nargs=-1)
@click.pass_obj
def marks(course: Course, level: str, files: tuple[Path]) -> None:
    """Read filled-in sheets back: FILES, or all in marking/LEVEL/."""
    from autograde.reports.sheets import read

    with course.lock():
        click.echo("\n".join(read(course, level, list(files))))


@main.command()
@level_argument
@click.argument("who", metavar="STUDENT")
@click.argument("exercise")
@click.argument("mark")
@click.option("--comment", default="", help="Shown to the student beside the mark.")
@click.pass_obj
def override(course: Course, **what: str) -> None:
    """Set one MARK by hand; `auto` gives back the automatic one."""
    from autograde.reports import sheets

    with course.lock():
        click.echo(sheets.override(course, **what))
