"""A course's corners, and how a lap drove each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import Array, as_complex, true_spans

SMOOTHING_LAPS = 0.004  # a bend that is shorter than this share of the lap is a wobble
MIN_TURN_RAD = np.radians(25)
MIN_CURVATURE_LAPS = 3  # radians for a whole lap at that curvature. A circle has 6.3
EDGE_SHARE = 0.25  # of its peak curvature: where a corner begins and ends
VALLEY_SHARE = 0.4  # of the lower peak: where the curvature falls below this, two bends are two corners
TOP_SPEED_SHARE = 0.98  # of the top speed before a corner: down to this, it has not begun to brake
APPROACH_SHARE = 0.3  # of the straight before the braking point, which is kept for one who brakes early
LOOK_BACK_LAPS = 0.003
AT_LINE_LAPS = 0.003  # a lap that has slowed within this share of the lap was braking at the line
SLOWING_RATIO = 1.005  # of the speed that far back to the speed here
MIN_SLOWING = 0.06  # of its speed: a lap that loses less did not brake
BRAKE_ON = 0.1  # of the pedal's range in that lap
THROTTLE_OFF, THROTTLE_BACK = 0.3, 0.5


@dataclass(frozen=True)
class Corner:
    """Its places are in metres from the start line."""

    number: int
    direction: str
    """`left` or `right`."""
    start: float
    """Where its section begins, before the braking. The sections share out the whole lap."""
    entry: float
    apex: float
    exit: float
    stop: float
    """Where its section ends, after the straight that follows it."""


@dataclass(frozen=True)
class Cornering:
    """How one lap drove a corner. What it did not do, or was not seen to do, is None."""

    approach_speed: float | None = None
    """The highest in its section before the corner."""
    braking_point: float | None = None
    lowest_speed: float | None = None
    exit_speed: float | None = None
    throttle_point: float | None = None


def find_corners(distances: Array, points: Array, speeds: Array) -> list[Corner]:
    """From the course's points (D, 2) at even distances (D,). The reference's speeds part the sections."""
    bends = _bends(distances, points)
    if not bends:
        return []
    bounds = [0]
    for (_, apex, exit_, _), (entry, _, _, _) in pairwise(bends):
        between = np.nan_to_num(speeds[exit_ : entry + 1])
        braking = exit_ + int(np.flatnonzero(between >= TOP_SPEED_SHARE * between.max())[-1])
        start = round(braking - APPROACH_SHARE * (braking - exit_))
        bounds.append(max(_before_slowing(speeds, start), apex + 1))
    bounds.append(len(distances) - 1)
    # A corner ends where the braking for the next one begins, though it may still be turning.
    bends = [
        (entry, apex, min(exit_, stop), sign) for (entry, apex, exit_, sign), stop in zip(bends, bounds[1:])
    ]
    return [
        Corner(
            number, "left" if sign > 0 else "right", *distances[[start, entry, apex, exit_, stop]].tolist()
        )
        for number, ((entry, apex, exit_, sign), (start, stop)) in enumerate(zip(bends, pairwise(bounds)), 1)
    ]


def measure_cornering(
    corner: Corner, distances: Array, speeds: Array, brake: Array | None, throttle: Array | None
) -> Cornering:
    """From a lap's values at the distances (D,), which are NaN where it was not seen."""
    start, entry, exit_, stop = np.searchsorted(
        distances, [corner.start, corner.entry, corner.exit, corner.stop]
    )
    if np.isnan(speeds[entry : exit_ + 1]).any():
        return Cornering()
    slowest = entry + int(speeds[entry : exit_ + 1].argmin())
    approach = slice(max(_before_slowing(speeds, start) - 2, 0), slowest + 1)
    braking = _braking_index(speeds[approach], None if brake is None else _pedal(brake)[approach])
    opening = (
        None if throttle is None else _throttle_index(_pedal(throttle)[start : stop + 1], slowest - start)
    )
    top_speed = float(speeds[start : slowest + 1].max())
    if start == 0 and _is_slowing_at_line(speeds, top_speed):
        top_speed, braking = np.nan, None  # both lie before the line
    return Cornering(
        approach_speed=None if np.isnan(top_speed) else top_speed,
        braking_point=None if braking is None else float(distances[approach.start + braking]),
        lowest_speed=float(speeds[slowest]),
        exit_speed=float(speeds[exit_]),
        throttle_point=None if opening is None else float(distances[start + opening]),
    )


def _bends(distances: Array, points: Array) -> Sequence[tuple[int, int, int, int]]:
    """For each bend, the indices of its entry, its tightest place and its exit; and 1 for left or −1 for right."""
    headings = np.unwrap(np.angle(np.gradient(as_complex(points))))
    curvatures = gaussian_filter1d(
        np.gradient(headings, distances), SMOOTHING_LAPS * len(distances), mode="nearest"
    )
    bends = []
    for sign in (1, -1):
        turning = sign * curvatures
        for first, stop in true_spans(turning > MIN_CURVATURE_LAPS / distances[-1]):
            for start, end in _split_at_valleys(turning, first, stop):
                inside = start + np.flatnonzero(turning[start:end] >= EDGE_SHARE * turning[start:end].max())
                if turning[start:end].sum() * distances[1] >= MIN_TURN_RAD:
                    apex = round(np.average(inside, weights=turning[inside] ** 4))
                    bends.append((int(inside[0]), apex, int(inside[-1]), sign))
    return sorted(bends)


def _split_at_valleys(turning: Array, first: int, stop: int) -> list[tuple[int, int]]:
    part = turning[first:stop]
    lower_peaks = np.minimum(np.maximum.accumulate(part), np.maximum.accumulate(part[::-1])[::-1])
    valley = int((part / lower_peaks).argmin())
    if part[valley] >= VALLEY_SHARE * lower_peaks[valley]:
        return [(first, stop)]
    return [
        *_split_at_valleys(turning, first, first + valley),
        *_split_at_valleys(turning, first + valley, stop),
    ]


def _pedal(values: Array) -> Array:
    """From 0 at its least to 1 at its most."""
    known = values[np.isfinite(values)]
    return (values - known.min()) / (np.ptp(known) or np.inf) if len(known) else values


def _before_slowing(speeds: Array, start: int) -> int:
    """An index before the braking begins: the section's start, or earlier for a lap that is slowing there already."""
    reach = max(int(LOOK_BACK_LAPS * len(speeds)), 1)
    while start > 0 and speeds[max(start - reach, 0)] > speeds[start] * SLOWING_RATIO:
        start = max(start - reach, 0)
    return start


def _is_slowing_at_line(speeds: Array, top_speed: float) -> bool:
    """Whether a lap is at its top speed as it starts, and has begun to brake just after."""
    just_after = speeds[int(AT_LINE_LAPS * len(speeds))]
    return bool(speeds[0] >= top_speed and just_after < TOP_SPEED_SHARE * top_speed)


def _braking_index(speeds: Array, brake: Array | None) -> int | None:
    """Where the brake goes on; or with no brake logged, where the speed begins its fall to the last sample."""
    if np.isnan(speeds).any():
        return None
    if brake is not None and np.nanmax(brake, initial=0) > BRAKE_ON:
        return int((brake > BRAKE_ON).argmax()) or None  # if it is on from the first, it went on earlier
    top = speeds.max()
    is_slowing_already = len(speeds) > 1 and speeds[0] > speeds[1:].max()
    if speeds[-1] > (1 - MIN_SLOWING) * top or is_slowing_already:
        return None
    return int(np.flatnonzero(speeds >= TOP_SPEED_SHARE * top)[-1])


def _throttle_index(throttle: Array, slowest: int) -> int | None:
    """Where it first opens again, after the last lift that began before the slowest place."""
    lifts = np.flatnonzero(throttle[: slowest + 1] < THROTTLE_OFF)
    if not len(lifts):
        return None
    is_open = throttle[lifts[-1] :] > THROTTLE_BACK
    return int(lifts[-1] + is_open.argmax()) if is_open.any() else None
