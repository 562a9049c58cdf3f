"""An author's own text and unusual answers."""

import pytest
from quizzes import attempts
from quizzes.lms import words

from autograde.exercises.level import load

SIGNS = "a<b & c} ~ #1 ]]> $5 {1:NUMERICAL:=1} {#1} [step1] &amp; 'é' %50% =x"
EXERCISES = r"""
from autograde.exercises import Choice, Mistake, Number, Question, Right, Step, Written, Wrong

SIGNS = %r
TEXT = SIGNS.replace("&amp;", r"\&amp;").replace("$", r"\$")
MORE = r" \$\$x\$\$ \\(y\\) $\{\frac{1}{2}\} < 3$ \\"
draw = lambda random: {"x": random.randint(1, 900)}
ask = lambda x: f"Take {x}. {TEXT}\x0b"
twice = Mistake("twice", TEXT + MORE, lambda x: 2.0 * x + 9, sentence=SIGNS)

signs = Number("number-signs", title="In/out <b>", points=0.75, prompt=ask, draw=draw, steps=[
    Step("value", SIGNS, lambda x: x / 7, [twice], weight=1.5, advice=TEXT),
    Step("name", "Which", lambda x: SIGNS, options=lambda: [SIGNS, "=b", "c\\"], weight=0.25),
])
tiny = Number("number-tiny", points=1, prompt=ask, draw=draw, tolerance=2e-6,
              answer=lambda x: -x / 7e6, mistakes=[twice])
zero = Number("number-zero", points=1, prompt=ask, draw=draw, steps=[
    Step("nil", "Nil", lambda x: -1e-17),
    Step("count", "Count", lambda x: x, tolerance=0, limits={"whole": True}),
    Step("wide", "Grams", lambda x: 1000 + x / 7, tolerance=0.6, by_hand=False),
    Step("close", "Close", lambda x: 0.25),
    Step("tied", "Tied", lambda x: 0.25),
    Step("best", "Best", lambda close, tied: "A" if close >= tied else "B", options=lambda: "ABC"),
])
pick = Choice("choice-signs", points=1, pool=[Question("p", "P?", [Right("a", "b"), Wrong("c", "d", "e")])],
              practice=[Question("q", TEXT, [Right(TEXT, TEXT), Wrong("no", "no", TEXT + MORE)])])
lone = Choice("choice-lone", points=1, pool=pick.pool, practice=[Question("q", "Q?", [Right("a", "b")])])
why = Written("written-why", points=2, prompt=TEXT + " See the cell.", paper_wording={"See the cell": "Think"},
              rubric=[(1, "SECRET RUBRIC")], model="SECRET MODEL")
"""
IDS = ["number-signs", "number-tiny", "number-zero", "choice-signs", "choice-lone", "written-why"]


@pytest.fixture
def made(unreleased, quiz, lms):
    folder = unreleased.root / "solutions" / "7-own"
    folder.mkdir()
    placed = "".join(f"{{{{ {name} }}}}\n\n" for name in ["start", *IDS])
    (folder / "lesson.md").write_text(f"# A <level> & more\n\n{placed}")
    (folder / "exercises.py").write_text(EXERCISES % SIGNS, "utf-8")
    said, _, pools = quiz(unreleased, "7", lms, "--variants", 3)
    exercises = load(unreleased, "7-own").exercises

    def first(name):
        variant, *_ = attempts.variants_of(unreleased, "7-own", "7-own", exercises[name])
        return pools[name].questions[0], exercises[name], variant

    return said, pools, first


def test_an_authors_signs_stay_text(made, lms):
    said, pools, first = made
    assert (pools["number-signs"].title, pools["number-signs"].points) == ("In/out <b>", 0.75)
    assert all(SIGNS in words(pool.questions[0].shown) for pool in pools.values())
    question, exercise, variant = first("number-signs")
    x = variant["numbers"]["x"]
    assert f"{SIGNS}:" in words(question.shown)
    assert question.attempt([f"{x / 7:.3f}", SIGNS]) == (1, "")
    share, feedback = question.attempt([f"{2 * x + 9}", SIGNS])
    assert share == pytest.approx(1 / 7 if lms == "moodle" else 1 / 2)
    assert rf"{SIGNS} {SIGNS} $$x$$ \(y\) \(\{{\frac{{1}}{{2}}\}} < 3\) " + "\\" in feedback
    html = question.boxes[0].mark(f"{2 * x + 9}")[1]
    assert "$$" not in html and r"\(y" not in html  # which MathJax would take for formulas
    assert SIGNS in question.attempt(["-5", SIGNS])[1]
    assert lms == "canvas" or question.boxes[1].options == [SIGNS, "=b", "c\\"]
    assert pools["choice-signs"].questions[0].attempt([SIGNS]) == (1, SIGNS)
    assert "Left out: choice-lone has a question with only one option" in said


def test_tiny_whole_wide_and_tied_answers(made, lms):
    _, _, first = made
    question, exercise, variant = first("number-tiny")
    assert question.attempt(attempts.typed(exercise, variant))[0] == 1
    assert question.attempt(["0"])[0] == 0
    question, _, variant = first("number-zero")
    x = variant["numbers"]["x"]
    grams = 1000 + x / 7
    assert question.attempt(["0", f"{x}", f"{grams:.0f}", ".25", "0.250", "A"])[0] == 1
    assert question.attempt(["0.000", f"{x}.0", f"{grams:.3f}", "0.25", "0.2500", "B"])[0] == 1
    assert question.attempt(["0.007", f"{x + 1}", f"{grams + 1:.1f}", "25", "1/4", "C"])[0] == 0


def test_only_a_marker_can_see_a_model_answer(made, lms):
    _, pools, _ = made
    [question] = pools["written-why"].questions
    assert words(question.shown).endswith(" Think.")
    assert "SECRET" not in question.shown + question.afterwards
    if lms == "moodle":
        assert words(question.for_markers) == "SECRET MODEL PointsFor2SECRET RUBRIC"
