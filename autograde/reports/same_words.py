"""Written answers that several students gave word for word."""

import re
from collections import defaultdict
from collections.abc import Iterator

from autograde.model.marks import NO_ANSWER, Result
from autograde.reports.letters import ADDITION, Questions
from autograde.reports.similarity import Finding, Likeness

ENOUGH_WORDS = 10  # fewer may well be the same by chance
WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|\w+")  # Chinese and Japanese have no spaces


def findings(results: list[Result], questions: Questions) -> Iterator[Finding]:
    """One for each set of students, the smallest first. Case, spacing and signs do not count."""
    written = [name for name, question in questions.by_exercise.items() if question.is_written]
    givers = defaultdict[tuple[str, ...], list[str]](list)
    for result in results:
        for name in written:
            mark = result.marks[name]
            words = WORD.findall(ADDITION.split(mark.answer)[0].casefold())
            if len(words) >= ENOUGH_WORDS and mark.message != NO_ANSWER:
                givers[name, *words].append(result.student)
    exercises = defaultdict[tuple[str, ...], list[str]](list)
    for (name, *_), students in givers.items():
        if len(students) > 1:
            exercises[tuple(students)].append(name)
    for alike in sorted(exercises, key=len):
        yield Finding(Likeness.WORDS, list(alike), exercises[alike])
