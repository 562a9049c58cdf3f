"""Commands that bring the class and its work in."""

from pathlib import Path

import click

from autograde.cli.display import printable, say
from autograde.cli.group import FILE, level_argument, main
from autograde.course import Course


@main.command()
@click.argument("file", type=FILE, required=False)
@click.option("--drop-others", is_flag=True, help="Drop the students who are not in FILE.")
@click.option("--all-term", is_flag=True, help="FILE's sections held from the start of term.")
@click.pass_obj
def roster(course: Course, file: Path | None, drop_others: bool, all_term: bool) -> None:
    """Add and update students from a class list, or list them."""
    from autograde.intake.rosters.enrolling import enrol
    from autograde.records import sections
    from autograde.records.roster import everyone

    if not course.levels:
        course.level("")  # raises the error that says that this is not a course folder
    if file:
        say(enrol(course, file, drop_others, all_term))
    elif drop_others:
        raise click.UsageError("--drop-others needs FILE, the list of the students who stay.")
    elif all_term:
        raise click.UsageError("--all-term needs FILE, the list with the right sections.")
    else:
        rows = [
            [s.id, s.name, *s.aliases, *sections.described(s), "dropped" if s.dropped else ""]
            for s in everyone(course).values()
        ]
        say(*("\t".join(map(printable, row)) for row in rows))


@main.command()
@level_argument
@click.argument("path", metavar="[DOWNLOAD]", type=click.Path(path_type=Path), required=False)
@click.option("--worksheet", type=FILE, help="Moodle's grading worksheet for this assignment.")
@click.option("--assign", metavar="SENDER=ID", multiple=True, help="Say whose files these are.")
@click.option("--ignore", metavar="SENDER", multiple=True, help="These files are no student's.")
@click.option("--undo", is_flag=True, help="Take back DOWNLOAD, or else the latest collect.")
@click.pass_obj
def collect(
    course: Course,
    level: str,
    path: Path | None,
    worksheet: Path | None,
    assign: tuple[str, ...],
    ignore: tuple[str, ...],
    undo: bool,
) -> None:
    """Sort an LMS's zip, a folder or one notebook into submitted/."""
    from autograde.intake.downloads import collecting, undoing
    from autograde.records.exams import refuse_exam

    refuse_exam(course, level, "no notebooks to collect")
    if undo and (worksheet or assign or ignore):
        raise click.UsageError("--undo takes no --worksheet, --assign or --ignore.")
    if undo:
        say(*undoing.undo(course, level, path))
    elif not path:
        raise click.UsageError("Name the DOWNLOAD: a zip, a folder or one notebook.")
    elif not path.exists():
        raise click.UsageError(f"The download {str(path)!r} does not exist. Check the path.")
    else:
        pairs = (text.rpartition("=") for text in assign)
        chosen = {sender: student for sender, _, student in pairs}
        say(*collecting.collect(course, level, path, worksheet, chosen, ignore))
