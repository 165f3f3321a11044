"""The colours of a run's line, which the stripe on the track and its legend share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.colours import RAMPS, parse_colour
from trainview.motion.subjects import Subject
from trainview.scene.replays import Replay
from trainview.track import polyline

RANGE_SAMPLES = 2000  # along the track
RANGE_PERCENTILES = (2, 98)  # so that one spike does not take the whole ramp


@dataclass(frozen=True, eq=False)
class ColourScale:
    """A ramp of colours over a range of a replay's speed, or of the time that it loses in a metre."""

    replay: Replay
    kind: str
    """A key of `RAMPS`."""
    low: float
    high: float

    @classmethod
    def from_subject(cls, subject: Subject, kind: str) -> Self | None:
        """None if the subject is no replay, or has nothing of this kind to show."""
        if not (isinstance(subject, Replay) and kind in RAMPS):
            return None
        values = subject.shades(kind, np.linspace(0, subject.track.length, RANGE_SAMPLES))
        if values is None or np.isnan(values).all():
            return None
        low, high = np.nanpercentile(np.abs(values), RANGE_PERCENTILES)
        return cls(subject, kind, low if kind == "speed" else -high, high)

    @property
    def labels(self) -> tuple[str, str]:
        """The words for the ramp's two ends."""
        return (f"{self.low:.3g}", f"{self.high:.3g} m/s") if self.kind == "speed" else ("gains", "loses")

    def colours(self, distances: Array) -> Array:
        """RGBA at distances along the track, (..., 4). It is clear where the run did not go."""
        values = self.replay.shades(self.kind, distances)
        assert values is not None
        span = max(self.high - self.low, 1e-6 * self.high, 1e-12)
        fractions = (np.nan_to_num(values) - self.low) / span
        ramp = np.array([parse_colour(colour) for colour in RAMPS[self.kind]])
        rgb = polyline.interpolate(fractions, np.linspace(0, 1, len(ramp)), ramp)
        return np.concatenate([rgb, ~np.isnan(values)[..., None]], axis=-1)
