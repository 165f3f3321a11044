"""What each run of a scene replays: its whole log, or one lap that starts with the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.analysis.comparison import Comparison, default_laps
from trainview.analysis.corners import Corner
from trainview.analysis.laps import Lap
from trainview.analysis.runs import Run
from trainview.analysis.timing import TimedRun
from trainview.arrays import as_points
from trainview.errors import error_context
from trainview.loading.align import Alignment
from trainview.loading.lap_choices import chosen_lap
from trainview.options.tracks import LapChoice, RunSpec


@dataclass(frozen=True, eq=False)
class Replayed:
    """A run as it is shown, with its laps on its own clock."""

    spec: RunSpec
    run: Run
    laps: Sequence[Lap]
    corners: Sequence[Corner] = ()
    remark: str = ""
    """Which part of its log it is, for the user to read."""


def choose_replays(alignment: Alignment, is_on_own_course: bool) -> list[Replayed]:
    """By default one run plays whole, and of several each plays its best lap."""
    default: LapChoice = "best" if len(alignment.requests) > 1 else "all"
    replays = []
    for spec, index in alignment.requests:
        timed = alignment.timing.runs[index]
        run = _without_drift(alignment.runs[index], timed)
        choice = default if spec.lap is None else spec.lap
        if choice == "all":
            replays.append(Replayed(spec, run, timed.laps))
            continue
        with error_context(spec.log):
            lap = chosen_lap(timed.laps, choice)
        replays.append(_one_lap(spec, run, lap, is_among_several=len(timed.laps) > 1))
    corners = _corners(alignment, is_on_own_course)
    return [replace(replayed, corners=corners) for replayed in replays]


def _corners(alignment: Alignment, is_on_own_course: bool) -> list[Corner]:
    """As a comparison of these logs finds them."""
    timing = alignment.timing
    one_sector = np.array([0, timing.line.lap_length])
    return Comparison(alignment.runs, timing, default_laps(timing), one_sector, is_on_own_course).corners


def _one_lap(spec: RunSpec, run: Run, lap: Lap, is_among_several: bool) -> Replayed:
    """A lap that left the course plays on to its end, so that its spin is seen."""
    trace = lap.trace
    *windows, (start, stop) = trace.windows
    on_course = sum(end - begin for begin, end in trace.windows)
    excerpt = run.excerpt([*windows, (start, stop if lap.valid else max(stop, lap.start + lap.time))])
    if is_among_several and not spec.name:
        excerpt = replace(excerpt, name=f"{run.name}, lap {lap.number}")
    own_lap = replace(
        lap, start=0.0, trace=replace(trace, log_times=trace.elapsed * on_course / trace.elapsed[-1])
    )
    remark = f"lap {lap.number} is replayed" if is_among_several else ""
    return Replayed(spec, excerpt, [own_lap], remark=remark)


def _without_drift(run: Run, timed: TimedRun) -> Run:
    if not timed.drift.any():
        return run
    drift = as_points(np.interp(run.times, timed.times, timed.drift))
    return replace(run, points=np.c_[run.points[:, :2] - drift, run.points[:, 2:]])
