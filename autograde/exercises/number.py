"""A calculation, marked step by step, with errors carried forward."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from autograde.exercises.exercise import Drawn, Mistake, Numbers, Variant, call, fill, parameters
from autograde.model.marks import Mark
from dtlesson.verdicts import BY_HAND, Verdict, agrees, judge_step

CARRIED = "Right method: this follows from your own earlier step, so it earns its marks."
REPEATED = "Not right: this is the same mistake again. It is charged only once."


@dataclass(frozen=True)
class Step:
    """One answer box. The parameters of `answer` name the numbers and earlier steps it needs."""

    name: str
    label: str
    answer: Callable[..., Any]
    mistakes: Sequence[Mistake] = ()
    weight: float = 1
    tolerance: float | Callable[..., float] = BY_HAND
    by_hand: bool = True  # whether a near miss in two decimals keeps most of the marks
    options: Callable[..., Sequence[str]] | None = None  # if the answer is a name, not a number

    def key(self, known: Numbers) -> dict[str, Any]:
        tolerance = call(self.tolerance, known) if callable(self.tolerance) else self.tolerance
        made = [mistake.made_on(known) for mistake in self.mistakes]
        key = {
            "name": self.name,
            "label": self.label,
            "value": call(self.answer, known),
            "tolerance": tolerance,
            "by_hand": self.by_hand and not self.options,
            "mistakes": [mistake for mistake in made if mistake["value"] is not None],
        }
        if self.options:
            key["options"] = {name: name for name in call(self.options, known)}
        return key

    def follows(self, value: Any, theirs: Numbers, key: dict[str, Any]) -> bool:
        try:
            return agrees(value, call(self.answer, theirs), key["tolerance"])
        except (ArithmeticError, ValueError, LookupError, TypeError):
            return False  # the formula does not take the student's earlier value, such as a 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Drawn):
    """Give either `answer` and `mistakes`, or `steps`."""

    kind = "number"

    answer: Callable[..., Any] | None = None
    steps: Sequence[Step] = ()

    @cached_property
    def _steps(self) -> Sequence[Step]:
        if self.answer and not self.steps:
            return [Step("answer", "Answer", self.answer, self.mistakes)]
        if self.answer or self.mistakes or not self.steps:
            raise ValueError("give either answer= and mistakes=, or steps= with their own")
        return self.steps

    @property
    def variables(self) -> list[str]:
        [name] = super().variables
        return [f"{name}_{step.name}" for step in self.steps] or [name]

    def variant(self, numbers: Numbers) -> Variant:
        known, keys = dict(numbers), []
        for step in self._steps:
            if step.name in known:
                raise ValueError(f"the name {step.name!r} is used for two things")
            keys.append(step.key(known))
            known[step.name] = keys[-1]["value"]
        answers = [f"- {key['label']}: **{_typed(key['value'])}**" for key in keys]
        working = "\n\n".join([fill(self.working, known), "\n".join(answers)]).strip()
        prompt = fill(self.prompt, numbers)
        return {"numbers": numbers, "prompt": prompt, "steps": keys, "working": working}

    def flaw(self, variant: Variant) -> str | None:
        for key in variant["steps"]:
            methods = [{"name": "the answer", "value": key["value"]}, *key["mistakes"]]
            for one, other in itertools.combinations(methods, 2):
                if agrees(one["value"], other["value"], 2 * key["tolerance"]):
                    return f"{other['name']} is too close to {one['name']} in {key['name']!r}"
        for key, value in zip(variant["steps"], self._work(variant, None), strict=True):
            if not agrees(value, key["value"], key["tolerance"]):
                return f"{key['name']!r} misses when each step is rounded to three decimals"
        return None

    def likeness(self, variant: Variant) -> Any:
        return tuple(_typed(key["value"]) for key in variant["steps"])

    def public(self, variant: Variant) -> Variant:
        steps = [
            {k: key[k] for k in ("label", "options", "by_hand") if k in key}
            for key in variant["steps"]
        ]
        return {"prompt": variant["prompt"], "numbers": variant["numbers"], "steps": steps}

    def stub(self) -> str:
        return self._cell([""] * len(self._steps))

    def practice_fields(self) -> list[str]:
        return [f'{step.name}="",{self._comment(step)}' for step in self._steps]

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        exact = [key["value"] for key in variant["steps"]]
        return self._cell(list(map(_typed, self._work(variant, mistake) if mistake else exact)))

    def known_mistakes(self, variant: Variant) -> list[dict[str, Any]]:
        return [mistake for key in variant["steps"] for mistake in key["mistakes"]]

    def judge(self, variant: Variant, seen: dict[str, Any]) -> Mark:
        theirs, sound, verdicts = dict(variant["numbers"]), set[str](), list[Verdict]()
        for step, key, name in zip(self._steps, variant["steps"], self.variables, strict=True):
            verdict = judge_step(key, seen.get(name))
            # Without one sound input, a copied or invented chain would pay.
            anchored = verdict.value is not None and sound & set(parameters(step.answer))
            if anchored and verdict.credit < 1 and step.follows(verdict.value, theirs, key):
                verdict = replace(verdict, credit=1.0, mistake=None, hint=CARRIED)
            elif verdict.mistake and verdict.mistake in (earlier.mistake for earlier in verdicts):
                verdict = replace(verdict, credit=1.0, mistake=None, hint=REPEATED)
            if verdict.credit or verdict.mistake:
                sound.add(step.name)
            theirs[step.name] = key["value"] if verdict.value is None else verdict.value
            verdicts.append(verdict)
        earned = sum(s.weight * v.credit for s, v in zip(self._steps, verdicts, strict=True))
        return self.mark(earned / sum(step.weight for step in self._steps), verdicts)

    def _work(self, variant: Variant, mistake: str | None) -> list[Any]:
        """Work the steps as on paper, to three decimals, making the mistake at its first chance."""
        known = dict(variant["numbers"])
        for step, key in zip(self._steps, variant["steps"], strict=True):
            wrong = [made["value"] for made in key["mistakes"] if made["name"] == mistake]
            value, mistake = (wrong[0], None) if wrong else (call(step.answer, known), mistake)
            known[step.name] = round(value, 3) if isinstance(value, float) else value
        return [known[step.name] for step in self._steps]

    def _comment(self, step: Step) -> str:
        return f"  # {step.label}" if self.steps else ""

    def _cell(self, values: list[str]) -> str:
        lines = zip(self.variables, values, self._steps, strict=True)
        return "\n".join(f'{name} = "{value}"{self._comment(step)}' for name, value, step in lines)


def _typed(value: Any) -> str:
    return f"{round(value, 3) + 0.0:.3f}" if isinstance(value, float) else str(value)
