"""A class of four on the short level, and what its instructor does."""

import csv
import io
import json
import zipfile

from any_order.small_course import LEVEL
from notebook_edits import hand_in, rewrite
from openpyxl import load_workbook

NUMBER, WRITTEN = "number-product", "written-why"
ROSTER = """Name,Username,Email,Section
Ann Lee,ann,ann@x.edu,Tue
Bo Park,bo,bo@x.edu,Thu
Cy Roe,cy,cy@x.edu,Tue
Di Fox,di,di@x.edu,Tue
"""
PAIRS = "group,student\nOak,ann\nOak,bo\nElm,cy\nElm,di\n"
DUE = """timezone = "Europe/London"
[late]
percent_a_day = 25
[due]
1-short = 2026-03-03 12:00:00
"""


class Desk:
    def __init__(self, shelf, course, dtcourse, folder):
        self.shelf = shelf
        self.course = course
        self.dtcourse = dtcourse
        self.folder = folder

    def run(self, command, *words, level=LEVEL, fails=False):
        return self.dtcourse(self.course, command, level, *words, fails=fails).output

    def file(self, text, name="list.csv"):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def enrol(self, text, *options):
        return self.dtcourse(self.course, "roster", self.file(text), *options).output

    def settle(self, text):
        (self.course.root / "course.toml").write_text(text)

    def groups(self, text=PAIRS, **how):
        return self.run("groups", self.file(text), **how)

    def work(self, numbers_of, draft="right", words=None):
        notebook = json.loads(self.shelf.notebook(numbers_of, draft))
        return json.dumps(rewrite(notebook, WRITTEN, words) if words else notebook)

    def hand_in(self, student, text, time=""):
        stamp = {"timestamp.txt": f"2026-03-{time} UTC".encode()} if time else {}
        hand_in(self.course, student, {f"{LEVEL}.ipynb": text.encode()} | stamp, LEVEL)

    def collect(self, files, *options):
        with zipfile.ZipFile(self.folder / "download.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return self.run("collect", self.folder / "download.zip", *options)

    def exported(self, *options, level=LEVEL):
        done = self.dtcourse(self.course, "export", level, "--format", "json", *options)
        return {entry["student"]: entry for entry in json.loads(done.stdout)}

    def rows(self, *options, level=LEVEL):
        done = self.dtcourse(self.course, "export", level, *options)
        return list(csv.reader(io.StringIO(done.stdout)))

    def marks(self, exercise):
        """Each student's score, or else why they have none."""
        return {
            student: part["cause"] or (entry["status"] if part["score"] is None else part["score"])
            for student, entry in self.exported().items()
            for part in [entry["exercises"][exercise]]
        }

    def late(self):
        return {s: e["late_percent"] for s, e in self.exported().items() if e["late_percent"]}

    def fill_sheet(self, marks):
        """Types and saves these marks. Returns the students who have a row."""
        self.run("sheets")
        path = self.course.root / "marking" / LEVEL / f"{WRITTEN}.xlsx"
        book = load_workbook(path)
        rows = [row for row in book.active.iter_rows() if str(row[5].value).count("/")]
        for row in rows:
            row[2].value = marks.get(row[0].value)
        book.save(path)
        self.run("marks")
        return sorted(row[0].value for row in rows)

    def page(self, student):
        return self.course.folder("feedback", student, LEVEL, f"{LEVEL}.html").read_text("utf-8")

    def zipped(self, lms):
        with zipfile.ZipFile(self.course.folder("feedback", f"{LEVEL}-for-{lms}.zip")) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    def report(self, *options):
        self.run("report", "--out", self.folder / "report.html", *options)
        return (self.folder / "report.html").read_text("utf-8")
