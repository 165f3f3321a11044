"""A table's cells as numbers, however they are written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from trainview.arrays import Array
from trainview.formats.logs.clocks import is_clock, likeliest, read_clocks
from trainview.formats.logs.record import Column

GROUPED = r"\d{1,3}(?:[,.' ]\d{3})+(?!\d)"  # with thousands marks
DIGITS = rf"[-+]?(?:{GROUPED}|\d+|(?=[.,]\d))(?:[.,]\d*)?(?:[eE][-+]?\d+)?"
SUFFIX = r"[^\d\s.,;:|#+-][^\s.,;:|]{0,9}"  # a unit or a hemisphere
NUMBER = re.compile(rf"({DIGITS}) ?({SUFFIX})?")
LEADING_HEMISPHERE = re.compile(r"\A([NSEW]) ?(\d+[.,]\d+°?)\Z")
HEXADECIMAL = re.compile(r"0x[\dA-Fa-f]{1,16}")
DEGREES_MINUTES_SECONDS = re.compile(
    r"([NSEW-]?) ?(\d+)[°度] ?([\d.]+)['\u2032分] ?(?:([\d.]+)(?:\"|''|\u2032\u2032|秒))? ?([NSEW]?)"
)
ONE_MARK = re.compile(r"[-+]?\d*[.,]\d+")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # or a number with three decimals
HEMISPHERES = {"N": 1, "S": -1, "E": 1, "W": -1}
# What spreadsheets, C libraries and Arduino sketches write where there is no value.
BLANKS = "nan -nan nan(ind) -nan(ind) na n/a #n/a nat null none - -- --- ovf invalid"
SWITCHES = {"true": 1.0, "on": 1.0, "yes": 1.0, "false": 0.0, "off": 0.0, "no": 0.0}
WORDS = SWITCHES | dict.fromkeys(["", *BLANKS.split()], np.nan)
GEARS = {"n": 0.0, "p": 0.0, "r": -1.0}
MAX_VALUE = 1e20  # above nanoseconds since 1970, and far below what overflows when squared
MIN_SMOOTHNESS_ROWS = 10
CLEARLY_SMOOTHER = 0.5  # of the other reading's roughness


def tidy(cell: str) -> str:
    cell = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")
    cell = cell.strip().strip("*").removeprefix("'")
    return LEADING_HEMISPHERE.sub(r"\2\1", cell) if cell[:1] in HEMISPHERES else cell


@lru_cache(maxsize=20_000)
def is_value(cell: str) -> bool:
    cell = tidy(cell)
    return bool(NUMBER.fullmatch(cell) or DEGREES_MINUTES_SECONDS.fullmatch(cell)) or is_clock(cell)


def doubtful_marks(numbers: Sequence[str], separator: str) -> str:
    """The marks that always have three digits after them, and are not the usual decimal mark of such a table."""
    with_comma = [cell for cell in numbers if "," in cell]
    with_dot = [cell for cell in numbers if "." in cell]
    marks = ""
    if with_comma and (separator != ";" or with_dot) and all(map(THOUSANDS.fullmatch, with_comma)):
        marks += ","
    if with_dot and (separator == ";" or with_comma) and all(map(THOUSANDS.fullmatch, with_dot)):
        marks += "."
    return marks


class ColumnReader:
    """Takes a column's cells a block at a time. What needs the whole column is settled at the end."""

    def __init__(self, doubtful_marks: str, is_gear: bool = False, has_thousands: bool = False) -> None:
        """`doubtful_marks` may part thousands in this table, or may be its decimal mark. `has_thousands` settles it."""
        self._has_thousands = has_thousands
        self._words = WORDS | GEARS if is_gear else WORDS
        self._doubtful_marks = doubtful_marks
        self._blocks: list[Array] = []
        """Each is (N,); or (K, N), where there are several ways to read it."""
        self._units: Counter[str] = Counter()
        self._first_bad = self._first_doubtful = ""

    def add_numbers(self, values: Array) -> None:
        self._blocks.append(values)

    def add_cells(self, cells: Sequence[str]) -> None:
        if not self._doubtful_marks:
            with suppress(ValueError):  # most are plain numbers
                return self.add_numbers(np.array([cell.replace(",", ".") or "nan" for cell in cells], float))
        cells = list(map(tidy, cells))
        first = next((cell for cell in cells if cell.lower() not in WORDS), "")
        if is_clock(first):
            readings, unit = read_clocks(cells)
            self._units[unit] += 1
        else:
            distinct = {cell: self._read(cell) for cell in dict.fromkeys(cells)}
            readings = np.array([distinct[cell] for cell in cells]).T
        if not self._first_bad:
            unread = (cells[row] for row in np.flatnonzero(np.isnan(readings[0])))
            self._first_bad = next((cell for cell in unread if cell.lower() not in WORDS), "")
        return self._blocks.append(readings)

    def column(self, name: str, unit: str) -> Column:
        ways = max(len(block) if block.ndim > 1 else 1 for block in self._blocks)
        readings = np.hstack([_for_each_way(block, ways) for block in self._blocks])
        self._blocks.clear()
        fault = self._fault(name, readings[0])
        unit = next(iter(self._units), unit)
        if unit == "date":
            return Column(name, likeliest(readings), unit, fault=fault)
        if not self._first_doubtful:
            return Column(name, readings[0].copy() if ways > 1 else readings[0], unit, fault=fault)
        decimal, thousands = readings[:2]
        if self._has_thousands:
            return Column(name, thousands, unit, fault=fault)
        if not (decimal == thousands).any():
            return Column(name, decimal, unit, fault=fault, may_be_thousands=True)
        smoother = _clearly_smoother(decimal, thousands)
        if smoother is None:
            doubt = f"{self._first_doubtful!r} may have a decimal or a thousands mark. Save it with no thousands marks."
            return Column(name, decimal, unit, fault=fault or doubt)
        return Column(name, smoother, unit, fault=fault)

    def _read(self, cell: str) -> tuple[float, float]:
        """The cell's value; and its value if a doubtful mark in it parts thousands."""
        if cell.lower() in self._words:
            return (self._words[cell.lower()],) * 2
        if HEXADECIMAL.fullmatch(cell):
            return (float(int(cell, 16)),) * 2
        if cell in HEMISPHERES:
            self._units["N/S" if cell in "NS" else "E/W"] += 1
            return (HEMISPHERES[cell],) * 2
        if angle := DEGREES_MINUTES_SECONDS.fullmatch(cell):
            return (_degrees(angle),) * 2
        number = NUMBER.fullmatch(cell)
        if not number:
            return np.nan, np.nan
        digits, suffix = number.groups("")
        value = _plain(digits) * HEMISPHERES.get(suffix[-1:] if suffix[:-1] in ("", "°") else "", 1)
        if suffix.lstrip("°") not in ("", *HEMISPHERES):
            self._units[suffix] += 1
        if THOUSANDS.fullmatch(digits) and digits[-4] in self._doubtful_marks:
            self._first_doubtful = self._first_doubtful or cell
            return value, round(1000 * value)
        return value, value

    def _fault(self, name: str, values: Array) -> str:
        where = f"the column {name!r:.40}" if name else "a column"
        if self._first_bad:
            return f"{where} has {self._first_bad!r:.40} for a number. Mend or delete that row."
        if len(self._units) > 1:
            return f"{where} mixes the units {' and '.join(list(self._units)[:2])}. Use one."
        if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) > MAX_VALUE:
            return f"{where} has a number that is infinite or too large. Mend or delete that row."
        return ""


def _for_each_way(block: Array, ways: int) -> Array:
    return block[None] if ways == block.ndim == 1 else np.resize(block, (ways, block.shape[-1]))


def _plain(digits: str) -> float:
    """The last mark is the decimal one, unless it comes more than once: 1.234,5 and 1,234,567."""
    marks = re.findall("[.,]", digits)
    decimal_mark = marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
    kept = "".join(letter for letter in digits if letter not in ",.' " or letter == decimal_mark)
    return float(kept.replace(",", "."))


def _degrees(angle: re.Match[str]) -> float:
    before, degrees, minutes, seconds, after = angle.groups("0")
    try:
        value = float(degrees) + float(minutes) / 60 + float(seconds) / 3600
    except ValueError:
        return np.nan
    return -value if {before, after} & {"S", "W", "-"} else value


def _clearly_smoother(one: Array, other: Array) -> Array | None:
    """Where 999 is followed by 1.002, the wrong reading leaps. Roughness is the largest step over the range."""
    known = np.isfinite(one)
    if known.sum() < MIN_SMOOTHNESS_ROWS:
        return None
    first, second = (
        np.abs(np.diff(values[known])).max() / (np.ptp(values[known]) or 1) for values in (one, other)
    )
    if min(first, second) > CLEARLY_SMOOTHER * max(first, second):
        return None
    return one if first < second else other
