"""Commands that a message tells the instructor to run."""

import shlex


def command(*words: str) -> str:
    """Quoted, so that it can be pasted whatever a level or a student is called."""
    return shlex.join(["dtcourse", *words])
