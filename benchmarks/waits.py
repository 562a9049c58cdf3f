"""What people wait for: a level's first release, the demo, and a widget's redraw."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import ipywidgets
from classes import CHOSEN, seconds

from autograde.course import Course
from autograde.publish.start import create
from dtlesson import figures, live, play
from dtlib import datasets

TIMES_STOCK = 2
DEMO_SECONDS = 15
REDRAW_MS = 40


def print_releases(root: Path) -> None:
    create(root)
    print("| Level | First `release` | `generate_assignment` | Ratio | Limit |")
    print("|---|--:|--:|--:|--:|")
    for level in Course(root).levels:
        if CHOSEN and level not in CHOSEN:
            continue
        ours = seconds(root, "dtcourse", "release", level)
        stock = seconds(root, "nbgrader", "generate_assignment", level, "--force")
        print(f"| {level} | {ours:.1f} s | {stock:.1f} s | {ours / stock:.1f} | {TIMES_STOCK} |")


def print_demo(folder: Path) -> None:
    print("\n| Command | Time | Limit |\n|---|--:|--:|")
    print(f"| `demo` | {seconds(folder, 'dtcourse', 'demo'):.1f} s | {DEMO_SECONDS} s |")
    if not CHOSEN:
        print(f"| `demo --all` | {seconds(folder, 'dtcourse', 'demo', 'all', '--all'):.1f} s | |")


def controls_of(widget: Callable, *arguments: object) -> list:
    with patch.object(live, "display") as display, patch.object(figures, "display"):
        widget(*arguments)
    model = display.call_args.args[0][live.VIEW]["model_id"]
    return ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{model}", None).children


def slides(widget: Callable, *arguments: object) -> Iterator[Callable]:
    slider, *_ = controls_of(widget, *arguments)
    for value in range(1, 41, 2):
        yield partial(setattr, slider, "value", value)


def clicks(*favourites: str) -> Iterator[Callable]:
    """Grow the whole tree, each time with the first of these tests that is on offer."""
    row, *_ = controls_of(play.grow, datasets.play_tennis(), "Play")
    buttons = {button.description: button for button in row.children}
    while on_offer := [buttons[name] for name in favourites if not buttons[name].disabled]:
        yield on_offer[0].click


def milliseconds(move: Callable) -> float:
    started = time.perf_counter()
    move()
    return 1000 * (time.perf_counter() - started)


def print_redraws() -> None:
    penguins = datasets.penguins().dropna()
    rows = {
        "chord": slides(play.chord),
        "threshold": slides(play.threshold, penguins, "flipper_length_mm", "species"),
        "grow, a tree of 7 leaves": clicks("Outlook", "Wind", "Humidity"),
        "grow, a tree of 13 leaves": clicks("Temperature", "Wind", "Humidity", "Outlook"),
    }
    print("\n| Widget | Median redraw | Slowest | Limit |\n|---|--:|--:|--:|")
    for name, moves in rows.items():
        times = list(map(milliseconds, moves))
        print(f"| {name} | {median(times):.0f} ms | {max(times):.0f} ms | {REDRAW_MS} ms |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_releases(Path(folder, "course"))
        print_demo(Path(folder))
    print_redraws()


if __name__ == "__main__":
    main()
