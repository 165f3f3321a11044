"""Slow motion: how a video's time maps to the scene's, where shots have a speed."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from trainview.options.cameras import ShotSpec


@dataclass(frozen=True)
class Pacing:
    """A piecewise linear map from seconds of video to the scene's time."""

    start: float
    """The scene's time at the start of the video."""
    shots: Sequence[ShotSpec] = ()
    """In order of time."""

    def scene_time(self, elapsed: float) -> float:
        for begin, end, speed in self._stretches():
            t = begin + elapsed * speed
            if t < end:
                break
            elapsed -= (end - begin) / speed
        return t

    def elapsed(self, t: float) -> float:
        """Seconds of video until the scene's time is t."""
        return sum((min(end, t) - begin) / speed for begin, end, speed in self._stretches() if begin < t)

    def _stretches(self) -> list[tuple[float, float, float]]:
        """The scene's times at which each speed begins and ends, and that speed. The last never ends."""
        begins, speeds = [self.start], [1.0]
        for shot in self.shots:
            if shot.speed != speeds[-1]:
                begins.append(max(shot.at, self.start))
                speeds.append(shot.speed)
        return list(zip(begins, [*begins[1:], inf], speeds))
