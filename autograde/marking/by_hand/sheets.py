"""Writing a marking sheet for each exercise that has work for a person."""

import io
import re
import time
from collections import Counter
from pathlib import Path
from typing import Any

from autograde import disk
from autograde.course import Course, write_whole
from autograde.marking.by_hand import refs, typed
from autograde.model import windows
from autograde.model.marks import Mark, Result
from autograde.model.names import Cause
from autograde.model.spreadsheets import inert, legal
from autograde.records import bank, grades
from autograde.records.hand_marks import about_answer
from dtlesson.variants import Entry, Kind, Variant

WIDTHS = {
    "student": 14,
    "answer": 90,
    "mark": 8,
    "comment": 40,
    "saved mark": 12,
    "ref": 14,
    "saved comment": 30,
    "why": 40,
}
NEIGHBOURHOOD = 200  # answers are compared in runs of this many, so that cost grows in step


def write_sheets(course: Course, level: str) -> list[Path]:
    """Nothing typed is overwritten: it must be saved first, and its sheet is then kept aside."""
    entries = bank.entries(course, level)
    wanted = _answers_to_show(grades.to_mark(course, level), entries)
    folder = course.root / "marking" / level
    paths = {name: folder / _file_name(name) for name in wanted}
    old = [path for path in paths.values() if path.exists()]
    typed.require_read(course, level, old)
    disk.require_closed(old)
    edition = f"{time.time_ns() // 10**6:011x}"
    for path in filter(typed.rows_in, old):
        typed.keep_aside(course, level, path, edition)
    for name, path in paths.items():
        question = entries[name]["variants"][0] if name in entries else Variant()
        write_whole(path, _workbook(name, question, wanted[name], edition))
    return sorted(paths.values())


def _file_name(exercise: str) -> str:
    return windows.storable(f"{exercise.replace('/', '-')}.xlsx")


def _answers_to_show(
    results: list[Result], entries: dict[str, Entry]
) -> dict[str, dict[str, Mark]]:
    """Every written answer. Of other exercises, those that await a marker or had one."""
    found: dict[str, dict[str, Mark]] = {}
    written = {name for name, entry in entries.items() if entry["kind"] == Kind.WRITTEN}
    wanted = set()
    for result in results:
        for name, mark in result.marks.items():
            is_written = name in written
            awaits_marker = mark.cause not in (None, Cause.WHICH_PAPER)
            if is_written or awaits_marker or mark.by_hand:
                found.setdefault(name, {})[result.student] = mark
            if awaits_marker or is_written and mark.by_hand:
                wanted.add(name)
    return {name: marks for name, marks in found.items() if name in wanted}


def _workbook(exercise: str, question: Variant, marks: dict[str, Mark], edition: str) -> bytes:
    from openpyxl import Workbook, styles

    top: list[list] = [[exercise, f"Mark out of {next(iter(marks.values())).max_score:g}."]]
    if "rubric" in question:
        top += [["Question", question["prompt"]], ["Model answer", question["working"]]]
    top += [*question.get("rubric", []), [], list(WIDTHS)]
    order = alike_together({student: mark.answer for student, mark in marks.items()})
    book = Workbook()
    sheet = book.worksheets[0]
    for row in [*top, *(_row(student, exercise, marks[student], edition) for student in order)]:
        sheet.append([inert(legal(c)) if isinstance(c, str) else c for c in row])
    wrapped = styles.Alignment(wrap_text=True, vertical="top")
    for cells, width in zip(sheet.columns, WIDTHS.values(), strict=True):
        sheet.column_dimensions[cells[0].column_letter].width = width
        cells[len(top) - 1].font = styles.Font(bold=True)
        for cell in cells:
            cell.alignment = wrapped
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _row(student: str, exercise: str, mark: Mark, edition: str) -> list[Any]:
    about = about_answer(student, exercise, mark.answer)
    saved = mark.score if mark.by_hand and not mark.pending else None
    whose = refs.whose(student, exercise)
    said = refs.digest_of_comment(legal(mark.comment))
    ref = refs.Ref(about, saved, whose, mark.max_score, edition, mark.score, said)
    why = mark.awaits.detail if mark.awaits else ""
    return [
        student,
        mark.answer,
        None,
        None,
        mark.score,
        str(ref),
        mark.comment or None,
        why or None,
    ]


def alike_together(answers: dict[str, str]) -> list[str]:
    """Sort by the words that divide the class most evenly, then chain the nearest answers."""
    words = {student: set(re.findall(r"\w+", text.casefold())) for student, text in answers.items()}
    counts = Counter(word for used in words.values() for word in used)
    evenness = {word: (abs(count - len(words) / 2), word) for word, count in counts.items()}
    rough = sorted(words, key=lambda student: sorted(map(evenness.__getitem__, words[student])))
    chain: list[str] = []
    for start in range(0, len(rough), NEIGHBOURHOOD):
        left = rough[start : start + NEIGHBOURHOOD]
        while left:
            last = words[chain[-1]] if chain else set()
            distances = {s: len(last ^ words[s]) / (len(last | words[s]) or 1) for s in left}
            chain.append(min(left, key=distances.__getitem__))
            left.remove(chain[-1])
    return chain
