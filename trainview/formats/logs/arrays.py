"""Logs that are already in columns: NumPy arrays, `.npy` files, and pandas or Polars frames."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.cells import ColumnReader
from trainview.formats.logs.dialects import DIALECTS, record_from_table
from trainview.formats.logs.layout import Layout
from trainview.formats.logs.names import split_heading
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.tables import MAX_CELLS, MAX_ROWS, Table

MAX_COLUMNS = 5000  # an array with more has its points in columns, not in rows
MIN_TELLING_ROWS = 20  # fewer points may well all head east
MIN_RESULTANT_LENGTH = 0.9  # a scatter of about 25°


@runtime_checkable
class Frame(Protocol):
    """What a pandas and a Polars frame have in common. Neither library is imported."""

    @property
    def columns(self) -> Iterable[Any]: ...

    def __getitem__(self, name: Any, /) -> Any: ...


def read_npy(path: Path) -> list[Record]:
    """The file is mapped, so its header cannot claim more memory than it has bytes, and it is never unpickled."""
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.open_memmap(path, mode="r")
    except PermissionError:
        raise
    except Exception:  # a damaged header can fail in Python's own tokenizer, in many ways
        raise InputError(
            "it is not a .npy file of numbers, or it is cut short. Save it again with numpy.save."
        ) from None
    record = record_from_array(array)
    if not array.dtype.names and array.shape[1] == 3 and not _may_be_xyz(record):
        record = replace(record, columns=[replace(column, name="") for column in record.columns])
    return [record]


def _may_be_xyz(record: Record) -> bool:
    """Not if the first of three columns only rises, as a time does, or if the last turns with the path."""
    first, second, last = (column.values for column in record.columns)
    if len(first) < MIN_TELLING_ROWS:
        return True
    with np.errstate(all="ignore"):
        is_clock = (np.diff(first) > 0).all()
        travel = np.arctan2(np.diff(second), np.diff(first))
        has_turns = not _is_steady(travel)
        is_heading = has_turns and (_is_steady(travel - last[1:]) or _is_steady(travel + last[1:]))
    return not (is_clock or is_heading)


def _is_steady(angles: Array) -> bool:
    """By their mean resultant length, which is 1 for angles that are all the same."""
    return bool(np.abs(np.exp(1j * angles).mean()) > MIN_RESULTANT_LENGTH)


def record_from_array(array: Array) -> Record:
    """(N, K) numbers, or an (N,) structured array whose fields name its columns."""
    if array.dtype.names and array.ndim == 1:
        headings = list(array.dtype.names)
        _require_size(len(array), len(headings))
        return record_from_table(_table(headings, [array[heading] for heading in headings]))
    if array.ndim != 2 or array.shape[1] < 2 or array.dtype.kind not in "iuf":
        raise InputError(
            f"it is {array.dtype!s:.60} of shape {array.shape}. Give numbers, with a row for each point."
        )
    _require_size(*array.shape)
    columns = array.T if np.ma.isMaskedArray(array) else np.asarray(array).T
    return record_from_table(_table([""] * len(columns), list(columns)))


def record_from_frame(frame: Frame) -> Record:
    """A frame is read as its CSV would be. Each level of a pandas index that has a name or holds times is a column."""
    if not hasattr(frame, "shape"):
        raise InputError("it is a lazy frame, which has no rows yet. Call its collect method first.")
    labels = list(frame.columns)
    if len(set(labels)) < len(labels):
        raise InputError("two of its columns have one name. Give each a name of its own.")
    _require_size(frame.shape[0], len(labels))
    headings = [_heading(label) for label in labels]
    columns = [_values(frame[label]) for label in labels]
    if hasattr(frame, "index"):
        for number in range(frame.index.nlevels):
            level = frame.index.get_level_values(number)
            if _heading(level.name) or level.dtype.kind in "mM":
                headings.append(_heading(level.name) or "time")
                columns.append(_values(level))

    table = _table(headings, columns)
    if type(frame).__module__.startswith("fastf1."):  # a few of its columns alone would not give it away
        dialect = next(dialect for dialect in DIALECTS if dialect.name == "FastF1")
        return dialect.adapt(Record(table.columns, logger=dialect.name), table)
    return record_from_table(table)


def _heading(label: object) -> str:
    """A label that is only a number names nothing. One of several levels has them all."""
    levels = label if isinstance(label, tuple) else (label,)
    return " ".join(level for level in levels if isinstance(level, str)).strip()


def _values(series: Any) -> Array:
    """A frame's column. Unless it is asked for dates, pandas gives those with a time zone as objects."""
    is_dates = getattr(series.dtype, "kind", "") == "M"
    return np.asarray(series, dtype="datetime64[us]" if is_dates else None)


def _require_size(rows: int, columns: int) -> None:
    if not rows or not columns:
        raise InputError("it is empty. Give a row for each point.")
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"it has {rows:,} rows of {columns:,} columns, which is too many. Give a row for each point."
        )


def _table(headings: Sequence[str], columns: Sequence[Array]) -> Table:
    """Three columns with no names are x, y and z. A column whose cells are arrays is left out."""
    if list(headings) == ["", "", ""]:
        headings = ["x", "y", "z"]
    named = list(zip(headings, columns))
    flat = [(heading, values) for heading, values in named if values.ndim == 1]
    if not flat:
        raise InputError("each of its cells holds several numbers. Give each number a column of its own.")
    layout = Layout(
        separator=",",
        headings=[heading for heading, _ in flat],
        units=[""] * len(flat),
        top=[],
        first_row=[str(values[0]) for _, values in flat if values.dtype.kind in "OU"],
        doubtful_marks="",
    )
    nested = [heading for heading, values in named if values.ndim > 1]
    remarks = [f"{heading} has several numbers in each row, and was left out" for heading in nested]
    return Table([_column(heading, values) for heading, values in flat], layout, [], remarks)


def _column(heading: str, values: Array) -> Column:
    """Dates become seconds since 1970, and durations seconds. Text is read as a table's cells are."""
    name, unit = split_heading(heading)
    kind = values.dtype.kind
    second = np.timedelta64(1, "s")
    if kind == "M":
        return Column(name, (values.astype("datetime64[us]") - np.datetime64(0, "s")) / second, "date")
    if kind == "m":
        return Column(name, values.astype("timedelta64[ns]") / second, "s")
    reader = ColumnReader(doubtful_marks=",")
    if kind in "biuf":
        with np.errstate(all="ignore"):  # a signalling NaN warns when it is cast or used
            reader.add_numbers(np.asarray(np.ma.filled(values.astype(float), np.nan)) * 1.0)
    else:
        reader.add_cells([_cell(value) for value in values])
    return reader.column(name, unit)


def _cell(value: object) -> str:
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return "" if text == "<NA>" else text
