"""Tables of numbers, as people and spreadsheets save them."""

import csv
import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError

MAX_BYTES = 200_000_000
COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")  # a spreadsheet's errors start with # too, but are cells
METRES = {"m", "(m)", "[m]", ""}
SEPARATORS = ";\t|, "  # a comma may also be a decimal mark, so it comes after the others that can only part
PREAMBLE = 200  # lines searched for the first row of numbers
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE](-\d+|\+?0*\d\d?))?")
BLANK = " \t;,|\"'\x1a"


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB. Keep only the part that you need.")
    # Only numbers and the names x, y and z matter, so letters in any other encoding may as well be lost.
    data = path.read_bytes()
    return data.decode("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig", "replace")


@dataclass(frozen=True, eq=False)
class Table:
    names: list[str]
    """The header's cells in lower case; none if there is no header."""
    rows: list[str]
    separator: str
    comments: list[str]

    @classmethod
    def read(cls, path: Path) -> Self:
        text = unicodedata.normalize("NFKC", _read_text(path))
        lines = [line for line in text.splitlines() if line.strip(BLANK)]
        first, separator = _first_row(lines)
        above = [[cell.lower() for cell in _cells(line.lstrip("#%/ "), separator)] for line in lines[:first]]
        header = max((index for index, cells in enumerate(above) if {"x", "y"} <= set(cells)), default=first)
        # Anything else between the header and the numbers, such as other units, is refused as a bad row.
        between = [lines[index] for index in range(header + 1, first) if not set(above[index]) <= METRES]
        body = between + lines[first:]
        rows, comments = (
            [line for line in body if bool(COMMENT.match(line)) == flag] for flag in (False, True)
        )
        return cls(above[header] if header < first else [], rows, separator, comments)

    def has(self, name: str) -> bool:
        """Whether there is such a column, with anything in it."""
        if name not in self.names:
            return False
        column = self.names.index(name)
        return any(any(_cells(row, self.separator)[column : column + 1]) for row in self.rows)

    def numbers(self, columns: list[int]) -> Array:
        """The given columns, (rows, columns)."""
        values = []
        for row in self.rows:
            cells = _cells(row, self.separator) + [""] * len(self.names)
            for cell in (cells[column] for column in columns):
                if not NUMBER.fullmatch(cell):
                    raise InputError(
                        f"the row {row[:60]!r} has {cell!r} for a number. Mend or delete that row."
                    )
                values.append(float(cell.replace(",", ".").replace("−", "-")))
        return np.reshape(values, (-1, len(columns)))


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _first_row(lines: list[str]) -> tuple[int, str]:
    """The first line with two numbers or more that is mostly numbers, and what parts them."""
    for index, line in enumerate(lines[:PREAMBLE]):
        for separator in SEPARATORS if not COMMENT.match(line) else "":
            cells = [cell for cell in _cells(line[:4000], separator) if cell]
            numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells)
            if numbers >= max(2, len(cells) / 2) and (separator != " " or numbers == len(cells)):
                return index, separator
    raise InputError(
        "it has no rows of numbers. A track needs an x,y or x,y,z header and a point on each row."
    )
