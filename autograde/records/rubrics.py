"""Each exercise's rubric: from the bank, or from the model answer of a plain assignment."""

import re
from dataclasses import replace
from functools import cached_property

from autograde.course import Course
from autograde.model.rubric import Rubric
from autograde.records import bank, notebook_file, rewordings
from autograde.records.assignment import Item

# In a code cell, each of these lines is a comment.
HEADING = re.compile(r"^[#* \t]*Rubric[:* \t]*\n", re.IGNORECASE | re.MULTILINE)
LINE = re.compile(r"[# \t]*[-*][ \t]+(\d+(?:[.,]\d+)?)(?: ?(?:points?|pts?))?:[ \t]*(\S.*)")
NBGRADERS_OWN = re.compile(r"^.*\b(BEGIN|END) (SOLUTION|MARK SCHEME)\b.*\n?", re.MULTILINE)


class Rubrics:
    """`rubrics[exercise]` may have no lines. Nothing is read until one is asked for."""

    def __init__(self, course: Course, level: str, items: dict[str, Item]) -> None:
        self.course = course
        self.level = level
        self.items = items

    def __getitem__(self, exercise: str) -> Rubric:
        return self._all[exercise]

    def model_answer(self, exercise: str) -> str:
        """Of a plain assignment, without its rubric."""
        return _parted(self._sources.get(exercise, ""))[0]

    @cached_property
    def _all(self) -> dict[str, Rubric]:
        if entries := bank.entries(self.course, self.level):
            firsts = {n: e["variants"][0] for n, e in entries.items() if e["variants"]}
            shares = {name: variant.get("rubric", []) for name, variant in firsts.items()}
        else:
            shares = {name: _parted(text)[1] for name, text in self._sources.items()}
        rubrics = {n: Rubric.of_shares(i.points, shares.get(n, [])) for n, i in self.items.items()}
        reworded = rewordings.load(self.course, self.level)
        return {n: replace(rubric, reworded=reworded.get(n, {})) for n, rubric in rubrics.items()}

    @cached_property
    def _sources(self) -> dict[str, str]:
        texts = {}
        for notebook in {item.notebook for item in self.items.values()}:
            path = self.course.folder("source", self.level, f"{notebook}.ipynb")
            for cell in notebook_file.cells_in(path) or []:
                texts[notebook, cell.labels.grade_id] = cell.text
        return {name: texts.get((i.notebook, i.cell), "") for name, i in self.items.items()}


def _parted(source: str) -> tuple[str, list[list]]:
    """The model answer, and the share and words of each line under the heading."""
    model, *below = HEADING.split(NBGRADERS_OWN.sub("", source), maxsplit=1)
    shares: list[list] = []
    rest: list[str] = []
    for text in "".join(below).splitlines():
        if line := LINE.fullmatch(text):
            shares.append([float(line[1].replace(",", ".")), line[2].strip()])
        elif shares and not rest and (more := re.fullmatch(r"#? {2,}(\w.*)", text)):
            shares[-1][1] += f" {more[1].strip()}"
        elif rest or text.strip("# \t"):
            rest.append(text)
    return (model + "\n".join(rest)).strip(), shares
