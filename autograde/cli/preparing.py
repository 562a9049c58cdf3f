"""Commands that prepare a course."""

from pathlib import Path

import click

from autograde.cli.display import progress_bar, say
from autograde.cli.group import FILE, FOLDER, NEW_FILE, level_argument, main
from autograde.course import Course, write_whole


@main.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@click.option("--roster", type=FILE, help="An LMS gradebook, or a CSV or xlsx with an id column.")
def init(folder: Path, roster: Path | None) -> None:
    """Make a course folder, with its own copy of the course to edit."""
    from autograde.publish.start import create

    say(create(folder.resolve(), roster))
    say(f"The course is in {folder}. Keep that folder private, and back it up.")
    say("Next, in that folder: dtcourse release 1-recognition")


@main.command()
@level_argument
@click.option("--redraw", is_flag=True, help="Draw new numbers, while no student has them.")
@click.option("--forget-marks", is_flag=True, help="Delete dropped exercises' marks given by hand.")
@click.option("--new-gradebook", is_flag=True, help="Go on without a gradebook that was lost.")
@click.pass_obj
def release(course: Course, level: str, **choices: bool) -> None:
    """Build the student notebook of LEVEL, and one zip to upload."""
    from autograde.publish.refresh import release_if_edited
    from autograde.publish.release import release
    from autograde.records.assignment import in_gradebook, released

    with progress_bar(f"Releasing {level}"):
        archive, notes = release(course, level, **choices)
        if choices["new_gradebook"]:
            for other in sorted({*released(course)} - {*in_gradebook(course)}):
                notes += release_if_edited(course, other)
    say(*(f"Note: {note}" for note in notes), f"Released {level}. Give students {archive}")


@main.command()
@click.option("--out", type=NEW_FILE, required=True, help="A text file, for File > Import in Anki.")
@click.pass_obj
def flashcards(course: Course, out: Path) -> None:
    """Export the flashcards for Anki."""
    from autograde.publish.flashcards import anki

    write_whole(out, anki(course.root / "solutions"))
    say(f"Wrote {out}")
