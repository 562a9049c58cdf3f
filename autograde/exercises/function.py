"""A function, judged by what it returns on hidden inputs."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Sequence, Sized
from copy import deepcopy
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from autograde.exercises.exercise import Exercise, Mistake, Wording, fill, parameters
from autograde.exercises.failing_input import FailingInput, shrunk
from autograde.exercises.function_judge import HINTS, RAISES, SENTENCES, FunctionJudge
from autograde.exercises.kernels import switched_off
from autograde.exercises.listing import source_of
from autograde.exercises.outcomes import LONGEST_OUTCOME, OutcomeReader
from autograde.model.marks import Mark
from dtlesson.calls import outcome_of
from dtlesson.values import pack, unpack, unsendable
from dtlesson.variants import Example, InputKind, Kind, KnownMistake, Numbers, Variant
from dtlesson.verdicts import Verdict

Draw = Callable[[Random], Any]  # gives the one argument, or a tuple of them
PLAIN = "numbers, text, lists, tuples, dicts, sets, ranges or numpy arrays"
CUT_DOWN = " One of the failing inputs was cut down to the rows below."
DOCSTRING = re.compile(r'\n +""".*?"""', re.DOTALL)


@dataclass(frozen=True)
class Inputs:
    """A kind of hidden input: `holds` recognises it, and each of `draws` adds one of it.

    The n-th draw of every kind gets the same random numbers as the n-th ordinary draw. It can
    therefore repeat that input with one change, which must then be the cause of any failure.
    """

    name: str
    description: str  # completes "It is wrong only on inputs with ..."
    hint: str
    holds: Callable[..., bool]
    draws: Sequence[Draw] = ()

    @property
    def wording(self) -> Wording:
        return Wording(self.name, f"Your function goes wrong on inputs with {self.description}.")


@dataclass(frozen=True)
class HiddenInput:
    case: list  # the arguments, packed
    drawn: tuple  # what they were made from
    drawn_for: str  # the name of a kind, if any


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Exercise):
    """`judge` is given one outcome for each hidden case, as `call_each` yields them.

    If the process was stopped, the list ends early, in `{"error": "Stopped", "message": why}`.
    """

    kind = Kind.CODE

    prompt: str
    solution: Callable[..., Any]  # as a student would write it; its signature makes the stub
    answer: Callable[..., Any]  # the expected result, from dtlib
    examples: dict[str, tuple]  # label -> arguments; students see these
    ordinary: Sequence[Draw]  # hidden inputs with nothing special about them
    inputs: Sequence[Inputs] = ()
    # Further forms of a mistake repeat its name, and may return `AnyOf` several values.
    mistakes: Sequence[Mistake] = ()
    ready_made: Sequence[str] = ()  # dotted names of functions that it may not reach
    after: Sequence["Function"] = ()  # earlier functions of the level that this one may call
    arguments: Callable[..., tuple] = lambda *drawn: drawn  # from what was drawn
    # For a task with many right results. It is given a result other than `answer`'s, then the
    # arguments, and says what is wrong, if anything. Its label completes "On the input below, ...".
    fault: Callable[..., Verdict | None] | None = None
    # Whether the prompt allows these arguments. With it, an unforeseen failure is shown on a few
    # rows of the first argument, which must be a pandas series or table.
    allows: Callable[..., bool] | None = None
    _judges: dict[int, FunctionJudge] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.ready_made, str):
            raise ValueError(f"ready_made= takes a list: write [{self.ready_made!r}]")
        # This function may also call whatever the earlier ones may call.
        reachable: dict[str, Function] = {}
        for earlier in self.after:
            reachable |= {function.id: function for function in [*earlier.after, earlier]}
        object.__setattr__(self, "after", list(reachable.values()))

    @property
    def name(self) -> str:
        """The name of the function that students write."""
        return self.solution.__name__

    @property
    def variables(self) -> list[str]:
        return [self.name]

    def draw_numbers(self, random: Random) -> Numbers:
        return {"seed": random.getrandbits(64)}

    def variant(self, numbers: Numbers) -> Variant:
        hidden = self._draw(numbers["seed"])
        cases = [each.case for each in hidden]
        arguments = list(map(unpack, cases))
        solution = self.solved({})
        return Variant(
            numbers=numbers,
            prompt=fill(self.prompt, {}),
            examples=[self._example(label, given) for label, given in self.examples.items()],
            ready_made=switched_off(list(self.ready_made)),
            cases=cases,
            expected=[self._expected(case) for case in cases],
            kinds=[_input_kind(inputs, hidden) for inputs in self.inputs],
            hints=HINTS | {inputs.name: inputs.hint for inputs in self.inputs},
            mistakes=[_made_on(mistake, arguments) for mistake in self.mistakes],
            solution=solution,
            working=f"```python\n{solution}\n```",
        )

    def _example(self, label: str, arguments: tuple) -> Example:
        case = _packed(arguments)
        return Example(label=label, arguments=case, expected=self._expected(case))

    def _expected(self, case: list) -> Any:
        """Worked out from the arguments as a student's function receives them."""
        result = self.answer(*unpack(case))
        packed = pack(result)
        if what := next(unsendable(packed, as_result=True), None):
            raise ValueError(f"{what} cannot be a function's result. Ask for {PLAIN}")
        if isinstance(result, Sized) and len(json.dumps({"value": packed})) > LONGEST_OUTCOME:
            raise ValueError(
                f"a result is over {LONGEST_OUTCOME} characters long. Draw smaller inputs"
            )
        return packed

    def _draw(self, seed: int) -> list[HiddenInput]:
        """Each distinct one. The smallest comes first."""
        found: dict[str, HiddenInput] = {}
        for kind, draws in [("", self.ordinary), *((i.name, i.draws) for i in self.inputs)]:
            for place, draw in enumerate(draws):
                drawn = draw(Random(f"{seed} {place}"))
                if not isinstance(drawn, tuple):
                    drawn = (drawn,)
                case = _packed(self.arguments(*drawn))
                found[json.dumps(case)] = HiddenInput(case, drawn, kind)
        return [found[text] for text in sorted(found, key=lambda text: text.count(","))]

    def flaw(self, variant: Variant) -> str | None:
        if empty := [kind["name"] for kind in variant["kinds"] if not kind["cases"]]:
            return f"no hidden input is of the kind {empty[0]}"
        reader = OutcomeReader(variant, self.fault)
        first_forms = {known["name"]: known["value"] for known in reversed(variant["mistakes"])}
        for name, outcomes in first_forms.items():
            if all(reading.right for reading in reader.readings(outcomes)):
                return f"{name} is right on every hidden input"
            for other, misfits in reader.misfits(outcomes).items():
                if other != name and not misfits:
                    return f"no hidden input tells {name} from {other}"
        return None

    def public(self, variant: Variant) -> dict[str, Any]:
        return {
            "prompt": variant["prompt"],
            "examples": variant["examples"],
            "ready_made": variant["ready_made"],
        }

    def stub(self) -> str:
        signature = f"{self.name}({', '.join(parameters(self.solution))})"
        docstring = f'    """{inspect.getdoc(self.solution)}"""\n' if self.solution.__doc__ else ""
        return f"def {signature}:\n{docstring}    # YOUR CODE HERE\n    raise NotImplementedError()"

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        earlier = [function.name for function in self.after]
        for known in self.mistakes:
            if known.name == mistake:
                return DOCSTRING.sub("", source_of(known.make, self.name, earlier))
        return source_of(self.solution, self.name, earlier)

    def declared_wordings(self) -> list[Wording]:
        general = map(Wording, SENTENCES, SENTENCES.values())
        declared: list[Mistake | Inputs] = [*self.mistakes, *self.inputs]
        return [*(each.wording for each in declared), *general]

    def stand_in(self, variant: Variant) -> str:
        """The source of a right version, for a later function to call in place of the student's."""
        return variant.get("stand_in") or source_of(self.solution, self.name)

    def judge(self, variant: Variant, seen: list[dict]) -> Mark:
        found = self._judge_of(variant).judge(seen)
        return Mark(
            self.score(found.share),
            self.points,
            mistake=found.mistake,
            message=found.message,
            hint=found.hint,
            failure=found.failure,
        )

    def on_fewer_rows(
        self, mark: Mark, variant: Variant, seen: list[dict], call: Callable[[list], list]
    ) -> Mark:
        """The same mark, shown on a smaller input if its cause was not foreseen.

        `call` gives the student's outcomes on packed inputs.
        """
        foreseen = [*(each.name for each in self.mistakes), *(each.name for each in self.inputs)]
        if not (self.allows and mark.failure) or mark.mistake in [*foreseen, "stopped"]:
            return mark
        raising = mark.mistake == RAISES
        first = self._judge_of(variant).first_failing(seen, raising)
        if first is None:
            return mark
        small = shrunk(first, lambda cases: self._first_failing(cases, call, raising))
        if small is first:
            return mark
        message = (
            mark.message.removesuffix(first.note(mark.hint)) + CUT_DOWN + small.note(mark.hint)
        )
        return replace(mark, message=message, failure=small.failure(parameters(self.solution)))

    def _first_failing(
        self, cases: list, call: Callable[[list], list], raising: bool
    ) -> FailingInput | None:
        cases = [case for case in cases if self.allows and self.allows(*unpack(case))]
        expected = list(map(self._expected, cases))
        trial = Variant(cases=cases, expected=expected, mistakes=[], kinds=[])
        return FunctionJudge(trial, [], self.fault).first_failing(call(cases), raising)

    def _judge_of(self, variant: Variant) -> FunctionJudge:
        seed = variant["numbers"]["seed"]
        if seed not in self._judges:
            names = parameters(self.solution)
            self._judges[seed] = FunctionJudge(variant, names, self.fault, self.answer)
        return self._judges[seed]


def functions_among(exercises: Iterable[Exercise]) -> list[Function]:
    """For what only functions have: bans on ready-made code, and calls to earlier functions."""
    return [exercise for exercise in exercises if isinstance(exercise, Function)]


def _packed(arguments: Sequence) -> list:
    case = pack(tuple(arguments))
    if what := next(unsendable(case), None):
        raise ValueError(f"{what} cannot be a function's input. Use pandas tables, {PLAIN}")
    return case


def _input_kind(inputs: Inputs, hidden: Sequence[HiddenInput]) -> InputKind:
    cases = [place for place, each in enumerate(hidden) if inputs.holds(*each.drawn)]
    drawn = [place for place in cases if hidden[place].drawn_for == inputs.name]
    return InputKind(name=inputs.name, description=inputs.description, cases=cases, drawn=drawn)


def _made_on(mistake: Mistake, inputs: Sequence[tuple]) -> KnownMistake:
    """Each call gets a copy, which it may change. Copying a table is quicker than unpacking it."""
    outcomes = [outcome_of(mistake.make, deepcopy(arguments)) for arguments in inputs]
    return KnownMistake(name=mistake.name, hint=mistake.hint, value=outcomes)
