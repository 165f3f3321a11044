"""A workbook's size, measured before it is loaded.

Calamine allocates the whole rectangle round a sheet's values, so one far cell in a tiny file can ask for 500 GB.
An .xls file is not measured: it is not compressed, and its sheets have at most 65,536 × 256 cells.
"""

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile, is_zipfile

from trainview.errors import InputError

MAX_UNPACKED_BYTES = 300_000_000  # what an ordinary workbook of 50 MB unpacks to
MAX_RANGE_CELLS = 20_000_000  # calamine takes 32 bytes for each
DAMAGED = (
    "it is damaged, or is not a workbook. Open it in a spreadsheet program, and save it again or as CSV."
)
SHEET_PART = re.compile(r"content\.xml|xl/worksheets/[^/]+\.(xml|bin)", re.IGNORECASE)
DIGITS = "0123456789"
# Record types of a binary sheet, from [MS-XLSB] 2.3.2.
XLSB_ROW = 0
XLSB_VALUES = range(2, 12)


def require_modest_size(path: Path) -> None:
    with path.open("rb") as file:
        try:
            if is_zipfile(file):
                _check_archive(ZipFile(file))
        except (
            BadZipFile,
            zlib.error,
            expat.ExpatError,
            EOFError,
            LookupError,
            OSError,
            RuntimeError,
            ValueError,
        ):
            raise InputError(DAMAGED) from None


def _check_archive(archive: ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Save the log's sheet as CSV."
        )
    for part in archive.infolist():
        if SHEET_PART.fullmatch(part.filename):
            with archive.open(part) as sheet:
                _check_sheet(sheet, part.filename.lower())


def _check_sheet(sheet: IO[bytes], name: str) -> None:
    if name.endswith(".bin"):
        _check_xlsb(sheet.read())
        return
    parser = expat.ParserCreate()
    parser.StartElementHandler = (OdsCursor() if name == "content.xml" else XlsxCursor()).start_element
    parser.ParseFile(sheet)


class Extent:
    """The rectangle from A1 that holds a sheet's values."""

    def __init__(self) -> None:
        self.rows = 0
        self.columns = 0

    def include(self, row: int, column: int) -> None:
        """Rows and columns count from 1."""
        if row <= self.rows and column <= self.columns:
            return
        self.rows = max(self.rows, row)
        self.columns = max(self.columns, column)
        if self.rows * self.columns > MAX_RANGE_CELLS:
            raise InputError(
                f"a sheet reaches row {self.rows:,} and column {self.columns:,}, which is more than "
                f"{MAX_RANGE_CELLS:,} cells. Delete any cells far from the table, or save it as CSV."
            )


class XlsxCursor:
    """Follows an .xlsx sheet's elements. A row or cell that does not say where it is comes after the last."""

    def __init__(self) -> None:
        self.extent = Extent()
        self.row = 0
        self.column = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c" and "r" in attributes:
            letters = attributes["r"].rstrip(DIGITS)
            self.row = int(attributes["r"][len(letters) :])
            self.column = _column_number(letters)
        elif name == "c":
            self.column += 1
        elif name in ("v", "is"):
            self.extent.include(self.row, self.column)
        elif name == "row":
            self.row = int(attributes.get("r", self.row + 1))
            self.column = 0


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    if not re.fullmatch("[A-Za-z]{1,7}", letters):
        raise ValueError(letters)
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


class OdsCursor:
    """Follows an .ods file's elements. One row or cell may stand for many that are alike."""

    def __init__(self) -> None:
        self.extent = Extent()
        self.row = 0
        self.column = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "office:value" in attributes:
                self.extent.include(self.row, self.column)
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag == "table:table":
            self.extent = Extent()
            self.row = 0


def _check_xlsb(data: bytes) -> None:
    """A row's record and a cell's record each start with their index."""
    extent = Extent()
    row = 0
    for kind, start in _xlsb_records(data):
        number = int.from_bytes(data[start : start + 4], "little") + 1
        if kind == XLSB_ROW:
            row = number
        elif kind in XLSB_VALUES:
            extent.include(row, number)


def _xlsb_records(data: bytes) -> Iterator[tuple[int, int]]:
    """Each record's type, and the offset of its content."""
    offset = 0
    while offset < len(data):
        kind, offset = _varint(data, offset)
        size, offset = _varint(data, offset)
        yield kind, offset
        offset += size


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    """A number of up to four bytes, with seven bits in each, and the offset after it."""
    value = 0
    for place in range(4):
        byte = data[offset + place]
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            break
    return value, offset + place + 1
