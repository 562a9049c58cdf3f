"""A function, judged by what it returns on hidden inputs."""

import inspect
import json
import re
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, field
from random import Random
from typing import Any

from autograde.exercises.exercise import Exercise, Mistake, Numbers, Variant, fill, parameters
from autograde.exercises.function_judge import HINTS, LONGEST, FunctionJudge
from autograde.exercises.kernels import switched_off
from autograde.exercises.listing import source_of
from autograde.model.marks import Mark
from dtlesson.calls import outcome_of
from dtlesson.values import pack, unpack, unsendable
from dtlesson.verdicts import Verdict

Draw = Callable[[Random], Any]  # gives the one argument, or a tuple of them
PLAIN = "numbers, text, lists, tuples, dicts, sets, ranges or numpy arrays"


@dataclass(frozen=True)
class Inputs:
    """A kind of hidden input: `holds` recognises it, and each of `draws` adds one of it.

    The n-th draw of every kind gets the same random numbers as the n-th ordinary one. So it can
    draw that very input and change one thing, which is then surely the cause of a failure.
    """

    name: str
    description: str  # completes "It is wrong only on inputs with ..."
    hint: str
    holds: Callable[..., bool]
    draws: Sequence[Draw] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Exercise):
    """The probe reports one outcome for each hidden case, as `call_each` yields them.

    If the process was stopped, the list ends early, in `{"error": "Stopped", "message": why}`.
    """

    kind = "code"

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
    # Given another result than `answer`, then the arguments: what is wrong with it, if anything.
    # Its label completes "On the input below, ...".
    fault: Callable[..., Verdict | None] | None = None
    _judges: dict[int, FunctionJudge] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        """Through an earlier function, this one also calls all that that one may."""
        if isinstance(self.ready_made, str):
            raise ValueError(f"ready_made= takes a list: write [{self.ready_made!r}]")
        chain = {e.id: e for earlier in self.after for e in [*earlier.after, earlier]}
        object.__setattr__(self, "after", list(chain.values()))

    @property
    def variables(self) -> list[str]:
        return [self.solution.__name__]

    def draw_numbers(self, random: Random) -> Numbers:
        return {"seed": random.getrandbits(64)}

    def variant(self, numbers: Numbers) -> Variant:
        cases, drawn = zip(*self._draw(numbers["seed"]), strict=True)
        examples = {label: _packed(given) for label, given in self.examples.items()}
        solution = self.solved({})
        return {
            "numbers": numbers,
            "prompt": fill(self.prompt, {}),
            "examples": [
                {"label": label, "arguments": case, "expected": self._expected(case)}
                for label, case in examples.items()
            ],
            "ready_made": switched_off(list(self.ready_made)),
            "cases": list(cases),
            "expected": list(map(self._expected, cases)),
            "kinds": [_members(kind, drawn) for kind in self.inputs],
            "hints": HINTS | {kind.name: kind.hint for kind in self.inputs},
            "mistakes": [_made(mistake, cases) for mistake in self.mistakes],
            "solution": solution,
            "working": f"```python\n{solution}\n```",
        }

    def _expected(self, case: list) -> Any:
        """Worked out from the arguments as a student's function receives them."""
        result = self.answer(*unpack(case))
        packed = pack(result)
        if what := next(unsendable(packed, as_result=True), None):
            raise ValueError(f"{what} cannot be a function's result. Ask for {PLAIN}")
        if isinstance(result, Sized) and len(json.dumps({"value": packed})) > LONGEST:
            raise ValueError(f"a result is over {LONGEST} characters long. Draw smaller inputs")
        return packed

    def _draw(self, seed: int) -> list[tuple[list, tuple]]:
        """Each distinct case, packed and as it was drawn. The smallest comes first."""
        found = {}
        for draws in [self.ordinary, *(kind.draws for kind in self.inputs)]:
            for place, draw in enumerate(draws):
                drawn = draw(Random(f"{seed} {place}"))
                drawn = drawn if isinstance(drawn, tuple) else (drawn,)
                case = _packed(self.arguments(*drawn))
                found[json.dumps(case)] = case, drawn
        return [found[text] for text in sorted(found, key=lambda text: text.count(","))]

    def flaw(self, variant: Variant) -> str | None:
        if empty := [kind["name"] for kind in variant["kinds"] if not kind["cases"]]:
            return f"no hidden input is of the kind {empty[0]}"
        judge = FunctionJudge(variant, parameters(self.solution), self.fault)
        first_forms = {known["name"]: known["value"] for known in reversed(variant["mistakes"])}
        for name, outcomes in first_forms.items():
            readings, misfits = judge.compare(outcomes)
            if all(reading.right for reading in readings):
                return f"{name} is right on every hidden input"
            if alike := [other for other in misfits if other != name and not misfits[other]]:
                return f"no hidden input tells {name} from {alike[0]}"
        return None

    def public(self, variant: Variant) -> Variant:
        return {name: variant[name] for name in ("prompt", "examples", "ready_made")}

    def stub(self) -> str:
        signature = f"{self.solution.__name__}({', '.join(parameters(self.solution))})"
        docstring = f'    """{inspect.getdoc(self.solution)}"""\n' if self.solution.__doc__ else ""
        return f"def {signature}:\n{docstring}    # YOUR CODE HERE\n    raise NotImplementedError()"

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        wrong = [known.make for known in self.mistakes if known.name == mistake]
        earlier = [exercise.variables[0] for exercise in self.after]
        source = source_of([*wrong, self.solution][0], self.variables[0], earlier)
        return re.sub(r'(?s)\n +""".*?"""', "", source) if wrong else source

    def stand_in(self, variant: Variant) -> str:
        """The source of a right version, for a later function to call in place of the student's."""
        return variant.get("stand_in") or source_of(self.solution, self.variables[0])

    def judge(self, variant: Variant, seen: list[dict]) -> Mark:
        seed = variant["numbers"]["seed"]
        if seed not in self._judges:
            self._judges[seed] = FunctionJudge(variant, parameters(self.solution), self.fault)
        share, details = self._judges[seed].judge(seen)
        return self.mark(share, **details)


def _packed(arguments: Sequence) -> list:
    case = pack(tuple(arguments))
    if what := next(unsendable(case), None):
        raise ValueError(f"{what} cannot be a function's input. Use pandas tables, {PLAIN}")
    return case


def _members(kind: Inputs, drawn: Sequence[tuple]) -> dict[str, Any]:
    cases = [case for case, given in enumerate(drawn) if kind.holds(*given)]
    return {"name": kind.name, "description": kind.description, "cases": cases}


def _made(mistake: Mistake, cases: Sequence[list]) -> dict[str, Any]:
    outcomes = [outcome_of(mistake.make, unpack(case)) for case in cases]
    return {"name": mistake.name, "hint": mistake.hint, "value": outcomes}
