"""What every kind of exercise has in common.

To add a kind, name it in `dtlesson.variants.Kind`, and subclass `Exercise`, or `Drawn` if its
numbers are random. Set `kind`, and implement `variant`, `stub`, `solved` and `judge`. The other
methods have defaults for an exercise with one fixed question.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache
from random import Random
from textwrap import dedent
from typing import Any, ClassVar

from autograde.exercises.fields import with_fields
from autograde.model.marks import Mark
from dtlesson.variants import Kind, KnownMistake, Numbers, StepKey, Variant
from dtlesson.verdicts import Verdict

Text = str | Callable[..., str]


@cache
def parameters(function: Callable) -> list[str]:
    """The names of the parameters that have no default."""
    found = inspect.signature(function).parameters.values()
    return [parameter.name for parameter in found if parameter.default is parameter.empty]


def call(function: Callable, known: Numbers) -> Any:
    """Call an author's function with those of the known values that its parameters name."""
    return function(*(known[name] for name in parameters(function)))


def fill(text: Text, known: Numbers) -> str:
    """A text is a function of the numbers, or a string in which `{name}` stands for one."""
    if callable(text):
        return call(text, known).strip()
    return with_fields(dedent(text).strip(), known)


@dataclass(frozen=True)
class Wording:
    """How a mistake is put to the student."""

    mistake: str
    sentence: str  # what the student did, in plain text
    taught_with: str = ""  # "LEVEL/EXERCISE" or "EXERCISE", if another section mends it


@dataclass(frozen=True)
class Mistake:
    """A wrong method: `make` gives what it leads to, or None where it cannot happen."""

    name: str
    hint: str
    make: Callable[..., Any]
    inputs: tuple[str, ...] = ()
    _: KW_ONLY
    sentence: str = ""
    taught_with: str = ""
    # For a slip that runs through several steps:
    overlaps: bool = False  # its value may lie close to another mistake's
    faint: bool = False  # it is suspected only if another step shows it too

    @property
    def wording(self) -> Wording:
        return Wording(self.name, self.sentence, self.taught_with)

    def of(self, *inputs: str) -> "Mistake":
        """The same mistake, made on the numbers with these names."""
        return replace(self, inputs=inputs)

    def made_on(self, known: Numbers) -> KnownMistake:
        names = self.inputs or parameters(self.make)
        value = self.make(*(known[name] for name in names))
        made = KnownMistake(name=self.name, hint=self.hint, value=value)
        if self.overlaps:
            made["overlaps"] = True
        if self.faint:
            made["faint"] = True
        return made


def value_of(mistake: str | None, known: Sequence[KnownMistake]) -> Any:
    """What the mistake of this name leads to, or None if it is not among those known."""
    return next((made["value"] for made in known if made["name"] == mistake), None)


def _public_step(key: StepKey) -> dict[str, Any]:
    options = {"options": key["options"]} if "options" in key else {}
    limits = {"limits": key["limits"]} if "limits" in key else {}
    return {"label": key["label"], **options, **limits, "by_hand": key["by_hand"]}


@dataclass(frozen=True, eq=False)
class Exercise(ABC):
    """With `points=0` an exercise is practice only."""

    kind: ClassVar[Kind]
    marked_by_person: ClassVar[bool] = False  # if so, the answer is prose and has no test cell
    fewest_variants: ClassVar[int] = 1  # release refuses a bank with fewer
    practice_variants: ClassVar[int] = 0  # how many to draw, besides the author's own

    id: str
    _: KW_ONLY
    points: float
    title: str = ""
    variants: int = 1  # how many graded variants to draw
    numbers_of: "Exercise | None" = None  # take each student's numbers from that exercise
    sentences: Mapping[str, str] = field(default_factory=dict)  # by mistake, if it has none itself
    # Phrases of the prompt that suit only a notebook, and what is printed in their place.
    paper_wording: Mapping[str, str] = field(default_factory=dict)

    @property
    def variables(self) -> list[str]:
        """The names that the answer cell defines."""
        return [self.id.replace("-", "_")]

    def given_practice(self) -> list[Numbers]:
        """The numbers that the author chose for practice."""
        return []

    def draw_numbers(self, random: Random) -> Numbers | None:
        """One set of numbers, or None to try again."""
        return {}

    def draws(self, random: Random) -> Iterator[Numbers | None]:
        """Endless. A kind whose variants should balance each other deals them here."""
        while True:
            yield self.draw_numbers(random)

    def spare_draws(self, random: Random) -> Iterator[Numbers | None]:
        """For exams and quizzes."""
        return self.draws(random)

    @abstractmethod
    def variant(self, numbers: Numbers) -> Variant:
        """The question and its key, as plain JSON: at least `numbers`, `prompt` and `working`."""

    def flaw(self, variant: Variant) -> str | None:
        """Why this variant would be unfair, if it would."""
        return None

    def leniency(self, variants: Sequence[Variant]) -> str | None:
        """If some of these variants give marks for no work: why, and how to mend that."""
        return None

    def likeness(self, variant: Variant) -> Any:
        """What a graded variant may not share with a practice one, lest practice give it away."""
        return variant["prompt"]

    def public(self, variant: Variant) -> dict[str, Any]:
        """The part of a graded variant that students receive.

        The numbers stay private, as even an option's place among them may give the answer away.
        """
        if "steps" not in variant:
            return {"prompt": variant["prompt"]}
        return {"prompt": variant["prompt"], "steps": list(map(_public_step, variant["steps"]))}

    @abstractmethod
    def stub(self) -> str:
        """The answer cell as students receive it."""

    def practice_fields(self) -> list[str]:
        """The lines of a practice cell that take the answer."""
        return []

    @abstractmethod
    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        """The answer cell of a student who is perfect, or who makes just this mistake."""

    def known_mistakes(self, variant: Variant) -> list[KnownMistake]:
        return variant.get("mistakes", [])

    def declared_wordings(self) -> list[Wording]:
        """Those of the mistakes that this kind is given."""
        return []

    def wordings(self) -> list[Wording]:
        """Where a mistake has several, the first with a sentence counts."""
        return [*self.declared_wordings(), *map(Wording, self.sentences, self.sentences.values())]

    @abstractmethod
    def judge(self, variant: Variant, seen: Any) -> Mark:
        """Mark an answer. `seen` has the values of `variables`, or the text of a prose answer."""

    def mark(self, share: float, verdicts: Sequence[Verdict] = (), message: str = "") -> Mark:
        """A mark for this share of the points, which names the first mistake in the verdicts."""
        mistake = next((verdict.mistake for verdict in verdicts if verdict.mistake), None)
        parts = [vars(verdict) for verdict in verdicts]
        return Mark(self.score(share), self.points, mistake, message, parts=parts)

    def score(self, share: float) -> float:
        """In hundredths of a point. Rounding never turns a part into full marks."""
        if share >= 1:
            return self.points
        return min(round(self.points * share, 2), self.points - 0.01)


@dataclass(frozen=True, eq=False, kw_only=True)
class Drawn(Exercise):
    """An exercise whose numbers are drawn at random. `draw` returns None to try again."""

    fewest_variants = 30
    practice_variants = 31

    prompt: Text
    practice: Numbers | list[Numbers] | None = None
    draw: Callable[[Random], Numbers | None] | None = None
    spare: Callable[[Random], Numbers | None] | None = None  # in its place, for exams and quizzes
    working: Text = ""
    mistakes: Sequence[Mistake] = ()
    variants: int = 120

    def given_practice(self) -> list[Numbers]:
        if self.practice is None:
            return self.numbers_of.given_practice() if self.numbers_of else []
        return self.practice if isinstance(self.practice, list) else [self.practice]

    def declared_wordings(self) -> list[Wording]:
        return [mistake.wording for mistake in self.mistakes]

    def draw_numbers(self, random: Random) -> Numbers | None:
        if self.draw is None:
            raise ValueError("it needs either draw= or numbers_of=")
        return self.draw(random)

    def spare_draws(self, random: Random) -> Iterator[Numbers | None]:
        while True:
            yield (self.spare or self.draw_numbers)(random)
