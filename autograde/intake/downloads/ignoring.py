"""Unplaced files of which the instructor has said that they are no student's work."""

from collections.abc import Collection

from msgspec.structs import replace

from autograde.model.errors import CourseError
from autograde.model.wording import some
from autograde.records.downloads import Collect


def applied(new: Collect, senders: Collection[str], earlier: list[Collect]) -> Collect:
    """Without these senders' unplaced files, and without those that were ignored before.

    The decision is about those very files. One that has changed is listed again, and one that
    now matches a student is placed.
    """
    labels = {name: file.label or name for name, file in new.unplaced.items()}
    for sender in sorted(set(senders) - set(labels.values())):
        listed = some(sorted(set(map(repr, labels.values())))) or "nobody"
        raise CourseError(
            f"No unplaced file here is from {sender!r}, so nothing was changed. "
            f"The unplaced files are from: {listed}."
        )
    before = {(name, old.files.get(name)) for old in earlier for name in old.ignored}
    ignored = [
        name
        for name, label in labels.items()
        if label in senders or (name, new.files[name]) in before
    ]
    unplaced = {name: file for name, file in new.unplaced.items() if name not in ignored}
    return replace(new, unplaced=unplaced, ignored=ignored)
