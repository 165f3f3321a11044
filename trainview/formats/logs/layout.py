"""The layout of a table, from its first lines: the separator, the header, the units and the first row."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median_high
from typing import TYPE_CHECKING

from trainview.errors import InputError
from trainview.formats.logs import units
from trainview.formats.logs.cells import ONE_MARK, doubtful_marks, is_value, tidy
from trainview.formats.logs.clocks import DATE
from trainview.formats.logs.names import role_of, split_heading

if TYPE_CHECKING:
    from _csv import Reader

# Each separator's weight. A comma or a space may also stand inside a cell, so the others count for more.
SEPARATORS = {";": 2, "\t": 2, "|": 2, ",": 1, " ": 1}
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//)")  # a spreadsheet's errors start with # too
SAMPLE_ROWS = 30  # the last of the first lines, which show what a row looks like
Row = list[str]


@dataclass(frozen=True)
class Layout:
    """How a table is written."""

    separator: str
    headings: Row
    """Each column's, or empty where there is no header."""
    units: Row
    """From the row below the header, where there is one."""
    top: list[Row]
    """A row for each line above the first values. Loggers put their settings there."""
    first_row: Row
    doubtful_marks: str
    has_both_marks: bool = False
    """Some numbers have a comma, and some a point."""


def parse_rows(lines: Iterable[str], separator: str) -> "Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").replace("\u3000", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def parse_line(line: str, separator: str) -> Row:
    """One line alone, so that a stray quotation mark in a title cannot swallow the rest."""
    return next(parse_rows([line.rstrip("\r\n")], separator), [])


def is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def is_other_header(row: Row, layout: Layout) -> bool:
    """Whether a row among the values starts another table. A logger that restarts only repeats its own header."""
    if is_comment(row) or any(map(is_value, row)) or _count_known(row) < 2:
        return False
    keys = [[units.spelling_key(cell) for cell in cells if cell.strip()] for cells in (row, *layout.top)]
    return keys[0] not in keys[1:]


def find_layout(lines: Sequence[str]) -> Layout:
    sample = [line for line in lines if re.search(r"\d", line) and not COMMENT.match(line)][-SAMPLE_ROWS:]
    separator = max(SEPARATORS, key=lambda separator: SEPARATORS[separator] * _fit(sample, separator))
    separator = " " if separator == "\t" and _is_aligned_with_tabs(lines) else separator
    rows = [parse_line(line, separator) for line in lines]
    counts = [0 if is_comment(row) else sum(map(is_value, row)) for row in rows]
    data = [index for index, count in enumerate(counts) if count >= 2]
    if not data:
        raise InputError("it has no rows of numbers. A table needs two numbers or more on each row.")
    width = median_high(
        max(number for number, cell in enumerate(rows[index], 1) if cell.strip()) for index in data
    )
    worded = [_headings(row, separator) for row in rows[: data[-1]]]
    if separator == " " and DATE.search(rows[data[-1]][0]):  # the space also parts a date from its time
        worded = [["date", *row] if len(row) == width - 1 else row for row in worded]
    header = _find_header(worded, data[0], width, separator)
    if header is None:
        usual_words = median_high(_count_words(rows[index]) for index in data)
        first = next(index for index in data if _count_words(rows[index]) <= usual_words)
        headings = unit_row = [""] * width
    else:
        first = next(index for index in range(header + 1, len(rows)) if counts[index])
        headings = worded[header]
        unit_row = _find_units(worded[header + 1 : first], len(headings))
    numbers = [cell for row in rows[first:] for cell in map(tidy, row) if ONE_MARK.fullmatch(cell)]
    marks = doubtful_marks(numbers, separator)
    has_both_marks = set(".,") <= set("".join(numbers))
    return Layout(separator, headings, unit_row, rows[:first], rows[first], marks, has_both_marks)


def _fit(lines: Sequence[str], separator: str) -> float:
    """How well a separator parts the lines into values."""
    rows = [parse_line(line, separator) for line in lines]
    counts = [(sum(map(is_value, row)), _count_words(row)) for row in rows]
    return sum(values / (values + words) for values, words in counts if values >= 2)


def _is_aligned_with_tabs(lines: Sequence[str]) -> bool:
    """Two tabs together are no empty cell if every line, the header too, has as many full ones."""
    tabbed = [line.strip() for line in lines if "\t" in line.strip()]
    text = "".join(tabbed)
    return "\t\t" in text and " " not in text and len({len(line.split()) for line in tabbed}) == 1


def _headings(row: Row, separator: str) -> Row:
    """Without a comment's mark. Between spaces, a unit in brackets stays with its name."""
    cells = [cell.strip() for cell in [row[0].lstrip("#%/ "), *row[1:]]] if row else []
    return re.findall(r"[^\t]+", re.sub(r"\t(?=[(\[])", " ", "\t".join(cells))) if separator == " " else cells


def _find_header(rows: Sequence[Row], first_data: int, width: int, separator: str) -> int | None:
    """The row of words with most known names. With none, it is the last above the values that is not units."""
    wordy = [
        index
        for index, row in enumerate(rows)
        if len(row) >= width and _count_words(row) >= max(2, 4 * sum(map(is_value, row)))
    ]
    best = max(wordy, key=lambda index: _count_known(rows[index]), default=None)
    if best is not None and _count_known(rows[best]) >= 2:
        return best
    if separator == " " and width == 2:  # any two words of a title look like names
        return None
    above = [index for index in reversed(wordy) if index < first_data]
    return min(above, key=lambda index: 2 * _count_units(rows[index]) > width, default=None)


def _find_units(between: Sequence[Row], width: int) -> Row:
    """Between the header and the values may stand comments, more names, and a row of units."""
    candidates = [
        row for row in between if _count_units(row) or (len(row) == width and not _count_known(row))
    ]
    row = max(candidates, key=_count_units, default=[])
    cells = [cell.strip("()[] -") for cell in row] + [""] * width
    return ["" if units.spelling_key(cell) in units.QUALIFIERS else cell for cell in cells[:width]]


def _count_words(row: Row) -> int:
    return sum(bool(cell.strip()) and not is_value(cell) for cell in row)


def _count_known(row: Row) -> int:
    return sum(bool(role_of(split_heading(cell)[0])) for cell in row)


def _count_units(row: Row) -> int:
    return sum(units.spelling_key(cell) in units.KNOWN for cell in row)
