"""A calculation, marked step by step, with errors carried forward."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from autograde.exercises.exercise import Drawn, Mistake, Wording, call, fill, parameters, value_of
from autograde.exercises.tracing import traced
from autograde.model.marks import Mark
from dtlesson.chains import Formula, judge_steps
from dtlesson.variants import Kind, KnownMistake, Limits, Numbers, StepKey, Variant
from dtlesson.verdicts import BY_HAND, Verdict, agrees, impossibility

FLOAT_ERROR = 1e-12  # an answer this small is 0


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
    advice: str = ""  # what to do about a wrong value with no known cause
    limits: Limits | None = None  # the notebook queries a value outside them
    paper_label: Callable[..., str] | None = None  # from the numbers, for papers and quizzes

    def key(self, known: Numbers, earlier: Sequence[str]) -> StepKey:
        """`known` has the numbers, and the `earlier` steps."""
        tolerance = call(self.tolerance, known) if callable(self.tolerance) else self.tolerance
        if not 0 <= tolerance < math.inf:
            raise ValueError(f"the tolerance of {self.name!r} must be a number, and not negative")
        made = [mistake.made_on(known) for mistake in self.mistakes]
        key = StepKey(
            name=self.name,
            label=self.label,
            value=call(self.answer, known),
            tolerance=tolerance,
            by_hand=self.by_hand and not self.options,
            mistakes=[mistake for mistake in made if mistake["value"] is not None],
            weight=self.weight,
        )
        if self.paper_label:
            key["paper_label"] = call(self.paper_label, known)
        if self.options:
            key["options"] = {name: name for name in call(self.options, known)}
        if self.advice:
            key["advice"] = self.advice
        if self.limits:
            key["limits"] = self.limits
            if impossibility(key, key["value"]):
                raise ValueError(f"the answer to {self.name!r} lies outside its limits=")
        if needs := self.needs(earlier):
            key["needs"] = needs
            if formula := traced(self.answer, known, needs):
                key["formula"] = formula
                self._trace_mistakes(made, known, needs)
        return key

    def _trace_mistakes(self, made: list[KnownMistake], known: Numbers, needs: list[str]) -> None:
        """One that is worked from earlier steps can be recognised on the student's own values."""
        for mistake, result in zip(self.mistakes, made, strict=True):
            used = [] if mistake.inputs else [n for n in parameters(mistake.make) if n in needs]
            if used and (formula := traced(mistake.make, known, used)):
                result["formula"] = formula

    def needs(self, earlier: Sequence[str]) -> list[str]:
        return [name for name in parameters(self.answer) if name in earlier]

    def formula(self, numbers: Numbers, earlier: Sequence[str]) -> Formula:
        return Formula(self.needs(earlier), lambda steps: call(self.answer, numbers | steps))


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Drawn):
    """Give either `steps`, or the `answer`, `mistakes` and other settings of just one."""

    kind = Kind.NUMBER

    answer: Callable[..., Any] | None = None
    tolerance: float | Callable[..., float] = BY_HAND
    by_hand: bool = True
    limits: Limits | None = None
    steps: Sequence[Step] = ()

    @cached_property
    def _steps(self) -> Sequence[Step]:
        if self.answer and not self.steps:
            only = Step("answer", "Answer", self.answer, self.mistakes, limits=self.limits)
            return [replace(only, tolerance=self.tolerance, by_hand=self.by_hand)]
        if self.answer or self.mistakes or not self.steps:
            raise ValueError("give either answer= and mistakes=, or steps= with their own")
        if self.tolerance != BY_HAND or not self.by_hand:
            raise ValueError("with steps=, give tolerance= and by_hand= to each Step")
        if self.limits:
            raise ValueError("with steps=, give limits= to each Step")
        return self.steps

    @property
    def variables(self) -> list[str]:
        [name] = super().variables
        return [f"{name}_{step.name}" for step in self.steps] or [name]

    def variant(self, numbers: Numbers) -> Variant:
        known = dict(numbers)
        keys: list[StepKey] = []
        for step in self._steps:
            if step.name in known:
                raise ValueError(f"the name {step.name!r} is used for two things")
            key = step.key(known, [key["name"] for key in keys])
            known[step.name] = key["value"]
            keys.append(key)
        answers = [f"- {key['label']}: **{typed(key['value'], key)}**" for key in keys]
        working = "\n\n".join([fill(self.working, known), "\n".join(answers)]).strip()
        prompt = fill(self.prompt, numbers)
        return Variant(numbers=numbers, prompt=prompt, steps=keys, working=working)

    def flaw(self, variant: Variant) -> str | None:
        for key in variant["steps"]:
            if clash := _clash(key):
                return clash
        for key, value in zip(variant["steps"], self._on_paper(variant, None), strict=True):
            if not agrees(value, key["value"], key["tolerance"]):
                return f"{key['name']!r} misses when each step is rounded to three decimals"
        return self._untold(variant) or self.leniency([variant])

    def _untold(self, variant: Variant) -> str | None:
        """Mistakes that overlap in a step must be told apart by the calculation as a whole."""
        known = self.known_mistakes(variant)
        if not any(mistake.get("overlaps") for mistake in known):
            return None
        for name in dict.fromkeys(mistake["name"] for mistake in known):
            verdicts = self._verdicts(variant, self._on_paper(variant, name))
            charged = [v.mistake for v in verdicts if v.credit < 1 and v.value is not None]
            if charged != [name]:
                return f"{name} cannot be told from another mistake"
        return None

    def leniency(self, variants: Sequence[Variant]) -> str | None:
        keys = [key for variant in variants for key in variant["steps"]]
        lenient = [key for key in keys if _accepts_zero(key)]
        if not lenient:
            return None
        key = min(lenient, key=lambda key: abs(key["value"]))
        small_enough = 10 ** math.floor(math.log10(abs(key["value"]) / 10))
        owner = f"the step {key['name']!r}" if self.steps else "it"
        return (
            f"a tolerance of {key['tolerance']:g} swallows the answer, so that 0 would earn full "
            f"marks. Give {owner} a smaller one, such as tolerance={small_enough:g}"
        )

    def likeness(self, variant: Variant) -> Any:
        return tuple(typed(key["value"], key) for key in variant["steps"])

    def public(self, variant: Variant) -> dict[str, Any]:
        return super().public(variant) | {"numbers": variant["numbers"]}

    def stub(self) -> str:
        return self._cell([""] * len(self._steps))

    def practice_fields(self) -> list[str]:
        return [f'{step.name}="",{self._comment(step)}' for step in self._steps]

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        exact = [key["value"] for key in variant["steps"]]
        values = self._on_paper(variant, mistake) if mistake else exact
        return self._cell(list(map(typed, values, variant["steps"])))

    def known_mistakes(self, variant: Variant) -> list[KnownMistake]:
        return [mistake for key in variant["steps"] for mistake in _plain(key)]

    def declared_wordings(self) -> list[Wording]:
        return [mistake.wording for step in self._steps for mistake in step.mistakes]

    def judge(self, variant: Variant, seen: dict[str, Any]) -> Mark:
        verdicts = self._verdicts(variant, list(map(seen.get, self.variables)))
        weights = [step.weight for step in self._steps]
        pairs = zip(weights, verdicts, strict=True)
        earned = sum(weight * verdict.credit for weight, verdict in pairs)
        return self.mark(earned / sum(weights), verdicts)

    def _verdicts(self, variant: Variant, given: list[Any]) -> list[Verdict]:
        names = [step.name for step in self._steps]
        formulas = [step.formula(variant["numbers"], names) for step in self._steps]
        return judge_steps(variant["steps"], given, formulas)

    def _on_paper(self, variant: Variant, mistake: str | None) -> list[Any]:
        """Work the steps as on paper, rounding each.

        The mistake is made at its first chance or, if it is one that overlaps, at every chance.
        """
        made = [known for known in self.known_mistakes(variant) if known["name"] == mistake]
        is_habit = any(known.get("overlaps") for known in made)
        known = dict(variant["numbers"])
        for step, key in zip(self._steps, variant["steps"], strict=True):
            value = value_of(mistake, _plain(key))
            if value is None:
                value = _worked(step, known) if made else call(step.answer, known)
            elif not is_habit:
                mistake = None
            known[step.name] = round(value, decimals_of(key)) if isinstance(value, float) else value
        return [known[step.name] for step in self._steps]

    def _comment(self, step: Step) -> str:
        return f"  # {step.label}" if self.steps else ""

    def _cell(self, values: list[str]) -> str:
        lines = zip(self.variables, values, self._steps, strict=True)
        return "\n".join(f'{name} = "{value}"{self._comment(step)}' for name, value, step in lines)


def _worked(step: Step, known: Numbers) -> Any:
    """Blank where the formula does not take an earlier mistake's value."""
    try:
        return call(step.answer, known)
    except ZeroDivisionError:
        return "undefined"
    except (ArithmeticError, TypeError, ValueError):
        return ""


def _plain(key: StepKey) -> list[KnownMistake]:
    """The mistakes that this step can show by itself."""
    return [mistake for mistake in key["mistakes"] if not mistake.get("faint")]


def _clash(key: StepKey) -> str | None:
    """Which two of the answer and the mistakes are too close to tell apart, if any are."""
    answer = KnownMistake(name="the answer", hint="", value=key["value"])
    for one, other in itertools.combinations([answer, *_plain(key)], 2):
        if one is not answer and (one.get("overlaps") or other.get("overlaps")):
            continue
        if agrees(one["value"], other["value"], 2 * key["tolerance"]):
            return f"{other['name']} is too close to {one['name']} in {key['name']!r}"
    return None


def _accepts_zero(key: StepKey) -> bool:
    """Whether 0 would pass, though it is not the answer."""
    if isinstance(key["value"], str):
        return False
    return FLOAT_ERROR < abs(key["value"]) <= key["tolerance"]


def decimals_of(key: StepKey) -> int:
    """Three, or as many as a small tolerance needs."""
    if not key["tolerance"]:
        return 3
    return max(3, math.ceil(-math.log10(key["tolerance"])))


def typed(value: Any, key: StepKey) -> str:
    """The value as a student would type it."""
    if not isinstance(value, float):
        return str(value)
    decimals = decimals_of(key)
    rounded = round(value, decimals) + 0.0  # the sum turns -0.0 into 0.0
    return f"{rounded:.{decimals}f}"
