"""Where one lap gains and loses time on another, and whether that stands above the noise."""

from dataclasses import dataclass

import numpy as np
import scipy

from trainview.arrays import Array, true_spans

SIGMAS = 3.5  # noise alone makes so large a difference about once in two thousand tries
MIN_SECONDS = 0.002
MIN_GAP_RANGE_S = 0.02  # that a plot of gaps spans, so that equal laps make a flat line
MAX_STRETCHES = 3
MINOR = 0.1  # of the largest loss or gain: a smaller one is not worth a line
TOLL = 0.8  # of the mean change in the gap, which each metre of a stretch costs
JITTER_LAPS = 0.005  # over less of a lap than this, a change in the gap is a logger's uneven clock
GRAINS = 40  # in a lap. Over one of them, noise counts for little


@dataclass(frozen=True)
class Stretch:
    """A part of the lap in which the gap grows or shrinks."""

    start: float
    """Metres from the start line."""
    stop: float
    seconds: float
    """Lost, or gained if negative."""


@dataclass(frozen=True, eq=False)
class Gap:
    """Seconds behind the reference at D even distances. They are NaN where either lap was not seen."""

    distances: Array
    seconds: Array
    sigmas: Array
    """The standard deviation that the errors in the two laps' positions give each."""

    def lost_between(self, start: float, stop: float) -> tuple[float | None, float]:
        """The time lost, or 0 if noise could have made it, or None if not all was seen; and what noise could make."""
        first, last = np.searchsorted(self.distances, [start, stop])
        noise = self._noise(first, last)
        if np.isnan(self.seconds[first : last + 1]).any():
            return None, noise
        lost = float(self.seconds[last] - self.seconds[first])
        return lost if abs(lost) > noise else 0.0, noise

    def stretches(self) -> list[Stretch]:
        """Those that lose most and gain most, by maximum subarrays. Each metre costs a toll, so none trails off."""
        is_unseen = np.isnan(np.diff(self.seconds))
        losses = np.nan_to_num(np.diff(self.seconds))
        grain = len(losses) // GRAINS
        toll = TOLL * np.abs(np.diff(np.cumsum(losses)[::grain])).mean() / grain
        barrier = -np.abs(losses).sum() - 1
        found = []
        for sign in (1, -1):
            worth = np.where(is_unseen, barrier, sign * losses - toll)
            for _ in range(MAX_STRETCHES):
                totals = np.r_[0, np.cumsum(worth)]
                last = int((totals - np.minimum.accumulate(totals)).argmax())
                first = int(totals[: last + 1].argmin())
                worth[first:last] = barrier
                lost = float(losses[first:last].sum())
                if abs(lost) > self._noise(first, last):
                    found.append(Stretch(float(self.distances[first]), float(self.distances[last]), lost))
        least = MINOR * max((abs(stretch.seconds) for stretch in found), default=0)
        return sorted(
            (stretch for stretch in found if abs(stretch.seconds) > least), key=lambda each: -each.seconds
        )

    def _noise(self, first: int, last: int) -> float:
        return max(SIGMAS * float(np.hypot(self.sigmas[first], self.sigmas[last])), MIN_SECONDS)


def without_jitter(values: Array) -> Array:
    """A lap's evenly spaced values, smoothed. Each stretch between NaNs keeps its own two ends."""
    sigma = JITTER_LAPS * len(values)
    pad = int(4 * sigma) + 1
    smooth = values.copy()
    for first, stop in true_spans(np.isfinite(values)):
        padded = np.pad(values[first:stop], pad, mode="reflect", reflect_type="odd")
        smooth[first:stop] = scipy.ndimage.gaussian_filter1d(padded, sigma)[pad:-pad]
    return smooth
