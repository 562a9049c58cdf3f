"""The command that tells what this machine can do."""

from typing import TYPE_CHECKING

import click

from autograde import __version__
from autograde.cli.display import progress_bar, say
from autograde.cli.group import main
from autograde.cli.sandbox_options import on_option
from autograde.course import Course
from autograde.model.errors import CourseError

if TYPE_CHECKING:
    from autograde.sandbox.interface import Backend

SHOWN_PACKAGES = ["nbgrader", "pandas", "numpy"]


@main.command()
@on_option
@click.pass_obj
def doctor(course: Course, on: str | None) -> None:
    """Try how this machine confines student code, and say what to install."""
    import platform
    from importlib import metadata

    from autograde.sandbox import backends

    versions = [f"{name} {metadata.version(name)}" for name in SHOWN_PACKAGES]
    system = f"{platform.system()} {platform.release()}"
    say(f"dtcourse {__version__} with Python {platform.python_version()}, on {system}")
    say(", ".join(versions), "")
    chosen = None
    for backend in backends.allowed(on):
        if chosen:
            say(f"{backend.name}: not needed. To try it: dtcourse doctor --on {backend.name}")
        elif obstacle := backend.obstacle():
            say(f"{backend.name}: {obstacle}")
        elif _passes_trial(course, backend):
            chosen = backend
    command = f"grade --on {on}" if on else "grade"
    if chosen is None:
        which = "that" if on else "any one of the lines above"
        raise CourseError(f"`{command}` cannot confine student code. Mend {which}, and try again.")
    say("", f"All is well. `{command}` will confine student code with {chosen.name}.")


def _passes_trial(course: Course, backend: "Backend") -> bool:
    from contextlib import closing

    from autograde.marking.limits import course_limits, setup_for
    from autograde.sandbox import trial
    from autograde.sandbox.interface import Unusable

    setup = setup_for(course, course_limits(course), cases={})
    try:
        with progress_bar(f"Trying {backend.name}") as progress:
            [sandbox] = backend.open(setup, 1, progress)
            with closing(sandbox):
                findings = trial.findings(sandbox, setup)
    except Unusable as error:
        say(f"{backend.name}: {error}")
        return False
    passed = all(finding.is_sound for finding in findings)
    say(f"{backend.name}: {'passed' if passed else 'FAILED'} its trial. Code in it")
    say(*(f"  {'ok ' if finding.is_sound else 'BAD'}  {finding}" for finding in findings))
    return passed
