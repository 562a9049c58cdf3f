"""Times as LMSs, forms and spreadsheets write them. One with two meanings is refused."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo

from dateutil import parser

# Hours from UTC. Those that several places use, such as CST and IST, are left to the course's zone.
ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "AEST": 10}
ZONES |= {"AEDT": 11, "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
IN_FIGURES = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
TIME_OF_DAY = re.compile(r"(?i)\d:\d\d|\d ?[ap]\.?m\b")
IN_DAYS = re.compile(r"[45]\d{4}[.,]\d{4,}")  # a spreadsheet's time, without its format
SPREADSHEETS_EPOCH = datetime(1899, 12, 30)
EXAMPLE = "Write it as 2026-03-04 21:07."


class Unclear(ValueError):
    """Its text follows the time that it is about."""


class Reader:
    """For one file, whose other dates may show whether the day or the month comes first."""

    def __init__(
        self, texts: list[str], day_first: bool | None, clock: tzinfo, near: datetime | None
    ) -> None:
        self.day_first = _order_in(texts) if day_first is None else day_first
        self.clock = clock
        self.near = near  # a date without a year is taken to be close to this

    def read(self, text: str) -> datetime:
        """Without a zone if the text has none."""
        text = " ".join(unicodedata.normalize("NFKC", text).split())
        if IN_DAYS.fullmatch(text):
            days = float(text.replace(",", "."))
            return SPREADSHEETS_EPOCH + timedelta(seconds=round(days * 24 * 60 * 60))
        if not TIME_OF_DAY.search(text):
            raise Unclear(f"has no time of day. {EXAMPLE}")
        text = IN_FIGURES.sub(self._year_first, text, count=1)
        # dateutil would read GMT+1 as POSIX does, as an hour behind.
        text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text)
        one = self._parsed(text, datetime(2000, 1, 1))
        other = self._parsed(text, datetime(2004, 3, 3))
        if (one.month, one.day) != (other.month, other.day):
            raise Unclear(f"has no whole date. {EXAMPLE}")
        if one.year != other.year:
            one = self._with_year(text, one)
        return self._with_zone(text, one)

    def _year_first(self, date: re.Match) -> str:
        first, _, second, year = date.groups()
        if self.day_first is None and int(first) != int(second):
            raise Unclear(
                "could have the day or the month first, and the file's other dates do not settle "
                "it. Add --day-first or --month-first."
            )
        month, day = (second, first) if self.day_first else (first, second)
        if int(month) > 12:
            order = "day" if self.day_first else "month"
            raise Unclear(f"is no date with the {order} first. {EXAMPLE}")
        century = "20" if len(year) == 2 else ""
        return f"{century}{year}-{month}-{day}"

    def _parsed(self, text: str, default: datetime) -> datetime:
        try:
            return parser.parse(text, default=default, tzinfos=_offset_only)
        except (ValueError, OverflowError):
            raise Unclear(f"is not a date and time in English or in figures. {EXAMPLE}") from None

    def _with_year(self, text: str, time: datetime) -> datetime:
        """Canvas leaves out the present year, as in `Mar 4 at 9:07pm`."""
        if not (self.near and re.search(r"(?i)[a-z]{3}\.? \d\d?\b(?!:)|\d [a-z]{3}", text)):
            raise Unclear(f"has no year. {EXAMPLE} Or name the month, and set the due date.")
        dates = []
        for year in range(self.near.year - 1, self.near.year + 2):
            with suppress(ValueError):  # 29 February
                dates.append(time.replace(year=year))
        near = self.near.date()
        return min(dates or [time], key=lambda date: abs(date.date() - near))

    def _with_zone(self, text: str, time: datetime) -> datetime:
        named = re.search(r"(?::\d\d(?:\.\d+)?|[AaPp]\.?[Mm]\.?) ?\(?([A-Z]{3,5}|[A-Z]T|Z)\b", text)
        if time.tzinfo or not named:
            return time
        for fold in (0, 1):
            if (on_our_clock := time.replace(tzinfo=self.clock, fold=fold)).tzname() == named[1]:
                return on_our_clock
        if named[1] not in ZONES:
            raise Unclear(
                f"is in the zone {named[1]}, which is not that of course.toml. Set `timezone` "
                "there, or write the offset, as in -06:00."
            )
        return time.replace(tzinfo=timezone(timedelta(hours=ZONES[named[1]])))


def _offset_only(name: str | None, seconds: int | None) -> tzinfo | None:
    """Left to itself, dateutil goes by this machine's zone, and drops a name it does not know."""
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _order_in(texts: list[str]) -> bool | None:
    """Whether the day comes first. None if no date shows it, or if they disagree."""
    dates = [date for text in texts if (date := IN_FIGURES.search(text))]
    shown = {True for date in dates if int(date[1]) > 12}
    shown |= {False for date in dates if int(date[3]) > 12}
    return shown.pop() if len(shown) == 1 else None
