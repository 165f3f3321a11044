"""Several tracks as one piecewise polynomial, so that cars on all of them are placed in a single call."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import PPoly

from trainview.arrays import Array
from trainview.track.spline import Track

MAX_SHARE = 1 - 1e-12  # of a track's length: its very end would be the next track's start


class Network:
    """Tracks laid end to end on one parameter. The polynomial's six values are a position and an up vector."""

    def __init__(self, tracks: Sequence[Track]) -> None:
        self._lengths = np.array([track.length for track in tracks])
        self._closed = np.array([track.closed for track in tracks])
        self._offsets = np.cumsum(self._lengths) - self._lengths
        knots = [track.knots[:-1] + offset for track, offset in zip(tracks, self._offsets)]
        breakpoints = np.concatenate([*knots, [self._lengths.sum()]])
        coefficients = [
            np.dstack([_as_cubic(track.spline.c), _as_cubic(track.up_spline.c)]) for track in tracks
        ]
        self._spline = PPoly(np.hstack(coefficients), breakpoints)

    def at(self, track: Array, s: Array) -> tuple[Array, Array]:
        """Positions and up vectors (..., 3) at distances `s` (...) along the tracks with these indices.

        Open tracks stop at their ends.
        """
        length = self._lengths[track]
        s = np.where(self._closed[track], s % length, s)
        s = np.clip(s, 0, length * MAX_SHARE)
        values = self._spline(self._offsets[track] + s)
        return values[..., :3], values[..., 3:]


def _as_cubic(coefficients: Array) -> Array:
    """Coefficients (degree + 1, spans, 3), highest power first, padded with zeros to (4, spans, 3)."""
    return np.pad(coefficients, ((4 - len(coefficients), 0), (0, 0), (0, 0)))
