"""Commands that give feedback and grades back."""

from pathlib import Path

import click

from autograde.cli.display import progress_bar, say
from autograde.cli.group import LateChoice, level_argument, main, out_option, section_option
from autograde.course import Course, write_whole


def _format_names() -> list[str]:
    from autograde.reports.formats import FORMATS

    return list(map(str, FORMATS))


@main.command()
@level_argument
@click.option("--solutions", is_flag=True, help="Add the worked solutions.")
@click.pass_obj
def feedback(course: Course, level: str, solutions: bool) -> None:
    """Write one page for each student, under feedback/."""
    from autograde.model.lms import Lms
    from autograde.records import returned
    from autograde.reports.feedback import write_feedback
    from autograde.reports.lms_tables import GRADES_FIRST

    with progress_bar(f"Writing feedback on {level}") as progress:
        made = write_feedback(course, level, solutions, progress)
    returned.note(course, level, (page.result for page in made.pages))
    page = course.folder("feedback", "ID", level, f"{level}.html")
    say(f"Pages written: {len(made.pages)}, as {page}")
    if pending := sum(page.grade.pending for page in made.pages):
        say(f"Pages that say that marks are still to come: {pending}.")
    if drafts := [page.result.student for page in made.pages if page.grade.undecided_draft]:
        say(f"Drafts, not zipped until you set [drafts] in course.toml: {', '.join(drafts)}.")
    if made.removed:
        say(f"Pages removed, of dropped students or withdrawn work: {', '.join(made.removed)}.")
    if made.pack and made.pack.path:
        say(f"Upload to the LMS: {made.pack.path}")
        if made.pack.lms == Lms.MOODLE:
            say(GRADES_FIRST)
    if made.unreached:
        say(f"The LMS cannot deliver it, so send them their page: {', '.join(made.unreached)}.")


@main.command()
@click.argument("level")
@click.option("--format", "form", type=LateChoice(_format_names), default="csv", show_default=True)
@click.option("--column", default="", help="The assignment's name in the LMS. It is remembered.")
@click.option("--points", type=float, metavar="N", help="The assignment's points in the LMS.")
@click.option("--missing-as-zero", "zeros", is_flag=True, help="Give 0 for work not handed in.")
@out_option
@click.pass_obj
def export(
    course: Course,
    level: str,
    form: str,
    column: str,
    points: float | None,
    zeros: bool,
    out: Path | None,
) -> None:
    """Write a level's grades, or with `total` the course's."""
    from autograde.model.lms import Lms
    from autograde.records import columns, grades, returned
    from autograde.reports import exports

    if level != grades.TOTAL:
        level = course.level(level)
    made = exports.export(course, level, form, column, zeros, points)
    if out:
        write_whole(out, made.text)
    else:
        click.echo(made.text.encode(errors="replace"), nl=False)
    if out or form in list(Lms):  # anything else is only looked at
        for name, results in made.results.items():
            returned.note(course, name, (result for result in results if not result.pending))
    if column:
        columns.choose(course, level, column)
    for note in made.notes:
        say(note, err=True)


@main.command()
@level_argument
@section_option
@out_option
@click.pass_obj
def report(course: Course, level: str, section: str, out: Path | None) -> None:
    """Write the class report: what to reteach, and who needs attention."""
    from autograde.records import sections
    from autograde.reports import overview

    name = f"{level}-{sections.in_file_name(section)}" if section else level
    path = out or course.root / "reports" / f"{name}.html"
    overview.report(course, level, path, section)
    say(str(path))
