"""The command that shows a newcomer a week of the course."""

from pathlib import Path

import click

from autograde.cli.display import progress_bar
from autograde.cli.group import FOLDER, main
from autograde.cli.marking import grade_level, show_attention
from autograde.course import Course

TIMEOUT = 3  # so that the looping student does not keep a newcomer waiting
FIRST_LEVELS = 2  # the later ones take longer to release
EXAM = "midterm"
QUESTIONS = ["2/number-entropy", "2/choice-range", "3/number-split", "3/written-weights"]


@main.command()
@click.argument("folder", type=FOLDER, default="demo", metavar="[DIR]")
@click.option("--level", "levels", multiple=True, help="Only this level. May be repeated.")
@click.option("--all", "every_level", is_flag=True, help="Every level, not just the first two.")
def demo(folder: Path, levels: tuple[str, ...], every_level: bool) -> None:
    """Take 30 simulated students from release to feedback, in DIR (default: demo)."""
    from autograde.simulation import open_demo

    if levels and every_level:
        raise click.UsageError("Give either --level or --all.")
    course, students = open_demo(folder.resolve())
    lessons = [level for level in course.levels if course.has_lesson(level)]
    usual = lessons if every_level else lessons[:FIRST_LEVELS]
    chosen = [course.level(name) for name in levels] or usual
    if EXAM in chosen:
        raise click.UsageError(f"{EXAM} is an exam. Give --level one of: {', '.join(lessons)}.")
    for level in chosen:
        _teach(course, level, students)
    if not (levels or every_level):
        click.echo(f"That was {len(chosen)} of {len(lessons)} levels. `demo --all` adds the rest.")
    _show(course, chosen[min(1, len(chosen) - 1)], students[6])


def _teach(course: Course, level: str, students: list[str]) -> None:
    from autograde.publish.refresh import release_if_edited
    from autograde.reports.feedback import write_feedback
    from autograde.sandbox import backends
    from autograde.simulation import simulate

    with progress_bar(f"Releasing {level}"):
        release_if_edited(course, level)
        simulate(course, level, students)
    # The simulated students' code is ours, so it needs no container.
    usable = [one for one in backends.LOCAL if not one.obstacle()] or backends.UNCONFINED
    grade_level(course, level, TIMEOUT, usable)
    write_feedback(course, level)


def _show(course: Course, level: str, student: str) -> None:
    from autograde.publish.exams import making
    from autograde.reports.overview import report

    page = course.root / "reports" / f"{level}.html"
    report(course, level, page)
    with progress_bar("Printing an exam"):
        making.make(
            course, EXAM, [] if course.has_exam(EXAM) else QUESTIONS, None, forget_marks=False
        )
    show_attention(course, level)
    click.echo("\nAll of these students are simulated. Open:")
    click.echo(f"  a lesson    {course.folder('release', level, level)}.ipynb")
    click.echo(f"  feedback    {course.folder('feedback', student, level, level)}.html")
    click.echo(f"  the report  {page}")
    click.echo(f"  an exam     {course.root / 'exams' / EXAM / 'paper-A.pdf'}")
