"""Cutting a stint into laps at its crossings, and judging each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from trainview.analysis.crossings import Crossing, slack_of
from trainview.analysis.incidents import Incident, find_incidents
from trainview.analysis.laps import Lap, LapTrace, Reason
from trainview.analysis.matching import Match, first_arrivals
from trainview.analysis.start_line import StartLine, moving_span
from trainview.analysis.usual_lap import UsualLap
from trainview.track import polyline

MIN_PART_LAPS = 0.1  # of the course: a shorter part before the first line or after the last is only a margin
MIN_ON_COURSE = 0.3  # of the course: a round that follows less of it was driven in the paddock
REJOINED = 5  # margins of progress after an incident, by which it is back on its way
GRAVEST_FIRST = (Reason.PIT, Reason.DATA_GAP, Reason.CUT, Reason.SPUN_OFF, Reason.DETOUR)


@dataclass(frozen=True, eq=False)
class _Splitter:
    match: Match
    usual: UsualLap
    line: StartLine
    incidents: Sequence[Incident]

    def whole_lap(self, begin: Crossing, end: Crossing) -> Lap:
        trace = self._trace(begin.moment, end.moment, begin.along, (0, self.line.lap_length))
        time = end.time - begin.time
        trace = replace(trace, elapsed=trace.elapsed * time / trace.elapsed[-1])
        reason = self._reason(begin.moment, end.moment)
        if reason is None and not (begin.is_timed and end.is_timed):
            reason = Reason.DATA_GAP
        return self._lap(begin.time, time, reason, trace)

    def out_lap(self, start: float, end: Crossing) -> Lap:
        """From where it last joined the course, up to the line."""
        joins = [self.match.times[incident.last] for incident in self._during(start, end.moment)]
        joined = max((time for time in joins if time < end.moment), default=start)
        zero = end.along - self.line.lap_length
        trace = self._trace(joined, end.moment, zero, (None, self.line.lap_length))
        return self._lap(start, end.time - start, Reason.OUT, trace)

    def last_lap(self, start: float, stop: float, zero: float, is_from_line: bool) -> Lap:
        """As far as it got on the course."""
        final = [incident for incident in self._during(start, stop) if not self._rejoins(incident, stop)]
        leaving = min(final, key=lambda incident: incident.first, default=None)
        left = stop if leaving is None else min(max(self.match.times[leaving.first], start), stop)
        trace = self._trace(start, left, zero, (0 if is_from_line else None, None))
        reason = Reason.UNFINISHED
        if leaving and leaving.reason is Reason.SPUN_OFF:
            reason = Reason.SPUN_OFF
        elif leaving and leaving.reason is Reason.PIT:
            reason = Reason.IN
        return self._lap(start, stop - start, reason, trace)

    def own_lap(self, first: int, last: int) -> Lap | None:
        """One lap from wherever it set off, if it made one. Its trace is turned to start at the line."""
        match, length = self.match, self.line.lap_length
        samples = first + first_arrivals(match.along[first : last + 1])
        along, times = match.along[samples], match.times[samples]
        short = along[0] + length - along[-1]
        if not self.usual.track.closed or short > slack_of(match, self.usual, self.line):
            return None
        end = np.interp(along[0] + length, along, times) + max(short, 0) * self.usual.pace_at(along[-1])
        lap = self.whole_lap(Crossing(along[0], times[0], times[0]), Crossing(along[0] + length, end, end))
        return replace(lap, trace=_turned(lap.trace, (self.line.at - along[0]) % self.usual.track.length))

    def on_course(self, lap: Lap) -> float:
        """The share of the course that the lap was seen to follow."""
        trace = lap.trace
        strays = np.interp(trace.log_times[1:], self.match.times, np.abs(self.usual.strays(self.match)))
        steps = np.minimum(np.diff(trace.distances), np.diff(polyline.distances(trace.points)) * 2)
        return float(steps[(strays < 2 * self.usual.margin) & ~trace.is_blind].sum() / self.line.lap_length)

    def _rejoins(self, incident: Incident, stop: float) -> bool:
        """Whether it goes on along the course after the incident, before that time."""
        after = self.match.along[incident.last : np.searchsorted(self.match.times, stop) + 1]
        return len(after) > 0 and after.max() - after[0] > REJOINED * self.usual.margin

    def _during(self, start: float, stop: float) -> list[Incident]:
        times = self.match.times
        return [
            incident
            for incident in self.incidents
            if times[incident.last] > start and times[incident.first] < stop
        ]

    def _reason(self, start: float, stop: float) -> Reason | None:
        during = self._during(start, stop)
        gravest = min((incident.reason for incident in during), key=GRAVEST_FIRST.index, default=None)
        if gravest is not Reason.PIT:
            return gravest
        times = self.match.times
        visits = [(times[visit.first], times[visit.last]) for visit in during if visit.reason is Reason.PIT]
        if all(left <= start and back < stop for left, back in visits):
            return Reason.OUT
        return Reason.IN if all(left > start and back >= stop for left, back in visits) else Reason.PIT

    def _trace(
        self, start: float, stop: float, zero: float, ends: tuple[float | None, float | None]
    ) -> LapTrace:
        """Between two times, with distances from `zero`. `ends` are the distances at those times, where known."""
        match = self.match
        first, last = np.searchsorted(match.times, start, "right"), np.searchsorted(match.times, stop)
        times = np.r_[start, match.times[first:last], max(stop, start + 1e-6)]
        distances = np.minimum(
            np.interp(times, match.times, match.along) - zero, self.line.lap_length * (1 - 1e-12)
        )
        for index, end in zip((0, -1), ends):
            distances[index] = distances[index] if end is None else end
        kept = first_arrivals(distances)
        if len(kept) < 2:
            kept = np.array([0, len(times) - 1])
            distances[-1] = distances[0] + 1e-9
        around = slice(max(first - 1, 0), max(first, last) + 1)
        steps = np.clip(first + kept[1:] - 2, 0, len(match.stint.is_blind) - 1)
        return LapTrace(
            distances=distances[kept],
            elapsed=times[kept] - start,
            log_times=times[kept],
            points=polyline.interpolate(times[kept], match.times[around], match.points[around]),
            is_blind=match.stint.is_blind[steps],
        )

    def _lap(self, start: float, time: float, reason: Reason | None, trace: LapTrace) -> Lap:
        drift = np.interp(
            trace.log_times[:: len(trace.log_times) // 20 + 1], self.match.times, self.match.drift
        )
        return Lap(
            number=0,
            start=float(start),
            time=float(time),
            reason=reason,
            trace=trace,
            drift=complex(drift.mean()),
        )


def split_laps(match: Match, usual: UsualLap, line: StartLine, crossings: Sequence[Crossing]) -> list[Lap]:
    """Its laps from line to line, and the parts before and after them. They have no numbers yet."""
    splitter = _Splitter(match, usual, line, find_incidents(match, usual))
    first, last = moving_span(match, usual.track)
    start, stop = match.times[first], match.times[last]

    def is_start(crossing: Crossing) -> bool:
        return _is_at(crossing.along - line.at, usual)

    pairs = [
        (begin, end)
        for begin, end in pairwise(crossings)
        if is_start(begin) and np.isclose(end.along - begin.along, line.lap_length) and end.time > begin.time
    ]
    laps = [splitter.whole_lap(*pair) for pair in pairs]
    laps = [lap for lap in laps if splitter.on_course(lap) > MIN_ON_COURSE or lap.reason is Reason.DATA_GAP]
    if not laps and not any(crossing.is_marked for crossing in crossings):
        own = splitter.own_lap(first, last)
        if own and own.valid:
            return [own]

    parts = []
    if (
        crossings
        and crossings[0].moment > start
        and _is_at(crossings[0].along - line.at - line.lap_length, usual)
    ):
        parts.append(splitter.out_lap(start, crossings[0]))
    ends = {end for _, end in pairs}
    for begin, following in pairwise([*crossings, None]):
        if begin and is_start(begin) and following not in ends:
            parts.append(
                splitter.last_lap(begin.moment, following.moment if following else stop, begin.along, True)
            )
    if not (crossings and (laps or parts)):
        rounds = (match.along[first] - line.at) // usual.track.length if usual.track.closed else 0
        parts.append(splitter.last_lap(start, stop, line.at + rounds * usual.track.length, False))
    worth_listing = [part for part in parts if splitter.on_course(part) > MIN_PART_LAPS]
    if not (laps or worth_listing):
        worth_listing = [max(parts, key=splitter.on_course)]
    return sorted([*laps, *worth_listing], key=lambda lap: lap.start)


def _is_at(distance: float, usual: UsualLap) -> bool:
    """Whether a distance is a whole number of laps of a loop, or zero on an open course."""
    laps = distance / usual.track.length
    return abs(laps - (round(laps) if usual.track.closed else 0)) < 1e-9


def _turned(trace: LapTrace, to_line: float) -> LapTrace:
    """A whole lap's trace, read from the place that lies `to_line` metres after its own start."""
    length, time = trace.distances[-1], trace.elapsed[-1]
    if not 0 < to_line < length:
        return trace
    split = int(np.searchsorted(trace.distances, to_line))
    after = np.r_[to_line, trace.distances[trace.distances > to_line]]
    before = np.r_[trace.distances[1:split], to_line]
    at = np.r_[after, before]
    laps_on = np.arange(len(at)) >= len(after)
    return replace(
        trace,
        distances=at - to_line + length * laps_on,
        elapsed=trace.time_at(at) - trace.time_at(to_line) + time * laps_on,
        log_times=trace.log_time_at(at),
        points=polyline.interpolate(at, trace.distances, trace.points),
        is_blind=trace.is_blind[np.searchsorted(trace.distances, at[1:]) - 1],
    )
