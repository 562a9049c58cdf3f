"""Export formats are records in one registry, and LMS headings are parsed in one place."""

import csv
import subprocess
import sys

import pytest
from notebook_edits import LEVEL

from autograde.model.lms import Heading, Lms, parse_heading, title_in
from autograde.reports.formats import FORMATS
from autograde.reports.lms_tables import LmsFormat
from autograde.simulation import Simulator


def test_one_more_record_is_one_more_format(course, graded, dtcourse, monkeypatch):
    simulator = Simulator(course, LEVEL)
    simulator.hand_in("s1", simulator.notebook("s1"))
    graded(course)
    assert (
        "'brightspace'" in dtcourse(course, "export", LEVEL, "--format", "new", fails=True).output
    )
    record = LmsFormat(
        Lms.MOODLE,
        id_columns=["Username"],
        heading=lambda target: f"{target.heading}/{target.out_of:g}",
        frame=lambda rows, target: [*rows, ["end"]],
        quoting=csv.QUOTE_ALL,
    )
    monkeypatch.setitem(FORMATS, "new", record)
    text = dtcourse(course, "export", LEVEL, "--format", "new", "--points", 5).stdout
    assert text.splitlines() == [f'"Username","{LEVEL}/5"', '"s1","5"', '"end"']
    assert "brightspace|new]" in dtcourse(course, "export", "--help").output


def test_help_does_not_import_the_formats():
    program = "from autograde.cli import main; main(['--help'])"
    command = [sys.executable, "-X", "importtime", "-c", program]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "autograde.cli.returning" in done.stderr
    assert "autograde.reports" not in done.stderr


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("Lab (2) (4711)", Heading(Lms.CANVAS, "Lab (2)", "4711", "")),
        ("Lab 2 [Total Pts: up to 20 Score] |47", Heading(Lms.BLACKBOARD, "Lab 2", "47", "20")),
        ("Lab 2 [Total Pts:\xa01\xa0000] |47", Heading(Lms.BLACKBOARD, "Lab 2", "47", "1\xa0000")),
        ("Lab² Points Grade <Numeric MaxPoints:7,5>", Heading(Lms.BRIGHTSPACE, "Lab²", "", "7,5")),
    ],
)
def test_a_heading_gives_its_title_number_and_points(text, heading):
    assert parse_heading(text) == heading
    assert title_in(text) == heading.title


def test_other_headings_are_no_assignments():
    assert parse_heading("Current Score") is None
    assert parse_heading("Lab 2 Points Grade") is None
    assert title_in("Lab 2 Points Grade") == "Lab 2"
