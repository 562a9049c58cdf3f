"""One notebook's tries: what each of them teaches the next, and which one counts."""

from autograde.model.limits import Limits
from autograde.sandbox.events import NOT_RUN, TOO_MANY_FILES, Events
from autograde.sandbox.meter import ENDED, OUT_OF_TIME
from autograde.sandbox.outputs import error_output

MOST_RERUNS = 40
RAN_OUT = "The notebook's total time of {:g} seconds ran out before this was done."


def was_not_reached(error: str) -> bool:
    """Whether a cell's or a call's error says that the notebook was given up before it."""
    reasons = (RAN_OUT.partition("{")[0], NOT_RUN)
    return error.removeprefix("Stopped: ").startswith(reasons)


class Tries:
    def __init__(self, steps: list[dict], limits: Limits) -> None:
        self.steps = steps
        self.limits = limits
        self.ran_out = RAN_OUT.format(limits.total_seconds)
        # Steps keep their cuts, so a later plan made from them gets no new time either.
        self.has_time = not any(self.ran_out in step.get("cuts", {}).values() for step in steps)
        self.seconds_left = limits.total_seconds
        self.strict = False
        self.has_crashed = False
        self.again = False
        self.reruns = 0
        self.best = Events(len(steps))

    def note(self, run: Events, seconds_left: float) -> None:
        self.seconds_left = seconds_left
        self.has_time = seconds_left > 0
        run.saw.pop(run.step, None)  # that step did not end
        if run.fault != OUT_OF_TIME or run.step >= self.best.step:
            self.best = run
        self.again = run.fault not in (None, OUT_OF_TIME) and self._learn_from(run)
        self.again &= self.has_time and self.reruns < MOST_RERUNS
        self.reruns += self.again

    def _learn_from(self, run: Events) -> bool:
        """Prepare the next try. False if it would end as this one did."""
        if run.fault == ENDED and not self.has_crashed:
            self.has_crashed = True  # if it was killed from outside, that will not happen again
            return True
        if run.fault == TOO_MANY_FILES and not self.strict:
            self.strict = True  # the statement that wrote them may be long over
            return True
        cuts = self.steps[run.step].setdefault("cuts", {})
        if run.place in cuts:
            return False
        too_much = f"Its files grew too large: over {self.limits.files_mb:g} MB in all."
        cuts[run.place] = too_much if run.fault == TOO_MANY_FILES else run.fault
        return True

    def outcome(self) -> Events:
        """The try that counts. If the time ran out, each step that it left undone says so."""
        if self.has_time or self.best.step == len(self.steps):
            return self.best
        first = max(self.best.step, 0)
        self.steps[first].setdefault("cuts", {})[0] = self.ran_out
        for place, step in enumerate(self.steps[first:], first):
            if "run" in step:
                self.best.saw[place] = [error_output("Stopped", self.ran_out)]
            elif "call" in step:
                self.best.saw[place] = [{"error": "Stopped", "message": self.ran_out}]
        return self.best
