"""A run's channels: everything that was logged beside its position."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, true_spans
from trainview.formats.logs.names import ROLES
from trainview.formats.logs.units import full_turn, spelling_key

STANDARD_CHANNELS = tuple(name for name, role in ROLES.items() if role.is_channel)
MAX_OVERHANG_S = 2  # a slow sensor's first and last samples may lie this far inside the log
MAX_STATES = 12  # a channel of whole numbers with no more values than this is a gear, a switch or a mode
MAX_WRAPPED_TURNS = 1.01  # the span of a heading that wraps, with its rounding
# Some loggers fill a sensor's dropout with a straight line. No driver or engine makes one that is:
MIN_DROPOUT_S = 10  # this long,
MAX_CREEP = 0.1  # this slow, against the channel's mean rate of change,
MAX_BOW = 0.02  # and this straight, against its own rise


@dataclass(frozen=True, eq=False, repr=False)
class Channel:
    """One logged quantity, in the log's own unit."""

    name: str
    unit: str
    """Empty where the log gives none."""
    row_times: Array
    """The run's time at each of the log's rows, or NaN. All channels of a log share this array."""
    row_values: Array
    """NaN in the rows that have none, so each channel keeps its own rate."""
    logged_name: str = ""
    """The log's name for it, where `name` is a standard one."""
    is_heading: bool = False
    """It is an angle that starts again after a full turn."""

    @property
    def times(self) -> Array:
        return self._samples[0]

    @property
    def values(self) -> Array:
        return self._samples[1]

    def at(self, t: ArrayLike) -> Array:
        """Its value at one time or many. A gear or a switch holds until its next sample; the rest are interpolated."""
        if self.is_discrete:
            return self.values[np.maximum(np.searchsorted(self.times, t, "right") - 1, 0)]
        values = np.asarray(np.interp(np.asarray(t), self.times, self.values))
        return self._the_short_way_round(np.asarray(t), values) if self.is_heading else values

    def _the_short_way_round(self, t: Array, interpolated: Array) -> Array:
        """A heading's values, mended between the samples where it wraps, and kept in the range that was logged."""
        turn = full_turn(self.values, self.unit)
        if np.ptp(self.values) > MAX_WRAPPED_TURNS * turn:  # its logger counts on past a turn
            return interpolated
        wraps = np.interp(t, self.times, np.r_[0, np.cumsum(np.round(np.diff(self.values) / turn))])
        lowest = 0 if self.values.min() >= 0 else -turn / 2
        mended = (interpolated - turn * wraps - lowest) % turn + lowest
        return np.where(wraps % 1, mended, interpolated)

    def covers(self, t: ArrayLike) -> Array:
        """Whether it was being logged at each time. A gear or a switch may be logged only when it changes."""
        t = np.asarray(t)
        has_begun = t >= self.times[0] - MAX_OVERHANG_S
        has_ended = t > self.times[-1] + MAX_OVERHANG_S
        is_covered = has_begun if self.is_discrete else has_begun & ~has_ended
        for start, stop in self.dropouts:
            is_covered = is_covered & ((t < start) | (t > stop))
        return np.asarray(is_covered)

    @cached_property
    def dropouts(self) -> list[tuple[float, float]]:
        """The spans of time in which a driver's input or the rpm only creeps along a straight line."""
        if self.name not in STANDARD_CHANNELS or self.is_discrete or np.ptp(self.times) < MIN_DROPOUT_S:
            return []
        times, values = self._samples
        steps = np.abs(np.diff(values))
        mean_rate = steps.sum() / np.ptp(times)
        intervals = np.diff(times)
        is_creeping = (intervals == 0) | ((steps > 0) & (steps < MAX_CREEP * mean_rate * intervals))
        spans = true_spans(is_creeping)
        dropouts = []
        for first, last in spans[np.diff(times[spans])[:, 0] >= MIN_DROPOUT_S]:
            inside, ends = slice(first, last + 1), [first, last]
            bow = values[inside] - np.interp(times[inside], times[ends], values[ends])
            if np.abs(bow).max() < MAX_BOW * np.ptp(values[ends]):
                dropouts.append((float(times[first]), float(times[last])))
        return dropouts

    def between(self, start: float, stop: float, max_samples: int) -> "Channel":
        """The part from `start` to `stop`, with its time counted from `start`, and evenly thinned."""
        first, last = np.searchsorted(self.times, [start, stop])
        first = max(first - 1, 0)
        rows = slice(first, last + 1, (last - first) // max_samples + 1)
        return replace(self, row_times=self.times[rows] - start, row_values=self.values[rows].copy())

    def __repr__(self) -> str:
        return (
            f"<Channel {self.name!r}: {len(self.times):,} samples{f' in {self.unit}' if self.unit else ''}>"
        )

    def __getstate__(self) -> dict[str, object]:
        """Without its caches."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _samples(self) -> tuple[Array, Array]:
        known = np.isfinite(self.row_times) & np.isfinite(self.row_values)
        return (
            (self.row_times, self.row_values)
            if known.all()
            else (self.row_times[known], self.row_values[known])
        )

    @cached_property
    def is_discrete(self) -> bool:
        return not (self.values % 1).any() and len(np.unique(self.values)) <= MAX_STATES


class Channels(Mapping[str, Channel]):
    """Channels by name. A name is also found in any letter case, and under the log's own spelling."""

    def __init__(self, channels: Iterable[Channel] = ()) -> None:
        self._by_name = {channel.name: channel for channel in channels}

    def __getitem__(self, name: str) -> Channel:
        if name in self._by_name:
            return self._by_name[name]
        key = spelling_key(str(name))
        channels = self._by_name.values()
        spellings = [(channel.name, channel) for channel in channels]
        spellings += [(channel.logged_name, channel) for channel in channels]
        for spelling, channel in spellings:
            if key and key == spelling_key(spelling):
                return channel
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def __repr__(self) -> str:
        return f"<Channels: {', '.join(self)}>"
