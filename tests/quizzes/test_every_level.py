"""Each variant of each level, read back from both formats."""

import io
import re
import zipfile

import pytest
from notebook_edits import SWEEP
from quizzes import attempts, canvas_reader, moodle_reader
from quizzes.lms import Refused, words

from autograde.course import Course
from autograde.exercises.level import load
from autograde.publish.start import create

OF_A_NOTEBOOK = re.compile(r"notebook|\bcells?\b|the lesson|quotes|split\(", re.IGNORECASE)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("quizzes") / "course"
    create(root, secret="quiz")
    return Course(root)


@pytest.mark.parametrize("name", SWEEP)
def test_the_right_answer_earns_all_and_no_known_mistake_does(course, quiz, name, lms):
    said, _, pools = quiz(course, name, lms, "--reuse-homework")
    level = load(course, name)
    assert list(pools) == [one for one in level.graded if one in pools]
    assert {*pools, *re.findall(r"Left out: (\S+)", said)} == set(level.exercises)
    tried = 0
    for exercise in map(level.exercises.get, pools):
        pool = pools[exercise.id]
        assert pool.points == exercise.points
        assert not any(OF_A_NOTEBOOK.search(words(one.shown)) for one in pool.questions)
        if exercise.kind == "number":
            variants = attempts.variants_of(course, name, name, exercise)
            assert len(variants) == 20
            for question, variant in zip(pool.questions, variants, strict=True):
                tried += attempts.check_number(question, exercise, variant, lms)
        elif exercise.kind == "choice":
            asked = [*exercise.pool, *exercise.practice]
            for question, one in zip(pool.questions, asked, strict=True):
                attempts.check_choice(question, one)
        else:
            assert all("essay" in question.type for question in pool.questions)
    assert tried > 100
    assert not (course.root / "release").exists()


def rezipped(data, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()))
    return buffer.getvalue()


WRONG_MARGIN = """<respcondition><conditionvar><or><varequal>-0.5</varequal><and><vargte>-1</vargte>
<varlte>0</varlte></and></or></conditionvar><setvar>0</setvar></respcondition></resprocessing>"""
FAULTS = [
    ("moodle", "</quiz>", "", "malformed"),
    ("moodle", "&lt;p&gt;(.*?)&lt;/p&gt;", r"<p>\1</p>", "raw elements"),
    ("moodle", 'type="numerical"', 'type="number"', "unknown type"),
    ("moodle", "<text>number-slip 01", "<text>", "missing name"),
    ("moodle", 'fraction="75"', 'fraction="33.33"', "unlisted fraction"),
    ("moodle", r"\{2:NUM", "{1.5:NUM", "stays as text"),
    ("moodle", "NUMERICAL:=", "NUMERICAL:%50%", "full credit"),
    ("moodle", "~%0%-", "~%0%minus ", "non-numeric"),
    ("moodle", r"(MULTICHOICE:[^~]*)[^}]*", r"\1", "one option"),
    ("moodle", r"\{2:NUM", "{1:NUM", "another weight"),
    ("moodle", "~%0%-", "~=-", "earns full marks"),
    ("moodle", "<tolerance>0.006", "<tolerance>0.005", "as the judge"),
    ("moodle", "Can uncertainty be negative", "", "no feedback"),
    ("canvas", '<quiz identifier="', '<quiz identifier="x', "another quiz"),
    ("canvas", '<file href="q', '<file href="x', "missing or malformed"),
    ("canvas", "</resprocessing>", WRONG_MARGIN, "earns full marks"),
    ("canvas", r'(<vargte respident="response1">)', r"\1-", "uneven bounds"),
    ("canvas", r"\[step2\]", "", "out of place"),
    ("canvas", r'plain">0\.', 'plain">1.', "does not earn all"),
    ("canvas", r"(\d+)_fb", r"wrong\1_fb", "misleading id"),
]


@pytest.fixture(scope="module")
def files(course, quiz):
    return {lms: quiz(course, "2", lms, "--variants", 2)[1] for lms in ("moodle", "canvas")}


@pytest.mark.parametrize(("lms", "pattern", "planted", "complaint"), FAULTS, ids=range(len(FAULTS)))
def test_a_planted_fault_is_found(course, files, lms, pattern, planted, complaint):
    def spoil(text):
        return re.sub(pattern, planted, text)

    level = load(course, "2-application")
    with pytest.raises((Refused, AssertionError), match=complaint):
        if lms == "moodle":
            pools = moodle_reader.read(spoil(files[lms].decode()).encode())
        else:
            pools = canvas_reader.read(rezipped(files[lms], spoil))
        for question in (pool.questions[0] for pool in pools):
            exercise = level.exercises[question.name.split()[0]]
            if exercise.kind == "number":
                variant, *_ = attempts.variants_of(course, level.name, level.name, exercise)
                attempts.check_number(question, exercise, variant, lms)
