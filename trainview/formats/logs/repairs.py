"""Mending what loggers get wrong: rows with no fix, clocks in odd forms, and fixes that leap away and back."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.ndimage import median_filter

from trainview.arrays import Array, norm
from trainview.errors import InputError
from trainview.formats.logs.record import Log
from trainview.track.geodesy import Origin, local_metres

DAY = 86_400
FARTHEST = 1e9  # metres
SPIKE = 2.5  # steps by which a fix may lie off its neighbours' median


def tidied(log: Log, origin: Origin | None) -> Log:
    """With positions in metres, and with times, if it has them, that run forward from zero."""
    if "lat lon" in log:
        origin = origin or (float(log["lat"][0]), float(log["lon"][0]))
        x, y = local_metres(log["lat"], log["lon"], origin).T
        others = {role: values for role, values in log.channels.items() if role not in ("lat", "lon")}
        log = replace(log, channels={"x": x, "y": y, **others}, origin=origin)
    if "x y" in log and not log.stacked("x y z").any():
        raise InputError("all its positions are zero, so none were logged. Export it with position data.")
    if "x y" in log and np.abs(log.stacked("x y z")).max() > FARTHEST:
        raise InputError(f"it has a coordinate beyond {FARTHEST:.0e} m. Mend it, or scale it with --columns.")
    log = _in_order(log) if "t" in log else log
    return _without_spikes(log) if "t x y" in log and len(log["t"]) > 20 else log


def without_gaps(log: Log, needed: list[str]) -> Log:
    """A logger's rows with no fix are dropped, and gaps in the other channels are bridged."""
    if np.isinf(log.stacked(" ".join(log.channels))).any():
        raise InputError("it has an infinite value. Mend or delete that row.")
    lacking = np.isnan(log.stacked(" ".join([*needed, "t"])))
    if "t" not in log and (partly := lacking.any(axis=1) & ~lacking.all(axis=1)).any():
        raise InputError(
            f"point {partly.argmax() + 1} lacks one of {', '.join(needed)}. Mend or delete that row."
        )
    lost: Any = lacking.any(axis=1)
    if "lat lon" in log:  # what a receiver logs before it has a fix
        lost |= ~log.stacked("lat lon").any(axis=1) & log.stacked("lat lon").any()
    if (~lost).sum() < 2:
        raise InputError(f"it has fewer than two rows with {', '.join(needed)}. Give more.")
    log = log.rows(~lost).noting(f"{lost.sum():,} incomplete rows were dropped") if lost.any() else log
    channels, rows = {}, np.arange((~lost).sum())
    for role, values in log.channels.items():
        if (known := ~np.isnan(values)).any():
            channels[role] = values if known.all() else np.interp(rows, rows[known], values[known])
    return replace(log, channels=channels)


def _in_order(log: Log) -> Log:
    times = log["t"]
    if "t" in log.unitless and times[0] > 1e11:  # since 1970, in thousandths, millionths or billionths
        times = (times - times[0]) / 1000 ** round(np.log10(times[0] / 1.7e9) / 3)
    elif "t" in log.unitless and _is_hhmmss(times):
        times = np.unwrap(times // 10_000 * 3600 + times // 100 % 100 * 60 + times % 100, period=DAY)
    elif times.min() >= 0 and 0.9 * DAY < times.max() < DAY:  # times of day may pass midnight
        times = np.unwrap(times, period=DAY)
    steps = np.diff(times)
    if not steps.any():
        return replace(log, channels={role: values for role, values in log.channels.items() if role != "t"})
    if (steps > 0).any() and steps.min() < -5 * np.median(steps[steps > 0]):
        back = steps.argmin()
        raise InputError(
            f"its time goes back from {times[back]:g} to {times[back + 1]:g} s. Keep one run in each file, "
            "or choose another clock with --columns t=NAME."
        )
    log = replace(log, channels=log.channels | {"t": times - times.min()})
    return log if steps.min() > 0 else log.rows(np.unique(times, return_index=True)[1])


def _is_hhmmss(times: Array) -> bool:
    """As NMEA has them: the last two digits never reach 60, and leap by 40 where they would."""
    steps = np.diff(times)
    leaps = (times[1:] // 100 != times[:-1] // 100) & (steps > 40)
    return bool(leaps.any() and np.median(steps) < 10 and times.max() < 240_000 and (times % 100).max() < 60)


def _without_spikes(log: Log) -> Log:
    points = log.stacked("x y")
    middles = np.stack([median_filter(axis, 5, mode="nearest") for axis in points.T], axis=1)
    steps = np.pad(norm(np.diff(points, axis=0)), (0, 1), mode="edge")
    usual = np.maximum(median_filter(steps, 9, mode="nearest"), np.percentile(steps, 90))
    spikes = (norm(points - middles) > SPIKE * usual) & (usual > 0)
    return log.rows(~spikes).noting(f"{spikes.sum():,} stray fixes were dropped") if spikes.any() else log
