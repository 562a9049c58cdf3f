"""How two results of one student differ, in words."""

from autograde.model.marks import Mark, Result


def between(old: Result, new: Result) -> str:
    """Empty if no exercise's mark differs."""
    changes = []
    for name in new.marks | old.marks:
        was = _shown(old.marks.get(name))
        now = _shown(new.marks.get(name))
        if was != now:
            changes.append(f"{name} {was} → {now}")
    return "; ".join(changes)


def points(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"


def _shown(mark: Mark | None) -> str:
    if mark and mark.pending:
        return "pending"
    return points(mark.score if mark else None)
