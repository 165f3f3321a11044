"""When a stint crosses the start line and the finish."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.analysis.matching import Match
from trainview.analysis.start_line import SAME_LINE, SAME_PLACE, StartLine, moving_span
from trainview.analysis.usual_lap import UsualLap
from trainview.arrays import Array

RUN_UP = 0.02  # of a lap: over this, the speed is measured at which a log's end is carried on to the line
MAX_BLIND_LAPS = 0.02  # of the usual lap time: in a longer dropout, a crossing cannot be timed
EXACT_MARK_S = 0.051  # a lap number that changes between rows this close gives the logger's own time


@dataclass(frozen=True)
class Crossing:
    """The moment at which a stint passes a line, going forward."""

    along: float
    """The line's place on the track, counted on from lap to lap."""
    moment: float
    """When the path, free of drift, passes it."""
    time: float
    """When it counts as passed: the logger's own time, if there is one."""
    is_timed: bool = True
    """It did not happen in a dropout."""
    is_marked: bool = False


def find_crossings(match: Match, usual: UsualLap, line: StartLine) -> list[Crossing]:
    """In order of time. A stint that starts or stops just short of a line is carried on to it."""
    first, last = moving_span(match, usual.track)
    times, along = match.times[first : last + 1], match.along[first : last + 1]
    starts, finishes = _lines(along, usual, line)
    lines = np.union1d(starts, finishes)
    slack = slack_of(match, usual, line)
    crossings: list[Crossing] = []
    passed = np.searchsorted(lines, along, "right")
    for step in np.flatnonzero(np.diff(passed) > 0):
        is_blind = (
            match.stint.is_blind[first + step] and times[step + 1] - times[step] > MAX_BLIND_LAPS * usual.time
        )
        for place in lines[passed[step] : passed[step + 1]]:
            moment = float(np.interp(place, along[step : step + 2], times[step : step + 2]))
            if (
                not crossings or place > crossings[-1].along
            ):  # one that backs over a line has crossed it already
                crossings.append(Crossing(place, moment, moment, is_timed=not is_blind))

    behind = starts[(starts <= along[0]) & (starts > along[0] - slack)]
    if len(behind) and not (crossings and crossings[0].along <= behind[0]):
        moment = times[0] - (along[0] - behind[0]) * _pace_from(times, along, RUN_UP * line.lap_length)
        crossings.insert(0, Crossing(behind[0], moment, moment))
    ahead = finishes[(finishes > along[-1]) & (finishes < along[-1] + slack)]
    if len(ahead) and not (crossings and crossings[-1].along >= ahead[-1]):
        moment = times[-1] + (ahead[-1] - along[-1]) * _pace_from(
            -times[::-1], -along[::-1], RUN_UP * line.lap_length
        )
        crossings.append(Crossing(ahead[-1], moment, moment))
    return crossings


def slack_of(match: Match, usual: UsualLap, line: StartLine) -> float:
    """How far short of a line a stint may end. A simulator's last row may be a whole step before it."""
    error = usual.margin if match.stint.is_gps else SAME_PLACE * line.lap_length + match.stint.last_step
    return float(np.clip(error, SAME_PLACE * line.lap_length, SAME_LINE * line.lap_length))


def as_the_logger_saw(
    crossings: Sequence[Crossing], match: Match, usual: UsualLap, marks: Array
) -> list[Crossing]:
    """With the times of the logger's marks (K, 2). Without a mark, it is when the receiver put it at the line."""
    seen = []
    for crossing in crossings:
        pace = float(usual.pace_at(np.array(crossing.along)))
        sample = min(int(np.searchsorted(match.times, crossing.moment)), len(match.times) - 1)
        ahead = (match.drift[sample] * (-1j * match.normals[sample]).conjugate()).real
        crossing = replace(crossing, time=crossing.moment - ahead * pace)
        if len(marks):
            early, late = marks[np.abs(marks.mean(axis=1) - crossing.time).argmin()].tolist()
            place = np.interp(np.clip(crossing.time, early, late), match.times, match.along)
            if abs(place - crossing.along) < SAME_LINE * usual.track.length and late < match.times[-1] + pace:
                is_exact = late - early < EXACT_MARK_S
                time = late if is_exact else float(np.clip(crossing.time, early, late))
                crossing = replace(
                    crossing, time=time, is_timed=crossing.is_timed or is_exact, is_marked=True
                )
        seen.append(crossing)
    return seen


def _lines(along: Array, usual: UsualLap, line: StartLine) -> tuple[Array, Array]:
    """The places of the start and of the finish, in every lap that the stint comes near."""
    track = usual.track
    rounds = np.zeros(1)
    if track.closed:
        rounds = np.arange(
            (along.min() - line.at) // track.length - 1, (along.max() - line.at) // track.length + 2
        )
    starts = line.at + track.length * rounds
    is_one_line = track.closed and line.lap_length == track.length
    return starts, starts if is_one_line else starts + line.lap_length


def _pace_from(times: Array, along: Array, distance: float) -> float:
    """Seconds for a metre, over the first `distance`."""
    reached = np.maximum.accumulate(along)
    stop = min(int(np.searchsorted(reached, along[0] + distance)), len(along) - 1)
    return float((times[stop] - times[0]) / max(reached[stop] - along[0], 1e-9))
