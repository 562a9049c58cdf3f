"""A question from a pool, with its options in the student's own order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from string import ascii_lowercase
from typing import Any

from autograde.exercises.exercise import Exercise, Wording, fill, value_of
from autograde.model.marks import Mark
from dtlesson.chains import judge_step
from dtlesson.variants import Kind, KnownMistake, Numbers, StepKey, Variant

TRIES = 20  # to find an order that is new


@dataclass(frozen=True)
class Right:
    text: str
    why: str


@dataclass(frozen=True)
class Wrong:
    text: str
    mistake: str
    reply: str
    sentence: str = ""  # what choosing it shows that the student did


@dataclass(frozen=True)
class Question:
    name: str  # how the bank remembers it, so that its words can be mended after release
    prompt: str
    options: Sequence[Right | Wrong]
    scene: str = ""  # what it speaks of, if only the lesson shows that; a quiz puts it first

    def shuffled(self, random: Random) -> Numbers:
        return self._in_order(self._any_places(random))

    def dealt(self, random: Random) -> Iterator[Numbers]:
        """Endless orders, in rounds in which every option has every letter once.

        The wrong options are balanced too, or the orders would show which one is right.
        """
        used: set[tuple[int, ...]] = set()
        while True:
            tries = (self._any_places(random) for _ in range(TRIES))
            places = next((p for p in tries if tuple(p) not in used), self._any_places(random))
            turns = [places[turn:] + places[:turn] for turn in self._any_places(random)]
            used.update(map(tuple, turns))
            yield from map(self._in_order, turns)

    def _any_places(self, random: Random) -> list[int]:
        return random.sample(range(len(self.options)), len(self.options))

    def _in_order(self, places: list[int]) -> Numbers:
        order = [[place, self.options[place].text] for place in places]
        return {"question": self.name, "order": order}

    def lettered(self, order: list[list]) -> dict[str, Right | Wrong]:
        """The options as they were shown: each found by its words or, if reworded, its place."""
        by_text = {option.text: option for option in self.options}
        options = [by_text.get(text) or self.options[place] for place, text in order]
        if len(set(options)) != len(self.options) or len(options) != len(self.options):
            raise ValueError(f"the options of {self.name!r} are not those that were released")
        return dict(zip(ascii_lowercase, options, strict=False))


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Exercise):
    kind = Kind.CHOICE

    practice: Sequence[Question]
    pool: Sequence[Question] = ()
    retired: Sequence[Question] = ()  # no longer drawn, but still marked where they were released
    variants: int = 48

    def given_practice(self) -> list[Numbers]:
        return [question.shuffled(Random(question.prompt)) for question in self.practice]

    def draws(self, random: Random) -> Iterator[Numbers]:
        """The questions take turns, so that neither a letter nor a question is favoured."""
        if not self.pool:
            raise ValueError("it needs a pool= of questions, or points=0")
        dealers = [question.dealt(random) for question in self.pool]
        while True:
            yield from map(next, random.sample(dealers, len(dealers)))

    def spare_draws(self, random: Random) -> Iterator[Numbers]:
        return (self if self.pool else replace(self, pool=self.practice)).draws(random)

    @property
    def _questions(self) -> list[Question]:
        return [*self.practice, *self.pool, *self.retired]

    def variant(self, numbers: Numbers) -> Variant:
        question = self._question(numbers["question"])
        options = question.lettered(numbers["order"])
        right = {letter: option for letter, option in options.items() if isinstance(option, Right)}
        if len(right) != 1:
            raise ValueError(f"the question {question.name!r} needs exactly one Right option")
        [answer] = right
        listed = "\n".join(f"- **({letter})** {option.text}" for letter, option in options.items())
        return Variant(
            numbers=numbers,
            prompt=f"{fill(question.prompt, {})}\n\n{listed}",
            steps=[_key(options, answer)],
            working=f"**({answer})** {right[answer].why}",
        )

    def stub(self) -> str:
        return self._cell("")

    def practice_fields(self) -> list[str]:
        return ['answer="",  # one letter']

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        [key] = variant["steps"]
        return self._cell(value_of(mistake, key["mistakes"]) or key["value"])

    def known_mistakes(self, variant: Variant) -> list[KnownMistake]:
        return variant["steps"][0]["mistakes"]

    def declared_wordings(self) -> list[Wording]:
        options = [option for asked in self._questions for option in asked.options]
        wrong = [option for option in options if isinstance(option, Wrong)]
        return [Wording(option.mistake, option.sentence) for option in wrong]

    def judge(self, variant: Variant, seen: dict[str, Any]) -> Mark:
        verdict = judge_step(variant["steps"][0], seen.get(self.variables[0]))
        return self.mark(verdict.credit, [verdict])

    def _question(self, name: str) -> Question:
        questions = {question.name: question for question in self._questions}
        if len(questions) != len(self._questions):
            raise ValueError("two of its questions have one name")
        return questions[name]

    def _cell(self, letter: str) -> str:
        return f'{self.variables[0]} = "{letter}"  # one letter'


def _key(options: dict[str, Right | Wrong], answer: str) -> StepKey:
    return StepKey(
        name="answer",
        label="Choice",
        options={letter: option.text for letter, option in options.items()},
        value=answer,
        tolerance=0,
        by_hand=False,
        mistakes=[
            KnownMistake(name=option.mistake, hint=option.reply, value=letter)
            for letter, option in options.items()
            if isinstance(option, Wrong)
        ],
    )
