"""What each run of a scene replays: its whole log, or one lap that starts with the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.analysis.comparison import Comparison, default_laps
from trainview.analysis.corners import Corner
from trainview.analysis.laps import Lap
from trainview.analysis.matching import MAX_SAMPLES
from trainview.analysis.runs import Run
from trainview.analysis.timing import TimedRun
from trainview.arrays import as_points
from trainview.errors import InputError, error_context
from trainview.geometry.mesh import Mesh
from trainview.loading.align import Alignment
from trainview.loading.lap_choices import chosen_lap
from trainview.options.tracks import LapChoice, RunSpec
from trainview.scene.logs import LapKey, TimedLog


@dataclass(frozen=True, eq=False)
class Replayed:
    """A run as it is shown, with its laps on its own clock."""

    spec: RunSpec
    run: Run
    laps: Sequence[Lap]
    first_lap: LapKey
    corners: Sequence[Corner]
    remark: str = ""
    """Which part of its log it is, for the user to read."""
    model: Mesh | None = None


def choose_replays(alignment: Alignment, is_on_own_course: bool) -> tuple[list[Replayed], list[TimedLog]]:
    """The replays, and their logs. By default one run plays whole, and of several each plays its best lap."""
    timing = alignment.timing
    runs = list(map(_without_drift, alignment.runs, timing.runs))
    logs = [
        TimedLog(run.thinned(MAX_SAMPLES), timed.laps, timing.line.lap_length)
        for run, timed in zip(runs, timing.runs)
    ]
    corners = _corners(alignment, is_on_own_course)
    default: LapChoice = "best" if len(alignment.requests) > 1 else "all"
    replays = []
    for spec, index in alignment.requests:
        if not spec.replay:
            continue
        log = logs[index]
        choice = default if spec.lap is None else spec.lap
        if choice == "all":
            replays.append(Replayed(spec, log.run, log.laps, LapKey(index, 0), corners))
            continue
        with error_context(spec.log):
            lap = chosen_lap(log.laps, choice)
        excerpt, own_lap = _one_lap(runs[index], lap)
        is_among_several = len(log.laps) > 1
        if is_among_several and not spec.name:
            excerpt = replace(excerpt, name=f"{excerpt.name}, lap {lap.number}")
        remark = f"lap {lap.number} is replayed" if is_among_several else ""
        key = LapKey(index, log.laps.index(lap))
        replays.append(Replayed(spec, excerpt, [own_lap], key, corners, remark))
    if not replays:
        raise InputError("every [[run]] has replay = false. Let one be replayed.")
    return replays, logs


def _corners(alignment: Alignment, is_on_own_course: bool) -> list[Corner]:
    """As a comparison of these logs finds them."""
    timing = alignment.timing
    one_sector = np.array([0, timing.line.lap_length])
    return Comparison(alignment.runs, timing, default_laps(timing), one_sector, is_on_own_course).corners


def _one_lap(run: Run, lap: Lap) -> tuple[Run, Lap]:
    """Both on a clock that starts with the lap. One that left the course plays on, so that its spin is seen."""
    trace = lap.trace
    *windows, (start, stop) = trace.windows
    excerpt = run.excerpt([*windows, (start, stop if lap.valid else max(stop, lap.start + lap.time))])
    own_lap = replace(lap, start=0.0, trace=replace(trace, log_times=trace.replay_times))
    return excerpt, own_lap


def _without_drift(run: Run, timed: TimedRun) -> Run:
    if not timed.drift.any():
        return run
    drift = as_points(np.interp(run.times, timed.times, timed.drift))
    return replace(run, points=np.c_[run.points[:, :2] - drift, run.points[:, 2:]])
