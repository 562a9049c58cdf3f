"""Where markers differ, from the answers that several of them marked."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from autograde.course import Course
from autograde.model.advice import command
from autograde.model.marks import Mark, Result
from autograde.model.rubric import Line, Opinion, differ
from autograde.records import assignment, identical
from autograde.records.rubrics import Rubrics
from dtlesson.variants import Entry


@dataclass(frozen=True)
class MarkerRow:
    name: str
    marks: int
    compared: int  # answers that another marker also marked
    lean: float | None  # their mean difference from the others there, as a share of the points


@dataclass(frozen=True)
class LineRow:
    exercise: str
    line: Line
    split: int  # answers on which some markers ticked it and some did not
    compared: int
    ticked: dict[str, int]  # by marker, of those on which they were split


@dataclass(frozen=True)
class Dispute:
    exercise: str
    mark: Mark
    students: list[str]  # who all gave this answer
    commands: list[str]  # that would settle it


@dataclass(frozen=True)
class Agreement:
    markers: list[MarkerRow]
    lines: list[LineRow]
    disputes: list[Dispute]
    flagged: list[Dispute]
    unequal: list[tuple[str, identical.Scores]]  # identical answers with different marks


def of(course: Course, level: str, results: list[Result], entries: dict[str, Entry]) -> Agreement:
    alike: dict[tuple[str, str, bool], Dispute] = {}
    for result in results:
        for name, mark in result.marks.items():
            if (len(mark.opinions) > 1 or mark.flagged_by) and not mark.pending:
                key = (name, identical.likeness(result, name, entries), mark.is_set)
                one = alike.setdefault(key, Dispute(name, mark, [], []))
                one.students.append(result.student)
                one.commands.append(command("override", level, result.student, name, "MARK"))
    compared = [one for one in alike.values() if len(one.mark.opinions) > 1]
    rubrics = Rubrics(course, level, assignment.items(course, level))
    lines = [
        _line(name, line, [one.mark.opinions for one in compared if one.exercise == name])
        for name in dict.fromkeys(one.exercise for one in compared)
        for line in rubrics[name].lines
    ]
    return Agreement(
        _markers(results, [one.mark for one in compared]),
        sorted((row for row in lines if row.split), key=lambda row: -row.split / row.compared),
        [one for one in compared if differ(one.mark.opinions)],
        [one for one in alike.values() if one.mark.flagged_by],
        identical.marked_differently(results, entries),
    )


def _markers(results: list[Result], compared: list[Mark]) -> list[MarkerRow]:
    given = Counter[str]()
    for mark in (mark for result in results for mark in result.marks.values() if mark.marker):
        given.update({mark.marker, *(opinion.marker for opinion in mark.opinions)})
    leans = defaultdict[str, list[float]](list)
    for mark in compared:
        for own in mark.opinions:
            others = fmean(other.score for other in mark.opinions if other is not own)
            leans[own.marker].append((own.score - others) / (mark.max_score or 1))
    return [
        MarkerRow(name, given[name], len(leans[name]), fmean(leans[name]) if leans[name] else None)
        for name in sorted(given.keys() | leans.keys())
    ]


def _line(exercise: str, line: Line, answers: list[list[Opinion]]) -> LineRow:
    verdicts = [{o.marker: o.ticks[line.key] for o in opinions if o.ticks} for opinions in answers]
    compared = [verdict for verdict in verdicts if len(verdict) > 1]
    split = [verdict for verdict in compared if len(set(verdict.values())) > 1]
    markers = sorted({marker for verdict in split for marker in verdict})
    ticked = {marker: sum(verdict.get(marker, False) for verdict in split) for marker in markers}
    return LineRow(exercise, line, len(split), len(compared), ticked)
