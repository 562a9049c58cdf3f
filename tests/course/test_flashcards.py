"""The flashcards, in a notebook and in Anki."""

import csv
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import solutions
from autograde.publish.flashcards import anki, flippable, read_cards

SOLUTIONS = Path(solutions.__file__).parent
TOPICS = {
    "1-recognition": ["self-information", "entropy measure", "low entropy"],
    "2-application": ["compute entropy", "Gini"],
    "3-analysis": ["mean information", "information gain"],
    "4-synthesis": ["bias", "split info", "gain ratio"],
    "5-mastery": ["ID3 stop", "greedy", "NP-hard", "strengths", "weaknesses"],
    "6-project": ["oblivious", "random tree", "pruning"],
}


@pytest.fixture
def awkward(tmp_path):
    text = (
        '## 1-a\n### Is $p < 1$ "sure"?\n**No**:\tA & B.\n\n$$x_1 * y_1 * z$$\n## 2-b\n### #2\nYes'
    )
    (tmp_path / "flashcards.md").write_text(text)
    return tmp_path


def anki_rows(folder):
    lines = [line for line in anki(folder).splitlines() if not line.startswith("#")]
    return list(csv.reader(lines, delimiter="\t"))


@pytest.mark.parametrize("level", TOPICS)
def test_each_topic_is_under_the_level_that_teaches_it(level):
    cards = flippable(SOLUTIONS, level)
    assert [topic for topic in TOPICS[level] if topic not in cards] == []


def test_every_card_has_a_level_a_back_and_a_front_of_its_own():
    cards = read_cards(SOLUTIONS)
    assert all((SOLUTIONS / card.level).is_dir() and card.back for card in cards)
    assert len({card.front for card in cards}) == len(cards) == len(anki_rows(SOLUTIONS))
    assert flippable(SOLUTIONS, None).count("<details>") == len(cards)


def test_the_back_of_a_card_is_rendered_inside_its_flap(awkward):
    html = MarkdownIt().render(flippable(awkward, "1-a"))
    assert html.index("</summary>") < html.index("<strong>No</strong>") < html.index("</details>")
    assert html.count("<details>") == 1


def test_a_level_without_cards_shows_nothing(awkward):
    assert flippable(awkward, "7-extra") == ""


def test_anki_gets_headers_escaped_html_and_its_own_maths_marks(awkward):
    assert anki(awkward).startswith("#separator:Tab\n#html:true\n")
    (front, back, deck, tag), second = anki_rows(awkward)
    assert r"\(p &lt; 1\)" in front and "$" not in front + back
    assert "<strong>No</strong>: A &amp; B." in back and r"\(x_1 * y_1 * z\)" in back
    assert (tag, second) == ("1-a", ["#2", "Yes", deck, "2-b"])
