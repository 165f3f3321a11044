"""Tables, as people, loggers and spreadsheets save them. They are read a block at a time, to spare memory."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np

from trainview.errors import InputError
from trainview.formats.logs.cells import WORDS, ColumnReader, is_value
from trainview.formats.logs.layout import (
    Layout,
    Row,
    find_layout,
    is_comment,
    is_other_header,
    parse_line,
    parse_rows,
)
from trainview.formats.logs.names import ROLES, role_of, split_heading
from trainview.formats.logs.record import Column
from trainview.formats.logs.serial_monitor import from_serial_monitor

MAX_ROWS = 5_000_000
MAX_CELLS = 100_000_000
MAX_LINE = 100_000  # characters
HEAD_LINES = 400  # in which the header and some rows must be
BLOCK_LINES = 5000
TAIL_LINES = 20  # by which the last row is judged
LINE_END = re.compile(r"\r\n?|\n")
LABEL = re.compile(r"\s*[^\W\d_]{2}")  # as in "Average" or "Lap 2"
SWALLOWED_ROW = re.compile(r"\n[-\d.]+[,;\t| ].*\n\Z")  # at the end of a cell whose quotation never ends


@dataclass(frozen=True, eq=False)
class Table:
    """A table's columns, and the text round them, by which a logger's dialect is known."""

    columns: list[Column]
    layout: Layout
    comments: list[str]
    """Those among the rows."""
    remarks: list[str]


def read_table(text: str) -> Table:
    for padding in "\0\x1a":  # of loggers, and of DOS
        text = text.replace(padding, "") if padding in text else text
    text = from_serial_monitor(text)
    row_count = text.count("\n") or text.count("\r")
    if row_count > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} rows. Keep only the part that you need.")
    layout = find_layout(list(islice(_lines(text, len(text)), HEAD_LINES)))
    if row_count * len(layout.headings) > MAX_CELLS:
        raise InputError(f"it has more than {MAX_CELLS:,} cells. Keep only the columns that you need.")
    end = _end_of_whole_rows(text, layout.separator)
    names = list(map(split_heading, layout.headings))
    readers = [_reader(name, layout) for name, _ in names]
    try:
        others = _read_rows(islice(_lines(text, end), len(layout.top), None), layout, readers)
    except csv.Error:
        raise InputError("a quotation mark in it is never closed. Mend or delete that row.") from None
    for row in islice(others, HEAD_LINES):
        if is_other_header(row, layout):
            raise InputError(f"it has a second header, {' '.join(row)!r:.60}. Keep one table in each file.")
    columns = [
        reader.column(name, unit or row_unit)
        for reader, (name, unit), row_unit in zip(readers, names, layout.units)
    ]
    comments = [layout.separator.join(row).strip() for row in others if is_comment(row)]
    remarks = ["the last row is cut short, and was dropped"] if end < len(text) else []
    if len(others) > len(comments):
        remarks.append(f"passed over rows of text: {len(others) - len(comments):,}")
    return Table(columns, layout, comments, remarks)


def _reader(name: str, layout: Layout) -> ColumnReader:
    """Nothing later checks a channel's scale, so its 3,500 is thousands if other columns have decimal points."""
    role = role_of(name)
    is_channel = ROLES[role].is_channel if role else bool(name)
    has_thousands = is_channel and layout.has_both_marks and len(layout.doubtful_marks) == 1
    return ColumnReader(layout.doubtful_marks, role == "gear", has_thousands)


def _lines(text: str, end: int) -> Iterator[str]:
    """The lines up to `end`, without making a list of them all."""
    return chain.from_iterable(_blocks_of_lines(text, end))


def _blocks_of_lines(text: str, end: int) -> Iterator[list[str]]:
    start = 0
    while start < end:
        line_end = LINE_END.search(text, start + MAX_LINE, end)
        stop = line_end.end() if line_end else end
        lines = text[start:stop].splitlines(keepends=True)
        if len(lines[-1]) > MAX_LINE:  # no other can be
            raise InputError(f"a row of it is longer than {MAX_LINE:,} characters. Give a point on each row.")
        yield lines
        start = stop


def _read_rows(lines: Iterator[str], layout: Layout, readers: Sequence[ColumnReader]) -> list[Row]:
    """Give each reader its column. Returns the rows that are comments, messages or totals."""
    others: list[Row] = []
    while block := list(islice(lines, BLOCK_LINES)):
        if not layout.doubtful_marks and _add_plain_numbers(block, layout.separator, readers):
            continue
        rows: list[Row] = []
        parser = parse_rows(chain(block, lines), layout.separator)  # a quoted cell may run on past the block
        for row in parser:
            if any(map(str.strip, row)):
                (rows if _holds_values(row, layout) else others).append(row)
            if parser.line_num >= len(block):
                break
        if rows and SWALLOWED_ROW.search(rows[-1][-1]):
            raise csv.Error
        columns = zip_longest(*rows, fillvalue="")
        for reader in readers:
            reader.add_cells(next(columns, [""] * len(rows)))
    return others


def _add_plain_numbers(block: Sequence[str], separator: str, readers: Sequence[ColumnReader]) -> bool:
    """Most blocks are numbers alone, which need not pass through Python."""
    if block[0].isspace():
        return False
    try:
        values = np.loadtxt(
            block, float, None, separator.strip(" ") or None, usecols=range(len(readers)), ndmin=2
        )
    except ValueError:
        return False
    for reader, column in zip(readers, values.T):
        reader.add_numbers(column.copy())
    return True


def _holds_values(row: Row, layout: Layout) -> bool:
    first = row[0]
    if first[:1].isdigit() or first[:1] == "-":
        return True
    is_label = LABEL.match(first) and first.lower() not in WORDS and not is_value(first)
    return (
        not is_comment(row) and not (is_label and is_value(layout.first_row[0])) and any(map(is_value, row))
    )


def _end_of_whole_rows(text: str, separator: str) -> int:
    """Where the text ends, less a last row that lacks cells or, with no line end, decimals."""
    *lines, last_line = text[-MAX_LINE:].rstrip().splitlines()[-TAIL_LINES - 1 :]
    *rows, last = (parse_line(line.rstrip(f"{separator} "), separator) for line in (*lines, last_line))
    if len(rows) < TAIL_LINES or not last or not is_value(last[0]):
        return len(text)
    lacks_cells = len(last) < min(map(len, rows)) and last_line.count(separator) < lines[-1].count(separator)
    # Only a logger writes a long series of rows with fixed decimals; a typed last point may well have fewer.
    *usual, final = ([len(re.sub(r"^[^.,]*", "", cell)) for cell in row[-2:]] for row in (*rows, last))
    is_fixed = usual.count(usual[0]) == len(usual) and final[:-1] == usual[0][:-1]
    lacks_decimals = is_fixed and final < usual[0] and not text[-1].isspace()
    return text.rindex(last_line) if lacks_cells or lacks_decimals else len(text)
