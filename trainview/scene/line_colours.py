"""The colours of a run's line, which the stripe on the track and its legend share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.colours import RAMPS, parse_colour
from trainview.formats.logs.units import Unit
from trainview.formatting import range_ends
from trainview.motion.subjects import Subject
from trainview.scene.replays import Replay
from trainview.track import polyline

RANGE_SAMPLES = 2000  # along the track
RANGE_PERCENTILES = (2, 98)  # so that one spike does not take the whole ramp
MIN_RANGE = 1e-9  # values that differ by less are one value, with rounding errors
MAX_NAME_CHARACTERS = 24  # a longer name or unit would push the legend into the pane's label


@dataclass(frozen=True, eq=False)
class ColourScale:
    """A ramp of colours over a range of a replay's speed, of the time that it loses in a metre, or of a channel."""

    replay: Replay
    kind: str
    """`speed`, `gap` or a channel's name."""
    low: float
    high: float

    @classmethod
    def from_subject(cls, subject: Subject, kind: str) -> Self | None:
        """None if the subject is no replay, or has nothing of this kind to show."""
        if not isinstance(subject, Replay) or kind == "none":
            return None
        values = subject.shades(kind, np.linspace(0, subject.track.length, RANGE_SAMPLES))
        if values is None or np.isnan(values).all():
            return None
        values = values[~np.isnan(values)]
        if kind == "gap":
            _, largest = _usual_range(np.abs(values))
            return cls(subject, kind, -largest, largest)
        return cls(subject, kind, *_usual_range(values))

    @property
    def ramp(self) -> str:
        """A key of `RAMPS`."""
        return "gap" if self.kind == "gap" else "speed"

    def labels(self, speed_unit: Unit) -> tuple[str, str]:
        """The words for the ramp's two ends: the name and the low value, and the high value and the unit."""
        if self.kind == "gap":
            return "gains", "loses"
        if self.kind == "speed":
            low, high = range_ends(self.low / speed_unit.size, self.high / speed_unit.size)
            unit = speed_unit.symbol
        else:
            low, high = range_ends(self.low, self.high)
            unit = self.replay.run.channels[self.kind].unit
            if unit.lower() == self.kind.lower():  # as with rpm
                unit = ""
        return f"{_shortened(self.kind)}   {low}", f"{high} {_shortened(unit)}".rstrip()

    def colours(self, distances: Array) -> Array:
        """RGBA at distances along the track, (..., 4). It is clear where nothing is known."""
        values = self.replay.shades(self.kind, distances)
        assert values is not None
        if self.high > self.low:
            fractions = (np.nan_to_num(values) - self.low) / (self.high - self.low)
        else:
            fractions = np.full_like(values, 0.5)
        rgb = ramp_colours(self.ramp, fractions)
        return np.concatenate([rgb, ~np.isnan(values)[..., None]], axis=-1)


def ramp_colours(ramp: str, values: Array, low: float = 0, high: float = 1) -> Array:
    """RGB (..., 3) for values (...), on one of `RAMPS` that runs from `low` to `high`."""
    stops = np.array([parse_colour(colour) for colour in RAMPS[ramp]])
    return polyline.interpolate(values, np.linspace(low, high, len(stops)), stops)


def _usual_range(values: Array) -> tuple[float, float]:
    """The range without its outliers; or all of it, if only they vary, as with a brake that is rarely used."""
    for percentiles in (RANGE_PERCENTILES, (0, 100)):
        low, high = np.percentile(values, percentiles).tolist()
        if high - low > MIN_RANGE:
            return low, high
    return high, high


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= MAX_NAME_CHARACTERS else f"{text[: MAX_NAME_CHARACTERS - 1]}…"
