"""Dates as people type them and spreadsheets save them. What can be read in two ways is never read in one."""

import functools
import re
from datetime import datetime, timedelta, timezone, tzinfo

_SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?")  # a cell that has lost its date format holds days
_SERIAL_ZERO = datetime(1899, 12, 30)
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_DOTTED = re.compile(r"(?<!\d)\d\d?\. ?\d\d?\. ?\d\d")  # nobody puts the month first in these
_NAMED_OFFSET = re.compile(r"\(?(?:UTC|GMT) ?([+-][\d:]+)\)?")  # dateutil would turn its sign round, as POSIX does
_LONGEST = 100
_FARTHEST = timedelta(days=366)
EXAMPLE = "2027-02-15 23:59"


class NoDate(ValueError):
    """Its text completes a sentence that starts with the date."""


@functools.lru_cache(maxsize=50_000)
def readings(text: str, near: datetime | None, zone: tzinfo, clock: tuple[int, int, int]) -> tuple[datetime, ...]:
    """The one time that the text can mean, or two: with the month first, and with the day first.

    `zone` and `clock` stand in for what it leaves out. `near` gives a missing year, and shows up a mistyped one.
    """
    if _SERIAL.fullmatch(text):
        moment = _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
        text = str(moment.date() if text.isdigit() else moment)
    orders = [False] if _YEAR_FIRST.match(text) else [True] if _DOTTED.search(text) else [False, True]
    found = tuple(dict.fromkeys(_read(text, day_first, near, zone, clock) for day_first in orders))
    if near and all(abs(each - near) > _FARTHEST for each in found):
        raise NoDate(f"reads as {in_words(found[0])}, over a year from the deadline. Write it like {EXAMPLE}.")
    return found


def shows_day_first(text: str) -> bool | None:
    """The order in a date such as 13/02/2027, which has only one reading."""
    if match := re.match(r"(\d\d?)[/-](\d\d?)[/-]\d\d", text):
        first, second = (int(part) > 12 for part in match.groups())
        return first if first != second else None
    return None


def in_words(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y, %H:%M}" + f":{moment:%S}" * (moment.second not in (0, 59))


def _read(text: str, day_first: bool, near: datetime | None, zone: tzinfo, clock: tuple[int, int, int]) -> datetime:
    from dateutil import parser  # only a roster needs it, and every command loads this module

    # A part that the text leaves out comes from the default, and so differs between two defaults.
    defaults = datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1)
    text = _NAMED_OFFSET.sub(r" \1", text)
    try:
        if len(text) > _LONGEST:
            raise ValueError
        one, other = (parser.parse(text, default=each, dayfirst=day_first, tzinfos=_zone) for each in defaults)
        if (one.month, one.day) != (other.month, other.day) or (one.year != other.year and not near):
            raise ValueError
        moment = one.replace(tzinfo=one.tzinfo or zone)
        if one.hour != other.hour:
            moment = moment.replace(hour=clock[0], minute=clock[1], second=clock[2])
        if near and one.year != other.year:
            year = near.year + round((near.month - moment.month) / 12)
            moment = moment.replace(year=year)
    except NoDate:
        raise
    except (ValueError, ArithmeticError):
        raise NoDate(f"is not a date. Write it like {EXAMPLE}.") from None
    return moment


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is None and name:
        raise NoDate(f"names the zone {name}, and such names are not unique. Write its offset, as in {EXAMPLE}-05:00.")
    return None if offset is None else timezone(timedelta(seconds=offset))
