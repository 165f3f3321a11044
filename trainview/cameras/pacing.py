"""The pace of the scene's clock. Shots slow it down, speed it up and make it jump, but it never runs backward.

So a time of the scene belongs to one shot only, and a frame stays a function of that time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from trainview.options.cameras import ShotSpec

ROUNDING_S = 1e-9  # a frame that falls on a cut, but for a rounding error, belongs to the later shot


class _Piece(NamedTuple):
    """A span of the scene's time that is shown at one speed."""

    begin: float
    end: float
    speed: float


@dataclass(frozen=True)
class Pacing:
    """A piecewise linear map from seconds of watching to the scene's time."""

    start: float
    """The scene's time when the watching starts."""
    shots: Sequence[ShotSpec] = ()
    """In order of time."""

    def scene_time(self, elapsed: float) -> float:
        """After the last shot's `until`, the clock runs on at its normal speed."""
        *earlier, last = self._pieces()
        for begin, end, speed in earlier:
            seconds = (end - begin) / speed
            if elapsed < seconds - ROUNDING_S:
                return begin + elapsed * speed
            elapsed = max(elapsed - seconds, 0)
        return last.begin + elapsed * last.speed

    def elapsed(self, t: float) -> float:
        """Seconds of watching until the scene's time is t, or until the last shot ends if that is sooner."""
        if self._last_until > self.start:
            t = min(t, self._last_until)
        return sum((min(end, t) - begin) / speed for begin, end, speed in self._pieces() if begin < t)

    @property
    def _last_until(self) -> float:
        until = self.shots[-1].until if self.shots else None
        return inf if until is None else until

    def _pieces(self) -> list[_Piece]:
        """From the start on. The last never ends."""
        first_cut, *cuts = *(shot.at for shot in self.shots), inf
        pieces = [_Piece(-inf, first_cut, 1)]
        for shot, cut in zip(self.shots, cuts):
            pieces.append(_Piece(shot.at, cut if shot.until is None else min(shot.until, cut), shot.speed))
        pieces.append(_Piece(self._last_until, inf, 1))
        pieces = [piece._replace(begin=max(piece.begin, self.start)) for piece in pieces]
        return [piece for piece in pieces if piece.end > piece.begin]
