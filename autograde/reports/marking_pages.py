"""Each marker's page: their answers, with no names, beside all that is needed to mark them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from autograde.course import Course, write_whole
from autograde.model.names import Cause
from autograde.model.rubric import Opinion, Rubric
from autograde.records import assignment, piles, roster
from autograde.records.piles import Answer, Pile
from autograde.records.rubrics import Rubrics
from autograde.reports.anonymous import Hider
from autograde.reports.causes import for_staff
from autograde.reports.letters import ADDITION, questions_of
from autograde.reports.rendering import markdown, render
from autograde.reports.scripted import render_with_scripts
from autograde.reports.writing import written
from dtlesson.variants import Variant

USUAL = (Cause.TO_MARK, Cause.ANSWER_CHANGED, Cause.RUBRIC_CHANGED)  # need no note above an answer
SCRIPTS = [
    "table.js",
    "work.js",
    "keys.js",
    "shell.js",
    "scoring.js",
    "view.js",
    "review.js",
    "controls.js",
]


class PageWriter:
    def __init__(self, course: Course, level: str, salt: str, answers: dict[str, Answer]) -> None:
        self.level = level
        self.folder = piles.folder(course, level)
        self.id = hashlib.sha256(salt.encode()).hexdigest()[:12]
        self.answers = answers
        self.is_level = course.has_lesson(level)
        self.questions = questions_of(course, level)
        self.rubrics = Rubrics(course, level, assignment.items(course, level))
        texts = defaultdict[str, str](str)
        for answer in answers.values():
            texts[answer.students[0]] += f" {answer.found.answer}"
        self.hider = Hider(roster.everyone(course).values(), " ".join(self._taught()), texts)

    def write(self, pile: Pile) -> Path:
        by_exercise: dict[str, list[Answer]] = {}
        for answer in map(self.answers.__getitem__, pile.tokens):
            by_exercise.setdefault(answer.exercise, []).append(answer)
        path = self.folder / piles.page_name(pile)
        data = {
            "id": self.id,
            "marker": pile.marker,
            "file": f"{self.level}-{path.stem}.csv",
            "questions": [self._question(*pair, pile.marker) for pair in by_exercise.items()],
        }
        values = {"title": self.questions.title, "marker": pile.marker, "data": data}
        write_whole(path, render_with_scripts("marking/review.html", SCRIPTS, **values))
        return path

    def _taught(self) -> Iterable[str]:
        """The course's own words, which tell nothing of who repeats them."""
        yield from self.questions.lesson.values()
        for name, question in self.questions.by_exercise.items():
            yield question.variants[0]["prompt"]
            yield self._model(name, question.variants[0])
            yield from (line.text for line in self.rubrics[name].lines)

    def _question(self, name: str, answers: list[Answer], marker: str) -> dict[str, Any]:
        rubric = self.rubrics[name]
        papers = list(dict.fromkeys(map(_paper_of, answers)))
        return {
            "exercise": name,
            "title": self.questions.by_exercise[name].title or name,
            "points": round(rubric.points, 6),
            "lines": [
                {
                    "key": line.key,
                    "was": [old for old, new in rubric.reworded.items() if new == line.key],
                    "points": line.points,
                    "html": markdown(line.text),
                }
                for line in rubric.lines
            ],
            "papers": [self._paper(name, *paper) for paper in papers],
            "answers": [self._answer(a, papers.index(_paper_of(a)), marker) for a in answers],
        }

    def _paper(self, name: str, place: int, rests_on: int | None) -> dict[str, str]:
        """The question as the student saw it."""
        variant = self.questions.by_exercise[name].variants[place]
        numbers = ""
        if rests_on is not None:
            behind = self.questions.by_exercise[variant["rests_on"]].variants[rests_on]
            numbers = f"{behind['prompt']}\n\n{behind['working']}"
        parts = {"prompt": variant["prompt"], "model": self._model(name, variant)}
        return {part: markdown(text) for part, text in (parts | {"numbers": numbers}).items()}

    def _model(self, name: str, variant: Variant) -> str:
        if self.is_level:
            return variant.get("working", "")
        model = self.rubrics.model_answer(name)
        is_prose = self.questions.by_exercise[name].is_written
        return model if is_prose or not model else f"````\n{model}\n````"

    def _answer(self, answer: Answer, paper: int, marker: str) -> dict[str, Any]:
        def hide(text: str) -> str:
            return self.hider.hide(text, answer.students)

        mark = answer.found
        text = hide(mark.answer)
        is_written = self.questions.by_exercise[answer.exercise].is_written
        prose = ADDITION.split(text)[0] if is_written else ""
        earlier = answer.earlier
        html = render(
            "marking/answer.html",
            mark=mark,
            why=for_staff(mark.cause) if mark.cause and mark.cause not in USUAL else "",
            prose=written(prose, {hide(name): data for name, data in mark.pasted.items()}),
            as_typed=text.removeprefix(prose),
            has_prose=bool(prose),
            earlier=earlier if earlier and (earlier.is_set or not answer.opinions) else None,
            hide=hide,
            written=written,
        )
        own = next((one for one in answer.opinions if one.marker == marker), None)
        rubric = self.rubrics[answer.exercise]
        return {
            "token": answer.token,
            "html": html,
            "count": len(answer.students),
            "paper": paper,
            "given": own and _row(own, rubric) | {"comment": hide(own.comment)},
            "read": answer.read.get(marker, ""),
        }


def _paper_of(answer: Answer) -> tuple[int, int | None]:
    return answer.found.variant or 0, answer.rests_on


def _row(opinion: Opinion, rubric: Rubric) -> dict[str, str]:
    """As the page itself would have saved it."""
    points = {line.key: line.points for line in rubric.lines}
    earned = {k: f"{points.get(k, 0):.4f}" if met else "no" for k, met in opinion.ticks.items()}
    return {
        "mark": f"{opinion.score:g}",
        "ticks": " ".join(f"{key}={value}" for key, value in earned.items()),
        "changed": opinion.changed,
        "flag": "yes" if opinion.is_flagged else "",
    }
