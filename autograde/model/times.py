"""Dates and times as people and LMSs write them."""

import re
from datetime import datetime, tzinfo


def moment(text: str) -> datetime | None:
    """A date and time in any spelling with one meaning. A bare date lasts to its last minute."""
    from dateutil.parser import parse

    text += "" if re.search(r"(?i):|\d ?[ap]m", text) else " 23:59"
    year_first = re.match(r"\d{4}\D", text)  # dateutil would swap day and month even here
    try:
        one = parse(text, default=datetime(2000, 1, 1))
        other = parse(text, default=datetime(2004, 3, 3), dayfirst=not year_first)
    except (ValueError, OverflowError):
        return None
    return one if one == other else None


def local(time: datetime, clock: tzinfo) -> datetime:
    """Two such times subtract by the wall clock: a day stays a day when the clocks change."""
    return time.astimezone(clock) if time.tzinfo else time.replace(tzinfo=clock)
