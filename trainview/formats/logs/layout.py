"""The layout of a table, from its first lines: the separator, the header, the units and the first row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from trainview.errors import InputError
from trainview.formats.logs import units
from trainview.formats.logs.cells import THOUSANDS, is_value, tidy
from trainview.formats.logs.names import meaning_of, split_heading

SEPARATORS = ";\t|, "  # a comma may also be a decimal mark, so it comes after those that can only part cells
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//)")  # a spreadsheet's errors start with # too
SAMPLE_ROWS = 30  # the last of the first lines, which show what a row looks like
Row = list[str]


@dataclass(frozen=True)
class Layout:
    """How a table is written."""

    separator: str
    headings: list[str]
    """Each column's, or empty where there is no header."""
    units: list[str]
    """From the row below the header, where there is one."""
    top: list[Row]
    """The rows above the first row of values. Loggers put their settings there."""
    lines_above: int
    first_row: Row
    doubtful_marks: str
    """Marks that may part thousands in this table, or may be its decimal mark."""


def parse_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").replace("\u3000", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def find_layout(lines: Sequence[str]) -> Layout:
    filled = [line for line in lines if re.search(r"\d", line) and not COMMENT.match(line)]
    separator = max(SEPARATORS, key=lambda separator: _fit(filled[-SAMPLE_ROWS:], separator))
    # Each line is parsed alone, so that a stray quotation mark in a title cannot swallow the rest.
    rows = [next(parse_rows([line.rstrip("\r\n")], separator), []) for line in lines]
    data = [index for index, row in enumerate(rows) if _count_values(row) >= 2 and not is_comment(row)]
    if not data:
        raise InputError("it has no rows of numbers. A table needs two numbers or more on each row.")
    sample = [rows[index] for index in data[-SAMPLE_ROWS:]]
    width = round(median(max(number for number, cell in enumerate(row, 1) if cell.strip()) for row in sample))
    header = _find_header(rows, data, width, separator)
    if header is None:
        first = next(index for index in data if _is_like(rows[index], sample[len(sample) // 2], separator))
        headings = unit_row = [""] * width
    else:
        first = next(index for index in range(header + 1, len(rows)) if _starts_data(rows[index]))
        headings = _headings(rows[header], separator)
        unit_row = _find_units([_headings(row, separator) for row in rows[header + 1 : first]], len(headings))
    marks = _doubtful_marks([rows[index] for index in data if index >= first], separator)
    return Layout(separator, headings, unit_row, rows[:first], first, rows[first], marks)


def _count_values(row: Row) -> int:
    return sum(map(is_value, row))


def _fit(lines: Sequence[str], separator: str) -> float:
    """How well a separator parts the lines into values."""
    rows = ([cell for cell in next(parse_rows([line], separator), []) if cell.strip()] for line in lines)
    counts = [(_count_values(row), len(row)) for row in rows]
    return sum(values / cells for values, cells in counts if values >= 2)


def _headings(row: Row, separator: str) -> Row:
    """Without a comment's mark. Between spaces, a unit in brackets stays with its name."""
    cells = [cell.strip() for cell in [row[0].lstrip("#%/ \ufeff"), *row[1:]]] if row else []
    return re.findall(r"[^\t]+", re.sub(r"\t(?=[(\[])", " ", "\t".join(cells))) if separator == " " else cells


def _count_known(headings: Row) -> int:
    return sum(meaning_of(split_heading(heading)[0]) is not None for heading in headings)


def _count_units(headings: Row) -> int:
    return sum(units.spelling_key(heading) in units.KNOWN for heading in headings)


def _find_header(rows: Sequence[Row], data: Sequence[int], width: int, separator: str) -> int | None:
    """The row of words with most known names. With none, it is the last one above the values that is not units."""
    wordy = {}
    for index, row in enumerate(rows[: data[-1]]):
        headings = _headings(row, separator)
        filled = sum(map(bool, headings))
        if len(headings) >= width and filled >= 2 and 4 * _count_values(headings) < filled:
            wordy[index] = headings
    best = max(wordy, key=lambda index: _count_known(wordy[index]), default=None)
    if best is not None and _count_known(wordy[best]) >= 2:
        return best
    above = [index for index in wordy if index < data[0] and 2 * _count_units(wordy[index]) <= width]
    # Between spaces, any two words of a title look like names.
    is_title = separator == " " and width == 2
    return above[-1] if above and not is_title else None


def _starts_data(row: Row) -> bool:
    return not is_comment(row) and _count_values(row) > 0 and 2 * _count_values(row) >= _count_words(row) / 4


def _count_words(row: Row) -> int:
    return sum(bool(cell.strip()) and not is_value(cell) for cell in row)


def _is_like(row: Row, usual: Row, separator: str) -> bool:
    """Whether a row has words only where the usual row has, so that it is no title."""
    return _count_words(row) <= _count_words(usual) and (separator != " " or len(row) >= len(usual) - 1)


def _find_units(between: Sequence[Row], width: int) -> Row:
    """Between the header and the values may stand comments, more names, and a row of units."""
    candidates = [
        row for row in between if _count_units(row) or (len(row) == width and not _count_known(row))
    ]
    row = max(candidates, key=_count_units, default=[])
    cells = [cell.strip("()[] -") for cell in row] + [""] * width
    return ["" if units.spelling_key(cell) in units.QUALIFIERS else cell for cell in cells[:width]]


def _doubtful_marks(rows: Sequence[Row], separator: str) -> str:
    """A mark is doubtful if it always has three digits after it, and is not this kind of table's decimal mark."""
    cells = [tidy(cell) for row in rows for cell in row if ":" not in cell]
    numbers = {mark: [cell for cell in cells if re.fullmatch(rf"[-+]?\d*[{mark}]\d+", cell)] for mark in ",."}
    is_usual = {",": separator == ";" and not numbers["."], ".": separator != ";" and not numbers[","]}
    return "".join(
        mark
        for mark, found in numbers.items()
        if found and not is_usual[mark] and all(map(THOUSANDS.fullmatch, found))
    )
