"""A comparison as plain data, in metres and seconds: what `compare --json` prints, and the traces by distance."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from trainview.analysis.comparison import Comparison
from trainview.analysis.findings import findings
from trainview.analysis.laps import Lap, best_lap
from trainview.analysis.one_way import is_out_and_back
from trainview.formats.logs.units import Unit
from trainview.formatting import metres

MIN_REMARKED_DRIFT_M = 0.2


def results(comparison: Comparison, speed_unit: Unit) -> dict[str, Any]:
    """`speed_unit` is used only in the findings' words."""
    entries, corners = comparison.entries, comparison.corners
    reference = entries[0] if entries else None
    timed = list(zip(comparison.runs, comparison.timing.runs))
    cornering = reference.cornering(corners) if reference else []
    return {
        "reference": reference.name if reference else None,
        "length": comparison.length,
        "sectors": comparison.sector_lines.tolist(),
        "laps": [
            _lap(comparison, run.name, lap, reference.lap if reference else None)
            for run, found in timed
            for lap in found.laps
        ],
        "runs": [_run(comparison, run.name, found.laps) for run, found in timed],
        "ideal": comparison.ideal_time(comparison.timing.valid_laps),
        "corners": [asdict(corner) | asdict(driven) for corner, driven in zip(corners, cornering)],
        "differences": [_difference(comparison, index, speed_unit) for index in range(1, len(entries))],
        "remarks": _remarks(comparison),
    }


def traces(comparison: Comparison, channels: Sequence[str] | None = None) -> dict[str, Any]:
    """Arrays (D,): the course, and each compared lap by its name. With no `channels` named, all are given."""
    x, y = comparison.points.T
    laps = {}
    for entry, gap in zip(comparison.entries, comparison.gaps):
        logged = {
            name: entry.channel(name) for name in (entry.run.channels if channels is None else channels)
        }
        laps[entry.name] = {
            "time": entry.times,
            "gap": gap.seconds,
            "speed": entry.speeds,
            "channels": {name: values for name, values in logged.items() if values is not None},
        }
    return {"distance": comparison.distances, "x": x, "y": y, "laps": laps}


def _lap(comparison: Comparison, run: str, lap: Lap, reference: Lap | None) -> dict[str, Any]:
    return {
        "run": run,
        "lap": lap.number,
        "start": lap.start,
        "time": lap.time,
        "valid": lap.valid,
        "reason": lap.reason and lap.reason.value,
        "gap": lap.time - reference.time if lap.valid and reference else None,
        "sectors": comparison.sectors(lap),
        "drift": abs(lap.drift),
    }


def _run(comparison: Comparison, name: str, laps: Sequence[Lap]) -> dict[str, Any]:
    times = [lap.time for lap in laps if lap.valid]
    best = best_lap(laps)
    return {
        "run": name,
        "valid_laps": len(times),
        "best": best and best.time,
        "ideal": comparison.ideal_time(laps),
        "median": float(np.median(times)) if times else None,
        "consistency": float(np.std(times, ddof=1)) if len(times) > 1 else None,
    }


def _difference(comparison: Comparison, index: int, speed_unit: Unit) -> dict[str, Any]:
    entry, gap = comparison.entries[index], comparison.gaps[index]
    corners = []
    for corner, driven in zip(comparison.corners, entry.cornering(comparison.corners)):
        seconds, noise = gap.lost_between(corner.start, corner.stop)
        corners.append({"number": corner.number, "seconds": seconds, "noise": noise} | asdict(driven))
    return {
        "name": entry.name,
        "offset": abs(entry.lap.drift - comparison.entries[0].lap.drift),
        "stretches": list(map(asdict, gap.stretches())),
        "corners": corners,
        "findings": [finding.text for finding in findings(comparison, index, speed_unit)],
    }


def _remarks(comparison: Comparison) -> list[str]:
    """What was assumed or corrected."""
    timing, line = comparison.timing, comparison.timing.line
    remarks = []
    if any(len(run.laps) > 1 for run in timing.runs):
        hint = "" if line.is_loggers or line.is_users else " Move it with --start-at."
        remarks.append(f"The start line is {line.source}.{hint}")
    if line.lap_length < 0.99 * timing.track.length:
        remarks.append(
            f"Laps are timed over the {metres(line.lap_length)} that the runs cover, "
            f"of the course's {metres(timing.track.length)}."
        )
    if is_out_and_back(timing.track):
        remarks.append(
            "Each time is for the way out and back. To time one way, give its course with --track."
        )
    for run, found in zip(comparison.runs, timing.runs):
        remarks += [f"{run.name}: {remark}" for remark in found.remarks]
        drift = max((abs(lap.drift) for lap in found.laps if lap.valid), default=0)
        if drift > MIN_REMARKED_DRIFT_M:
            remarks.append(f"{run.name}: GPS offset and drift of up to {drift:.1f} m were taken out.")
        if filled := [name for name, channel in run.channels.items() if channel.dropouts]:
            remarks.append(
                f"{run.name}: its logger filled in part of {' and '.join(filled)} with a straight line. "
                "That part is left out."
            )
    if not comparison.entries:
        remarks.append("No lap is valid, so none is compared.")
    return remarks
