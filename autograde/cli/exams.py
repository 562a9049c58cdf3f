"""Making exams on paper, and what `sheets` and `marks` do for one."""

from pathlib import Path

import click

from autograde.cli.display import progress_bar, say
from autograde.cli.group import main, refresh
from autograde.cli.marking import show_attention
from autograde.course import Course
from autograde.model.advice import command


@main.command()
@click.argument("name")
@click.argument("exercises", nargs=-1, metavar="[LEVEL/EXERCISE]...")
@click.option("--versions", type=click.IntRange(1, 26), metavar="N", help="A, B, ... (at first 2).")
@click.option("--personal", is_flag=True, help="A paper for each student on the roster.")
@click.option("--forget-marks", is_flag=True, help="Delete dropped questions' marks given by hand.")
@click.option("--delete", is_flag=True, help="Delete an exam of which no paper is typed in.")
@click.pass_obj
def exam(
    course: Course,
    name: str,
    exercises: tuple[str, ...],
    versions: int | None,
    personal: bool,
    forget_marks: bool,
    delete: bool,
) -> None:
    """Print an exam and its keys, with fresh numbers.

    For example: dtcourse exam midterm 2/number-entropy 3/number-split --versions 3

    With only its NAME, it is printed again with the same numbers, as exams/NAME/exam.toml now has
    its title, instructions, order and points.
    """
    from autograde.publish.exams import making
    from autograde.records.exams import plan_path

    if personal and versions:
        raise click.UsageError("Give --versions or --personal, not both.")
    if delete and (exercises or versions or personal):
        raise click.UsageError("--delete takes only the exam's NAME.")
    if not course.levels:
        course.level("")  # raises the error that says that this is not a course folder
    name = name.rstrip("/\\")
    with course.lock():
        if delete:
            say(*making.delete(course, name))
            return
        with progress_bar(f"Printing {name}"):
            lines = making.make(course, name, exercises, 0 if personal else versions, forget_marks)
    say(*lines, f"For the title, instructions, order and points, edit {plan_path(course, name)}")
    step = command("grade", name) if course.submitters(name) else command("sheets", name)
    say(f"Next: {step}" if course.submitters(name) else f"After the exam: {step}")


def write_sheet(course: Course, exam: str) -> None:
    from autograde.marking.typing_in import sheet_writing

    with course.lock():
        refresh(course, exam)
        path = sheet_writing.write_sheet(course, exam)
    say(str(path), f"Type the papers in, then run: {command('marks', exam)}")


def read_papers(course: Course, exam: str, files: list[Path]) -> None:
    from autograde.marking.typing_in import reading

    with course.lock():
        refresh(course, exam)
        say(*reading.read_papers(course, exam, files))
    show_attention(course, exam)
