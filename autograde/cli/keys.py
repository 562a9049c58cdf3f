"""The command that writes answer keys."""

from pathlib import Path

import click

from autograde.cli.display import say
from autograde.cli.group import NEW_FILE, level_argument, main
from autograde.course import Course
from autograde.model.errors import CourseError


@main.command()
@level_argument
@click.option("--student", metavar="ID", help="The paper that was marked, or else this ID's.")
@click.option("--out", type=NEW_FILE, required=True, help="A .pdf, an .html or a notebook.")
@click.option("--worksheet", is_flag=True, help="Questions only, with room to work on paper.")
@click.option(
    "--page",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of a PDF's pages.",
)
@click.pass_obj
def key(
    course: Course, level: str, student: str | None, out: Path, worksheet: bool, page: str
) -> None:
    """Write the answer key of LEVEL, for the practice numbers or for a student."""
    from autograde.publish.refresh import release_if_edited
    from autograde.records.exams import refuse_exam
    from autograde.reports.keys import write_key

    refuse_exam(course, level, "a key for each version")
    if not course.has_lesson(level):
        raise CourseError(f"{level} is a plain nbgrader assignment: its key is under source/.")
    with course.lock():
        notes = release_if_edited(course, level)
        notes += write_key(course, level, student, out, worksheet, page)
    say(*notes, f"Wrote {out}")
