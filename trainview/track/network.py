"""Several tracks as one piecewise polynomial, so that cars on all of them are placed in a single call."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import PPoly

from trainview.arrays import Array
from trainview.track.spline import Track


class Network:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self._lengths = np.array([track.length for track in tracks])
        self._closed = np.array([track.closed for track in tracks])
        self._offsets = np.cumsum(self._lengths) - self._lengths
        knots = [track.knots[:-1] + offset for track, offset in zip(tracks, self._offsets)]
        terms = [np.dstack([_cubic(track.spline.c), _cubic(track.up_spline.c)]) for track in tracks]
        self._spline = PPoly(np.hstack(terms), np.concatenate([*knots, [self._lengths.sum()]]))

    def at(self, track: Array, s: Array) -> tuple[Array, Array]:
        """Positions and up vectors at distances along the tracks with these indices. Open tracks stop at their ends."""
        length = self._lengths[track]
        s = np.clip(np.where(self._closed[track], s % length, s), 0, length * (1 - 1e-12))
        values = self._spline(self._offsets[track] + s)
        return values[..., :3], values[..., 3:]


def _cubic(terms: Array) -> Array:
    return np.pad(terms, ((4 - len(terms), 0), (0, 0), (0, 0)))
