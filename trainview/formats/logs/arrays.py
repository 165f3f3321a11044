"""Logs that are already numbers: NumPy arrays, `.npy` files, and pandas or Polars frames."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.cells import ColumnReader
from trainview.formats.logs.names import split_heading
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.tables import MAX_CELLS, MAX_ROWS

MAX_COLUMNS = 5000


@runtime_checkable
class Frame(Protocol):
    """What a pandas and a Polars frame have in common."""

    @property
    def columns(self) -> Iterable[Any]: ...

    def __getitem__(self, name: Any, /) -> Any: ...


def read_npy(path: Path) -> list[Record]:
    """The file is mapped, so its header cannot claim more memory than it has bytes, and it is never unpickled."""
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except Exception:  # a damaged header can fail in Python's own tokenizer, in many ways
        raise InputError(
            "it is not a .npy file of numbers, or it is cut short. Save it again with numpy.save."
        ) from None
    return [record_from_array(np.asarray(array))]


def record_from_array(array: Array) -> Record:
    """A row for each point. Three plain columns are x, y and z; a structured array's fields name its columns."""
    if array.dtype.names and array.ndim == 1:
        _require_size(len(array), len(array.dtype.names))
        return Record([_column(name, array[name]) for name in array.dtype.names if array[name].ndim == 1])
    if array.ndim != 2 or array.shape[1] < 2 or array.dtype.kind not in "iuf":
        raise InputError(
            f"it is {array.dtype} of shape {array.shape}. Give numbers, with a row for each point."
        )
    _require_size(*array.shape)
    names = list("xyz") if array.shape[1] == 3 else [""] * array.shape[1]
    return Record([_column(name, values) for name, values in zip(names, array.T)])


def record_from_frame(frame: Frame) -> Record:
    """A pandas index is a column too, if it has a name or holds times."""
    series = {
        str(name) if isinstance(name, str) else f"\0{name}": np.asarray(frame[name]) for name in frame.columns
    }
    if not series or any(values.ndim != 1 for values in series.values()):
        raise InputError("it has no columns, or two with one name. Give each column a name of its own.")
    columns = [_column("" if name.startswith("\0") else name, values) for name, values in series.items()]
    index = getattr(frame, "index", None)
    if index is not None and index.ndim == 1 and (index.name or index.dtype.kind in "mM"):
        columns.append(_column(str(index.name or "time"), np.asarray(index)))
    return Record(columns)


def _require_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"it has {rows:,} rows of {columns:,} columns, which is too many. Give a row for each point."
        )


def _column(heading: str, values: Array) -> Column:
    name, unit = split_heading(heading)
    if values.dtype.kind in "mM":
        since_zero = values - np.datetime64(0, "s") if values.dtype.kind == "M" else values
        return Column(name, since_zero / np.timedelta64(1, "s"), "date" if values.dtype.kind == "M" else "s")
    reader = ColumnReader(doubtful_marks="")
    if values.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            reader.add_numbers(values.astype(float))
    else:
        reader.add_cells([str(value).replace("<NA>", "") for value in values])
    return reader.column(name, unit)
