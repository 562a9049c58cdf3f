"""What can be typed from a paper: its version, each box, and marks for what a person judges."""

from dataclasses import dataclass

from autograde.model.box_labels import box_labels
from dtlesson.variants import Entry, Kind

VERSION = "version"
LEFT_BLANK = ("-", "–", "—")  # by the student. An empty cell is one that nobody has typed yet
REST_BLANK = "--"  # this box, and the empty ones after it in its question
CLEAR = "clear"  # in place of a version: all that is saved for the student is taken back
Cells = dict[str, str]  # by key; none is empty


@dataclass(frozen=True)
class Box:
    key: str
    label: str


def boxes_of(question: str, entry: Entry) -> list[Box]:
    """None for a function or a written answer, which only a person reads."""
    if entry["kind"] == Kind.TREE:
        return [Box(f"{question}.tree", "Tree")]
    steps = entry["variants"][0].get("steps", [])
    return [Box(f"{question}.{step['name']}", step["label"]) for step in steps]


def tags_of(number: int, entry: Entry) -> list[str]:
    """What stands beside each box on the paper, as 7d does. `number` is the question's."""
    return box_labels(number, entry["variants"][0]) or [str(number)]


def takes_a_mark(entry: Entry) -> bool:
    """A tree may be typed in, or marked by a person."""
    return "steps" not in entry["variants"][0]


def mark_key(question: str) -> str:
    return f"{question} mark"


def comment_key(question: str) -> str:
    return f"{question} comment"


def ticks_key(question: str) -> str:
    return f"{question} ticks"


def is_ticks(key: str) -> bool:
    return key == ticks_key(key.split()[0])


def is_box(key: str) -> bool:
    return key != VERSION and " " not in key


def names_of(entries: dict[str, Entry]) -> dict[str, str]:
    """All that can be typed, by key, as a person with the paper in hand would call it."""
    names = {VERSION: VERSION}
    for number, (question, entry) in enumerate(entries.items(), 1):
        boxes = zip(boxes_of(question, entry), tags_of(number, entry), strict=False)
        names |= {box.key: f"box {tag}" for box, tag in boxes}
        if takes_a_mark(entry):
            names[mark_key(question)] = f"mark for question {number}"
            names[comment_key(question)] = f"comment on question {number}"
            names[ticks_key(question)] = f"ticks for question {number}"
    return names


def in_words(entries: dict[str, Entry], key: str, text: str) -> str:
    """A cell as its typist would say it. A mark is kept as a share, and ticks by their lines."""
    question = key.split()[0]
    if is_ticks(key):
        return " ".join(tick.partition("=")[2] for tick in text.split())
    if key == mark_key(question) and text.endswith("%"):
        return f"{round(float(text[:-1]) * entries[question]['points'] / 100, 2):g}"
    return text


def answers_in(cells: Cells, question: str, entry: Entry) -> list[str | None]:
    """For each box: "" if the student left it blank, and None if nobody has typed it yet."""
    answers: list[str | None] = []
    if_empty = None
    for box in boxes_of(question, entry):
        text = cells.get(box.key)
        if text == REST_BLANK:
            if_empty = ""
        answers.append("" if text in (*LEFT_BLANK, REST_BLANK) else text or if_empty)
    return answers


def typed_after_blank_rest(cells: Cells, question: str, entry: Entry) -> list[int]:
    """The places of answers in what was said to be blank. They may be left from before."""
    texts = [cells.get(box.key, "") for box in boxes_of(question, entry)]
    answers = enumerate(answers_in(cells, question, entry))
    return [place for place, answer in answers if answer and REST_BLANK in texts[:place]]
