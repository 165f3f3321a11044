"""Timing runs. Laps come first, and the course is then the middle of the valid ones.

trajectories ─▶ stints ─▶ one typical lap ─▶ matches, free of drift ─▶ start line ─▶ laps ─▶ course
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from trainview.analysis.crossings import Crossing, as_the_logger_saw, find_crossings, slack_of
from trainview.analysis.drift import without_drift
from trainview.analysis.guides import find_guide
from trainview.analysis.lap_splitting import split_laps
from trainview.analysis.laps import Lap, Reason, best_or_longest
from trainview.analysis.matching import Match
from trainview.analysis.one_way import outward_legs
from trainview.analysis.position_noise import position_noise
from trainview.analysis.start_line import (
    SAME_LINE,
    StartLine,
    choose_start_line,
    line_of_marks,
    with_ends_on_lines,
    wrapped,
)
from trainview.analysis.stints import split_stints
from trainview.analysis.usual_lap import UsualLap
from trainview.arrays import Array, norm
from trainview.formatting import metres
from trainview.motion.trajectory import LoggedLaps, Trajectory
from trainview.track.spline import Track

NEAR_PERCENTILE = 25  # of a path's distances from the track. The rest may be a road in and out


@dataclass(frozen=True, eq=False)
class TimedRun:
    """What timing found in one run."""

    laps: Sequence[Lap]
    times: Array
    drift: Array
    """The receiver's error at each of `times`, as x + iy."""
    remarks: Sequence[str]
    """Where the laps differ from the logger's, in words for the user."""
    progress: float
    """Metres along the track from its start to its end. It is negative for a run that goes the other way."""
    distance_off: float
    """How far from the track it lies, where it is nearest."""


@dataclass(frozen=True, eq=False)
class Timing:
    """Runs on one track, with one start line."""

    track: Track
    line: StartLine
    runs: Sequence[TimedRun]

    @cached_property
    def valid_laps(self) -> list[Lap]:
        return [lap for run in self.runs for lap in run.laps if lap.valid]


def time_runs(
    trajectories: Sequence[Trajectory],
    track: Track | None = None,
    *,
    start_at: Array | None = None,
    has_start: bool = False,
    one_way: bool = False,
) -> Timing:
    """With no track, one of their own laps serves as one.

    `start_at` is the user's start, as x and y. `has_start` says that the track's own start is a start line.
    With `one_way`, the drives back along an open track are not timed.
    """
    track = track or find_guide(trajectories).track
    stints = [split_stints(trajectory) for trajectory in trajectories]
    if one_way and not track.closed:
        stints = [[leg for stint in own for leg in outward_legs(stint, track)] for own in stints]
    matches, usual = without_drift([Match.from_stint(stint, track) for own in stints for stint in own], track)
    bounds = np.cumsum([0, *map(len, stints)])
    by_run = [matches[first:stop] for first, stop in pairwise(bounds)]
    logged = [trajectory.logged_laps for trajectory in trajectories]
    line = choose_start_line(list(zip(logged, by_run)), usual, start_at, has_start)
    return Timing(track, line, [_timed(*run, usual, line) for run in zip(trajectories, by_run)])


def _timed(trajectory: Trajectory, matches: Sequence[Match], usual: UsualLap, line: StartLine) -> TimedRun:
    logged, remarks = trajectory.logged_laps, []
    own_line = line_of_marks(logged, matches, usual.track) if usual.track.closed else None
    apart = 0.0 if own_line is None else abs(float(wrapped(np.array(own_line - line.at), usual.track.length)))
    has_marks = line.is_loggers and own_line is not None and apart < SAME_LINE * usual.track.length
    if line.is_loggers and own_line is not None and not has_marks:
        remarks.append(
            f"Its logger's line is {metres(apart)} from the one that is used, so its lap times differ."
        )

    are_episodes = _are_episodes(matches, logged)
    is_course_known = usual.track.closed or _share_one_start(matches, usual)
    laps, missed = [], []
    for match in matches:
        if match.stint.is_gps and not (line.is_loggers or line.is_users):
            match = with_ends_on_lines(match, line, slack_of(match, usual, line), usual.track)
        crossings = find_crossings(match, usual, line)
        if line.is_loggers:
            crossings = as_the_logger_saw(
                crossings, match, usual, logged.marks if has_marks else logged.marks[:0]
            )
            missed += _missed(crossings)
        strays = usual.strays(match)
        own_laps = split_laps(match, usual, line, crossings)
        if are_episodes:
            own_laps = _as_one_attempt(own_laps, match, is_course_known)
        for lap in own_laps:
            noise = position_noise(lap.trace, trajectory, match, strays)
            laps.append(replace(lap, trace=replace(lap.trace, noise=noise)))
    laps = _numbered(laps, logged if has_marks or are_episodes else LoggedLaps())
    for before, after in pairwise(laps):
        if after.start in missed and (before.valid or after.valid):
            remarks.append(
                f"Its logger missed the line between laps {before.number} and {after.number}. They were split."
            )
    return TimedRun(
        laps=tuple(laps),
        times=np.concatenate([match.times for match in matches]),
        drift=np.concatenate([match.drift for match in matches]),
        remarks=remarks,
        progress=sum(_progress(match) for match in matches),
        distance_off=min(map(_distance_off, matches)),
    )


def _are_episodes(matches: Sequence[Match], logged: LoggedLaps) -> bool:
    """Whether its logger counts attempts, each from a reset, and not laps."""
    starts, stops = np.array([match.times[[0, -1]] for match in matches]).T
    marks = logged.marks.mean(axis=1)
    are_inside = np.searchsorted(starts, marks) > np.searchsorted(stops, marks)
    return len(marks) > 0 and not are_inside.any()


def _share_one_start(matches: Sequence[Match], usual: UsualLap) -> bool:
    """Episodes that start in many places are on a circuit, though none of them may have got round it."""
    starts = np.array([match.points[0, :2] for match in matches])
    return bool(np.median(norm(starts - np.median(starts, axis=0))) < usual.margin)


def _as_one_attempt(laps: Sequence[Lap], match: Match, is_course_known: bool) -> list[Lap]:
    """An episode that made no lap is one row, though it may have passed the line."""
    if is_course_known and any(lap.valid for lap in laps):
        return list(laps)
    reason = Reason.UNFINISHED if laps[-1].reason in (None, Reason.OUT, Reason.IN) else laps[-1].reason
    start, stop = match.times[[0, -1]].tolist()
    return [replace(best_or_longest(laps), start=start, time=stop - start, reason=reason)]


def _progress(match: Match) -> float:
    """Metres along the track, without the leaps that a place far from it makes."""
    driven = np.diff(match.stint.travelled)
    return float(np.clip(np.diff(match.along), -driven, driven).sum())


def _distance_off(match: Match) -> float:
    travelled = match.stint.travelled
    offsets = np.interp(np.linspace(0, travelled[-1], 1000), travelled, match.offsets)
    return float(np.percentile(np.abs(offsets), NEAR_PERCENTILE))


def _missed(crossings: Sequence[Crossing]) -> list[float]:
    """The times of the crossings that have no mark, between two that have."""
    marked = [index for index, crossing in enumerate(crossings) if crossing.is_marked]
    between = crossings[marked[0] : marked[-1]] if marked else ()
    return [crossing.time for crossing in between if not crossing.is_marked]


def _numbered(laps: Sequence[Lap], logged: LoggedLaps) -> list[Lap]:
    """With the logger's numbers, as long as they rise; or else counted."""
    numbered: list[Lap] = []
    number = -1 if len(laps) > 1 and laps[0].reason is Reason.OUT and laps[0].trace.distances[0] > 0 else 0
    for lap in laps:
        number += 1
        if logged.numbers is not None:
            own = int(logged.numbers[np.searchsorted(logged.marks[:, 1], lap.start + lap.time / 2)])
            number = max(number, own) if numbered else own
        numbered.append(replace(lap, number=number))
    return numbered
