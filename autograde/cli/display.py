"""Lines, progress bars and tables on the terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click


def say(*lines: str, err: bool = False) -> None:
    """Print lines that may hold a user's text, without its control codes."""
    click.echo("\n".join(printable(line, keep="\n\t") for line in lines), err=err)


def printable(text: str, keep: str = "") -> str:
    return "".join(c if c.isprintable() or c in keep else " " for c in text)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how many are done, of how many. Shown on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_table(title: str, columns: list[str], rows: Iterable[Iterable[str]]) -> None:
    """Nothing if there are no rows. Cells are shown as they are: no markup, no control codes."""
    if not (rows := list(rows)):
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        *(Column(name, overflow="fold") for name in columns),
        title=title,
        title_justify="left",
        box=box.SIMPLE_HEAD,
    )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    console.width = console.width if console.is_terminal else 120
    console.print(table)
