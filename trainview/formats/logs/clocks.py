"""Cells that hold dates, times of day or durations, as seconds."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from trainview.arrays import Array
from trainview.formats.logs.units import DAY_S

DURATION = re.compile(r"-?(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d\d?(?:[.,]\d+)?)")
DATE = re.compile(r"\d[-/.年]\d\d?[-/.月]\d|\d[- ][A-Za-z]{3,9}[-, ]+\d|[A-Za-z]{3}\.? \d\d?,? \d|\d{8}T\d")
TIME_OF_DAY = re.compile(r"\d[:時]\d\d?")
# What comes before a time's seconds, the seconds, and what follows them.
AROUND_SECONDS = re.compile(r"(.*?\d:\d\d?|.*\d{8}T\d{4}):?(\d\d?(?:[.,]\d+)?)(.*)")
JAPANESE = str.maketrans({"年": "/", "月": "/", "日": " ", "時": ":", "分": ":", "秒": ""})
JAPANESE_HALF_DAY = re.compile(r"(午前|午後) ?([\d:.]+)")
# Spellings that the date library does not know, and what each becomes.
RESPELLINGS = {
    re.compile(r"(\d:\d\d:\d\d):(\d{3})$"): r"\1.\2",  # as Android apps write milliseconds
    re.compile(r"^([-/.\d]+)[ _T](\d\d)[-.](\d\d)[-.](\d\d)"): r"\1 \2:\3:\4",  # as in file names
}
WEEKDAY = re.compile(r"\(.\)")
MAX_LENGTH = 60
EPOCH = datetime(1970, 1, 1)
DATE_ORDERS = ((False, False), (True, False), (False, True))  # whether the day, and the year, come first


def is_clock(cell: str) -> bool:
    return len(cell) < MAX_LENGTH and bool(TIME_OF_DAY.search(cell) or DATE.search(cell))


def read_clocks(cells: Sequence[str]) -> tuple[Array, str]:
    """Seconds under each of `DATE_ORDERS`, (3, N), and their unit. A cell that is no time gives NaN.

    The date library reads each distinct minute once, and the seconds are added to it.
    """
    first = next(filter(is_clock, cells), "")
    for spelling, usual in RESPELLINGS.items():
        if spelling.search(first):
            first = spelling.sub(usual, first)
            cells = [spelling.sub(usual, cell) for cell in cells]
    if duration := DURATION.fullmatch(first):
        seconds = np.array([_duration(cell) for cell in cells])
        is_doubtful = duration[2] is None and duration[4].isdecimal()
        return np.tile(seconds, (len(DATE_ORDERS), 1)), "m:ss" if is_doubtful else "clock"
    if not first.isascii():
        cells = [_in_english(cell) for cell in cells]
    minutes, seconds_of_minute = zip(*map(_split_seconds, cells))
    numbers = {minute: number for number, minute in enumerate(set(minutes))}
    starts = np.array([_start_of(minute) for minute in numbers]).T
    unit = "date" if DATE.search(first) else "clock"
    return starts[:, [numbers[minute] for minute in minutes]] + seconds_of_minute, unit


def likeliest(readings: Array) -> Array:
    """Of the orders that a date may have, the one in which the log jumps least: 01/02 to 02/02 is a day."""
    jumps = [np.abs(np.diff(reading[np.isfinite(reading)])).sum() for reading in readings]
    return readings[np.lexsort([jumps, np.isnan(readings).sum(axis=1)])[0]]


def read_times(cells: Sequence[str]) -> Array:
    """Seconds since 1970, for a format whose times are known to be dates."""
    return likeliest(read_clocks(cells)[0])


def _duration(cell: str) -> float:
    found = DURATION.fullmatch(cell)
    if not found:
        return np.nan
    days, hours, minutes, seconds = found.groups("0")
    total = float(days) * DAY_S + float(hours) * 3600 + float(minutes) * 60 + float(seconds.replace(",", "."))
    return -total if cell[0] == "-" else total


def _in_english(cell: str) -> str:
    cell = WEEKDAY.sub(" ", cell).translate(JAPANESE).rstrip(":")
    return JAPANESE_HALF_DAY.sub(lambda found: f"{found[2]} {'AM' if found[1] == '午前' else 'PM'}", cell)


def _split_seconds(cell: str) -> tuple[str, float]:
    found = AROUND_SECONDS.fullmatch(cell) if cell.count(":") != 1 and len(cell) < MAX_LENGTH else None
    if not found:
        return cell, 0
    return found[1] + found[3], float(found[2].replace(",", "."))


@lru_cache(maxsize=64)
def _start_of(minute: str) -> tuple[float, ...]:
    """Seconds since 1970 under each of `DATE_ORDERS`. With no date it is the first day, and with no zone UTC."""
    from dateutil import parser

    if not is_clock(minute):
        return (np.nan,) * len(DATE_ORDERS)
    has_one_order = not DATE.search(minute) or re.match(r"\d{4}", minute)
    starts = []
    for day_first, year_first in DATE_ORDERS[: 1 if has_one_order else None]:
        try:
            moment = parser.parse(
                minute,
                default=EPOCH,
                dayfirst=day_first,
                yearfirst=year_first,
                tzinfos=lambda _, offset: offset,
            )
            starts.append(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, OverflowError):
            starts.append(np.nan)
    return tuple(starts * (len(DATE_ORDERS) // len(starts)))
