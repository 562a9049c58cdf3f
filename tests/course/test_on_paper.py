"""Every exercise, formula and table of the course, printed and read back."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from pdf_reading import pages_of, pictures_of, text_of
from PIL import ImageOps

from autograde.exercises.level import load
from autograde.publish.paper_wording import on_paper, unused_wordings
from autograde.publish.printing import PageSize, Paper, Question, box_labels, keys_pdf, papers_pdf
from autograde.publish.printing.schemes import function_earnings
from autograde.records import bank

SOLUTIONS = Path(__file__).parents[2] / "solutions"
LEVELS = sorted(path.parent.name for path in SOLUTIONS.glob("*/lesson.md"))
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+?\$", re.DOTALL)
TABLE = re.compile(r"(?:^\|.*\|$\n?){3,}", re.MULTILINE)
NUMBER = re.compile(r"\d+(?:\.\d+)?")
# What each command prints. One that is not here prints its own name, as \log does.
COMMANDS = dict.fromkeys(["frac", "tfrac", "text", "left", "right", "bar", "quad", "qquad"], "")
COMMANDS |= {"sum": "∑", "times": "×", "le": "≤", "ge": "≥", "approx": "≈", "mid": "∣"}
COMMANDS |= {"alpha": "α", "cdot": "⋅"}

pytestmark = pytest.mark.parametrize("level", LEVELS)


def shape(text):
    return NUMBER.sub("0", text)


def signs(markdown):
    """The characters that this should print, in their order, without spaces or marks of style."""
    text = re.sub(r"^\|[-:| ]+\|$|^ *- |```\w*", "", markdown, flags=re.MULTILINE)
    text = re.sub(r"\\([a-z]+)", lambda found: COMMANDS.get(found[1], found[1]), text)
    return plain(re.sub(r"\\[,;]", "", text))


def plain(text):
    text = text.translate(str.maketrans("−‘’“”", "-''\"\""))
    return re.sub(r"[\s$*`|{}_^•\u0304]", "", text)


def questions_of(course, level, every_choice=False):
    questions = []
    for name, entry in bank.entries(course, level).items():
        variants = [*entry["variants"], *entry["practice"]]
        by_question = {variant["numbers"].get("question"): variant for variant in variants[::-1]}
        chosen = by_question.values() if every_choice else variants[-1:]
        questions += [Question(name, entry, variant, entry["points"]) for variant in chosen]
    return questions


def test_paper_and_key_have_every_prompt_whole(level, released):
    questions = questions_of(released(level), level, every_choice=True)
    paper = Paper("Test", questions)
    printed, key = (plain(text_of(make([paper]).pdf)) for make in (papers_pdf, keys_pdf))
    for question in questions:
        prompt = signs(on_paper(question.variant["prompt"], question.entry))
        stem, _, options = prompt.rpartition("(a)") if "choice" in question.name else (prompt,) * 3
        assert stem in printed and options in printed, question.name
        assert stem in key, question.name


def test_a_key_has_each_answer_rubric_and_wrong_value(level, released):
    for question in questions_of(released(level), level):
        variant = question.variant
        key = plain(text_of(keys_pdf([Paper("Test", [question])]).pdf))
        for step in variant.get("steps", []):
            for value in [step["value"], *(known["value"] for known in step["mistakes"])]:
                is_right = (
                    not isinstance(value, str) and abs(value - step["value"]) <= step["tolerance"]
                )
                written = f"{value:.3f}" if isinstance(value, float) else str(value)
                assert written.lstrip("-") in key or is_right and value != step["value"], (
                    question.name
                )
        for _, words in variant.get("rubric", []):
            assert signs(words) in key
        last = variant["working"].split("\n\n")[-1]
        assert "steps" in variant or signs(last) in key, question.name


def test_a_paper_is_the_same_file_whatever_the_answers(level, released):
    def falsified(question):
        variant = question.variant | {"working": "9.999", "mistakes": [], "tree": "Leaf"}
        variant["rubric"] = [[1, "Leak"]]
        variant["solution"] = variant.get("solution", "").replace("return", "return 9.999,")
        variant["steps"] = [
            step | {"value": 9.999, "mistakes": [], "formula": None}
            for step in variant.get("steps", [])
        ]
        return replace(question, variant=variant)

    questions = questions_of(released(level), level)
    pdf = papers_pdf([Paper("Test", questions)]).pdf
    assert pdf == papers_pdf([Paper("Test", list(map(falsified, questions)))]).pdf
    shown = set(NUMBER.findall(text_of(pdf)))
    given = set(NUMBER.findall(" ".join(question.variant["prompt"] for question in questions)))
    steps = [step for question in questions for step in question.variant.get("steps", [])]
    answers = {f"{abs(step['value']):.3f}" for step in steps if isinstance(step["value"], float)}
    assert answers and not answers & shown - given


@pytest.mark.parametrize("size", PageSize)
def test_no_question_is_parted_from_its_answer_or_runs_off_the_page(level, size, released):
    questions = questions_of(released(level), level)
    pdf = papers_pdf([Paper("Test", questions, size=size)]).pdf
    pages = [plain(page) for page in pages_of(pdf)]
    for number, question in enumerate(questions, start=1):
        [page] = [page for page in pages if plain(f"{number}.{question.entry['title']}") in page]
        steps = question.variant.get("steps", [])
        last = {
            "number": steps and box_labels(number, question.variant)[-1] + steps[-1]["label"],
            "choice": question.variant["prompt"].splitlines()[-1],
            "tree": f"{number} Your tree",
            "code": f"def {question.entry['variables']}".translate(str.maketrans("", "", "[]'")),
            "written": question.variant["prompt"].splitlines()[-1],
        }
        assert signs(last[question.entry["kind"]]) in page, question.name
    assert all(len(page) > len("NameorIDTestPage10of10Endofthepaper") for page in pages)
    for picture in pictures_of(pdf):
        left, top, right, bottom = ImageOps.invert(picture.convert("L")).getbbox()
        assert left > 50 and right < picture.width - 50
        assert top > 25 and bottom < picture.height - 25


def test_every_formula_and_table_keeps_its_signs_in_order(level, released):
    texts = [(SOLUTIONS / level / "lesson.md").read_text("utf-8")]
    texts.append((SOLUTIONS / "flashcards.md").read_text("utf-8"))
    for entry in bank.entries(released(level), level).values():
        for variant in [*entry["practice"], *entry["variants"]]:
            texts += [variant["prompt"], variant["working"]]
    prose = re.sub(r"```.*?```", "", "\n\n".join(dict.fromkeys(texts)), flags=re.DOTALL)
    formulas = {shape(found): found for found in FORMULA.findall(prose)}
    tables = {shape(re.sub(r"[A-Za-z]+", "a", found)): found for found in TABLE.findall(prose)}
    pieces = [*formulas.values(), *tables.values()]
    assert len(formulas) > 5
    printed = pages_of(papers_pdf([Paper("Test", [], instructions="\n\n".join(pieces))]).pdf)
    foot = r"Name or ID|Test Page \d+ of \d+"
    whole = plain("".join(re.sub(foot, "", page) for page in printed))
    for piece in pieces:
        # A PDF has a symbol's upper index before its lower one.
        swapped = re.sub(r"(_(?:\w|\{[^{}]*\}))(\^(?:\w|\{[^{}]*\}))", r" \2 \1", piece)
        assert signs(piece) in whole or signs(swapped) in whole, piece


def test_a_key_groups_a_functions_mistakes_by_what_they_earn_in_a_notebook(level, released):
    exercises = load(released(level), level).exercises
    for question in questions_of(released(level), level):
        if question.entry["kind"] != "code":
            continue
        outcomes = {one["name"]: one["value"] for one in question.variant["mistakes"][::-1]}
        judged = replace(question, exercise=exercises[question.name])
        for earns, names in function_earnings(judged, outcomes).items():
            for name in names:
                mark = exercises[question.name].judge(question.variant, outcomes[name])
                assert float(earns.split()[0]) == mark.score, (question.name, name)


def test_no_printed_prompt_speaks_of_a_notebook(level, released):
    entries = bank.entries(released(level), level)
    assert not unused_wordings(entries)
    on_screen = r"\b(type it|typed?|cells?|notebook|click|slider|figure (above|below)|practice)\b"
    for name, entry in entries.items():
        for variant in [*entry["practice"], *entry["variants"]]:
            assert not re.search(on_screen, on_paper(variant["prompt"], entry), re.I), name
