"""Tables, as people, loggers and spreadsheets save them. They are read a block at a time, to spare memory."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from trainview.errors import InputError
from trainview.formats.logs.cells import WORDS, ColumnReader, is_value
from trainview.formats.logs.layout import Layout, Row, find_layout, is_comment, parse_rows
from trainview.formats.logs.names import split_heading
from trainview.formats.logs.record import Column

MAX_ROWS = 5_000_000
MAX_CELLS = 100_000_000
MAX_LINE = 100_000  # characters
HEAD_LINES = 400  # in which the header and some rows must be
BLOCK_LINES = 20_000
TAIL_LINES = 20  # by which the last row is judged
LINE_END = re.compile(r"\r\n?|\n")
WORD = re.compile(r"\s*[^\W\d_]{2}")


@dataclass(frozen=True, eq=False)
class Table:
    """A table's columns, and the text round them, by which a logger's dialect is known."""

    columns: list[Column]
    layout: Layout
    comments: list[str]
    """Those among the rows."""
    remarks: list[str]


def read_table(text: str) -> Table:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} rows. Keep only the part that you need.")
    try:
        return _read(text.replace("\0", "").replace("\x1a", ""))  # the padding of loggers, and of DOS
    except csv.Error:
        raise InputError("a quotation mark in it is never closed. Mend or delete that row.") from None


def _read(text: str) -> Table:
    layout = find_layout(list(islice(_lines(text, len(text)), HEAD_LINES)))
    if len(layout.headings) * text.count("\n") > MAX_CELLS:
        raise InputError(f"it has more than {MAX_CELLS:,} cells. Keep only the columns that you need.")
    end = _end_of_whole_rows(text, layout)
    lines = islice(_lines(text, end), layout.lines_above, None)
    readers = [ColumnReader(layout.doubtful_marks) for _ in layout.headings]
    others: list[Row] = []
    while block := list(islice(lines, BLOCK_LINES)):
        if not _add_plain_numbers(block, layout, readers):
            rows = _value_rows(block, lines, layout, others)
            columns = chain(zip_longest(*rows, fillvalue=""), [("",) * len(rows)] * len(readers))
            for reader, cells in zip(readers, columns):
                reader.add_cells(cells)
    names = map(split_heading, layout.headings)
    texts = sum(not is_comment(row) for row in others)
    remarks = [f"{texts:,} rows of text were passed over"] if texts else []
    remarks += ["the last row is cut short, and was dropped"] if end < len(text) else []
    return Table(
        [
            reader.column(name, unit or below)
            for reader, (name, unit), below in zip(readers, names, layout.units)
        ],
        layout,
        [layout.separator.join(row).strip() for row in others if is_comment(row)],
        remarks,
    )


def _lines(text: str, end: int) -> Iterator[str]:
    """The lines up to `end`, without making a list of them all."""
    start = 0
    while start < end:
        line_end = LINE_END.search(text, start + 10 * MAX_LINE, end)
        stop = line_end.end() if line_end else end
        lines = text[start:stop].splitlines(keepends=True)
        if max(map(len, lines)) > MAX_LINE:
            raise InputError(f"a row of it is longer than {MAX_LINE:,} characters. Give a point on each row.")
        yield from lines
        start = stop


def _add_plain_numbers(block: Sequence[str], layout: Layout, readers: Sequence[ColumnReader]) -> bool:
    """Most blocks are numbers alone, which need not pass through Python."""
    if not layout.doubtful_marks and not block[0].isspace():
        with suppress(ValueError):
            delimiter = layout.separator.strip(" ") or None
            values = np.loadtxt(
                block, comments=None, delimiter=delimiter, usecols=range(len(readers)), ndmin=2
            )
            for reader, column in zip(readers, values.T):
                reader.add_numbers(column.copy())
            return True
    return False


def _value_rows(block: Sequence[str], rest: Iterator[str], layout: Layout, others: list[Row]) -> list[Row]:
    """A block's rows of values. Comments, messages and totals go to `others`. A quoted cell may run on into `rest`."""
    starts_with_value = is_value(layout.first_row[0])
    reader = parse_rows(chain(block, rest), layout.separator)
    rows = []
    for row in reader:
        if _has_open_quote(row):
            raise csv.Error
        first = row[0] if row else ""
        if first[:1].isdigit():
            rows.append(row)
        elif is_comment(row) or (WORD.match(first) and _is_text(row, starts_with_value)):
            others.append(row)
        elif any(map(str.strip, row)):
            rows.append(row)
        if reader.line_num >= len(block):
            break
    return rows


def _has_open_quote(row: Row) -> bool:
    """Only a cell that ran to the end of the file ends in a line break after holding others."""
    return bool(row) and row[-1].endswith("\n") and bool(re.search(r"\n[-\d.]+[,;\t| ]", row[-1]))


def _is_text(row: Row, starts_with_value: bool) -> bool:
    is_label = starts_with_value and row[0].lower() not in WORDS and not is_value(row[0])
    return is_label or not any(map(is_value, row))


def _end_of_whole_rows(text: str, layout: Layout) -> int:
    """Where the text ends, less a last row that lacks cells or, with no line end, decimals."""
    *lines, last_line = text[-MAX_LINE:].rstrip().splitlines()[-TAIL_LINES - 1 :]
    *rows, last = (
        next(parse_rows([line.rstrip(layout.separator + " ")], layout.separator), [])
        for line in (*lines, last_line)
    )
    if len(rows) < TAIL_LINES or not last or not is_value(last[0]):
        return len(text)
    # Only a logger writes a long series of rows with fixed decimals; a typed last point may well have fewer.
    *usual, final = ([len(re.sub(r"^[^.,]*", "", cell)) for cell in row[-2:]] for row in (*rows, last))
    has_fixed_decimals = all(decimals == usual[0] for decimals in usual)
    lacks_decimals = (
        has_fixed_decimals and not text[-1].isspace() and final[:-1] == usual[0][:-1] and final < usual[0]
    )
    lacks_cells = len(last) < min(map(len, rows)) and last_line.count(layout.separator) < lines[-1].count(
        layout.separator
    )
    return text.rindex(last_line) if lacks_decimals or lacks_cells else len(text)
