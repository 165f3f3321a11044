"""Settling the units that a log does not state, by checking what was read against itself.

A reading is one choice of units for time and for length. It must agree with the logged speed, if there is one, and
must give a believable course, sample interval, speed and acceleration. Where one reading is left, it is taken.
Where several are, the log is refused, and the message gives the option for each.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from trainview.analysis.odometry import integrate
from trainview.arrays import Array, norm
from trainview.errors import InputError
from trainview.formats.logs.units import LENGTH, SPEED, TIME, Unit
from trainview.formatting import metres
from trainview.loading.logs.roles import Field

# What a course and a vehicle on it can be.
EXTENT_RANGE_M = (0.2, 2e6)
THOUSANDS_MAX_EXTENT_M = 20_000
SPEED_RANGE_MPS = (0.1, 130)
MAX_ACCELERATION_MPS2 = 70  # a Formula 1 car or a line follower with a fan holds about 50
MAX_INTERVAL_S = 120
MIN_DURATION_S = 1
MAX_INTERVAL_DAYS = 2e-4  # of a spreadsheet's time of day: 17 s, or as seconds 5 kHz
SPEED_TOLERANCE = 1.07  # as a ratio: mph and knots are 1.15 apart
SPEED_CONFLICT = 2  # a smaller ratio may be wheel slip, or a speed that was only commanded
LENGTH_GUESSES = ("m", "cm", "mm")
SPEED_GUESSES = ("ms", "kmh", "mph", "knots", "mms", "cms")
MAX_WINDOWS = 20_000
CHORD_RANGE = (0.003, 0.02)  # of the extent: over chords this long, speed and acceleration are measured
MIN_TICK = 0.99  # a clock whose steps are this long may count ticks instead of seconds


@dataclass(frozen=True)
class Motion:
    """A path's typical figures, in its own units, whatever they are."""

    extent: float
    interval: float = 0
    duration: float = 0
    speed: float = 0
    acceleration: float = 0
    logged_ratio: float | None = None
    """The logged speed over the speed of the positions."""


@dataclass(frozen=True)
class Reading:
    """Seconds and metres to one of the log's own units."""

    time: Unit
    length: Unit


def measure(points: Array, times: Array | None, speeds: Array | None) -> Motion:
    """Points are (N, 1) distances or (N, 2) positions."""
    extent = float(norm(np.ptp(points, axis=0)))
    if times is None or len(times) < 3 or not extent:
        return Motion(extent)
    noise = float(np.median(np.abs(np.diff(points[:MAX_WINDOWS], 3, axis=0)))) / 3 if len(points) > 20 else 0
    short, long = (share * extent for share in CHORD_RANGE)
    starts, stops = _windows(points, min(max(short, 15 * noise), long))
    chords = norm(points[stops] - points[starts])
    moving = chords >= np.percentile(chords, 90) / 3
    ratio = None
    if speeds is not None and speeds.any():
        travelled = integrate(np.abs(speeds), times)
        ratio = float(np.median((travelled[stops] - travelled[starts])[moving] / (chords[moving] + 1e-300)))
    speed = float(np.median((chords / (times[stops] - times[starts]))[moving]))
    interval = float(np.median(np.diff(times)))
    return Motion(extent, interval, float(np.ptp(times)), speed, _acceleration(points, times, long), ratio)


def settle(
    motion: Motion,
    time: Field | None,
    time_unit: Unit | None,
    lengths: Mapping[str, Field],
    speed: Field | None,
) -> Reading:
    """`lengths` are the fields that `motion` was measured on, by role. There are none for latitude and longitude."""
    length_units = _length_guesses(list(lengths.values()))
    time_units = [time_unit] if time_unit else _time_guesses(motion, time)
    if not time_unit and len(length_units) == 1 and speed and speed.unit:
        time_units.append(TIME["min"])  # so rare that only a logged speed can vouch for it
    readings = [Reading(*pair) for pair in product(time_units, length_units)]
    default = readings[0]
    if time_unit and len(readings) == 1:
        return default
    if speed and motion.logged_ratio:
        readings = _agreeing(readings, motion, speed, lengths)
    believable = [reading for reading in readings if _is_believable(reading, motion, lengths)]
    if default in believable and not _has_rival(default, believable, motion, lengths):
        return default
    if len(believable) > 1:
        ways = " or ".join(_describe(reading, motion, time, lengths) for reading in believable[:3])
        raise InputError(f"its units are not stated, and it can be read in more than one way. Choose {ways}.")
    if believable or default not in readings:
        return (believable or readings)[0]
    speed_mps = motion.speed * default.length.size / default.time.size
    counts_rows = (
        not time_unit and motion.interval == 1 and speed_mps < SPEED_RANGE_MPS[0] and len(readings) > 1
    )
    if time and (speed_mps > 3 * SPEED_RANGE_MPS[1] or counts_rows):
        entries = [f"{role}={field.label}:m" for role, field in lengths.items()]
        entries += [] if time_unit else [f"t={time.label}:s"]
        raise InputError(
            f"it would move at {speed_mps:,.2f} m/s. State its units, as in --columns {','.join(entries)}; "
            f"or a factor, as in t={time.label}*0.01."
        )
    return default


def speed_unit(motion: Motion, reading: Reading, stated: Unit | None) -> Unit | None:
    """The unit in which the logged speed agrees with the positions, the stated one first. None if there is none."""
    if not motion.logged_ratio:
        return None
    size = reading.length.size / reading.time.size / motion.logged_ratio
    if stated and _ratio(stated.size, size) < SPEED_TOLERANCE**2:
        return stated
    nearest = min((SPEED[key] for key in SPEED_GUESSES), key=lambda unit: _ratio(unit.size, size))
    return nearest if _ratio(nearest.size, size) < SPEED_TOLERANCE else None


def _windows(points: Array, chord: float) -> tuple[Array, Array]:
    """The first and last rows of windows over which the path moves about `chord`, at speed."""
    stride = 1
    while True:
        starts = np.arange(0, len(points) - stride, max(len(points) // MAX_WINDOWS, 1))
        reaches = np.percentile(norm(points[starts + stride] - points[starts]), 90) >= chord
        if reaches or 8 * stride > len(points):
            return starts, starts + stride
        stride *= 2


def _acceleration(points: Array, times: Array, chord: float) -> float:
    """The upper quartile of the change in velocity from each window to the next."""
    starts, middles = _windows(points, chord)
    stops = 2 * middles - starts
    rows = np.stack([starts, middles, stops])[:, stops < len(points)]
    velocities = np.diff(points[rows], axis=0) / np.diff(times[rows], axis=0)[..., None]
    changes = norm(velocities[1] - velocities[0]) / ((times[rows[2]] - times[rows[0]]) / 2)
    return float(np.percentile(changes, 75)) if len(changes) else 0


def _time_guesses(motion: Motion, time: Field | None) -> list[Unit]:
    """Seconds first. A finer unit needs steps that are long enough to be its ticks."""
    if time is None:
        return [TIME["s"]]
    is_possible = {
        "s": True,
        "ms": motion.interval > MIN_TICK or time.column.may_be_thousands,
        "us": motion.interval > 100 * MIN_TICK,
        "ns": motion.interval > 1e6,
        "days": motion.duration < 1 and motion.interval < MAX_INTERVAL_DAYS,
    }
    return [TIME[key] for key in is_possible if is_possible[key]]


def _length_guesses(fields: Sequence[Field]) -> list[Unit]:
    stated = next((field.unit for field in fields if field.unit), None) if fields else LENGTH["m"]
    guesses = [stated] if stated else [LENGTH[key] for key in LENGTH_GUESSES]
    if fields and all(field.column.may_be_thousands for field in fields):
        guesses.append(Unit(f"thousands of {guesses[0].symbol}", 1000 * guesses[0].size))
    return guesses


def _agreeing(
    readings: list[Reading], motion: Motion, speed: Field, lengths: Mapping[str, Field]
) -> list[Reading]:
    """The readings that the logged speed bears out. If it bears out none, and has no unit, it says nothing."""
    assert motion.logged_ratio
    if speed.unit is None:
        return [reading for reading in readings if speed_unit(motion, reading, None)] or readings
    size = speed.unit.size * motion.logged_ratio
    agreeing = [r for r in readings if _ratio(r.length.size / r.time.size, size) < SPEED_CONFLICT]
    if not agreeing and lengths and not any(field.unit for field in lengths.values()):
        factor = f"{size * readings[0].time.size:.3g}"
        scaled, plain = (
            ",".join(f"{role}={field.label}{end}" for role, field in lengths.items())
            for end in (f"*{factor}", ":m")
        )
        raise InputError(
            f"its speeds do not agree with its positions, which state no unit. Choose --columns {scaled} or {plain}."
        )
    return agreeing or readings


def _is_believable(reading: Reading, motion: Motion, lengths: Mapping[str, Field]) -> bool:
    length, time = reading.length.size, reading.time.size
    max_extent = THOUSANDS_MAX_EXTENT_M if reading.length not in LENGTH.values() else EXTENT_RANGE_M[1]
    if lengths and not EXTENT_RANGE_M[0] <= motion.extent * length <= max_extent:
        return False
    if not motion.duration:
        return True
    slowest = SPEED_RANGE_MPS[0] if motion.interval > MIN_TICK or time > 1 else 0
    return (
        slowest <= motion.speed * length / time <= SPEED_RANGE_MPS[1]
        and motion.acceleration * length / time**2 <= MAX_ACCELERATION_MPS2
        and motion.interval * time <= MAX_INTERVAL_S
        and motion.duration * time >= MIN_DURATION_S
    )


def _has_rival(
    default: Reading, believable: Sequence[Reading], motion: Motion, lengths: Mapping[str, Field]
) -> bool:
    """Seconds and metres stand unless something speaks against them: thousands marks, or a clock that counts ticks."""
    if any(reading.length.size > default.length.size for reading in believable):
        return True
    is_whole = not any(np.nansum(field.values % 1) for field in lengths.values())
    counts_ticks = motion.interval > 1.5 or is_whole
    return counts_ticks and any(reading.time.size < default.time.size for reading in believable)


def _describe(reading: Reading, motion: Motion, time: Field | None, lengths: Mapping[str, Field]) -> str:
    is_plain = reading.length in LENGTH.values()
    scale = f":{reading.length.symbol}" if is_plain else f"*{reading.length.size:g}"
    entries = [f"{role}={field.label}{scale}" for role, field in lengths.items()]
    size = f"{metres(motion.extent * reading.length.size)} across"
    if time and motion.duration:
        entries += [] if time.unit else [f"t={time.label}:{reading.time.symbol.replace('µ', 'u')}"]
        size += f", in {motion.duration * reading.time.size:,.4g} s"
    return f"--columns {','.join(entries)} ({size})"


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)
