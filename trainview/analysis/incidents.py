"""Incidents: where a stint did not simply follow the course. A lap that has one is not valid."""

from dataclasses import dataclass

import numpy as np

from trainview.analysis.laps import Reason
from trainview.analysis.matching import Match
from trainview.analysis.start_line import moving_span
from trainview.analysis.usual_lap import UsualLap
from trainview.arrays import Array, as_complex, dot, norm, true_spans
from trainview.track import polyline

# In margins of the usual lap:
OFF_COURSE = 2  # from the usual line: no line on the track is so far out
BACK_ON_LINE = 0.4  # an excursion lasts until it is this near again
MIN_SAVED = 0.4  # of the course's length that an excursion skips, to be a short cut
HOP = 3  # of progress that was not driven, as from one side of a hairpin to the other
BACKWARD = 1.5
TURNAROUND = 6  # from the far end of an out-and-back course
RUN_OFF = 8  # within which a car that spins off comes to rest
LEAVING = 4  # over which its pace shows how it left the course

MIN_DETOUR_EXTRA = 0.2  # of its own length. A pit lane runs beside the course, and adds less
DETOUR_PACE = 1.5  # times the usual pace in the slowest corner. A car that spins gets slower than that
PIT_PACE = 1.4  # times the usual pace
MIN_PIT_LAPS = 0.04  # of the lap's length
MIN_STOP_LAPS = 0.15  # of the usual lap time, standing in one place
STOP_PACE = 10  # times the usual pace
MAX_SPIN_LAPS = 0.15  # a longer way off the course is a road
SPIN_PACE = 1.2  # it leaves at full speed
SPIN_COSINE = 0.5  # and soon faces more than 60° away
FOLDED_COSINE = -0.9  # between the way out and the way back
MAX_BLIND_LAPS = 0.1  # in one dropout. Over more, it cannot be seen to have kept to the course
MIN_BLIND_PACE = 0.6  # no lap is so much quicker than the usual one


@dataclass(frozen=True)
class Incident:
    """What happened between two of a stint's samples. `Reason.PIT` is any visit to another road."""

    first: int
    last: int
    reason: Reason

    def holds(self, other: "Incident") -> bool:
        return self.first <= other.first and other.last <= self.last


def find_incidents(match: Match, usual: UsualLap) -> list[Incident]:
    steps = np.diff(polyline.distances(match.points[:, :2]))
    progress = np.diff(match.along)
    driven = np.r_[0, np.cumsum(np.where(match.stint.is_blind, np.abs(progress), steps))]
    detours = [*_excursions(match, usual, driven), *_hops(match, usual, driven), *_reversals(match, usual)]
    detours = [detour for detour in detours if not _is_turning_back(detour, match, usual)]
    visits = [detour for detour in detours if detour.reason is Reason.PIT]
    stops = [stop for stop in _stops(match, usual) if not any(visit.holds(stop) for visit in visits)]
    return [*detours, *stops, *_dropouts(match, usual)]


def _is_turning_back(incident: Incident, match: Match, usual: UsualLap) -> bool:
    """Whether it is at the far end of an out-and-back course, where each run turns in its own way."""
    reach = TURNAROUND * usual.margin
    along = match.along[incident.first : incident.last + 1]
    around = along.mean() + reach * np.array([-1, 1])
    before, after = usual.track.position(around)
    tangents = usual.track.tangent(around)
    is_folded = (
        norm(np.cross(after - before, tangents[0])) < usual.margin / 2 and dot(*tangents) < FOLDED_COSINE
    )
    return bool(is_folded and np.ptp(along) < reach)


def _excursions(match: Match, usual: UsualLap, driven: Array) -> list[Incident]:
    """Where it leaves the usual line by more than the margin, unless that is only a wide line."""
    strays = np.abs(usual.strays(match)) / usual.margin
    length = usual.track.length
    incidents = []
    for first, stop in true_spans(strays > BACK_ON_LINE):
        part = slice(first, stop)
        if strays[part].max() < 1:
            continue
        last = stop - 1
        distance = driven[last] - driven[first]
        saved = match.along[last] - match.along[first] - distance
        is_slow = _pace_ratio(match, usual, driven, part) > PIT_PACE
        outside = first + np.flatnonzero(strays[part] > 1)
        aside = driven[outside[-1]] - driven[outside[0]]
        is_off = strays[part].max() > OFF_COURSE
        is_an_end = first == 0 or stop == len(strays)
        if is_off and not (is_an_end or is_slow) and _is_detour(match, usual, driven, part, -saved):
            reason = Reason.DETOUR
        elif is_off and first > 0 and _is_spin(match, usual, driven, part):
            reason = Reason.SPUN_OFF
        elif (is_slow and aside > MIN_PIT_LAPS * length) or (is_off and is_an_end):
            reason = Reason.PIT
        elif saved > MIN_SAVED * usual.margin and _is_taut(match, usual, part, saved):
            reason = Reason.CUT
        elif is_off:
            reason = Reason.PIT if distance > MAX_SPIN_LAPS * length else Reason.SPUN_OFF
        else:
            continue
        incidents.append(
            Incident(first if reason is Reason.SPUN_OFF else int(outside[0]), int(outside[-1]), reason)
        )
    return incidents


def _is_detour(match: Match, usual: UsualLap, driven: Array, part: slice, extra: float) -> bool:
    """Whether it gets on by a way that is `extra` metres longer, and is nowhere much slower than in a corner.

    A road on which the log begins or ends is the pit lane.
    """
    distance = np.ptp(driven[part])
    if not MIN_DETOUR_EXTRA * distance < extra < distance:
        return False
    off_course = match.points[part][np.abs(match.offsets[part]) > OFF_COURSE * usual.margin]
    if (norm(off_course[:, None] - match.points[[0, -1]]) < usual.margin).any():
        return False
    distances = polyline.stations(distance, usual.margin / 2, False)
    paces = np.gradient(np.interp(driven[part.start] + distances, driven[part], match.times[part]), distances)
    return bool(paces.max() < DETOUR_PACE * usual.pace.max())


def _is_taut(match: Match, usual: UsualLap, part: slice, saved: float) -> bool:
    """Whether it saved distance against the usual line, and not only against the middle of the track."""
    headings = np.unwrap(np.angle(match.normals[part]))
    line = (match.offsets - usual.strays(match))[part]
    return bool(saved - line[1:] @ np.diff(headings) > MIN_SAVED * usual.margin)


def _pace_ratio(match: Match, usual: UsualLap, driven: Array, part: slice) -> float:
    """Its time over a part, against the usual time for that distance there."""
    usual_time = usual.pace_at(match.along[part][1:]) @ np.diff(driven[part])
    return float(np.ptp(match.times[part]) / max(usual_time, 1e-9))


def _is_spin(match: Match, usual: UsualLap, driven: Array, part: slice) -> bool:
    """Whether it left the course at speed and turned away, where a pit road is entered slowly or runs beside."""
    spread = norm(np.ptp(match.points[part, :2], axis=0))
    has_turned_back = match.along[part].max() - match.along[part.stop - 1] > BACKWARD * usual.margin
    if part.stop == len(driven) and has_turned_back and spread < RUN_OFF * usual.margin:
        return True
    leaving = slice(
        part.start, min(np.searchsorted(driven, driven[part.start] + LEAVING * usual.margin) + 1, part.stop)
    )
    if leaving.stop - leaving.start < 2 or _pace_ratio(match, usual, driven, leaving) > SPIN_PACE:
        return False
    steps = np.diff(as_complex(match.points[part]))
    forward = (steps * (-1j * match.normals[part][1:]).conj()).real
    turns_away = np.abs(steps)[forward < SPIN_COSINE * np.abs(steps)].sum() > usual.margin
    distance = np.ptp(driven[part])
    is_brief = distance < MAX_SPIN_LAPS * usual.track.length
    if part.stop < len(driven):
        return bool(turns_away and is_brief and np.ptp(match.along[part]) < distance)
    goes_in_circles = abs(np.angle(steps[1:] * steps[:-1].conj()).sum()) > 2 * np.pi
    keeps_speed = _pace_ratio(match, usual, driven, part) < SPIN_PACE
    slides_to_rest = spread < RUN_OFF * usual.margin
    return bool(turns_away and (slides_to_rest or (keeps_speed and (is_brief or goes_in_circles))))


def _hops(match: Match, usual: UsualLap, driven: Array) -> list[Incident]:
    """Where it crosses to a later part of the course that lies too near for it to have strayed."""
    ahead = np.minimum(np.searchsorted(driven, driven + 2 * usual.margin), len(driven) - 1)
    unearned = match.along[ahead] - match.along - (driven[ahead] - driven)
    spans = true_spans(unearned > HOP * usual.margin)
    return [Incident(stop - 1, stop, Reason.CUT) for _, stop in spans]


def _reversals(match: Match, usual: UsualLap) -> list[Incident]:
    is_backward = np.diff(match.along) < 0
    spans = true_spans(is_backward & ~match.stint.is_blind)
    is_long = match.along[spans[:, 0]] - match.along[spans[:, 1]] > BACKWARD * usual.margin
    return [Incident(first, last, Reason.SPUN_OFF) for first, last in spans[is_long]]


def _stops(match: Match, usual: UsualLap) -> list[Incident]:
    """Where it stands for long on the course, or in a pit lane that is too near to be told from it.

    A wait before it sets off, or after it has arrived, is no stop.
    """
    spacing = usual.stations[1]
    _, firsts = np.unique(match.along[match.arrivals] // spacing, return_index=True)
    samples = np.unique(np.r_[match.arrivals[firsts], len(match.along) - 1])
    intervals = np.diff(match.times[samples])
    usual_intervals = usual.pace_at(match.along[samples[1:]]) * np.maximum(
        np.diff(match.along[samples]), spacing
    )
    spans = true_spans(intervals > STOP_PACE * usual_intervals)
    sets_off, arrives = moving_span(match, usual.track)
    return [
        Incident(samples[first], samples[stop], Reason.PIT)
        for first, stop in spans
        if np.ptp(match.times[np.clip(samples[[first, stop]], sets_off, arrives)])
        > MIN_STOP_LAPS * usual.time
    ]


def _dropouts(match: Match, usual: UsualLap) -> list[Incident]:
    """Gaps in which it may have done anything."""
    steps = np.flatnonzero(match.stint.is_blind)
    progress, intervals = np.diff(match.along)[steps], np.diff(match.times)[steps]
    places = match.along[steps, None] + progress[:, None] * np.linspace(0, 1, 9)
    usual_times = usual.pace_at(places).mean(axis=1) * progress
    is_long = progress > MAX_BLIND_LAPS * usual.track.length
    is_impossible = (progress < -usual.margin) | (intervals < MIN_BLIND_PACE * usual_times)
    return [Incident(step, step + 1, Reason.DATA_GAP) for step in steps[is_long | is_impossible]]
