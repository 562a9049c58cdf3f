"""From the rows that pages saved about one answer to each marker's opinion of it."""

from collections.abc import Collection
from dataclasses import replace

from autograde.marking.by_hand.page_rows import FromPage
from autograde.marking.by_hand.typed import Typed, differently
from autograde.model.marks import Mark
from autograde.model.names import Cause
from autograde.model.rubric import Opinion, Rubric, is_same_score


def newest(rows: list[Typed], rubric: Rubric) -> dict[str, tuple[Typed, Opinion | None]]:
    """By marker: their last word, in whichever file it is. None if they left it unmarked."""
    found: dict[str, tuple[Typed, Opinion | None]] = {}
    pages = [(row.page, row) for row in rows if row.page]
    for page, row in sorted(pages, key=lambda pair: pair[0].changed, reverse=True):
        opinion = _opinion(row, page, rubric)
        first, theirs = found.setdefault(page.marker, (row, opinion))
        if first.page and first.page.changed == page.changed and opinion != theirs:
            found[page.marker] = (first, _both(first, theirs, row, opinion))
    return found


def _both(row: Typed, one: Opinion | None, other_row: Typed, other: Opinion | None) -> Opinion:
    """A file and a copy of it that was edited."""
    if not (one and other and is_same_score(one.score, other.score)):
        raise differently(row, other_row)
    comments = sorted({one.comment, other.comment} - {""})
    return replace(one, comment="\n\n".join(comments))


def _opinion(row: Typed, page: FromPage, rubric: Rubric) -> Opinion | None:
    if not row.mark:
        return None
    ticks = {key: earned is not None for key, earned in page.ticks.items()}
    if not is_same_score(row.score(), sum(filter(None, page.ticks.values()))):
        ticks = {}  # the mark was changed in a spreadsheet, so they no longer explain it
    opinion = Opinion(
        page.marker, row.score(rubric.points), ticks, row.comment, page.changed, page.is_flagged
    )
    return next(iter(rubric.rescored([opinion])), opinion)


def outdated(saved: Mark | None, rubric: Rubric, team: Collection[str]) -> list[str]:
    """Former markers whose ticks leave a line undecided. Nobody is left to decide it."""
    if saved is None or saved.cause != Cause.RUBRIC_CHANGED:
        return []
    undecided = (one.marker for one in saved.opinions if not rubric.rescored([one]))
    return [marker for marker in undecided if marker not in team]
