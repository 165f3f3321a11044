"""Tables of numbers, as people and spreadsheets save them."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from charset_normalizer import from_bytes

from trainview.arrays import Array
from trainview.errors import InputError

MAX_BYTES = 200_000_000
SEPARATORS = ";\t|, "  # a comma may also be a decimal mark, so it comes after the others that can only part
PREAMBLE = 200  # lines searched for the first row of numbers
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE](-\d+|\+?0*\d\d?))?")
BLANK = " \t;,|\"'\x1a"


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB. Keep only the part that you need.")
    text = from_bytes(path.read_bytes()).best()
    if text is None:
        raise InputError("it is not text. Give a picture, a CSV file or a scene file.")
    return str(text)


@dataclass(frozen=True, eq=False)
class Table:
    names: list[str]
    """The header's cells in lower case; none if there is no header."""
    rows: list[str]
    separator: str
    comments: list[str]

    @classmethod
    def read(cls, path: Path) -> Self:
        lines = [line for line in read_text(path).splitlines() if line.strip(BLANK)]
        first, separator = _first_row(lines)
        body = lines[first:]
        headers = (_cells(line.lstrip("#%/ "), separator) for line in reversed(lines[:first]))
        names = next((cells for cells in headers if len(cells) > 1), [])
        rows, comments = (
            [line for line in body if (line.lstrip()[0] == "#") == flag] for flag in (False, True)
        )
        return cls([name.lower() for name in names], rows, separator, comments)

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
        for separator in SEPARATORS if not line.lstrip().startswith("#") else "":
            cells = [cell for cell in _cells(line[:4000], separator) if cell]
            numbers = sum(bool(NUMBER.fullmatch(cell)) for cell in cells)
            if numbers >= max(2, len(cells) / 2) and (separator != " " or numbers == len(cells)):
                return index, separator
    raise InputError(
        "it has no rows of numbers. A track needs an x,y or x,y,z header and a point on each row."
    )
