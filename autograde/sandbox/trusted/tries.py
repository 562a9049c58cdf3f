"""The tries of one job. After a fault it is tried again, without the statement that caused it."""

from autograde.model.limits import Limits
from autograde.sandbox.results import RAN_OUT, Report, error_output
from autograde.sandbox.steps import Cut, Job, cuts_of
from autograde.sandbox.trusted.events import ENDED, OUT_OF_TIME, TOO_MANY_FILES, Events
from dtlesson.outcomes import STOPPED, stopped

MOST_RERUNS = 40


class Tries:
    def __init__(self, job: Job, limits: Limits) -> None:
        self.steps = [step.copy() for step in job]
        self.limits = limits
        self.ran_out = RAN_OUT.format(limits.total_seconds)
        # A job made from the steps of one that ran out of time gets no new time.
        self.has_time = not any(self.ran_out in cuts_of(step).values() for step in job)
        self.seconds_left = limits.total_seconds
        self.strict_quota = False
        self.has_crashed = False
        self.needs_rerun = False
        self.reruns = 0
        self.best = Events(len(job))

    def note(self, events: Events, seconds_left: float) -> None:
        """Take in a try that has ended, and decide whether there is to be another."""
        self.seconds_left = seconds_left
        self.has_time = seconds_left > 0
        events.saw.pop(events.step, None)  # that step did not end
        if events.fault != OUT_OF_TIME or events.step >= self.best.step:
            self.best = events
        would_differ = self._prepare_rerun(events)
        self.needs_rerun = would_differ and self.has_time and self.reruns < MOST_RERUNS
        if self.needs_rerun:
            self.reruns += 1

    def report(self) -> Report:
        """The try that counts."""
        finished = max(self.best.step, 0)
        if not (self.has_time or self.best.is_complete):
            self._give_up_from(finished)
        cuts = {index: step["cuts"] for index, step in enumerate(self.steps) if "cuts" in step}
        return Report(finished, self.best.saw, sorted(self.best.restored), cuts)

    def _prepare_rerun(self, events: Events) -> bool:
        """False if there is no fault to get round, or the next try would end as this one did."""
        if events.fault is None or events.fault == OUT_OF_TIME:
            return False
        if events.fault == ENDED and not self.has_crashed:
            self.has_crashed = True  # if it was killed from outside, that will not happen again
            return True
        if events.fault == TOO_MANY_FILES and not self.strict_quota:
            self.strict_quota = True  # the statement that wrote them may be long over
            return True
        if events.place in cuts_of(self.steps[events.step]):
            return False
        reason = events.fault
        if reason == TOO_MANY_FILES:
            reason = f"Its files grew too large: over {self.limits.files_mb:g} MB in all."
        self._cut(events.step, Cut(place=events.place, reason=reason))
        return True

    def _give_up_from(self, first: int) -> None:
        """Have each step that was left undone say that the time ran out."""
        self._cut(first, Cut(place=0, reason=self.ran_out))
        for index, step in enumerate(self.steps[first:], first):
            if "run" in step:
                self.best.saw[index] = [error_output(STOPPED, self.ran_out)]
            elif "call" in step:
                self.best.saw[index] = [stopped(self.ran_out)]

    def _cut(self, index: int, cut: Cut) -> None:
        step = self.steps[index]
        step["cuts"] = [*step.get("cuts", []), cut]
