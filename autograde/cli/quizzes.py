"""The command that writes a quiz for an LMS."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograde.cli.display import say, show_table
from autograde.cli.group import NEW_FILE, main
from autograde.course import Course, write_whole
from autograde.model.errors import CourseError

if TYPE_CHECKING:
    from autograde.publish.quizzes.pools import Quiz


@main.command()
@click.argument("name", metavar="LEVEL|EXAM")
@click.option("--format", "lms", type=click.Choice(["moodle", "canvas"]), required=True)
@click.option("--out", type=NEW_FILE, required=True, help=".xml for Moodle, or .zip for Canvas.")
@click.option(
    "--variants",
    type=click.IntRange(1, 200),
    default=20,
    show_default=True,
    help="The most questions in a pool.",
)
@click.option(
    "--reuse-homework",
    is_flag=True,
    help="Ask the homework's choice questions too. Only for a class that gets no notebooks.",
)
@click.pass_obj
def quiz(
    course: Course, name: str, lms: str, out: Path, variants: int, reuse_homework: bool
) -> None:
    """Write a level or an exam as a Moodle or Canvas quiz."""
    from autograde.publish.quizzes import canvas, moodle, pools

    writer = moodle if lms == "moodle" else canvas
    if out.suffix.lower() != writer.SUFFIX:
        raise CourseError(f"For {lms.title()}, {out.name} should end in {writer.SUFFIX}.")
    if out.resolve().is_relative_to(course.folder("release").resolve()):
        raise CourseError(f"{out} holds answers, and students get that folder. Choose another.")
    with course.lock():
        made = pools.compose(course, pools.source_of(course, name), variants, reuse_homework)
    write_whole(out, writer.write(made))
    rows = ([p.exercise, p.title, f"{p.points:g}", str(len(p.questions))] for p in made.pools)
    show_table(made.title, ["Exercise", "Pool", "Points", "Questions"], rows)
    say(*_notes(made, reuse_homework), *writer.notes(made))
    say(f"Wrote {out}. It holds the answers. No live LMS has imported such a file: preview it.")


def _notes(made: "Quiz", reuse_homework: bool) -> list[str]:
    notes = [f"Left out: {name} {why}." for name, why in made.left_out.items()]
    where = "on paper" if made.is_exam else "in the notebook"
    notes += [
        f"{' and '.join(names)} share their numbers {where}. Here they are separate pools, so a "
        "student usually gets other numbers in each, and needs more time."
        for names in made.parted
    ]
    kinds = {pool.kind for pool in made.pools}
    if "choice" in kinds and reuse_homework:
        notes.append("The choice questions are the homework's, and their feedback gives it away.")
    elif "choice" in kinds:
        notes.append(
            "The choice questions are the lesson's practice ones, since homework uses all others. "
            "If this class gets no notebooks, add --reuse-homework."
        )
    if kinds & {"written", "code"}:
        notes.append("A written question or a function is worded as in homework and on papers.")
    return notes
