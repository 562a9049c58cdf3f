"""Commands that give feedback and grades back."""

from pathlib import Path
from typing import Any

import click

from autograde.cli.display import progress_bar
from autograde.cli.group import level_argument, main, out_option
from autograde.course import Course, write_whole

FORMATS = ["json", "csv", "canvas", "moodle", "blackboard", "brightspace"]


@main.command()
@level_argument
@click.option("--solutions", is_flag=True, help="Add the worked solutions.")
@click.pass_obj
def feedback(course: Course, level: str, solutions: bool) -> None:
    """Write one page for each student, under feedback/."""
    from autograde.reports.feedback import write_feedback

    with progress_bar(f"Writing feedback on {level}") as progress:
        results, archive = write_feedback(course, level, solutions, progress)
    page = course.folder("feedback", "ID", level, f"{level}.html")
    click.echo(f"Pages written: {len(results)}, as {page}")
    if pending := sum(result.pending for result in results):
        click.echo(f"Pages that say that marks are still to come: {pending}.")
    if archive:
        click.echo(f"Upload to the LMS: {archive}")


@main.command()
@click.argument("level")
@click.option("--format", "form", type=click.Choice(FORMATS), default="csv", show_default=True)
@click.option("--column", default="", help="The assignment's name in the LMS, if not the level's.")
@click.option("--missing-as-zero", "zeros", is_flag=True, help="Give 0 for work not handed in.")
@out_option
@click.pass_obj
def export(course: Course, level: str, out: Path | None, **how: Any) -> None:
    """Write a level's grades, or with `total` the course's."""
    from autograde.reports import exports

    text, *notes = exports.export(course, level if level == "total" else course.level(level), **how)
    if out:
        write_whole(out, text)
    else:
        click.echo(text.encode(errors="replace"), nl=False)
    for note in notes:
        click.echo(note, err=True)


@main.command()
@level_argument
@out_option
@click.pass_obj
def report(course: Course, level: str, out: Path | None) -> None:
    """Write the class report: what to reteach, and who needs attention."""
    from autograde.reports import overview

    overview.report(course, level, path := out or course.root / "reports" / f"{level}.html")
    click.echo(path)
