"""A record: what a reader found in a log, as named columns in the file's own units."""

from collections.abc import Sequence
from dataclasses import dataclass

from trainview.arrays import Array


@dataclass(frozen=True, eq=False)
class Column:
    """One quantity, with a value for each row."""

    name: str
    """As the file has it, or empty."""
    values: Array
    """(N,) floats. A row that has no value has NaN."""
    unit: str = ""
    """As the file writes it, or as its format fixes it. It is empty where neither says."""
    role: str | None = None
    """A key of `names.ROLES`, where the format says what the column is. Otherwise its name decides."""
    fault: str = ""
    """A refusal's text, for a cell that is no number. It is raised only if the column is needed."""
    may_be_thousands: bool = False
    """Every value is written like 1.234, so it may be a thousand times as large."""


@dataclass(frozen=True, eq=False)
class Record:
    """One line of a file. All its columns have the same length."""

    columns: Sequence[Column]
    name: str = ""
    """Which of its file's lines it is."""
    logger: str = ""
    """The format or the logger that was recognised, for the user to read."""
    lap_marks: Sequence[float] = ()
    """When the logger saw a lap end, in seconds after the first row."""
    start_line: tuple[float, float] | None = None
    """The latitude and longitude of the middle of the logger's start line."""
    breaks: Sequence[int] = ()
    """The rows at which the recording resumes after a pause."""
    is_open: bool = False
    """The file says that the line is no loop."""
    is_from_python: bool = False
    """It is an array or a data frame, where lengths are metres by convention."""
    remarks: Sequence[str] = ()
    """What was left out, for the user to read."""
