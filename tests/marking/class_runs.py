"""Grading many cases as one class, and reading which marks were held."""

from marking.plain_lab import as_files
from notebook_edits import hand_in

from autograde.records import gradebook


def results_of(course, dtcourse, level, class_files):
    """Hand in a notebook, or files, for each student, and grade them all at once."""
    for student, work in class_files.items():
        hand_in(course, student, as_files(work, level) if "cells" in work else work, level)
    dtcourse(course, "grade", level)
    return {result.student: result for result in gradebook.results(course, level)}


def held(result):
    """The cause of each pending mark, other than that a person is to mark it."""
    causes = {name: mark.awaits.cause for name, mark in result.marks.items() if mark.awaits}
    return {name: cause for name, cause in causes.items() if cause != "to-mark"}
