"""The corners that matter most, in words that a driver can act on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.analysis.comparison import Comparison
from trainview.analysis.corners import Corner, Cornering
from trainview.analysis.slow_fit import MAD_TO_SIGMA
from trainview.arrays import Array
from trainview.formats.logs.units import Unit

MAX_FINDINGS = 3
MINOR = 0.1  # of the largest gain or loss: a smaller one does not matter,
MAJOR_LAPS = 0.002  # unless it is this share of the lap's time. One big mistake does not hide the rest
MIN_SPEED_SHARE = 0.015  # a smaller difference in speed is not felt, and may not be real
MIN_DISTANCE_LAPS = 0.0015  # likewise, in a braking point
SLOW_LAPS = 0.01  # over less of a lap than this, a difference in speed is mostly noise
FINE_S = 0.02  # a smaller gain or loss needs a third decimal
SPEED_SIGMAS = 2.5
BRAKING_SIGMAS = 10  # noise alone makes a top speed and a lowest speed that are 5 apart


@dataclass(frozen=True)
class Finding:
    """One corner of one lap, against the reference."""

    corner: Corner
    seconds: float
    """Lost, or gained if negative."""
    causes: tuple[str, ...]

    @property
    def heading(self) -> str:
        decimals = 3 if abs(self.seconds) < FINE_S else 2
        change = "lost" if self.seconds > 0 else "gained"
        return f"Turn {self.corner.number}: {abs(self.seconds):.{decimals}f} s {change}"

    @property
    def text(self) -> str:
        return f"{self.heading}; {', '.join(self.causes)}" if self.causes else self.heading


def findings(comparison: Comparison, index: int, speed_unit: Unit) -> list[Finding]:
    """For the entry with this index, the largest gain or loss first."""
    corners, gap = comparison.corners, comparison.gaps[index]
    entry, reference = comparison.entries[index], comparison.entries[0]
    min_distance = max(
        MIN_DISTANCE_LAPS * comparison.length, 2 * (entry.lap.trace.noise + reference.lap.trace.noise)
    )
    speed_noise = _speed_noise(entry.speeds - reference.speeds)
    found = []
    for corner, own, other in zip(corners, entry.cornering(corners), reference.cornering(corners)):
        seconds, _ = gap.lost_between(corner.start, corner.stop)
        if seconds:
            causes = _causes(own, other, min_distance, speed_noise, speed_unit)
            found.append(Finding(corner, seconds, tuple(causes)))
    found.sort(key=lambda finding: -abs(finding.seconds))
    largest = abs(found[0].seconds) if found else 0
    least = min(MINOR * largest, MAJOR_LAPS * reference.lap.time)
    return [finding for finding in found[:MAX_FINDINGS] if abs(finding.seconds) > least]


def _speed_noise(differences: Array) -> float:
    """The standard deviation of the quick part of two laps' difference in speed, which no driver makes."""
    seen = differences[np.isfinite(differences)]
    if not len(seen):
        return 0
    slow_part = gaussian_filter1d(seen, SLOW_LAPS * len(differences), mode="nearest")
    return MAD_TO_SIGMA * float(np.median(np.abs(seen - slow_part)))


def _causes(
    own: Cornering, reference: Cornering, min_distance: float, speed_noise: float, unit: Unit
) -> Iterator[str]:
    def places(here: float | None, there: float | None) -> Sequence[str]:
        if here is None or there is None or abs(here - there) < min_distance:
            return ()
        apart = abs(here - there)
        length = f"{_rounded(apart)} m" if apart >= 0.5 else f"{_rounded(100 * apart)} cm"
        return [f"{length} {'earlier' if here < there else 'later'}"]

    def speeds(here: float | None, there: float | None) -> Sequence[str]:
        if here is None or there is None:
            return ()
        if abs(here - there) < max(MIN_SPEED_SHARE * there, SPEED_SIGMAS * speed_noise):
            return ()
        return [
            f"{_rounded(abs(here - there) / unit.size)} {unit.symbol} {'slower' if here < there else 'faster'}"
        ]

    approach = speeds(own.approach_speed, reference.approach_speed)
    slowing = min((lap.approach_speed or 0) - (lap.lowest_speed or 0) for lap in (own, reference))
    braking = (
        places(own.braking_point, reference.braking_point) if slowing > BRAKING_SIGMAS * speed_noise else ()
    )
    if approach and (not braking or _follows_from_speed(own, reference)):
        yield from (f"{text} on the approach" for text in approach)
    else:
        yield from (f"brakes {text}" for text in braking)
    yield from (f"{text} at the apex" for text in speeds(own.lowest_speed, reference.lowest_speed))
    yield from (f"on the throttle {text}" for text in places(own.throttle_point, reference.throttle_point))
    yield from (f"{text} at the exit" for text in speeds(own.exit_speed, reference.exit_speed))


def _follows_from_speed(own: Cornering, reference: Cornering) -> bool:
    """Whether the lap that arrives more slowly brakes later, as it would with the same driving."""
    if own.braking_point is None or reference.braking_point is None:
        return False
    is_slower = (own.approach_speed or 0) < (reference.approach_speed or 0)
    return is_slower == (own.braking_point > reference.braking_point)


def _rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 2 else f"{value:.1f}" if value >= 0.2 else f"{value:.2f}"
