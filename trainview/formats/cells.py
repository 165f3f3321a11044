"""Cells of text as numbers: with decimal points or commas, or as times on a clock."""

import re
import unicodedata

import numpy as np

from trainview.arrays import Array

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
GROUPED = re.compile(r"[-+−]?\d{1,3}(?:([,.'\s])\d{3})(?:\1\d{3})*(?!\1)[.,]\d+")  # as in 1,234.5 or 1.234,5
# The date before a time is passed over, so its spelling does not matter.
CLOCK = re.compile(r"^[^:\n]*?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?) ?([AaPp][Mm])?[^\n]*$", re.MULTILINE)
MISSING = {"", "na", "n/a", "#n/a", "nat", "null", "none", "-"}
LARGEST = 1e20  # above nanoseconds since 1970, and far below what overflows when squared


class BadCell(ValueError):
    def __init__(self, index: int, cell: str) -> None:
        self.index, self.cell = index, cell


def is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or GROUPED.fullmatch(cell) or (len(cell) < 40 and CLOCK.match(cell)))


def values_of(cells: list[str]) -> Array:
    """Numbers, or seconds of the day. A missing value is NaN."""
    text = "\n".join(cells)
    if ":" in text and len(clocks := CLOCK.findall(text)) == len(cells):
        return _seconds(clocks)
    try:
        values = np.array(cells if "." in text else text.replace(",", ".").split("\n"), float)
    except ValueError:
        values = np.array([_value(index, cell) for index, cell in enumerate(cells)])
    for index in np.flatnonzero(np.abs(values) > LARGEST)[:1]:
        raise BadCell(index, cells[index].strip())
    return values


def _value(index: int, cell: str) -> float:
    cell = unicodedata.normalize("NFKC", cell).strip(" '\x1a").replace("−", "-")
    if cell.lower() in MISSING:
        return np.nan
    if clock := CLOCK.match(cell):
        return float(_seconds([clock.groups("")])[0])
    if grouped := GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    cell = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", cell)
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise BadCell(index, cell) from None


def _seconds(clocks: list[tuple[str, ...]]) -> Array:
    *parts, half = zip(*clocks)
    hours, minutes, seconds = (
        np.array(("0" + " 0".join(part)).replace(",", ".").split(), float) for part in parts
    )
    if any(half):
        hours = hours % 12 + 12 * (np.char.lower(half) == "pm")
    return 3600 * hours + 60 * minutes + seconds
