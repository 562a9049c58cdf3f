"""Dealing a level's answers to its markers, so that dealing again moves as few as it can."""

import hmac
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from autograde.course import Course
from autograde.marking.by_hand import page_rows, typed
from autograde.marking.by_hand.sheets import alike_together
from autograde.model.errors import CourseError
from autograde.model.marks import Mark, Remedy, Result
from autograde.model.names import Cause
from autograde.records import assignment, bank, gradebook, grades, identical, piles, sections
from autograde.records.hand_marks import about_answer
from autograde.records.piles import Answer, Handout, Pile

MOST_MARKERS = 100
MOST_SHARED = 5  # answers to one question that go to every marker
SHARED_ONE_IN = 10
NAME = re.compile(r"[^\W\d_](?:[\w .'-]{0,38}\w)?")


@dataclass(frozen=True)
class Deal:
    handout: Handout  # to be saved before any page is written
    piles: list[Pile]
    replaced: list[Pile]
    answers: dict[str, Answer]  # by token
    unseen: int  # pending marks with no answer that a page could show

    def awaits(self, marker: str, token: str) -> bool:
        answer = self.answers[token]
        return not answer.is_marked or all(one.marker != marker for one in answer.opinions)


def deal(course: Course, level: str, markers: str, section: str) -> Deal:
    """`markers` is a number, or names with commas, or empty for the same people as before."""
    results = grades.to_mark(course, level)
    members = sections.members(course, section) if section else set()
    students = {r.student for r in results if not section or members.intersection(r.students)}
    section = section and sections.in_file_name(section)
    typed.require_read(course, level, typed.files_of(course, level))
    handout = piles.load(course, level)
    replaced = [p for p in handout.piles if p.section == section or not (p.section and section)]
    before = [pile.marker for pile in replaced if pile.section == section]
    team = team_of(markers or "1", section, handout) if markers or not before else before
    chosen = [result for result in results if result.student in students]
    answers = _answers(course, level, handout, results, students)
    dealer = Dealer(team, replaced, handout.shared)
    for name in assignment.maxima(course, level):
        texts = {a.token: a.found.answer for a in answers.values() if a.exercise == name}
        dealer.deal([answers[token] for token in alike_together(texts)])
    dealt = [Pile(marker, section, tokens) for marker, tokens in dealer.hands.items()]
    handout.piles = [pile for pile in handout.piles if pile not in replaced] + dealt
    unseen = sum(_is_for_a_page(m) and not m.answer for r in chosen for m in r.marks.values())
    return Deal(handout, dealt, replaced, answers, unseen)


def team_of(markers: str, section: str, handout: Handout) -> list[str]:
    """A name keeps its earlier capitals, since its marker's work is stored under it."""
    if markers.isdecimal() and 0 < int(markers) <= MOST_MARKERS:
        where = f" of {section}" if section else ""
        return [f"marker {number + 1}{where}" for number in range(int(markers))]
    names = [" ".join(name.split()) for name in markers.split(",")]
    files = {piles.page_name(Pile(name, section, [])) for name in names}
    if len(files) < len(names) or not all(map(NAME.fullmatch, names)):
        raise CourseError(
            f"--markers cannot be {markers!r}. Give a number from 1 to {MOST_MARKERS}, "
            "or different names with commas between them, such as ann,bo."
        )
    earlier = {pile.marker.casefold(): pile.marker for pile in handout.piles}
    return [earlier.get(name.casefold(), name) for name in names]


def _is_for_a_page(mark: Mark) -> bool:
    """It awaits a marker, or it was marked on a page, where it can be changed."""
    if mark.pending:
        return mark.cause != Cause.WHICH_PAPER
    return bool(mark.opinions) and not mark.is_set and mark.remedy != Remedy.CREDITED


def _answers(
    course: Course, level: str, handout: Handout, results: list[Result], students: set[str]
) -> dict[str, Answer]:
    """Notes in the handout whom each stands for."""
    entries = bank.entries(course, level)
    stored = gradebook.stored(course, level)
    read = page_rows.last_read(course, level)
    alike = defaultdict[tuple[str, str], list[Result]](list)
    for result in results:
        for name, mark in result.marks.items():
            if mark.answer and (mark.pending or mark.by_hand):
                found = stored[result.student].result.marks[name]
                share = found.score and round(found.score / found.max_score, 3)
                likeness = f"{identical.likeness(result, name, entries)} {share}"
                alike[name, _token(handout.salt, likeness)].append(result)
    answers = {}
    for (name, token), group in alike.items():
        wanted = [r for r in group if r.student in students and _is_for_a_page(r.marks[name])]
        if not wanted:
            continue
        marks = [result.marks[name] for result in wanted]
        abouts = {r.student: about_answer(r.student, name, r.marks[name].answer) for r in wanted}
        for student, about in abouts.items():
            handout.students.setdefault(student, {})[token] = (name, about)
        found = stored[wanted[0].student].result.marks[name]
        is_marked = not any(mark.pending for mark in marks)
        rows_read = sorted(pair for about in abouts.values() for pair in read[about].items())
        answers[token] = Answer(
            token=token,
            exercise=name,
            students=list(abouts),
            found=replace(found, awaits=marks[0].awaits or found.awaits),
            rests_on=identical.variant_behind(wanted[0], name, entries),
            opinions=next((mark.opinions for mark in marks if mark.opinions), []),
            is_marked=is_marked,
            earlier=None if is_marked else _earlier([r.marks[name] for r in group]),
            read={} if is_marked else dict(rows_read),
        )
    return answers


def _token(salt: str, likeness: str) -> str:
    """It is of the answer alone, and keyed, so a marker can test no guess of an ID or a name."""
    return "p" + hmac.new(salt.encode(), likeness.encode(), "sha256").hexdigest()[:16]


def _earlier(marks: list[Mark]) -> Mark | None:
    given = [mark for mark in marks if mark.by_hand]
    return min(given, key=lambda mark: mark.pending, default=None)


class Dealer:
    """Markers may have work that we have not seen, so each keeps what they were dealt before."""

    def __init__(self, team: list[str], before: list[Pile], shared: list[str]) -> None:
        self.hands: dict[str, list[str]] = {marker: [] for marker in team}
        self.before: dict[str, list[str]] = {marker: [] for marker in team}
        for pile in (pile for pile in before if pile.marker in team):
            self.before[pile.marker] += pile.tokens
        self.has_grown = bool(set(team) - {pile.marker for pile in before})
        self.shared = shared
        self.dealt = Counter[str]()  # to be marked, over all questions so far

    def deal(self, answers: list[Answer]) -> None:
        """The answers to one question, with similar ones together."""
        shared = self._shared(answers)
        hands = {marker: list(shared) for marker in self.hands}
        left = {answer.token: answer for answer in answers if answer.token not in shared}
        for answer in list(left.values()):
            own = [opinion.marker for opinion in answer.opinions if opinion.marker in hands]
            for marker in own:
                hands[marker].append(answer.token)
            if own or answer.is_marked:
                del left[answer.token]
        for marker, tokens in self._divided(list(left)).items():
            self.hands[marker] += hands[marker] + tokens
            self.dealt[marker] += len(tokens)

    def _shared(self, answers: list[Answer]) -> list[str]:
        """A few, as unlike each other as can be."""
        if len(self.hands) == 1:
            return []
        if chosen := [answer.token for answer in answers if answer.token in self.shared]:
            return chosen
        fresh = [a.token for a in answers if not a.is_marked and a.found.score is None]
        count = min(MOST_SHARED, math.ceil(len(fresh) / SHARED_ONE_IN))
        chosen = [fresh[(2 * n + 1) * len(fresh) // (2 * count)] for n in range(count)]
        self.shared += chosen
        return chosen

    def _divided(self, tokens: list[str]) -> dict[str, list[str]]:
        """A newcomer is given the ends of the others' piles, which they would come to last."""
        most = math.ceil(len(tokens) / len(self.hands)) if self.has_grown else len(tokens)
        free = dict.fromkeys(tokens)
        hands = {}
        for marker, theirs in self.before.items():
            hands[marker] = [token for token in dict.fromkeys(theirs) if token in free][:most]
            for token in hands[marker]:
                del free[token]
        sizes = {marker: len(hand) for marker, hand in hands.items()}
        for _ in free:
            sizes[min(sizes, key=lambda marker: (sizes[marker], self.dealt[marker]))] += 1
        run = iter(free)
        for marker, hand in hands.items():
            hand += [next(run) for _ in range(sizes[marker] - len(hand))]
        return hands
