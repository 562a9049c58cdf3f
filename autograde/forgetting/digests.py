"""A mark knows its answer by a digest. When a name leaves the answer, the digest must follow."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograde.forgetting.subject import Subject
from autograde.marking.by_hand import refs
from autograde.model.marks import Mark
from autograde.records import assignment, gradebook, member_marks, returned
from autograde.records.hand_marks import about_answer
from autograde.records.submissions import digest_of, submissions

DIGEST = re.compile(r"\br?[0-9a-f]{10,64}\b")
Pairs = Iterator[tuple[str, str]]  # the old digest, and the new


def rekeyed(subject: Subject, text: str) -> str:
    return DIGEST.sub(lambda found: subject.new_digests.get(found[0], found[0]), text)


def of_answers(subject: Subject) -> dict[str, str]:
    pairs: list[tuple[str, str]] = []
    for level in assignment.in_gradebook(subject.course):
        for student, stored in gradebook.stored(subject.course, level).items():
            is_shared = student == subject.id and level in subject.partners
            if is_shared or subject.traces.may_be_in(stored.row["result"]):
                for exercise, mark in stored.result.marks.items():
                    pairs += _of_answer(subject, student, exercise, mark)
        pairs += _of_returned(subject, level)
    return {old: new for old, new in pairs if old != new}


def _of_answer(subject: Subject, student: str, exercise: str, old: Mark) -> Pairs:
    new = replace(old, answer=subject.traces.scrubbed(old.answer))
    now = subject.renamed(student)
    yield about_answer(student, exercise, old.answer), about_answer(now, exercise, new.answer)
    yield refs.whose(student, exercise), refs.whose(now, exercise)
    yield member_marks.about(old), member_marks.about(new)


def _of_returned(subject: Subject, level: str) -> Pairs:
    """These take in the markers' ticks, which a stored result lacks."""
    results = gradebook.as_last_graded(subject.course, level)
    for old in (mark for result in results for mark in result.marks.values()):
        if subject.traces.may_be_in(old.answer):
            new = replace(old, answer=subject.traces.scrubbed(old.answer))
            yield returned.basis(old), returned.basis(new)


def of_files(subject: Subject, changed: dict[Path, bytes]) -> dict[str, str]:
    """`changed` has the new contents of the files that stay."""
    found = {}
    for level in subject.course.levels:
        for work in submissions(subject.course, level).values():
            if not changed.keys().isdisjoint(work.files.values()):
                files = {subject.traces.scrubbed(name): path for name, path in work.files.items()}
                contents = {name: changed.get(files[name], files[name]) for name in sorted(files)}
                found[work.digest] = digest_of(contents)
    return found
