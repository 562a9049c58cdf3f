"""The page on which an exam's papers are typed in."""

from pathlib import Path
from typing import Any

from autograde.course import Course, write_whole
from autograde.records import assignment, bank, piles
from autograde.records.piles import Pile
from autograde.records.rubrics import Rubrics
from autograde.reports.scripted import render_with_scripts

SCRIPTS = ["table.js", "work.js", "keys.js", "shell.js", "papers.js", "slips.js", "typing.js"]


def write_page(course: Course, exam: str, pile: Pile, content: dict[str, Any]) -> Path:
    """Papers come in piles of their own, so each marker's page has all the students."""
    path = piles.folder(course, exam) / piles.page_name(pile)
    own = {"marker": pile.marker, "file": f"{exam}-{path.stem}.csv"}
    values = content | {
        "title": bank.load(course, exam)["title"],
        "marker": pile.marker,
        "rubrics": Rubrics(course, exam, assignment.items(course, exam)),
        "data": content["data"] | own,
    }
    write_whole(path, render_with_scripts("marking/papers.html", SCRIPTS, **values))
    return path
