"""An exam's PDFs: a paper and a key for each version, or the personal ones in a few files."""

import math
import re
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.publish.exams.building import Exam
from autograde.publish.printing import PageSize, Paper, Printed, Question, keys_pdf, papers_pdf
from autograde.records import exams, roster

OURS = re.compile(r"((paper|key)-[A-Z]|(papers|keys)(-\d+)?)\.pdf")
MOST_IN_A_FILE = 100  # personal papers. Typst holds a whole file's pages in memory
Files = dict[str, Printed]  # by their names


def files_of(course: Course, exam: Exam) -> Files:
    """With the paper and the key of every version that is typed in, even if it is not wanted."""
    deal = exam.deal
    files = {}
    for letter in [*deal.letters, *letters_still_needed(course, exam)]:
        files[f"paper-{letter}.pdf"] = papers_pdf([_paper(exam, letter)])
        files[f"key-{letter}.pdf"] = keys_pdf([_paper(exam, letter)])
    codes = _typed_versions(course, exam.name) - {*deal.versions, exams.ABSENT, ""}
    if not (deal.is_personal or codes):
        return files
    everyone = roster.everyone(course).values()
    students = [one for one in everyone if not one.dropped or deal.code_of(one.id) in codes]
    papers = [_paper(exam, deal.code_of(one.id), one.name, one.id) for one in students]
    papers += [_paper(exam, code) for code in deal.spare_codes]
    return files | _in_batches(papers)


def letters_still_needed(course: Course, exam: Exam) -> list[str]:
    unwanted = exam.deal.versions.keys() - exam.deal.letters
    return sorted(unwanted & _typed_versions(course, exam.name))


def _typed_versions(course: Course, name: str) -> set[str]:
    papers = (exams.load_typed(course, name, student) for student in course.submitters(name))
    return {paper.version.removesuffix(exams.CHECKED) for paper in papers}


def _in_batches(papers: list[Paper]) -> Files:
    """Of even sizes, and numbered if there are several."""
    count = math.ceil(len(papers) / MOST_IN_A_FILE)
    files = {}
    for place in range(count):
        batch = papers[place * len(papers) // count : (place + 1) * len(papers) // count]
        number = f"-{place + 1}" if count > 1 else ""
        files[f"papers{number}.pdf"] = papers_pdf(batch)
        files[f"keys{number}.pdf"] = keys_pdf(batch)
    return files


def printed_before(course: Course, name: str) -> list[Path]:
    folder = exams.plan_path(course, name).parent
    return sorted(path for path in folder.glob("*.pdf") if OURS.fullmatch(path.name))


def write(course: Course, name: str, files: Files) -> list[str]:
    """Earlier ones go, lest an outdated paper be handed out. Returns lines for the instructor."""
    folder = exams.plan_path(course, name).parent
    gone = [path.name for path in printed_before(course, name) if path.name not in files]
    for file in gone:
        (folder / file).unlink()
    for file, printed in files.items():
        write_whole(folder / file, printed.pdf, mode=0o600)
    notes = dict.fromkeys(note for printed in files.values() for note in printed.notes)
    removed = [f"Removed {', '.join(gone)}. Asked for again, they have the same numbers."]
    return [f"Wrote {', '.join(files)} in {folder}", *(removed if gone else ()), *notes]


def _paper(exam: Exam, version: str, student_name: str = "", student_id: str = "") -> Paper:
    questions = []
    for name, entry in exam.entries.items():
        variant = entry["variants"][exam.deal.place(version, entry)]
        fresh = exam.questions[name]
        folder = fresh.level.folder
        questions.append(Question(name, entry, variant, entry["points"], folder, fresh.exercise))
    return Paper(
        exam.plan.title,
        questions,
        instructions=exam.plan.instructions,
        version=version,
        student_name=student_name,
        student_id=student_id,
        size=PageSize(exam.plan.page.lower()),
        formulas=exam.plan.formulas,
        logarithms=exam.plan.logarithms,
    )
