"""The usual lap: the median line of all passes, how far from it one may stray, and a proper lap's pace."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from trainview.analysis.matching import Match, extent_of
from trainview.arrays import Array
from trainview.track.spline import Track

STATIONS = 500
PACE_QUANTILE = 0.25  # half of a session's laps may be slow ones: out, in, or in traffic
MIN_DRIVEN = 0.3  # of its progress: with less, it hopped from one side of a bend to the other
# A pass that is further from the usual line than this has left it. A track is rarely much wider.
MARGIN_EXTENTS = 0.03
MAX_MARGIN_M = 7
MIN_GPS_MARGIN_M = 5
MARGIN_SPREADS = 2.5  # times the distance within which most of the passes keep
SPREAD_PERCENTILE = 80
MAX_GROWTH = 3  # of the margin, where the passes differ much everywhere
MAX_LINE_MARGINS = 2  # the usual line itself is no further than this from the track


@dataclass(frozen=True, eq=False)
class UsualLap:
    """Values at S even stations along a track."""

    track: Track
    stations: Array
    offsets: Array
    """Metres to the left of the track."""
    pace: Array
    """Seconds for a metre."""
    margin: float

    @classmethod
    def from_matches(cls, matches: Sequence[Match], track: Track) -> Self:
        stations = track.stations(track.length / STATIONS)
        offsets, paces = np.concatenate([_passes(match, stations, track) for match in matches], axis=1)
        margin = min(MARGIN_EXTENTS * extent_of(track), MAX_MARGIN_M)
        if any(match.stint.is_gps for match in matches):
            margin = max(margin, min(MIN_GPS_MARGIN_M, 2 * margin))
        max_offset = max(MAX_LINE_MARGINS * margin, (track.width or 0) / 2)
        line = _median_line(offsets, max_offset)
        strays = np.abs(offsets - line)[np.isfinite(offsets)]
        spread = np.percentile(strays, SPREAD_PERCENTILE) if len(strays) else 0
        paces = np.where(np.abs(offsets - line) < max_offset, paces, np.nan)  # another road has another pace
        pace = _quantile_pair(paces, PACE_QUANTILE)[0]
        is_known = np.isfinite(pace)
        pace = (
            np.interp(stations, stations[is_known], pace[is_known]) if is_known.any() else np.ones(len(pace))
        )
        return cls(
            track, stations, line, pace, float(np.clip(MARGIN_SPREADS * spread, margin, MAX_GROWTH * margin))
        )

    @cached_property
    def time(self) -> float:
        return float(self.pace.mean() * self.track.length)

    def strays(self, match: Match) -> Array:
        """How far to the left of the usual line each of its samples lies."""
        return match.offsets - self._at(match.along, self.offsets)

    def pace_at(self, along: Array) -> Array:
        return self._at(along, self.pace)

    def _at(self, along: Array, values: Array) -> Array:
        return np.interp(
            along, self.stations, values, period=self.track.length if self.track.closed else None
        )


def _median_line(offsets: Array, max_offset: float) -> Array:
    """Of passes (P, S). Those on another road count only where there are no others."""
    is_near = np.abs(offsets) < max_offset
    offsets = np.where(is_near | ~is_near.any(axis=0), offsets, np.nan)
    # Of two middle values, the one nearer the track is taken, since the track is itself a typical lap.
    line = np.nan_to_num(np.clip(0, *_quantile_pair(offsets, 0.5)))
    return np.clip(line, -max_offset, max_offset)


def _passes(match: Match, stations: Array, track: Track) -> Array:
    """Offsets and paces (2, P, S) at the stations, for each time round. They are NaN where it was not seen."""
    along, arrivals = match.along[match.arrivals], match.arrivals
    rounds = (
        np.arange(along[0] // track.length, along[-1] // track.length + 1) if track.closed else np.zeros(1)
    )
    at = track.length * rounds[:, None] + stations
    step = stations[1]
    behind, ahead = (np.clip(at + side * step, along[0], along[-1]) for side in (-1, 1))
    times = np.interp([behind, ahead], along, match.times[arrivals])
    paces = (times[1] - times[0]) / np.maximum(ahead - behind, step / 10)
    offsets = np.interp(at, along, match.offsets[arrivals])
    steps = arrivals[np.minimum(np.searchsorted(along, at), len(along) - 1)] - 1
    is_seen = (at >= along[0]) & (at <= along[-1]) & ~match.stint.is_blind[np.maximum(steps, 0)] & (paces > 0)
    driven = np.diff(np.interp([behind, ahead], along, match.stint.travelled[arrivals]), axis=0)[0]
    is_seen &= driven > MIN_DRIVEN * (ahead - behind)
    return np.where(is_seen, [offsets, paces], np.nan)


def _quantile_pair(values: Array, share: float) -> tuple[Array, Array]:
    """The values just below and just above a quantile of each column, leaving out NaN."""
    ranks = share * np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
    ordered = np.sort(values, axis=0)
    columns = np.arange(values.shape[1])
    return ordered[np.floor(ranks).astype(int), columns], ordered[np.ceil(ranks).astype(int), columns]
