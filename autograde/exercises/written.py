"""An answer in words, which a person marks by a rubric."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograde.exercises.exercise import Exercise, Text, fill
from autograde.model.marks import NO_ANSWER, Mark, unmarked
from dtlesson.variants import Kind, Numbers, Variant


@dataclass(frozen=True, eq=False, kw_only=True)
class Written(Exercise):
    kind = Kind.WRITTEN
    marked_by_person = True

    prompt: str
    rubric: Sequence[tuple[float, str]]  # shares, scaled so that they add up to the points
    model: Text
    rests_on: Exercise | None = None  # markers are shown the student's own numbers of that one

    @property
    def variables(self) -> list[str]:
        return []

    def variant(self, numbers: Numbers) -> Variant:
        scale = self.points / sum(share for share, _ in self.rubric)
        variant = Variant(
            numbers=numbers,
            prompt=fill(self.prompt, {}),
            rubric=[[round(share * scale, 2), text] for share, text in self.rubric],
            working=fill(self.model, {}),
        )
        if self.rests_on:
            variant["rests_on"] = self.rests_on.id
        return variant

    def stub(self) -> str:
        return "*Double-click here and write your answer.*"

    def solved(self, variant: Variant, mistake: str | None = None) -> str:
        return variant["working"]

    def judge(self, variant: Variant, seen: str) -> Mark:
        if seen.strip() in ("", self.stub()):
            return self.mark(0, message=NO_ANSWER)
        return unmarked(self.points)
