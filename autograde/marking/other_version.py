"""Failures that another release of pandas or numpy may explain.

What a notebook says of its versions is the student's word. It can hold a mark, and never give one.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from autograde.intake.repair.notebooks import Cell
from autograde.marking.libraries import Versions
from dtlesson.stamps import LIBRARIES, stamps_in

Release = tuple[int, int]
BOTH = "The notebook ran with {library} {theirs}, and was graded with {library} {ours}."
ONLY_OURS = "It was graded with {library} {ours}, and the notebook does not say which it ran with."
USES = "The code uses {what}, which {library} {verb} in {release}."
EXAMPLES = "The examples passed in the notebook, and fail where it was graded."
UNCHECKED = "The examples fail where it was graded, and the notebook has no saved check of them."
POSITIONS_WARNING = "treating keys as positions is deprecated"
_VERSION = re.compile(r"(\d{1,4})\.(\d{1,4})[\w.+]{0,20}")


@dataclass(frozen=True)
class Change:
    library: str
    release: Release
    pattern: str  # for what code raises on the wrong side of that release
    what: str = "{}"  # with the name that the pattern finds
    is_new: bool = False

    def works_in(self, version: str) -> bool | None:
        """None if the version is not known."""
        release = _release(version)
        return (release >= self.release) == self.is_new if release else None


def _in_module(library: str, release: Release, names: str, is_new: bool = False) -> Change:
    either = "|".join(names.split())
    error = (
        rf"module '{library}' has no attribute '({either})'"
        rf"|cannot import name '({either})' from '{library}'"
    )
    return Change(library, release, error, f"{library}.{{}}", is_new)


def _in_table(names: str) -> str:
    kinds = r"DataFrame|Series|\w*Index|\w+GroupBy"
    return rf"'(?:{kinds})' object has no attribute '({'|'.join(names.split())})'"


def _keyword(functions: str, names: str) -> str:
    return rf"\b(?:{functions})\(\) got an unexpected keyword argument '({names})'"


BY_POSITION = Change("pandas", (3, 0), r"^KeyError: -?\d+$", "a position as a Series' label")
CHANGES = [
    _in_module("pandas", (3, 0), "value_counts read_gbq"),
    Change("pandas", (3, 0), _in_table("applymap swapaxes ravel view bool first last grouper")),
    Change("pandas", (3, 0), _in_table("backfill pad is_numeric is_integer is_object _append")),
    Change("pandas", (3, 0), _keyword("fillna|replace", "method|limit|downcast")),
    Change("pandas", (3, 0), _keyword("groupby|rolling", "axis")),
    Change("pandas", (3, 0), _keyword("read_csv|read_table", "delim_whitespace|verbose")),
    Change("pandas", (3, 0), r"requires a Series, Index, ExtensionArray", "a list as an array"),
    Change("pandas", (3, 0), r"Invalid value .* for dtype '", "a value of another dtype"),
    Change("pandas", (3, 0), r"(?:destination|array) is read-only", "writing to a table's array"),
    Change("pandas", (3, 0), r"'\w*StringArray' object has no attr", "text as a numpy array"),
    _in_module("pandas", (3, 0), "col", is_new=True),
    Change("pandas", (2, 2), _in_table("case_when"), is_new=True),
    Change("pandas", (2, 1), r"'DataFrame' object has no attribute '(map)'", is_new=True),
    Change("pandas", (2, 0), _in_table("iteritems mad lookup")),
    Change("pandas", (2, 0), r"'(?:DataFrame|Series)' object has no attribute '(append)'"),
    _in_module("numpy", (2, 4), "in1d trapz"),
    Change("numpy", (2, 4), r"only 0-dimensional arrays can be", "an array of one as a number"),
    _in_module("numpy", (2, 0), "math product cumproduct alltrue sometrue NAN"),
    Change("numpy", (2, 0), r"`(np\.\w{1,20})` was removed in the NumPy 2\.0"),
    _in_module("numpy", (2, 0), "unique_counts unique_values concat", is_new=True),
    _in_module("numpy", (2, 0), "trapezoid pow vecdot", is_new=True),
]
# These raise no error of their own, so their patterns are for the code itself.
IDIOMS = [
    Change("pandas", (3, 0), r"(?s)\.groupby\(.*\.apply\(", "the grouping column in apply"),
    Change("pandas", (3, 0), r"""["']\]\[.*\] *[-+*/]?=(?!=)""", "chained assignment"),
    Change("pandas", (3, 0), r"\]\.\w+\(.*inplace *= *True", "chained assignment"),
]


class OtherVersion:
    """Compares the versions under which a notebook says that it ran with those that graded it."""

    def __init__(self, cells: list[Cell], ours: Versions) -> None:
        self.cells = cells
        self.ours = ours

    def explain(self, error: str) -> str:
        """Why another release may not raise this error. Empty if there is no reason to think so."""
        changes = [*CHANGES, BY_POSITION] if self._was_warned_of_positions else CHANGES
        for change in changes:
            if found := re.search(change.pattern, error):
                return self.about(change, next(filter(None, found.groups()), ""))
        return ""

    def about(self, change: Change, name: str = "") -> str:
        """Empty if the notebook and the grader are on the same side of the change."""
        library = change.library
        theirs = [v for v in self._theirs(library) if change.works_in(v)]
        if change.works_in(self.ours.get(library, "")) or self._theirs(library) and not theirs:
            return ""
        # Feedback quotes only the notebook, as an error may hold a hidden input.
        is_typed = any(name.removeprefix("np.") in cell.source for cell in self.cells)
        uses = USES.format(
            what=change.what.format(name) if is_typed else "a name",
            library=library,
            verb="added" if change.is_new else "removed",
            release="{}.{}".format(*change.release),
        )
        return f"{uses} {self._versions(library, theirs)}"

    def may_pass_elsewhere(self, exercise: str, code: str) -> str:
        """What to say if its examples fail here. Empty unless another release may pass them."""
        stamps = [stamp for cell in self.cells for stamp in stamps_in(cell.original)]
        verdicts = [stamp.get("passed") for stamp in stamps if stamp.get("exercise") == exercise]
        others = self._differences()
        if True in verdicts:
            return others and f"{EXAMPLES} {others}"
        if verdicts:
            return ""
        used = (change for change in IDIOMS if re.search(change.pattern, code))
        return next(map(self.about, used), "") or others and f"{UNCHECKED} {others}"

    def _differences(self) -> str:
        sentences = []
        for library in LIBRARIES:
            ours = _release(self.ours.get(library, ""))
            if others := [v for v in self._theirs(library) if _release(v) != ours]:
                sentences.append(self._versions(library, others))
        return " ".join(sentences)

    def _versions(self, library: str, theirs: list[str]) -> str:
        sentence = BOTH if theirs else ONLY_OURS
        ours = self.ours.get(library, "unknown")
        return sentence.format(library=library, theirs="".join(theirs[:1]), ours=ours)

    def _theirs(self, library: str) -> list[str]:
        """Several, if the notebook has run on more than one computer."""
        said = [s.get("libraries") for cell in self.cells for s in stamps_in(cell.original)]
        versions = [str(one.get(library)) for one in said if isinstance(one, dict)]
        return list(filter(_release, versions))

    @cached_property
    def _was_warned_of_positions(self) -> bool:
        return any(POSITIONS_WARNING in str(cell.original.get("outputs")) for cell in self.cells)


def _release(version: str) -> Release | None:
    found = _VERSION.fullmatch(version)
    return (int(found[1]), int(found[2])) if found else None
