"""An exam's PDFs: a paper and a key for each version, or all the personal ones in two files."""

import re
from pathlib import Path

from autograde.course import Course, write_whole
from autograde.publish.exams.building import Exam
from autograde.publish.printing import PageSize, Paper, Printed, Question, keys_pdf, papers_pdf
from autograde.records import exams, roster

OURS = re.compile(r"((paper|key)-[A-Z]|papers|keys)\.pdf")
Files = dict[str, Printed]  # by their names


def files_of(course: Course, exam: Exam) -> Files:
    deal = exam.deal
    if not deal.is_personal:
        files = {}
        for letter in deal.letters:
            files[f"paper-{letter}.pdf"] = papers_pdf([_paper(exam, letter)])
            files[f"key-{letter}.pdf"] = keys_pdf([_paper(exam, letter)])
        return files
    students = [student for student in roster.everyone(course).values() if not student.dropped]
    papers = [_paper(exam, deal.code_of(one.id), one.name, one.id) for one in students]
    papers += [_paper(exam, code) for code in deal.spare_codes]
    return {"papers.pdf": papers_pdf(papers), "keys.pdf": keys_pdf(papers)}


def printed_before(course: Course, name: str) -> list[Path]:
    folder = exams.plan_path(course, name).parent
    return sorted(path for path in folder.glob("*.pdf") if OURS.fullmatch(path.name))


def write(course: Course, name: str, files: Files) -> list[str]:
    """Earlier ones go, lest an outdated paper be handed out. Returns lines for the instructor."""
    folder = exams.plan_path(course, name).parent
    for path in printed_before(course, name):
        if path.name not in files:
            path.unlink()
    for file, printed in files.items():
        write_whole(folder / file, printed.pdf, mode=0o600)
    notes = dict.fromkeys(note for printed in files.values() for note in printed.notes)
    return [f"Wrote {', '.join(files)} in {folder}", *notes]


def _paper(exam: Exam, version: str, student_name: str = "", student_id: str = "") -> Paper:
    questions = []
    for name, entry in exam.entries.items():
        variant = entry["variants"][exam.deal.place(version, entry)]
        folder = exam.questions[name].level.folder
        questions.append(Question(name, entry, variant, entry["points"], folder))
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
