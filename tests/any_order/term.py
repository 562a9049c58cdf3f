"""The week's state machine, with the decisions of a real class added to it."""

import json
import shutil
from dataclasses import replace

from any_order.small_course import EXAM, LEVEL, STUDENTS
from any_order.week import Week, exported, files_of, run, shares, students, succeed
from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule
from reviewing import answers_on, page_of, row, save

from autograde.records import bank, gradebook, piles

NAMES = {str(number): name for name, number in STUDENTS.items()}
GROUPS = [("ann", "bo"), ("bo", "cy"), ("ann", "bo", "cy")]
SETTINGS = """timezone = "UTC"
[late]
flat_percent = 50
[due]
1-short = 2026-03-03 12:00:00
[sections]
1-short."B" = 2026-03-0{day} 12:00:00
[total]
drop_lowest = {drop}
"""
WRITTEN = "written-why"


class Term(Week):
    def __init__(self, shelf):
        super().__init__(shelf)
        self.policy = {"day": 3, "drop": 0}
        self.groups = []  # each file that was given; the last one holds
        self.times = []  # likewise: the student, their upload's number and the day
        self.excused = set()
        self.credited = set()
        self.keeps = False
        self.has_reweighed = False
        self.papers = {}  # student -> how far their answer in the exam is off
        self.to_forget = None
        self.settle(self.course)

    def grouped(self):
        return set(self.groups[-1]) if self.groups else set()

    def on_the_sheets(self):
        return {NAMES[result.student] for result in gradebook.hand_ins(self.course, LEVEL)}

    def with_a_page(self):
        partners = self.grouped() if self.grouped() & self.handed_in().keys() else set()
        return self.enrolled & {*self.handed_in(), *partners}

    def table(self, name, *rows):
        (self.folder / name).write_text("\n".join(rows))
        return self.folder / name

    # Sections and policy

    def settle(self, course):
        (course.root / "course.toml").write_text(SETTINGS.format(**self.policy))

    @rule(day=st.sampled_from([3, 5]), drop=st.sampled_from([0, 1]))
    def change_policy(self, day, drop):
        self.policy = {"day": day, "drop": drop}
        self.settle(self.course)

    @rule(section=st.sampled_from("AB"))
    def change_section(self, section):
        self.sections["bo"] = section
        self.change_roster({"bo"}, self.with_email, drop=False)

    @rule(student=students)
    def excuse_or_not(self, student):
        undo = ["--undo"] if student in self.excused else []
        succeed(self.course, "excuse", LEVEL, student, *undo)
        self.excused ^= {student}

    @precondition(lambda self: self.handed_in())
    @rule(data=st.data(), day=st.sampled_from([2, 4, 6]))
    def give_a_time(self, data, day):
        student = data.draw(st.sampled_from(sorted(self.handed_in())))
        self.times.append((student, self.serial(student), day))
        self.time(self.course, student, day)

    def time(self, course, student, day):
        path = self.table("times.csv", "student,submitted", f"{student},2026-03-0{day} 09:00")
        succeed(course, "times", LEVEL, path)

    # Groups

    @rule(members=st.sampled_from(GROUPS))
    def regroup(self, members):
        self.group(self.course, members)
        if self.groups[-1:] != [members]:
            self.groups.append(members)

    def group(self, course, members):
        path = self.table("groups.csv", "group,student", *(f"Oak,{name}" for name in members))
        succeed(course, "groups", LEVEL, path)

    @precondition(lambda self: self.groups)
    @rule()
    def undo_the_groups(self):
        succeed(self.course, "groups", LEVEL, "--undo")
        self.groups.pop()

    @precondition(lambda self: len(self.grouped() & self.handed_in().keys()) > 1)
    @rule(data=st.data())
    def choose_a_hand_in(self, data):
        student = data.draw(st.sampled_from(sorted(self.grouped() & self.handed_in().keys())))
        self.grade()
        succeed(self.course, "groups", LEVEL, "--use", student)

    @precondition(lambda self: self.grouped() & self.with_a_page())
    @rule(data=st.data(), share=shares, alone=st.booleans())
    def override_in_a_group(self, data, share, alone):
        student = data.draw(st.sampled_from(sorted(self.grouped() & self.with_a_page())))
        self.grade()
        [result] = [r for r in gradebook.results(self.course, LEVEL) if NAMES[r.student] == student]
        words = [student, WRITTEN, share * self.key.points, *(["--alone"] if alone else [])]
        succeed(self.course, "override", LEVEL, *words)
        if not alone:
            holder = NAMES[result.holder]
            self.entered.give(holder, WRITTEN, self.subjects(holder, WRITTEN)[0], share)

    # Marking pages and the rubric

    @precondition(lambda self: self.handed_in())
    @rule(data=st.data(), lines=st.sampled_from([(), (1,), (2,), (1, 2)]))
    def tick_on_a_page(self, data, lines):
        self.read_the_sheet()
        succeed(self.course, "review", LEVEL)
        page = page_of(self.course, level=LEVEL)
        answers = [a for a in answers_on(page) if "reason" in a["html"]] if page.exists() else []
        if not answers:
            return
        answer = data.draw(st.sampled_from(answers))
        saved = save(self.folder / "saved.csv", [row(page, answer["html"], lines)])
        succeed(self.course, "marks", LEVEL, saved, "--keep-saved")
        for number, tokens in piles.load(self.course, LEVEL).students.items():
            if answer["token"] in tokens:
                self.note_ticks(NAMES[number], answer["html"], lines)

    def note_ticks(self, student, shown, lines):
        """A mark that somebody set stands in place of any ticks."""
        words = next(w for w in ("first", "second", "third") if w in shown)
        about = f"A {words} reason."
        before = self.entered.marks.get((student, WRITTEN), {}).get(about, ())
        if isinstance(before, tuple):
            self.entered.give(student, WRITTEN, about, lines)

    # The fresh course is given sums in place of ticks, and `keep` holds no sum that was typed.
    @precondition(lambda self: not self.keeps)
    @rule(weights=st.sampled_from([(1, 1), (3, 1)]))
    def reweigh_the_rubric(self, weights):
        self.has_reweighed = True
        self.key = replace(self.key, weights=weights)
        self.key.write(self.course)

    def all_ticks_count(self):
        """`--reworded` goes by the ticks that count now. Others come back pending, by design."""
        marks = self.entered.marks.items()
        ticked = [(s, a) for (s, _), own in marks for a in own if isinstance(own[a], tuple)]
        return all(s in self.alone() and a in self.subjects(s, WRITTEN) for s, a in ticked)

    @precondition(lambda self: self.all_ticks_count() and not (self.backup or self.typed_rows))
    @rule(words=st.sampled_from(["How", "In what way"]))
    def reword_the_rubric(self, words):
        self.key = replace(self.key, words=words)
        self.key.write(self.course)
        self.grade()
        succeed(self.course, "marks", LEVEL, "--reworded")

    # Remedies

    @rule(exercise=st.sampled_from(["number-product", "code-double"]))
    def credit_or_not(self, exercise):
        undo = ["--undo"] if exercise in self.credited else []
        succeed(self.course, "credit", LEVEL, exercise, *undo)
        self.credited ^= {exercise}

    @precondition(lambda self: self.with_a_page() and not self.has_reweighed)
    @rule()
    def keep_or_not(self):
        self.grade()
        succeed(self.course, "feedback", LEVEL)
        done = run(self.course, "keep", LEVEL, *(["--undo"] if self.keeps else []))
        self.keeps ^= done.exit_code == 0  # it is refused if no mark was returned

    @rule()
    def dry_run(self):
        before = files_of(self.course)
        succeed(self.course, "grade", LEVEL, "--dry-run")
        assert files_of(self.course) == before

    # An exam, so that the total has a level to drop

    @precondition(lambda self: self.enrolled - self.papers.keys())
    @rule(data=st.data(), off=st.sampled_from([0, 1]))
    def type_in_a_paper(self, data, off):
        student = data.draw(st.sampled_from(sorted(self.enrolled - self.papers.keys())))
        self.papers[student] = off
        self.type_in(self.course, student)

    def type_in(self, course, student):
        numbers = bank.entries(course, EXAM)["number-product"]["variants"][0]["numbers"]
        typed = f"{student},{numbers['a'] * numbers['b'] + self.papers[student]}"
        path = self.table("papers.csv", "student,number-product.answer", typed)
        succeed(course, "marks", EXAM, path)

    @rule(student=students)
    def plan_to_forget(self, student):
        self.to_forget = student

    # The end

    def fresh_course(self):
        course = super().fresh_course()
        self.settle(course)
        for student, serial, day in self.times:
            if student in self.handed_in() and serial == self.serial(student):
                self.time(course, student, day)
        if self.groups:
            self.group(course, self.groups[-1])
        for student in self.excused:
            succeed(course, "excuse", LEVEL, student)
        for exercise in self.credited:
            succeed(course, "credit", LEVEL, exercise)
        for student in self.enrolled & self.papers.keys():
            self.type_in(course, student)
        self.copy_what_names_earlier_work(course)
        if self.keeps:
            succeed(course, "keep", LEVEL)
        succeed(course, "grade", LEVEL)
        return course

    def copy_what_names_earlier_work(self, course):
        """No command can give these to a course that never saw that work."""
        ours = self.course.root
        if (ours / "returned").exists():
            shutil.copytree(ours / "returned", course.root / "returned")
        if (ours / "member-marks.json").exists():
            shutil.copy(ours / "member-marks.json", course.root)
        if self.groups:
            decided = json.loads((course.root / "groups.json").read_text())
            choices = json.loads((ours / "groups.json").read_text())[LEVEL].get("choices", [])
            decided[LEVEL]["choices"] = choices
            (course.root / "groups.json").write_text(json.dumps(decided))

    def compare(self, fresh):
        super().compare(fresh)
        if self.handed_in() and self.enrolled & self.papers.keys():
            for course in (self.course, fresh):
                succeed(course, "grade", EXAM)
            assert exported(self.course, "total") == exported(fresh, "total")

    def finish(self):
        if self.to_forget:
            number = str(STUDENTS[self.to_forget])
            others = [entry for entry in exported(self.course, LEVEL) if entry["student"] != number]
            succeed(self.course, "forget", self.to_forget, "--yes")
            assert exported(self.course, LEVEL) == others
            succeed(self.course, "grade", LEVEL)
            assert exported(self.course, LEVEL) == others
        super().finish()
