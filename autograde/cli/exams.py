"""Making exams on paper, and what `review`, `sheets` and `marks` do for one."""

from pathlib import Path

import click

from autograde.cli.display import progress_bar, say, show_table
from autograde.cli.group import main, refresh
from autograde.cli.marking import show_attention
from autograde.course import Course
from autograde.model.advice import command


@main.command()
@click.argument("name")
@click.argument("exercises", nargs=-1, metavar="[LEVEL/EXERCISE]...")
@click.option("--versions", type=click.IntRange(1, 26), metavar="N", help="A, B, ... (at first 2).")
@click.option("--personal", is_flag=True, help="A paper for each student on the roster.")
@click.option("--add", is_flag=True, help="Put these exercises after the exam's questions.")
@click.option("--replace", is_flag=True, help="Put these exercises in place of its questions.")
@click.option("--forget-marks", is_flag=True, help="Delete dropped questions' marks given by hand.")
@click.option("--delete", is_flag=True, help="Delete an exam of which no paper is typed in.")
@click.pass_obj
def exam(
    course: Course,
    name: str,
    exercises: tuple[str, ...],
    versions: int | None,
    personal: bool,
    add: bool,
    replace: bool,
    forget_marks: bool,
    delete: bool,
) -> None:
    """Print an exam and its keys, with fresh numbers.

    For example: dtcourse exam midterm 2/number-entropy 3/number-split --versions 3

    With only its NAME, it is printed again with the same numbers, as exams/NAME/exam.toml now has
    its title, instructions, order and points. With a level alone after NAME, that level's exercises
    are listed.
    """
    from autograde.publish.exams import making
    from autograde.publish.exams.choosing import Naming
    from autograde.records.exams import plan_path

    if personal and versions:
        raise click.UsageError("Give --versions or --personal, not both.")
    if add and replace:
        raise click.UsageError("Give --add or --replace, not both.")
    if (add or replace) and not exercises:
        raise click.UsageError("Name the exercises too, as in 2/number-entropy.")
    if delete and (exercises or versions or personal):
        raise click.UsageError("--delete takes only the exam's NAME.")
    if not course.levels:
        course.level("")  # raises the error that says that this is not a course folder
    name = name.rstrip("/\\")
    if exercises and all(_is_level(course, word) for word in exercises):
        _list_exercises(course, name, exercises)
        return
    naming = Naming.ADD if add else Naming.REPLACE if replace else Naming.WHOLE_LIST
    printed = 0 if personal else versions
    with course.lock():
        if delete:
            say(*making.delete(course, name))
            return
        with progress_bar(f"Printing {name}"):
            lines = making.make(course, name, exercises, printed, forget_marks, naming)
    say(*lines, f"For the title, instructions, order and points, edit {plan_path(course, name)}")
    if course.submitters(name):
        say(f"Next: {command('grade', name)}")
    else:
        say(f"After the exam: {command('review', name)}  # or {command('sheets', name)}")


def _is_level(course: Course, word: str) -> bool:
    short = word.rstrip("/\\")
    return short in course.levels or not set(short) & set("/\\-")


def _list_exercises(course: Course, exam: str, levels: tuple[str, ...]) -> None:
    from autograde.publish.exams.questions import on_offer

    for level in levels:
        rows = on_offer(course, level.rstrip("/\\"))
        show_table(course.level(level), ["Exercise", "Title", "Kind", "Points"], rows)
    more = ["--add"] if exam in course.exams else []
    say(f"Next: {command('exam', exam, 'LEVEL/EXERCISE...', *more)}")


def write_pages(course: Course, exam: str, markers: str, section: str) -> None:
    from autograde.marking.by_hand.dividing import team_of
    from autograde.marking.typing_in.page_content import content
    from autograde.records import piles
    from autograde.reports.typing_page import write_page

    with course.lock():
        refresh(course, exam)
        handout = piles.load(course, exam)
        before = [pile for pile in handout.piles if pile.section == section]
        names = team_of(markers or "1", section, handout)
        team = [piles.Pile(name, section, []) for name in names]
        team = team if markers or not before else before
        values = content(course, exam, section)
        say(*(str(write_page(course, exam, pile, values)) for pile in team))
        handout.piles = [pile for pile in handout.piles if pile not in before] + team
        piles.save(course, exam, handout)
        piles.remove_pages(course, exam, before, but=team)
    say(
        f"Type the papers in there. Put the files that it saves into {piles.folder(course, exam)}, "
        f"then run: {command('marks', exam)}"
    )


def write_sheet(course: Course, exam: str) -> None:
    from autograde.marking.typing_in import sheet_writing

    with course.lock():
        refresh(course, exam)
        path = sheet_writing.write_sheet(course, exam)
    say(str(path), f"Type the papers in, then run: {command('marks', exam)}")


def read_papers(
    course: Course, exam: str, files: list[Path], keep_saved: bool, reworded: bool
) -> None:
    from autograde.marking.typing_in import reading

    with course.lock():
        refresh(course, exam)
        say(*reading.read_papers(course, exam, files, keep_saved, reworded))
    show_attention(course, exam)
