"""What all commands share: the course option, the level argument and how errors are shown."""

import sys
from pathlib import Path
from typing import Any

import click

from autograde.course import Course, CourseError

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--course" in args[1:-1]:  # people put it after the command as well
            at = args.index("--course")
            args = [*args[at : at + 2], *args[:at], *args[at + 2 :]]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if not error.filename:
                raise
            raise click.ClickException(
                f"{error.filename}: {error.strerror}. Check the path and its permissions."
            ) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--course", type=FOLDER, default=".", help="The course folder (default: this one).")
@click.version_option(package_name="dtcourse")
@click.pass_context
def main(ctx: click.Context, course: Path) -> None:
    """Teach and grade decision trees.

    New here? Try `dtcourse demo`. To begin: init, then release. Each week: collect, grade,
    feedback, export.
    """
    # jsonschema would spend a second on this optional grammar of IRIs, which no notebook has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    ctx.obj = Course(course.resolve())
    _open(ctx.obj)


def _open(course: Course) -> None:
    from autograde.records.migrations import migrate

    if backup := migrate(course):
        note = "This course was stored by an earlier dtcourse, and is now in today's format."
        click.echo(f"{note} The files as they were: {backup}", err=True)


level_argument = click.argument("level", callback=lambda ctx, _, name: name and ctx.obj.level(name))
out_option = click.option("--out", type=NEW_FILE, help="The file to write.")
