"""Tables of numbers, as people, loggers and spreadsheets save them.

The top of the file settles the separator and the header. The rest is read a block at a time, and only
the wanted columns are kept, so a long, wide log takes little memory.
"""

import csv
import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self, TextIO

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError, require_max_size
from trainview.formats.logs.cells import LARGEST, BadCell, is_value, values_of
from trainview.formats.logs.columns import is_unit, recognise, with_unit

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
LONGEST_LINE = 100_000
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//)")  # a spreadsheet's errors start with # too
WORDY = re.compile(r'[\s"]*([#%/]|[^\W\d])')
# A spreadsheet's total or average, under the rows.
SUMMARY = re.compile(r'[\s"]*(?!nan|inf)[^\W\d]', re.IGNORECASE)
HAS_NUMBER = re.compile(r'(^|[;\t|,"])\s*[-−]?\.?\d|\s-?\.?\d\S*\s+-?\.?\d')
SEPARATORS = ";\t|, "  # a comma may also be a decimal mark, so it comes after the others that can only part
THOUSANDS = re.compile(r"\s*-?[1-9]\d{0,2}(,\d{3})+\s*")
PREAMBLE = 200  # lines searched for the first row of numbers
BLANK = " \t\n;,|\"'\x1a\0\xa0\u3000"
BLOCK = 1_000_000  # characters


@dataclass(frozen=True, eq=False)
class Table:
    source: Path | Array
    names: list[str]
    """Each column's header, with its unit if that has a row of its own; empty where there is none."""
    separator: str = ""
    skip: int = 0
    """Lines above the first row."""
    comments: set[str] = field(default_factory=set)
    """Those among the rows, once these have been read."""
    remarks: list[str] = field(default_factory=list)
    """What was left out, likewise."""

    @classmethod
    def of(cls, source: Path | Array) -> Self:
        if not isinstance(source, Path):
            if source.ndim != 2 or source.shape[1] < 2 or source.dtype.kind not in "iuf":
                raise InputError(
                    f"it is {source.dtype} of shape {source.shape}. Give numbers, a row a point."
                )
            return cls(source, list("xyz") if source.shape[1] == 3 else [""] * source.shape[1])
        require_max_size(source, MAX_BYTES, "Keep only the part that you need.")
        with _opened(source) as file:
            lines = islice(iter(lambda: file.readline(LONGEST_LINE), ""), 10 * PREAMBLE)
            top = dict(islice(((n, line) for n, line in enumerate(lines) if line.strip(BLANK)), PREAMBLE))
        return cls(source, *_layout(top))

    def read(self, columns: Sequence[int]) -> Array:
        """The given columns, (rows, columns). An empty cell is NaN."""
        if not isinstance(self.source, Path):
            return self.source[:, list(columns)].astype(float)
        _require_within_limits(self.source)
        return np.vstack([self._values(rows, columns) for rows in self._blocks(self.source)])

    def _blocks(self, path: Path) -> Iterator[list[str]]:
        with _opened(path) as file:
            next(islice(file, self.skip, self.skip), None)
            rows, texts = list[str](), 0
            while lines := file.readlines(BLOCK):
                odd = {line: _is_text(line) for line in filter(WORDY.match, lines)}
                self.comments.update(line.strip() for line in odd if COMMENT.match(line))
                texts += sum(odd.get(line, False) and not COMMENT.match(line) for line in lines) if odd else 0
                lines = [line for line in lines if line.strip(BLANK) and not odd.get(line)]
                if rows and len(lines) > 20:  # the last row is judged by those before it
                    yield rows
                    rows = []
                rows += lines
        while len(rows) > 2 and not WORDY.match(rows[0]) and SUMMARY.match(rows[-1]):
            rows, texts = rows[:-1], texts + 1
        if texts:
            self.remarks.append(f"{texts:,} rows of text were passed over")
        if _is_cut_short([_cells(row, self.separator) for row in rows[-20:]], rows[-1].endswith("\n")):
            self.remarks.append("the last row is cut short, and was dropped")
            rows.pop()
        yield rows

    def _values(self, rows: list[str], columns: Sequence[int]) -> Array:
        delimiter = self.separator.strip(" ") or None
        with suppress(ValueError):  # most blocks are plain numbers, which need not pass through Python
            values = np.loadtxt(rows, float, None, delimiter, usecols=columns, ndmin=2, quotechar='"')
            if len(values) == len(rows) and not (np.abs(values) > LARGEST).any():
                return values
        filler = f'{self.separator}""' * max(columns)  # so that short rows have empty cells
        lines = [row.rstrip().replace(f'{self.separator} "', f'{self.separator}"') + filler for row in rows]
        try:
            cells = np.loadtxt(lines, object, None, delimiter, usecols=columns, ndmin=2, quotechar='"')
        except ValueError:
            cells = np.empty(0)
        if len(cells) != len(rows):
            raise InputError("a quotation mark in it is never closed. Mend or delete that row.")
        try:
            texts = cells.T.tolist()
            _require_plain_commas(texts, self.separator)
            return np.stack([values_of(column) for column in texts], axis=1)
        except BadCell as bad:
            row = rows[bad.index].strip()[:60]
            raise InputError(
                f"the row {row!r} has {bad.cell[:40]!r} for a number. Mend or delete that row."
            ) from None


def _require_plain_commas(columns: list[list[str]], separator: str) -> None:
    """Where commas also part the cells, or points are used too, 1,234 may be a thousand, or one and a bit."""
    marked = [cell for column in columns if "," in "".join(column) for cell in column if "," in cell]
    doubtful = separator == "," or any(
        "." in cell and ":" not in cell for column in columns for cell in column
    )
    if marked and doubtful and all(THOUSANDS.fullmatch(cell) for cell in marked):
        raise InputError(f"{marked[0]!r} may have a decimal comma or a thousands mark. Save it with neither.")


def _is_text(line: str) -> bool:
    """A comment, a logger's message, or the header again."""
    return bool(COMMENT.match(line)) or not HAS_NUMBER.search(line)


def _require_within_limits(path: Path) -> None:
    with path.open("rb") as file:
        ends = [
            block.count(b"\n") or block.count(b"\r") for block in iter(lambda: file.read(LONGEST_LINE), b"")
        ]
    if sum(ends) > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} rows. Keep only the part that you need.")
    if 0 in ends[:-1]:
        raise InputError(f"a row of it is longer than {LONGEST_LINE:,} characters. Give a point on each row.")


def _opened(path: Path) -> TextIO:
    # Only numbers and column names matter, so letters in any other encoding may as well be lost.
    with path.open("rb") as file:
        wide = file.read(2) in (BOM_UTF16_LE, BOM_UTF16_BE)
    return path.open(encoding="utf-16" if wide else "utf-8-sig", errors="replace")


def _cells(line: str, separator: str) -> list[str]:
    line = unicodedata.normalize("NFKC", line[:10_000]).rstrip()
    if separator == " ":
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+(?: [(\[]\S*)?', line)]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _layout(top: dict[int, str]) -> tuple[list[str], str, int]:
    """The names, the separator and the first row's line, from the first lines by their numbers."""
    for header, line in top.items():  # first, since a logger's settings above the header can look like rows
        for separator in SEPARATORS:
            names = _heads(line, separator)
            if sum(map(bool, map(recognise, names))) >= 2 and not any(map(is_value, names)):
                below = {n: line for n, line in top.items() if n > header}
                first, parts = _first_row(below, share=0)
                if parts == separator and len(names) >= sum(map(is_value, _cells(top[first], parts))):
                    return (
                        _with_units(names, [line for n, line in below.items() if n < first], parts),
                        parts,
                        first,
                    )

    first, separator = _first_row(top, share=0.5)
    width = max(index for index, cell in enumerate(_cells(top[first], separator), 1) if cell)
    above = [line for n, line in top.items() if n < first]
    for index in reversed(range(len(above))):
        names = _heads(above[index], separator)
        wordy = not any(map(is_value, names)) and not all(map(is_unit, names))
        if wordy and sum(map(bool, names)) >= 2 and len(names) >= width:
            return _with_units(names, above[index + 1 :], separator), separator, first
    return [""] * width, separator, first


def _heads(line: str, separator: str) -> list[str]:
    return _cells(line.lstrip("#%/ "), separator)


def _with_units(names: list[str], between: list[str], separator: str) -> list[str]:
    """Between the header and the numbers may stand comments, and a row of units."""
    for line in between:
        cells = _heads(line, separator)
        if any(cell and is_unit(cell) for cell in cells):
            units = [cell.strip("()[]-") for cell in cells] + [""] * len(names)
            names = [with_unit(name, unit) for name, unit in zip(names, units)]
        elif not COMMENT.match(line) and any(map(is_value, cells)):
            raise InputError(f"the row {line.strip()[:60]!r} has too few numbers. Mend or delete that row.")
    return names


def _first_row(lines: dict[int, str], share: float) -> tuple[int, str]:
    """The first line with two numbers or more, which are this share of its cells; and what parts them."""
    for index, line in lines.items():
        for separator in SEPARATORS if not COMMENT.match(line) else "":
            cells = [cell for cell in _cells(line, separator) if cell]
            numbers = sum(map(is_value, cells))
            spaced = separator == "," and any(re.fullmatch(r"\d+\s+-?\d+", cell) for cell in cells)
            if numbers >= max(2, len(cells) * (2 * share if separator == " " else share)) and not spaced:
                return index, separator
    raise InputError("it has no rows of numbers. A table needs two numbers or more on each row.")


def _is_cut_short(rows: list[list[str]], ended: bool) -> bool:
    """Whether the last row lacks cells that all the others have or, with no line end, decimals."""
    *others, last = (list(filter(None, row)) for row in rows)
    if len(others) < 2:
        return False
    # Only a logger writes a long series of rows with fixed decimals; a typed last point may well have fewer.
    *usual, final = ([len(re.sub(r"^[^.,]*", "", cell)) for cell in row[-2:]] for row in (*others, last))
    fixed = len(others) > 18 and all(decimals == usual[0] for decimals in usual)
    clipped = not ended and fixed and final[:-1] == usual[0][:-1] and final < usual[0]
    return clipped or (len(last) < min(map(len, others)) and len(rows[-1]) < len(rows[-2]))
