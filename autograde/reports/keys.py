"""Answer keys and worksheets."""

import json
from dataclasses import dataclass
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.exercises import Exercise
from autograde.exercises.level import Level, load
from autograde.model.advice import command
from autograde.model.bank import Bank
from autograde.model.cells import Part
from autograde.model.errors import CourseError
from autograde.publish.notebook import answered, variant_for
from autograde.publish.printing import PageSize, Paper, Question, keys_pdf, papers_pdf
from autograde.records import bank, gradebook, roster
from autograde.records.submissions import submissions
from dtlesson.variants import Variant

OTHER_ID = "# For the numbers of another of their IDs, on which this answer was marked.\n"


@dataclass(frozen=True)
class Subject:
    """Whose numbers a key is for."""

    numbers_of: str
    words: str  # complete "Answer key for ..."
    variants: dict[str, int]  # of the exercises that were marked
    notes: list[str]


INSTRUCTOR = Subject("instructor", "", {}, [])


def write_key(
    course: Course,
    level: str,
    student: str | None,
    out: Path,
    worksheet: bool = False,
    page: str = PageSize.A4,
) -> list[str]:
    """A perfect student's notebook, or a page to print. Says which numbers it holds."""
    ending = out.suffix.lower()
    endings = [".pdf", ".html"] if worksheet else [".pdf", ".html", ".ipynb"]
    if ending not in endings:
        raise CourseError(f"{out.name} should end in {' or '.join(endings)}.")
    released = bank.load(course, level)
    subject = _subject(course, level, student) if student else None
    notes = subject.notes if subject else []
    if ending == ".ipynb":
        write_whole(out, _notebook(course, level, released, subject or INSTRUCTOR))
    elif ending == ".html":
        write_whole(out, _page(released, subject, worksheet))
    else:
        paper = _paper(load(course, level), released, subject, worksheet, page)
        printed = papers_pdf([paper]) if worksheet else keys_pdf([paper])
        write_whole(out, printed.pdf)
        notes = notes + printed.notes
    return notes


def _subject(course: Course, level: str, typed: str) -> Subject:
    """The paper that was marked. Until there is one, the numbers of the ID that was asked for."""
    student = roster.find_in(roster.by_any_id(roster.everyone(course).values()), typed)
    words = f"the ID {typed}"
    if student is None:
        notes = [f"{typed!r} is not on the roster. These are the numbers for that very ID."]
        return Subject(typed, words, {}, notes)
    holder = gradebook.sharing(course, level).results([student.id])[0].holder
    submission = submissions(course, level).get(holder)
    stored = gradebook.stored(course, level).get(holder)
    if submission and stored and stored.is_of(submission) and stored.result.numbers_of:
        result = stored.result
        variants = {n: m.variant for n, m in result.marks.items() if m.variant is not None}
        words = f"{student.name or student.id}, as marked under the ID {result.numbers_of}"
        return Subject(result.numbers_of, words, variants, [f"This is the paper of {words}."])
    notes = [f"These numbers hold for the ID {typed!r}. Any other ID of theirs gives others."]
    if submission and not (stored and stored.is_of(submission)):
        notes.append(f"For the paper that they handed in, run `{command('grade', level)}` first.")
    return Subject(typed, words, {}, notes)


def _variant(released: Bank, name: str, subject: Subject | None) -> Variant:
    entry = released["exercises"][name]
    if subject is None:
        return (entry["practice"] or [variant_for(released, name, "")])[0]
    place = subject.variants.get(name, len(entry["variants"]))
    if place < len(entry["variants"]):
        return entry["variants"][place]
    return variant_for(released, name, subject.numbers_of)


def _variants(released: Bank, subject: Subject | None) -> dict[str, Variant]:
    return {
        name: _variant(released, name, subject)
        for name, entry in released["exercises"].items()
        if entry["variants"] or entry["practice"] and not subject
    }


def _whose(subject: Subject | None) -> str:
    return subject.words if subject else "the practice numbers"


def _page(released: Bank, subject: Subject | None, worksheet: bool) -> str:
    from autograde.reports.rendering import render  # slow, and a notebook needs none of it

    variants = _variants(released, subject)
    return render(
        "key.html",
        title=released["title"],
        subject=_whose(subject),
        questions=[(released["exercises"][name], variant) for name, variant in variants.items()],
        worksheet=worksheet,
    )


def _paper(
    level: Level, released: Bank, subject: Subject | None, worksheet: bool, page: str
) -> Paper:
    entries = released["exercises"]
    questions = [
        Question(
            name,
            entries[name],
            variant,
            entries[name]["points"],
            level.folder,
            level.exercises.get(name),
        )
        for name, variant in _variants(released, subject).items()
    ]
    subtitle = f"{'Worksheet' if worksheet else 'Answer key'} for {_whose(subject)}"
    return Paper(released["title"], questions, subtitle=subtitle, size=PageSize(page))


def _notebook(course: Course, level: str, released: Bank, subject: Subject) -> str:

    def write(exercise: Exercise, variant: Variant) -> str:
        marked = _variant(released, exercise.id, subject)
        return exercise.solved(variant) if marked is variant else OTHER_ID + exercise.solved(marked)

    notebook = answered(
        json.loads(course.folder("release", level, f"{level}.ipynb").read_bytes()),
        load(course, level),
        released,
        subject.numbers_of,
        write,
    )
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
        if Part.QUESTION.exercise_in(cell["id"]) and "outputs" in cell:
            cell["outputs"] = []  # they were made with no ID
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
