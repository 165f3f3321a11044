"""Cells of text as numbers: with decimal points or commas, or as times on a clock."""

import re
import unicodedata

import numpy as np

from trainview.arrays import Array

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
GROUPED = re.compile(r"[-+−]?\d{1,3}(?:([,.'\s])\d{3})(?:\1\d{3})*(?!\1)[.,]\d+")  # as in 1,234.5 or 1.234,5
# The date before a time is passed over, so its spelling does not matter.
CLOCK = re.compile(r"[^:]*?(?:(\d+):)?(\d+):(\d\d)(?:[.,](\d+))? ?([AaPp][Mm])?", re.ASCII)
LONGEST_CLOCK = 50
ZEROS = str.maketrans("123456789", "0" * 9)
MISSING = {"", "na", "n/a", "#n/a", "nat", "null", "none", "-"}
LARGEST = 1e20  # above nanoseconds since 1970, and far below what overflows when squared


class BadCell(ValueError):
    def __init__(self, index: int, cell: str) -> None:
        self.index, self.cell = index, cell


def is_value(cell: str) -> bool:
    return bool(
        NUMBER.fullmatch(cell) or GROUPED.fullmatch(cell) or (len(cell) < LONGEST_CLOCK and CLOCK.match(cell))
    )


def values_of(cells: list[str]) -> Array:
    """Numbers, or seconds of the day. A missing value is NaN."""
    text = "\n".join(cells)
    if ":" in text and (seconds := _clocks(cells, text)) is not None:
        return seconds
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
    if ":" in cell and (seconds := _clocks([cell], cell)) is not None:
        return float(seconds[0])
    if grouped := GROUPED.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    cell = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", cell)
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise BadCell(index, cell) from None


def _clocks(cells: list[str], text: str) -> Array | None:
    """Seconds of the day, if all are times. Cells that differ only in their digits are read together."""
    layouts = text.translate(ZEROS).split("\n")
    kinds, seconds = set(layouts), np.empty(len(cells))
    clocks = {kind: CLOCK.match(kind) if len(kind) < LONGEST_CLOCK else None for kind in kinds}
    if len(layouts) != len(cells) or not all(clocks.values()):
        return None
    digits = np.array(cells).view(np.uint32).reshape(len(cells), -1).astype(int) - ord("0")
    for kind, clock in clocks.items():
        assert clock
        rows = slice(None) if len(kinds) == 1 else np.array([layout == kind for layout in layouts])
        hours, minutes, whole, fraction = (
            digits[rows, slice(*clock.span(part))] @ 10.0 ** np.arange(len(clock[part] or ""))[::-1]
            for part in (1, 2, 3, 4)
        )
        hours = hours % 12 + 12 * (clock[5].lower() == "pm") if clock[5] else hours
        seconds[rows] = 3600 * hours + 60 * minutes + whole + fraction / 10.0 ** len(clock[4] or "")
    return seconds
