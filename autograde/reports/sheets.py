"""Marking by hand: a sheet for each question, written out and read back."""

import hashlib
import io
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from autograde.course import Course, CourseError, write_whole
from autograde.intake import tables
from autograde.model.marks import Mark
from autograde.records import assignment, bank, downloads, entry, gradebook, grades, roster
from autograde.reports.exports import inert

WIDTHS = {"student": 14, "answer": 90, "mark": 8, "comment": 40, "saved mark": 12, "ref": 14}
LEDGER = ".read.json"  # what each sheet held when it was last read
NEIGHBOURHOOD = 200  # answers are compared in runs of this many, so that cost grows in step


def write(course: Course, level: str) -> list[Path]:
    """A sheet for each exercise that a person marks. Marks not yet read back are not lost."""
    results, about = grades.marked(course, level), bank.load(course, level).get("exercises", {})
    marks = [(name, mark) for result in results for name, mark in result.marks.items()]
    names = {n for n, m in marks if m.score is None or m.by_hand and (m.pending or "written-" in n)}
    paths = {n: course.root / "marking" / level / f"{n.replace('/', '-')}.xlsx" for n in names}
    for name, path in paths.items():
        if path.exists() and _unread(path, path.with_name(LEDGER)):
            raise CourseError(f"{path} has marks that are not saved. Run `dtcourse marks {level}`.")
        answers = {result.student: result.marks[name] for result in results if result.marks}
        write_whole(path, _workbook(name, about.get(name, {}).get("variants", [{}])[0], answers))
    return sorted(paths.values())


def read(course: Course, level: str, paths: list[Path]) -> list[str]:
    """Save what was typed since the last reading: all of it, or on a fault none."""
    paths = paths or sorted(course.root.glob(f"marking/{level}/[!.~]*"))  # no editor's lock file
    found, ledger = grades.marked(course, level), course.root / "marking" / level / LEDGER
    answers = {_ref(r.student, n, m): (r.student, n, m) for r in found for n, m in r.marks.items()}
    typed, changes, stale = downloads.recall(ledger), dict[tuple[str, str], Any](), []
    for path, number, ref, cells in (row for p in paths for row in _unread(p, ledger)):
        where, typed[f"{path.name} {ref}"] = f"{path}, row {number}", cells
        if answer := answers.get(ref.partition("/")[0]):
            given = _score(cells[0], answer[2].max_score, where), cells[1] or None
            if changes.setdefault(answer[:2], given) != given:
                raise CourseError(f"{where} is marked differently in another row. Clear one.")
        else:
            stale.append(f"{where} is left out: it fits no answer now handed in for {level}.")
    entry.set_marks(course, level, changes)
    write_whole(ledger, json.dumps(typed))
    return [*stale, f"Saved {len(changes)} marks from {len(paths)} sheets."]


def override(course: Course, level: str, who: str, exercise: str, mark: str, comment: str) -> str:
    student, maxima = roster.find(course, who).id, assignment.maxima(course, level)
    # set_marks has the words for an exercise that does not exist.
    score = None if mark == "auto" else _score(mark, maxima.get(exercise, float("inf")), exercise)
    entry.set_marks(course, level, {(student, exercise): (score, comment)})
    graded = any(r.marks for r in gradebook.results(course, level) if r.student == student)
    return "Saved." if graded else "Saved, but it counts only once all their exercises have marks."


def _score(text: str, most: float, where: str) -> float:
    number = text.replace(",", ".")
    if not re.fullmatch(r"\d*\.?\d+([Ee][-+]?\d+)?", number) or float(number) > most:
        raise CourseError(f"{where}: {text!r} is not a mark. Give a number from 0 to {most:g}.")
    return float(number)


def _unread(path: Path, ledger: Path) -> list[tuple[Path, int, str, list[str]]]:
    """Rows read before are passed over, so that an old sheet never undoes a later change."""
    (headings, rows), seen = tables.read(path, ["ref"]), downloads.recall(ledger)
    if "mark" not in map(str.lower, headings):
        raise CourseError(f"{path} has no column headed 'mark'. Put the heading back.")
    typed = [(n, r["ref"].lower(), [r["mark"], r.get("comment", "")]) for n, r in rows.items()]
    return [(path, n, r, c) for n, r, c in typed if any(c) and seen.get(f"{path.name} {r}") != c]


def _ref(student: str, exercise: str, mark: Mark) -> str:
    """Ties a row to one answer, whatever a spreadsheet does to IDs and whoever resubmits."""
    return "r" + hashlib.sha256(ascii((student, exercise, mark.answer)).encode()).hexdigest()[:12]


def _workbook(exercise: str, question: dict[str, Any], marks: dict[str, Mark]) -> bytes:
    from openpyxl import Workbook, styles

    top: list[list] = [[exercise, f"Mark out of {next(iter(marks.values())).max_score:g}."]]
    if "rubric" in question:
        top += [["Question", question["prompt"]], ["Model answer", question["working"]]]
    top += [*question.get("rubric", []), [], list(WIDTHS)]
    book, wrapped = Workbook(), styles.Alignment(wrap_text=True, vertical="top")
    sheet = book.worksheets[0]
    for row in [*top, *_rows(exercise, marks)]:
        sheet.append([inert(_legal(c)) if isinstance(c, str) else c for c in row])
    for cells, width in zip(sheet.columns, WIDTHS.values(), strict=True):
        sheet.column_dimensions[cells[0].column_letter].width = width
        cells[len(top) - 1].font = styles.Font(bold=True)
        for cell in cells:
            cell.alignment = wrapped
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _rows(exercise: str, marks: dict[str, Mark]) -> list[list]:
    """With the saved mark in its ref, a fresh row is never taken for one that was read before."""
    refs = {s: f"{_ref(s, exercise, m)}/{m.score}".removesuffix("/None") for s, m in marks.items()}
    order = alike_together({student: mark.answer for student, mark in marks.items()})
    return [[s, marks[s].answer, None, None, marks[s].score, refs[s]] for s in order]


def _legal(text: str) -> str:
    """XML cannot hold control characters, and a cell holds 32,767 others."""
    text = re.sub("[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]", "", text)
    return text if len(text) < 32_000 else f"(Cut short: see the notebook.) {text[:32_000]}"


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
