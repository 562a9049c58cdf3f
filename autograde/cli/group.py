"""What all commands share: the course option, the level argument and how errors are shown."""

import atexit
import errno
import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from autograde import disk
from autograde.cli import console, overview
from autograde.cli.display import printable, say
from autograde.course import Course
from autograde.model import windows
from autograde.model.errors import CourseError

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
MAKE_THEIR_OWN_COURSE = ("init", "demo")


class NewFile(click.Path):
    """A file to write, which must not be one of the course's own."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(str(super().convert(value, param, ctx)))
        if ctx and ctx.obj.keeps(path):
            self.fail(f"{path} is one of the course's own files. Choose another name.", param, ctx)
        return path


NEW_FILE = NewFile(dir_okay=False)


class LateChoice(click.Choice):
    """Its names are imported only when asked for, so that help is instant."""

    def __init__(self, names: Callable[[], list[str]], case_sensitive: bool = True) -> None:
        self.names = names
        self.case_sensitive = case_sensitive

    @property
    def choices(self) -> list[str]:  # type: ignore[override]
        return self.names()


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        if self.name not in MAKE_THEIR_OWN_COURSE:
            _open(ctx.obj)
        if self.name not in (*MAKE_THEIR_OWN_COURSE, "roster", "doctor"):
            ctx.obj.check_roster()
        return super().invoke(ctx)


def _open(course: Course) -> None:
    from autograde.records.migrations import migrate

    if backup := migrate(course):
        note = "This course was stored by an earlier dtcourse, and is now in today's format."
        click.echo(f"{note} The files as they were: {backup}", err=True)
    course.check()


class Commands(click.Group):
    command_class = Command

    def main(self, args: Any = None, *more: Any, **options: Any) -> Any:
        console.write_any_text()
        if windows.HERE and args is None:
            args = list(console.as_a_shell_would(sys.argv[1:]))
        return super().main(args, *more, **options)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        overview.write_commands(self.commands, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--course" in args[1:-1]:  # people put it after the command as well
            at = args.index("--course")
            args = [*args[at : at + 2], *args[:at], *args[at + 2 :]]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as in `dtcourse export 2 | head`, which click ends quietly
            raise
        except KeyboardInterrupt:
            say("\nInterrupted. Nothing is lost: run the same command again.", err=True)
            raise click.exceptions.Exit(130) from None
        except click.ClickException as error:
            error.message = _shown(error.message)  # type: ignore[misc]
            raise
        except CourseError as error:
            raise click.ClickException(_shown(str(error))) from None
        except OSError as error:
            raise click.ClickException(_shown(_explained(error))) from None


def _shown(message: str) -> str:
    """An error may quote a student's name or file."""
    return printable(message, keep="\n\t")


def _explained(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        step = "The disk is full: free some space, then run the command again."
    elif error.filename:
        step = disk.remedy(error, "Check the path and its permissions.")
    else:
        step = "Put that right, then run the command again."
    return f"{place}{error.strerror or error}. {step}"


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--course", type=FOLDER, default=".", help="The course folder (default: this one).")
@click.version_option(package_name="dtcourse")
@click.pass_context
def main(ctx: click.Context, course: Path) -> None:
    """Teach and grade decision trees.

    New here? Try `dtcourse demo`. For a command's options, add --help after it.
    """
    # jsonschema would spend a second on this optional grammar of IRIs, which no notebook has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # or a tenth of a quick command goes on looking for cycles
    atexit.register(gc.freeze)  # the same at the exit, when the system frees all anyway
    ctx.obj = Course(course.resolve())


def refresh(course: Course, level: str) -> None:
    """Bring a released level in step with its source, and say so."""
    from autograde.publish.refresh import release_if_edited
    from autograde.records import assignment

    if level in assignment.released(course) and (notes := release_if_edited(course, level)):
        say(*notes)


level_argument = click.argument("level", callback=lambda ctx, _, name: name and ctx.obj.level(name))
# "" for the whole class. `records.sections.members` gives a section's students.
section_option = click.option("--section", default="", metavar="NAME", help="Only this section.")
out_option = click.option("--out", type=NEW_FILE, help="The file to write.")
