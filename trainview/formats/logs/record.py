"""A log: what a file holds for each of its points, in metres, seconds and radians. Tracks and runs are made of it."""

from dataclasses import dataclass, field, replace

import numpy as np

from trainview.arrays import Array
from trainview.track.geodesy import Origin


@dataclass(frozen=True, eq=False)
class Log:
    channels: dict[str, Array]
    """By role, all of one length, with nothing missing."""
    note: str
    name: str = ""
    """Which of its file's lines it is."""
    origin: Origin | None = None
    """The latitude and longitude of x = y = 0."""
    unitless: frozenset[str] = frozenset()
    comments: set[str] = field(default_factory=set)

    def __contains__(self, roles: str) -> bool:
        return set(roles.split()) <= self.channels.keys()

    def __getitem__(self, role: str) -> Array:
        return self.channels[role]

    def stacked(self, roles: str) -> Array:
        """Those of the roles that it has, side by side."""
        return np.stack([self[role] for role in roles.split() if role in self], axis=1)

    def noting(self, remark: str) -> "Log":
        return replace(self, note=f"{self.note}; {remark}")

    def rows(self, which: Array) -> "Log":
        return replace(self, channels={role: values[which] for role, values in self.channels.items()})
