"""The records of a variant bank. They are plain JSON, and students receive a part of each."""

from enum import StrEnum
from typing import Any, NotRequired, TypedDict

Numbers = dict[str, Any]  # what varies between students


class Kind(StrEnum):
    """An exercise's id starts with its kind."""

    NUMBER = "number"
    CHOICE = "choice"
    TREE = "tree"
    CODE = "code"
    WRITTEN = "written"


class KnownMistake(TypedDict):
    name: str
    hint: str
    value: Any  # what it leads to; for a function, one outcome for each hidden input
    overlaps: NotRequired[bool]  # these two are as in `Mistake`
    faint: NotRequired[bool]
    formula: NotRequired[Any]  # how it comes of earlier steps, as in `StepKey`


class Limits(TypedDict, total=False):
    """What holds of a step's answer in every variant. Students can see it."""

    least: float
    most: float
    whole: bool


class StepKey(TypedDict):
    """One answer box of a calculation or a choice."""

    name: str
    label: str
    value: Any
    tolerance: float
    by_hand: bool
    mistakes: list[KnownMistake]
    weight: NotRequired[float]  # of a calculation's step, against its others
    paper_label: NotRequired[str]  # the label with this variant's names in it
    options: NotRequired[dict[str, str]]  # if the answer is a name, not a number
    limits: NotRequired[Limits]
    advice: NotRequired[str]  # for a wrong value with no known cause
    needs: NotRequired[list[str]]  # the earlier steps that it is worked from
    formula: NotRequired[Any]  # how, if that is plain arithmetic; see `chains.evaluate`


class Example(TypedDict):
    """A call that students see. Values are as `values.pack` writes them."""

    label: str
    arguments: Any
    expected: Any


class InputKind(TypedDict):
    name: str
    description: str
    cases: list[int]  # the places of the hidden inputs that are of this kind
    drawn: NotRequired[list[int]]  # those of them that were drawn for it


class Variant(TypedDict, total=False):
    """One set of numbers, with its question and its key. Each kind fills what it needs."""

    numbers: Numbers
    prompt: str
    working: str
    steps: list[StepKey]  # of a number or a choice
    tree: Any
    rules: dict[str, Any]  # of a tree that is not ID3's: `criterion` and `numeric`
    mistakes: list[KnownMistake]  # of a tree or a function
    rubric: list[list]  # of a written answer: points, then words
    rests_on: str  # of a written answer: the exercise whose numbers it speaks of
    # Of a function:
    examples: list[Example]
    ready_made: list[str]
    cases: list[Any]
    expected: list[Any]
    kinds: list[InputKind]
    hints: dict[str, str]
    solution: str
    stand_in: str


class Explanation(TypedDict):
    """What a student did, and where to mend it. Any part may be empty."""

    sentence: str
    level: str  # the level of the section, if it is another one
    section: str  # its heading
    practice: str  # the title of the practice to redo


class Entry(TypedDict):
    """One exercise."""

    kind: Kind
    title: str
    points: float
    variables: list[str]  # the names that its answer cell defines
    numbers_of: str  # the exercise whose draw it shares; its own id if none
    practice: list[Variant]
    variants: list[Variant]  # the graded ones
    explanations: NotRequired[dict[str, Explanation]]  # by mistake
    paper_wording: NotRequired[dict[str, str]]  # as in `Exercise`


class StudentData(TypedDict):
    """The file beside a student's notebook: a bank without its graded answers."""

    salt: str
    exercises: dict[str, Entry]
