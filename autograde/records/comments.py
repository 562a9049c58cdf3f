"""Markers' comments. One stays until it is replaced, and comes back with the mark it went with."""

from collections import Counter
from collections.abc import Collection, Iterable
from sqlite3 import Connection

from autograde.model.rubric import Opinion
from autograde.records.assignment import Item

ITS_ROW = "WHERE cell_id = ? AND notebook_id = ?"
OURS = "WHERE student = ? AND cell_id = ?"


class CommentBox:
    """Where one student's comment on one exercise is kept.

    That is the box of its answer's cell in formgrader, unless it has none or shares it.
    """

    def __init__(
        self, db: Connection, student: str, notebook: str, item: Item, items: Collection[Item]
    ) -> None:
        self.db = db
        self.whose = [student, item.cell_id]
        sharers = Counter(other.comment_cell_id for other in items)
        has_box = item.comment_cell_id and sharers[item.comment_cell_id] == 1
        self.box = [item.comment_cell_id, notebook] if has_box else None

    def read(self) -> str:
        if self.box:
            rows = self.db.execute(f"SELECT manual_comment FROM comment {ITS_ROW}", self.box)
        else:
            rows = self.db.execute(f"SELECT comment FROM dtcourse_comment {OURS}", self.whose)
        return next((comment for (comment,) in rows if comment), "")

    def write(self, comment: str) -> None:
        if self.box:
            change = f"UPDATE comment SET manual_comment = ? {ITS_ROW}"
            self.db.execute(change, [comment, *self.box])
        else:
            change = "INSERT OR REPLACE INTO dtcourse_comment VALUES (?, ?, ?)"
            self.db.execute(change, [*self.whose, comment])

    def keep(self, about: str, comment: str) -> None:
        change = "INSERT OR REPLACE INTO dtcourse_kept_comment VALUES (?, ?, ?, ?)"
        self.db.execute(change, [*self.whose, about, comment])

    def kept(self) -> dict[str, str]:
        """By what each was about."""
        query = f"SELECT about, comment FROM dtcourse_kept_comment {OURS}"
        return dict(map(tuple, self.db.execute(query, self.whose)))

    def follow(self, left: str | None, counting: str | None) -> None:
        """The mark about `left` has stopped counting, and the one about `counting` has begun."""
        now = self.read()
        if left:
            self.keep(left, now)
        kept = self.kept()
        is_safe = not now or now in kept.values()
        if counting in kept and is_safe:
            self.write(kept[counting])


def exchanged(comment: str, old: Iterable[Opinion], new: Iterable[Opinion]) -> str:
    """With the new opinions' comments in place of the old ones'. What others wrote stays."""
    leaving, coming = _said(old), _said(new)
    if comment == "\n\n".join(leaving):
        return "\n\n".join(coming)
    padded = f"\n\n{comment}\n\n"
    for text in (text for text in leaving if text not in coming):
        padded = padded.replace(f"\n\n{text}\n\n", "\n\n")
    added = [text for text in coming if text not in leaving and text not in comment]
    return "\n\n".join(filter(None, [padded.strip(), *added]))


def _said(opinions: Iterable[Opinion]) -> list[str]:
    return list(dict.fromkeys(opinion.comment for opinion in opinions if opinion.comment))
