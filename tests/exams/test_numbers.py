"""Over the whole shipped course: an exam's numbers are fresh, workable, and marked as homework."""

import json
from collections import Counter
from fractions import Fraction
from itertools import count, islice
from random import Random

import pytest
from exam_papers import EXAM, sheet_of, type_in, variant_on, written_on

from autograde.course import Course
from autograde.exercises.level import load
from autograde.marking.exams.judging import PaperMarker
from autograde.publish.printing import LOGARITHMS
from autograde.publish.start import create
from autograde.publish.variants import build_bank
from autograde.records import bank, exams, gradebook, reserved, roster, stored
from autograde.records.exams import TypedPaper
from autograde.simulation import Simulator, answered
from dtlesson.ids import pick

pytestmark = pytest.mark.slow
BY_HAND = """1/number-surprise 2/number-entropy 2/number-three-classes 2/number-gini 2/number-slip
3/number-split 3/number-slip 3/number-below 4/number-id-column 4/number-uneven 4/number-shortlist
5/number-contest 5/number-nats 5/number-mushrooms 5/tree-mushrooms 6/number-threshold 6/number-ties
6/tree-cart 6/number-variance 6/number-gap""".split()  # noqa: SIM905
LN_2 = 0.6931  # as printed under the table


@pytest.fixture(scope="module")
def everything(dtcourse, released, tmp_path_factory):
    """Every exercise that is worked by hand, in 8 versions. Only level 2 is released so far."""
    course = Course(tmp_path_factory.mktemp("everything"))
    create(course.root, secret=released("2-application").secret)
    dtcourse(course, "release", "2")
    released_before = bank.path_of(course, "2-application").read_bytes()
    said = dtcourse(course, "exam", EXAM, *BY_HAND, "--versions", 8).output
    assert "to spare" not in said
    assert bank.path_of(course, "2-application").read_bytes() == released_before
    return course


def disguises(numbers):
    """What a student would recognise, worked out here without the product's own traces."""
    if "counts" in numbers:
        return sorted(Fraction(n, sum(numbers["counts"])) for n in numbers["counts"])
    if "children" in numbers:
        return sorted(map(sorted, numbers["children"]))
    if "yes" in numbers:
        return Fraction(numbers["yes"], numbers["rows"])
    return json.dumps(numbers, sort_keys=True)


def answer_of(variant):
    values = [step["value"] for step in variant.get("steps", [])]
    return [round(v, 3) if isinstance(v, float) else v for v in values] or variant["prompt"]


def test_no_bank_has_an_exams_numbers_now_or_later(everything):
    holders = reserved.holders(everything)
    banks = {"2-application": bank.load(everything, "2-application")}
    for level in filter(everything.has_lesson, everything.levels):
        if level not in banks:
            seed = "that of a redraw" if level == "3-analysis" else everything.secret
            banks[level] = build_bank(load(everything, level), seed, None, holders.keys())
    homework = {
        f"{level}/{name}": [*entry["practice"], *entry["variants"]]
        for level, made in banks.items()
        for name, entry in made["exercises"].items()
    }
    known = {str(disguises(v["numbers"])) for variants in homework.values() for v in variants}
    sources = exams.load_deal(everything, EXAM).sources
    for name, entry in bank.entries(everything, EXAM).items():
        assert len(entry["variants"]) == 8
        assert len(homework[sources[name]]) >= 32
        answers = list(map(answer_of, homework[sources[name]]))
        for variant in entry["variants"]:
            assert str(disguises(variant["numbers"])) not in known, name
            assert answer_of(variant) not in answers, name


def bits(counts):
    """By the printed table, with every result written down to three decimals."""
    total = sum(counts)
    return round(sum(n / total * (LOGARITHMS[total] - LOGARITHMS[n]) for n in counts if n), 3)


def mean(children):
    return round(sum(sum(c) * bits(c) for c in children) / sum(map(sum, children)), 3)


def parent(children):
    return bits([sum(column) for column in zip(*children, strict=True)])


def gain(children):
    return parent(children) - mean(children)


def with_ratio(children):
    info = bits(list(map(sum, children)))
    return [gain(children), info, gain(children) / info]


def tallies(keys, labels):
    pairs = Counter(zip(keys, labels, strict=True))
    return [[pairs[key, "Yes"], pairs[key, "No"]] for key in set(keys)]


def mushroom_gains(table, target):
    splits = [tallies(table[name], table[target]) for name in table if name != target]
    return [parent(splits[0]), *map(gain, splits)]


def best_cut(values, labels):
    cuts = [(a + b) / 2 for a, b in zip(sorted(values), sorted(values)[1:], strict=False)]
    best, cut = max((gain(tallies([v <= t for v in values], labels)), t) for t in cuts)
    return [cut, best]


WORKED = {  # the numeric steps of each exercise that has a logarithm in it
    "number-surprise": lambda yes, rows: [LOGARITHMS[rows] - LOGARITHMS[yes]],
    "number-entropy": lambda counts: [bits(counts)],
    "number-three-classes": lambda counts: [bits(counts)],
    "number-slip": lambda counts, claim: [bits(counts)],
    "number-split": lambda children, **_: [
        *[parent(children), *map(bits, children), mean(children), gain(children)]
    ],
    "number-slip-in-3-analysis": lambda children, **_: [gain(children)],
    "number-below": lambda children, **_: [gain(children)],
    "number-id-column": lambda counts: with_ratio([[1, 0]] * counts[0] + [[0, 1]] * counts[1]),
    "number-uneven": lambda children, **_: with_ratio(children),
    "number-contest": lambda splits: [
        parent(splits[0]["children"]),
        *(gain(split["children"]) for split in splits),
    ],
    "number-nats": lambda splits: [gain(split["children"]) * LN_2 for split in splits],
    "number-mushrooms": mushroom_gains,
    "number-threshold": best_cut,
}


def test_the_printed_table_gives_every_answer_within_its_tolerance(everything):
    entries = bank.entries(everything, EXAM)
    for name, work in WORKED.items():
        for variant in entries[name]["variants"]:
            steps = [step for step in variant["steps"] if "options" not in step]
            for step, value in zip(steps, work(**variant["numbers"]), strict=True):
                assert abs(round(value, 3) - step["value"]) <= step["tolerance"], (name, step)


def test_versions_are_equally_hard(everything):
    def size(variant):
        numbers = json.dumps(variant["numbers"])
        tree = json.dumps(variant.get("tree"))
        return (
            numbers.count(","),
            numbers.count("["),
            tree.count(":"),
            len(variant.get("steps", [])),
        )

    for name, entry in bank.entries(everything, EXAM).items():
        assert len(set(map(size, entry["variants"]))) == 1, name


def any_mistakes(course, version, random, chance):
    mistakes = {}
    for name in bank.entries(course, EXAM):
        variant = variant_on(course, version, name)
        known = [m for part in variant.get("steps", [variant]) for m in part.get("mistakes", [])]
        if (plain := [m["name"] for m in known if not m.get("faint")]) and random.random() < chance:
            mistakes[name] = random.choice(plain)
    return mistakes


def test_typed_papers_get_the_marks_and_diagnoses_of_notebooks(dtcourse, make_course):
    """A twin course's homework has the exam's numbers, and its notebooks are really graded."""
    level = "5-mastery"
    names = ["number-contest", "choice-stopping", "number-mushrooms", "tree-mushrooms"]
    course, twin = make_course(level), make_course(level, name="twin")
    dtcourse(course, "exam", EXAM, *(f"5/{name}" for name in names), "--versions", 2)
    homework = bank.load(twin, level)
    for name in names[:3]:
        numbers = [variant_on(course, version, name)["numbers"] for version in "AB"]
        homework["frozen"][name]["graded"] = numbers
    bank.path_of(twin, level).write_text(json.dumps(homework))
    dtcourse(twin, "release", level)
    simulator = Simulator(twin, level)

    def places(student):
        entries = simulator.bank["exercises"]
        return {pick(simulator.bank["salt"], entries[name], student) for name in names}

    students = list(islice((f"s{n}" for n in count() if len(places(f"s{n}")) == 1), 24))
    papers = {}
    for student in students:
        version = "AB"[places(student).pop()]
        mistakes = any_mistakes(course, version, Random(student), 0.6)
        papers[student] = written_on(course, version, mistakes) | {"version": version}

        def write(exercise, variant, mistakes=mistakes):
            return exercise.solved(variant, mistakes.get(exercise.id))

        notebook = answered(simulator.released, simulator.level, simulator.bank, student, write)
        simulator.hand_in(student, notebook)
    roster.save(course, list(map(roster.Student, students)))
    dtcourse(course, "sheets", EXAM)
    type_in(sheet_of(course), papers)
    dtcourse(course, "marks", EXAM)
    dtcourse(twin, "grade", level)

    def diagnoses(results):
        marks = {(r.student, name): r.marks[name] for r in results for name in names}
        return {key: (m.score, m.cause, m.mistakes, m.parts) for key, m in marks.items()}

    on_paper = diagnoses(gradebook.results(course, EXAM))
    assert on_paper == diagnoses(gradebook.results(twin, level))
    assert len({mistake for _, _, made, _ in on_paper.values() for mistake in made}) >= 12


def test_wrong_versions_are_noticed_and_right_ones_left_alone(dtcourse, course):
    marker = PaperMarker(course, EXAM)
    held = Counter()
    for number in range(1000, 1300):
        random = Random(number)
        real, wrong = random.sample("ABC", 2)
        boxes = written_on(course, real, any_mistakes(course, real, random, 0.5))
        for key in boxes:  # a fifth of the numbers are wrong in no known way
            if "number" in key and random.random() < 0.2:
                boxes[key] = f"{random.random():.3f}"
        for name, version in (("right", real), ("wrong", wrong)):
            stored.write(exams.typed_path(course, EXAM, "001"), TypedPaper(version, boxes))
            held[name] += marker.mark("001").marks["number-split"].cause == "which-version"
    print(held)  # shown with -s
    assert held["right"] <= 0.02 * 300
    assert held["wrong"] >= 0.95 * 300
