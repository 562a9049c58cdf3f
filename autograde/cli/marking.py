"""Commands that mark work and answer it."""

from typing import TYPE_CHECKING

import click

from autograde.cli.display import progress_bar, say, show_table
from autograde.cli.group import level_argument, main, refresh
from autograde.cli.sandbox_options import sandbox_options
from autograde.course import Course

if TYPE_CHECKING:
    from autograde.marking.whole_class import Run
    from autograde.model.marks import Result
    from autograde.sandbox.interface import Backend

POSITIVE = click.FloatRange(0, 1e6, min_open=True)


@main.command()
@level_argument
@click.option("--timeout", type=POSITIVE, metavar="SECONDS", help="The time limit of each cell.")
@click.option("--dry-run", is_flag=True, help="Say whose marks would move, and change nothing.")
@sandbox_options
@click.pass_obj
def grade(
    course: Course, level: str, timeout: float | None, dry_run: bool, backends: list["Backend"]
) -> None:
    """Mark all that is new or changed under submitted/*/LEVEL."""
    if dry_run:
        _try_grading(course, level, timeout, backends)
    else:
        grade_level(course, level, timeout, backends)
        show_attention(course, level)


def _try_grading(
    course: Course, level: str, timeout: float | None, backends: list["Backend"]
) -> None:
    from autograde.marking.changes import COLUMNS
    from autograde.publish.dry_run import try_grading

    _require_sandbox(course, level, backends)
    with course.lock(), progress_bar(f"Grading a copy of {level}") as progress:
        preview = try_grading(course, level, backends, timeout, progress)
    show_table("Scores that would move", COLUMNS, preview.moved)
    say(*preview.lines, "Nothing was changed.")


def grade_level(
    course: Course, level: str, timeout: float | None, backends: list["Backend"]
) -> None:
    from autograde.marking import changes, whole_class

    _require_sandbox(course, level, backends)  # before the release changes anything
    with course.lock(), progress_bar(f"Grading {level}") as progress:
        before = changes.before_grading(course, level)
        refresh(course, level)
        run = whole_class.grade(course, level, backends, timeout, progress)
    _show_run(course, level, run, before)


def _require_sandbox(course: Course, level: str, backends: list["Backend"]) -> None:
    from autograde.sandbox import opening

    if not course.has_exam(level):  # of which no code is run
        opening.require(backends)


def _show_run(course: Course, level: str, run: "Run", before: list["Result"]) -> None:
    from autograde.marking import changes, remedying
    from autograde.records import gradebook

    say(*run.notes, f"{level}: marked {run.marked}, unchanged {run.unchanged}.")
    if before and run.causes:
        after = gradebook.results(course, level)
        show_table("Scores that moved", changes.COLUMNS, changes.rows(before, after, run.causes))
        remarks = remedying.after_moves(course, level, after)
        for line in [*changes.new_maximum(before, after), *remarks]:
            say(line)


def show_attention(course: Course, level: str) -> None:
    from autograde.records import excusals, gradebook, roster
    from autograde.reports import attention, status

    results = gradebook.results(course, level)
    expected = excusals.not_missing(course, level, results)
    if lines := list(attention.lines(level, expected, roster.everyone(course))):
        say("", "Who needs attention", "", *lines, "")
    summary, step = status.after_grading(course, level, results)
    say(summary, f"Next: {step}")


def _id_command(name: str, accepted: bool, summary: str) -> None:
    @main.command(name, help=summary)
    @level_argument
    @click.argument("students", nargs=-1, metavar="[STUDENT]...")
    @click.option("--all", "everyone", is_flag=True, help="Everyone whose marks await this.")
    @sandbox_options
    @click.pass_obj
    def settle(
        course: Course,
        level: str,
        students: tuple[str, ...],
        everyone: bool,
        backends: list["Backend"],
    ) -> None:
        from autograde.marking import changes, whole_class
        from autograde.sandbox import opening

        opening.require(backends)
        with course.lock(), progress_bar(f"Grading {level}") as progress:
            before = changes.before_grading(course, level)
            refresh(course, level)
            run = whole_class.decide_ids(
                course, level, students, everyone, accepted, backends, progress
            )
        _show_run(course, level, run, before)


_id_command("accept", True, "Mark students against the numbers of the ID that they typed.")
_id_command("reject", False, "Mark students against their own numbers, whatever ID they typed.")
