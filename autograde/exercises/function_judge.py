"""From what a function returned on the hidden inputs to its share of the points, and why."""

import json
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from autograde.exercises.disclosure import Disclosure, clipped, usual_words, written
from autograde.exercises.exercise import Variant
from autograde.model.marks import NO_ANSWER
from dtlesson.values import AnyOf, Between, literal, same, unpack
from dtlesson.verdicts import Verdict

ONE_KIND, WRONG_METHOD, MIXED = 1 / 2, 1 / 3, 1 / 4  # shares of the points
LONGEST = 5000  # characters of JSON in an outcome; no right one comes near
NEARLY = 0.025  # as far as working in two decimals strays
HINTS = {
    "ready-made": "Write the method out yourself. A call to a library's version earns nothing.",
    "stopped": "Try your function on this input. Does every loop and recursion end?",
    "returns-nothing": "`print` only shows a value. Hand it back with `return`.",
    "wrong-type": "Read again what is to be returned, and return just that.",
    "same-result": "The result must be worked out from the arguments.",
    "imprecise": "Return the result in full: do not round or adjust it, or any step on the way.",
}
CALLED = "It calls a ready-made version"
Finding = tuple[float, dict[str, Any]]  # the share, and fields of the mark


class Reading(NamedTuple):
    """One outcome on one case. Two outcomes with the same `trace` come to the same thing."""

    right: bool
    outcome: Any  # the value, or the error's name and message. It may hold any hidden input.
    trace: Any
    sort: type = Exception
    fault: Verdict | None = None


class FunctionJudge:
    """Judges outcomes against one variant. Most of a class returns the same, so it remembers."""

    def __init__(self, variant: Variant, parameters: list[str], fault: Callable | None) -> None:
        self.variant, self.parameters, self.fault = variant, parameters, fault
        self.expected = list(map(unpack, variant["expected"]))
        self.types = set(map(_type, self.expected))
        self.kinds = [kind | {"cases": set(kind["cases"])} for kind in variant["kinds"]]
        self.methods = {known["name"]: known["hint"] for known in variant["mistakes"]}
        self.read = lru_cache(10_000)(self._read)
        self.likes = lru_cache(10_000)(self._likes)
        self.disclosure = cache(self._disclosure)

    def _disclosure(self, case: int) -> Disclosure:
        return Disclosure(self.variant["cases"][case], self.expected[case])

    def _read(self, case: int, text: str, trusted: bool = False) -> Reading:
        try:
            outcome = json.loads(text, parse_int=lambda n: int(n) if len(n) < 20 else float(n))
            if "error" in outcome:
                error = (clipped(outcome["error"]), clipped(outcome["message"]))
                return Reading(False, error, ": ".join(error))
            value = unpack(outcome["value"], trusted)
            right, fault = same(value, self.expected[case]), None
            if self.fault and not right:
                fault = self.fault(value, *unpack(self.variant["cases"][case]))
                right = fault is None
            trace = (fault.mistake, fault.given) if fault else value
            return Reading(right, value, trace, _type(value), fault)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            return Reading(False, None, ())

    def _likes(self, case: int, text: str) -> set[str]:
        """The wrong methods that give this outcome, in any form. Right results are all alike."""
        given, known = self.read(case, text), self.variant["mistakes"]
        made = [(m["name"], self.read(case, _text(m["value"][case]), True)) for m in known]
        return {n for n, m in made if given.right and m.right or same(given.trace, m.trace)}

    def compare(self, seen: list[dict]) -> tuple[list[Reading], dict[str, set[int]]]:
        """Each outcome's reading; and for each wrong method, the cases that do not fit it."""
        texts = list(enumerate(map(_text, seen)))
        likes = list(enumerate(self.likes(*text) for text in texts))
        misfits = {name: {c for c, names in likes if name not in names} for name in self.methods}
        return [self.read(*text) for text in texts], misfits

    def judge(self, seen: list[dict]) -> Finding:
        errors = {outcome.get("error"): outcome.get("message") for outcome in seen}
        if "ReadyMade" in errors:
            return 0, _named("ready-made", f"{usual_words(str(errors['ReadyMade'])) or CALLED}.")
        if errors.keys() <= {"NotImplementedError"}:
            return 0, {"message": NO_ANSWER}
        readings, misfits = self.compare(seen[: len(self.expected)])
        failed = {case: reading for case, reading in enumerate(readings) if not reading.right}
        if "Stopped" in errors or len(seen) != len(self.expected):
            stopped = _named("stopped", errors.get("Stopped", "It did not finish."))
            return 0, stopped | self._failure(len(readings) - 1, readings[-1])
        if not failed:
            return 1, {}
        share, details = self._diagnose(failed, misfits)
        case = min(failed)
        first = failed[case]
        if first.fault and self.disclosure(case).may_quote(first.outcome):  # the label quotes it
            details["message"] += clipped(f" On the input below, {first.fault.label}")
        return share, details | self._failure(case, first)

    def _diagnose(self, failed: dict[int, Reading], misfits: dict[str, set[int]]) -> Finding:
        """The simplest account that fits every outcome."""
        cases, kind = set(failed), self._kind_of(set(failed))
        if name := next((name for name, misfit in misfits.items() if not misfit), None):
            seldom = kind or len(cases) <= len(self.expected) / 2
            return ONE_KIND if seldom else WRONG_METHOD, self._method(name, "Its results")
        if kind:
            return ONE_KIND, self._confined(cases, kind)
        if all(_nearly(failed[case].trace, self.expected[case]) for case in cases):
            return ONE_KIND, _named("imprecise", "It is close, but not within 0.0001.")
        for name, misfit in sorted(misfits.items(), key=lambda pair: len(pair[1])):
            # Names and labels can agree by chance, so only several numbers count as evidence.
            hits = {failed[c].trace for c in cases - misfit if isinstance(failed[c].trace, float)}
            if len(hits) > 2 and (apart := self._kind_of(misfit, least=0)):
                subject = f"Except on inputs with {apart['description']}, its results"
                return MIXED, self._method(name, subject)
        for one in self.kinds:
            if one["cases"] < cases and (other := self._kind_of(cases - one["cases"])):
                return MIXED, self._confined(cases, one, other)
        return self._in_common(list(failed.values()), self._shown(min(failed), failed[min(failed)]))

    def _in_common(self, failed: list[Reading], shown: str) -> Finding:
        """What the wrong results share, when no method or kind of input explains them."""
        first = failed[0]
        mostly = len(failed) > len(self.expected) * 2 / 3
        message = f"It is wrong on {len(failed)} of the {len(self.expected)} hidden inputs."
        faults = {r.fault and r.fault.mistake and (r.fault.mistake, r.fault.hint) for r in failed}
        if len(faults) == 1 and (fault := faults.pop()):
            return 0 if mostly else MIXED, {
                "mistake": fault[0],
                "message": message,
                "hint": fault[1],
            }
        if mostly and len({written(reading.outcome) for reading in failed}) == 1:
            message += f" On each of them it gives {shown}."
            if first.sort is not Exception:
                return 0, _named(
                    "returns-nothing" if first.outcome is None else "same-result", message
                )
        if mostly and not {reading.sort for reading in failed} & {*self.types, Exception}:
            return 0, _named("wrong-type", message)
        return 0, {"message": message}

    def _kind_of(self, cases: set[int], least: float = 0.5) -> dict | None:
        """The narrowest kind that holds all these cases, if they are the `least` share of it."""
        widest = len(self.expected) * 2 / 3  # else "right on all others" would say too little
        kinds = [k for k in self.kinds if cases <= k["cases"] and len(k["cases"]) <= widest]
        kind = min(kinds, key=lambda kind: len(kind["cases"]), default=None)
        return kind if kind and len(cases) >= least * len(kind["cases"]) else None

    def _method(self, name: str, subject: str) -> dict[str, Any]:
        message = f"{subject} match those of a known wrong method."
        return {"mistake": name, "message": message, "hint": self.methods[name]}

    def _confined(self, failed: set[int], *kinds: dict) -> dict[str, Any]:
        which = ", or with ".join(kind["description"] for kind in kinds)
        right = len(self.expected) - len(failed)
        message = f"It is right on {right} hidden inputs, and wrong only on inputs with {which}."
        hint = " ".join(self.variant["hints"][kind["name"]] for kind in kinds)
        return {"mistake": kinds[0]["name"], "message": message, "hint": hint}

    def _failure(self, case: int, reading: Reading) -> dict[str, Any]:
        given = zip(self.parameters, map(literal, self.variant["cases"][case][1:]), strict=False)
        expected = written(self.expected[case])
        got = self._shown(case, reading)
        return {"failure": {"arguments": dict(given), "expected": expected, "got": got}}

    def _shown(self, case: int, reading: Reading) -> str:
        if reading.sort is not Exception:
            return self.disclosure(case).value(reading.outcome)
        if reading.outcome is None:
            return "something that cannot be read as a result"
        name, message = reading.outcome
        if name == "Stopped":  # the engine has checked that the reason is its own
            return f"{name}: {message}"
        return self.disclosure(case).error(name, message)


def _named(name: str, message: Any) -> dict[str, Any]:
    return {"mistake": name, "message": clipped(message), "hint": HINTS[name]}


def _type(value: Any) -> type:
    if isinstance(value, AnyOf):
        return _type(value.options[-1])
    return float if isinstance(value, int | Between) else type(value)


def _nearly(got: Any, expected: Any) -> bool:
    return isinstance(got, float) and isinstance(expected, float) and abs(got - expected) < NEARLY


def _text(outcome: dict) -> str:
    try:
        return text if len(text := json.dumps(outcome)) <= LONGEST else ""
    except (ValueError, RecursionError):
        return ""
