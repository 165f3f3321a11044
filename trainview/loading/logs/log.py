"""A log: a record's points, cleaned and in metres, seconds and radians. Tracks and runs are made from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from trainview.arrays import Array, side_by_side
from trainview.formats.logs.record import Column
from trainview.track.geodesy import Origin


@dataclass(frozen=True, eq=False, kw_only=True)
class Log:
    """`log["x"]` is a role's values, and `"x y" in log` says whether it has those roles."""

    values: dict[str, Array]
    """By role, all of one length, with nothing missing. A heading whose unit is not stated is as it was written."""
    note: str
    """What was understood, assumed and left out."""
    name: str = ""
    """Which of its file's lines it is."""
    origin: Origin | None = None
    """The latitude and longitude of x = y = 0."""
    gaps: Array = field(default_factory=lambda: np.empty((0, 2)))
    """(K, 2): the times between which nothing is known."""
    lap_marks: Array = field(default_factory=lambda: np.empty((0, 2)))
    """(K, 2): for each lap end that the logger saw, the earliest and the latest time that it can have been."""
    lap_numbers: Array | None = None
    """(K + 1,): the logger's number for the lap before the first mark, and for the lap after each."""
    start_line: Array | None = None
    """The middle of the logger's start line, as x and y."""
    run_fault: str = ""
    """A refusal's text, where it is a good track and its times cannot be trusted."""
    scale_fault: str = ""
    """A refusal's text, where its shape is known and its size is not."""
    is_open: bool = False
    has_heading_unit: bool = True
    speed_unit: str = "m/s"
    """The one that its speeds were logged in."""
    columns: Sequence[tuple[str, Column]] = ()
    """Every numeric column of the record but the clock, with its name as a channel."""
    rows: Array | None = None
    """The row of those columns that each of its points came from."""
    row_times: Array | None = None
    """The time of each row of those columns, or NaN."""

    def __contains__(self, roles: str) -> bool:
        return set(roles.split()) <= self.values.keys()

    def __getitem__(self, role: str) -> Array:
        return self.values[role]

    def stacked(self, roles: str) -> Array:
        """Those of the roles that it has, side by side."""
        return side_by_side(*(self[role] for role in roles.split() if role in self))

    def subset(self, which: Array | slice) -> "Log":
        values = {role: values[which] for role, values in self.values.items()}
        return replace(self, values=values, rows=None if self.rows is None else self.rows[which])
