"""A question from a pool, with its options in the student's own order."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase
from typing import Any

from autograde.exercises.exercise import Exercise, Numbers, Variant, fill
from autograde.model.marks import Mark
from dtlesson.verdicts import judge_step


@dataclass(frozen=True)
class Right:
    text: str
    why: str


@dataclass(frozen=True)
class Wrong:
    text: str
    mistake: str
    reply: str


@dataclass(frozen=True)
class Question:
    name: str  # how the bank remembers it, so that its words can be mended after release
    prompt: str
    options: Sequence[Right | Wrong]

    def shuffled(self, random: Random) -> Numbers:
        order = random.sample(range(len(self.options)), len(self.options))
        return {"question": self.name, "order": [[n, self.options[n].text] for n in order]}

    def ordered(self, order: list[list]) -> list[Right | Wrong]:
        """The options as they were shown: each found by its words or, if reworded, its place."""
        by_text = {option.text: option for option in self.options}
        options = [by_text.get(text) or self.options[place] for place, text in order]
        if len(set(options)) != len(self.options) or len(options) != len(self.options):
            raise ValueError(f"the options of {self.name!r} are not those that were released")
        return options


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Exercise):
    kind = "choice"

    practice: Sequence[Question]
    pool: Sequence[Question] = ()
    variants: int = 48

    def given_practice(self) -> list[Numbers]:
        return [question.shuffled(Random(question.prompt)) for question in self.practice]

    def draw_numbers(self, random: Random) -> Numbers:
        return random.choice(self.pool).shuffled(random)

    def variant(self, numbers: Numbers) -> Variant:
        questions = {question.name: question for question in [*self.practice, *self.pool]}
        if len(questions) != len(self.practice) + len(self.pool):
            raise ValueError("two of its questions have one name")
        question = questions[numbers["question"]]
        options = dict(zip(ascii_lowercase, question.ordered(numbers["order"]), strict=False))
        right = [(letter, o.why) for letter, o in options.items() if isinstance(o, Right)]
        if len(right) != 1:
            raise ValueError(f"the question {question.name!r} needs exactly one Right option")
        [(letter, why)] = right
        step = {
            "name": "answer",
            "label": "Choice",
            "options": {letter: option.text for letter, option in options.items()},
            "value": letter,
            "tolerance": 0,
            "by_hand": False,
            "mistakes": [
                {"name": option.mistake, "hint": option.reply, "value": letter}
                for letter, option in options.items()
                if isinstance(option, Wrong)
            ],
        }
        listed = "\n".join(f"- **({letter})** {option.text}" for letter, option in options.items())
        prompt = f"{fill(question.prompt, {})}\n\n{listed}"
        return {
            "numbers": numbers,
            "prompt": prompt,
            "steps": [step],
            "working": f"**({letter})** {why}",
        }

    def public(self, variant: Variant) -> Variant:
        # Not the numbers: an option's place in the source may give the answer away.
        [step] = variant["steps"]
        return {"prompt": variant["prompt"], "steps": [{k: step[k] for k in ("label", "options")}]}

    def stub(self) -> str:
        return self._cell("")

    def practice_fields(self) -> list[str]:
        return ['answer="",  # one letter']

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        wrong = [made for made in self.known_mistakes(variant) if made["name"] == mistake]
        return self._cell((wrong or variant["steps"])[0]["value"])

    def known_mistakes(self, variant: Variant) -> list[dict[str, Any]]:
        return variant["steps"][0]["mistakes"]

    def judge(self, variant: Variant, seen: dict[str, Any]) -> Mark:
        verdict = judge_step(variant["steps"][0], seen.get(self.variables[0]))
        return self.mark(verdict.credit, [verdict])

    def _cell(self, letter: str) -> str:
        return f'{self.variables[0]} = "{letter}"  # one letter'
