"""Choosing the start line, which all runs share, and finding when a run waits at its ends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import scipy

from trainview.analysis.matching import Match
from trainview.analysis.usual_lap import UsualLap
from trainview.arrays import Array, norm
from trainview.errors import InputError
from trainview.motion.trajectory import LoggedLaps
from trainview.track.spline import Track

# As shares of a lap:
SAME_PLACE = 0.01  # a log that starts or stops this near the line does so on it
SAME_LINE = 0.02  # a logger's marks that lie this near each other are at one line
GOAL_SHARE = 0.94  # where no run goes right round, one that covers this much has reached a goal
MAX_GOAL_GAP = 0.15
STAGGERED_START = 0.1  # on an open course, runs that start within this share are timed from the latest start
SHARED_OUT = 0.15
STANDING, PARKED = 3e-4, 3e-3  # how far a standing robot may seem to move, and a parked receiver
WAIT = 0.03  # of a lap's time: standing for longer before the start or after the finish is not timed
CREEPING_SPEED = 0.1  # of its speed once it is away
SURELY_STANDING = 0.7  # of the time until it has clearly left: over this, a receiver's wander is measured

GOAL_GAP_M = 1.1  # a line follower's goal is a metre before its start, and it stops between the two
RESTING_SPEED = 0.25  # of its usual speed
CRUISING_SPEED = 0.9
SPEED_SAMPLES = 2000

MAX_LINE_MARGINS = 8  # a logger's line that is further from the course belongs to another circuit
# A receiver that starts on the move starts at a chance place, often in a corner. With this many laps, a line on a
# straight is worth the lap that it may cost.
MANY_LAPS = 10
MAX_LINE_PACE = 4  # times the mean pace: where every lap all but stands, no crossing can be timed
GATE_SIGMA = 0.01  # of a lap: a gate needs a stretch about this long to be fast and straight


@dataclass(frozen=True)
class StartLine:
    """Where laps begin and end, in metres along the track."""

    at: float
    lap_length: float
    """To the finish. It is the track's length, unless the runs stop at a goal before that."""
    source: str
    """Why it is there, in words for the user."""
    is_loggers: bool = False
    is_users: bool = False


def choose_start_line(
    runs: Sequence[tuple[LoggedLaps, Sequence[Match]]],
    usual: UsualLap,
    start_at: Array | None,
    has_start: bool,
) -> StartLine:
    """The user's start comes first, then a logger's, then the track's, and then one that the paths suggest."""
    track = usual.track
    matches = [match for _, stints in runs for match in stints]
    spans = np.array([(match.along[moving_span(match, track)[0]], match.along.max()) for match in matches])
    chosen = None if start_at is None else _nearest_place(start_at, usual)
    if start_at is not None and chosen is None:
        raise InputError(
            "start_at is not on the course. Give a point on it: LAT,LON for a GPS log, or else X,Y."
        )
    if not track.closed:
        return _ends_of_open_course(spans, track, chosen or 0)
    length = track.length
    if chosen is not None:
        return StartLine(chosen, length, "where you put it", is_users=True)
    for logged, stints in runs:
        if (at := line_of_marks(logged, stints, track)) is not None:
            return StartLine(at, length, "at the logger's lap marks", is_loggers=True)
    for logged, _ in runs:
        if logged.start_line is not None and (at := _nearest_place(logged.start_line, usual)) is not None:
            return StartLine(at, length, "the logger's own", is_loggers=True)

    with_goal = _start_and_goal(matches, spans, usual, has_start)
    return with_goal or _line_of_paths(matches, spans, usual, has_start)


def _start_and_goal(
    matches: Sequence[Match], spans: Array, usual: UsualLap, has_start: bool
) -> StartLine | None:
    """For single laps that end at a goal before their start: the part that all of them drove, in the same way."""
    length = usual.track.length
    covered = np.diff(spans)[:, 0]
    slack = SAME_PLACE * length
    goal_gap = min(GOAL_GAP_M, MAX_GOAL_GAP * length)
    if not min(GOAL_SHARE * length, length - goal_gap) < covered.max() < length + goal_gap:
        return None
    has_finished = covered > min(covered.max(), length) - slack
    has_parked = np.array([_parks_on_line(match, usual) for match in matches])
    if has_parked[has_finished].all():
        has_finished |= has_parked & (covered > length - goal_gap)
    if covered[has_finished].min() > length - slack:
        return None

    first_start = spans[has_finished.argmax(), 0]
    shifts = first_start + wrapped(spans[:, 0] - first_start, length) - spans[:, 0]  # into the same round
    is_from_start = np.abs(spans[:, 0] + shifts - first_start) < goal_gap + slack
    spans = spans + shifts[:, None]
    cruising = np.array([_cruising_span(match) for match in matches]) + shifts[:, None]
    starts, up_to_speed = spans[is_from_start, 0], cruising[is_from_start, 0]
    stops, brakes = spans[is_from_start & has_finished, 1], cruising[is_from_start & has_finished, 1]
    # Where one stands and another passes at speed, a line would favour the second.
    start = starts[0] if np.ptp(starts) < PARKED * length else min(up_to_speed.max(), starts.max() + goal_gap)
    finish = stops.max() if np.ptp(stops) < slack else max(brakes.min(), stops.min() - goal_gap)
    own_start = length * round(start / length)
    if has_start and starts.max() < own_start < starts.max() + goal_gap:
        return StartLine(0, finish - own_start, "the track's own")
    return StartLine(start % length, min(finish - start, length), "where the path sets out")


def _speeds(match: Match) -> tuple[Array, Array]:
    """Even places along the track, and its speed at each as a share of its usual speed."""
    along = match.along[match.arrivals]
    places = np.linspace(along[0], along[-1], SPEED_SAMPLES)
    speeds = 1 / np.maximum(np.gradient(np.interp(places, along, match.times[match.arrivals])), 1e-12)
    return places, speeds / np.median(speeds)


def _parks_on_line(match: Match, usual: UsualLap) -> bool:
    """Whether it comes to rest under control, where one that crashes leaves the line or turns back."""
    miss = np.hypot(usual.strays(match)[-1], match.along.max() - match.along[-1])
    return bool(miss < usual.margin / 2 and _speeds(match)[1][-1] < RESTING_SPEED)


def _cruising_span(match: Match) -> Array:
    """The places at which it has first got up to speed, and at which it slows for the last time."""
    places, speeds = _speeds(match)
    return places[speeds >= CRUISING_SPEED][[0, -1]]


def _line_of_paths(matches: Sequence[Match], spans: Array, usual: UsualLap, has_start: bool) -> StartLine:
    """On a circuit. `spans` (N, 2) are where each stint sets off and ends."""
    track, length = usual.track, usual.track.length
    covered = np.diff(spans)[:, 0]
    whole_laps = (spans[:, 1] / length + SAME_PLACE) // 1 - np.ceil(spans[:, 0] / length - SAME_PLACE)
    if has_start and whole_laps.max() >= 1 and covered.max() >= length:
        return StartLine(0, length, "the track's own")
    first = int((covered >= min(covered.max(), length) - SAME_PLACE * length).argmax())
    sets_out = spans[first, 0] % length
    if covered.max() < length:
        return StartLine(sets_out, length, "where the path sets out")
    passes, is_clean = _passes(matches, usual)
    station = round(sets_out / usual.stations[1]) % len(usual.stations)
    match = matches[first]
    set_off, _ = moving_span(match, track)
    is_on_course = abs(usual.strays(match)[set_off]) < usual.margin
    is_by_chance = match.stint.is_gps and set_off == 0 and covered.max() > MANY_LAPS * length
    is_standstill = usual.pace[station] > MAX_LINE_PACE * usual.pace.mean()
    if is_on_course and is_clean[station] and not (is_by_chance or is_standstill):
        return StartLine(sets_out, length, "where the path sets out")
    return StartLine(_gate(passes, is_clean, usual), length, "on a fast, straight stretch")


def line_of_marks(logged: LoggedLaps, matches: Sequence[Match], track: Track) -> float | None:
    """Where a logger's marks lie, if most lie at one place. Others mark distances, or presses of a button."""
    places, tolerances = [], []
    for match in matches:
        times = match.times
        marks = logged.marks[(logged.marks[:, 0] >= times[0]) & (logged.marks[:, 1] < times[-1])]
        along = np.interp(marks, times, match.along)
        places += along.mean(axis=1).tolist()
        tolerances += (SAME_LINE * track.length + np.ptp(along, axis=1) / 2).tolist()
    if not places:
        return None
    apart = wrapped(np.subtract.outer(places, places), track.length)
    is_near = np.abs(apart) < tolerances
    best = is_near.sum(axis=1).argmax()
    if is_near[best].mean() <= 0.5:
        return None
    return float((places[best] - np.median(apart[best, is_near[best]])) % track.length)


def wrapped(distances: Array, lap_length: float) -> Array:
    """The same places on a loop, within half a lap of zero."""
    return (distances + lap_length / 2) % lap_length - lap_length / 2


def moving_span(match: Match, track: Track) -> tuple[int, int]:
    """The first and the last sample, leaving out a wait at either end."""
    times, along = match.times, match.along
    pause = WAIT * np.ptp(times) * min(track.length / max(np.ptp(along), 1e-30), 1)
    speeds = match.stint.speeds
    first = _set_off(times - times[0], along, track.length, pause)
    if first and match.stint.is_gps:
        first = min(_last_creeping(speeds, along, track.length), len(times) - 2)
    backward = -along[first:][::-1]
    from_end = _set_off(times[-1] - times[first:][::-1], backward, track.length, pause)
    if from_end and match.stint.is_gps:
        from_end = min(_last_creeping(speeds[first:][::-1], backward, track.length), len(backward) - 2)
    return first, len(times) - 1 - from_end


def with_ends_on_lines(match: Match, line: StartLine, slack: float, track: Track) -> Match:
    """A receiver that stands within `slack` of the start or the finish is put on it.

    From a standstill, an error of a metre would cost most of a second. It is shared out over the next stretch.
    """
    first, last = moving_span(match, track)
    along = match.along
    stands = _speeds(match)[1][[0, -1]] < RESTING_SPEED
    for index, place in compress([(first, line.at), (last, line.at + line.lap_length)], stands):
        miss = wrapped(place - along[index], track.length) if track.closed else place - along[index]
        if abs(miss) < slack:
            shares = 1 - np.abs(along - along[index]) / (SHARED_OUT * line.lap_length)
            along = along + miss * np.clip(shares, 0, 1)
    return replace(match, along=along)


def _set_off(times: Array, along: Array, length: float, pause: float) -> int:
    """The index at which it sets off, after standing for longer than `pause`; or else 0."""
    reached = np.maximum.accumulate(along)
    leaves = min(int(np.searchsorted(reached, along[0] + PARKED * length)), len(times) - 2)
    if leaves < 1 or times[leaves] < pause:
        return 0
    standing = along[times <= SURELY_STANDING * times[leaves]]
    edge = standing.max() + max(np.ptp(standing) / 2, STANDING * length)
    return int(np.clip(np.searchsorted(reached, edge) - 1, 0, leaves))


def _last_creeping(speeds: Array, along: Array, length: float) -> int:
    """The index at which a receiver sets off. It wanders by metres while it stands, but slowly."""
    away = np.searchsorted(np.maximum.accumulate(along), along[0] + SAME_PLACE * length)
    speeds = speeds[: max(away, 1)]
    return int(np.flatnonzero(speeds < CREEPING_SPEED * speeds[-1]).max(initial=-1)) + 1


def _ends_of_open_course(spans: Array, track: Track, earliest: float) -> StartLine:
    """From the latest of the starts, to where most runs get. `spans` (N, 2) are where each stint sets off and ends."""
    starts, stops = np.clip(spans, earliest, track.length).T
    is_early = starts <= starts.min() + STAGGERED_START * track.length
    start = starts[is_early].max()
    finishes = np.sort(stops[stops >= min(GOAL_SHARE * track.length, stops.max())])
    finish = finishes[len(finishes) // 2]
    if finish - start < (GOAL_SHARE - STAGGERED_START) * (track.length - earliest):
        start, finish = earliest, track.length
    return StartLine(float(start), float(finish - start), "where the runs set out")


def _nearest_place(point: Array, usual: UsualLap) -> float | None:
    """The distance along the track that is nearest to a point, unless that is far from it."""
    stations = usual.track.stations(usual.track.length / 20_000)
    distances = norm(usual.track.position(stations)[:, :2] - point)
    return float(stations[distances.argmin()]) if distances.min() < MAX_LINE_MARGINS * usual.margin else None


def _passes(matches: Sequence[Match], usual: UsualLap) -> tuple[Array, Array]:
    """For each station: how often it is passed on the line and in sight, and whether it is never passed otherwise."""
    count, spacing = len(usual.stations), usual.stations[1]
    clean, unclean = np.zeros(count), np.zeros(count)
    for match in matches:
        along = match.along[match.arrivals]
        crossed = np.arange(np.ceil(along[0] / spacing), along[-1] / spacing)
        samples = match.arrivals[np.minimum(np.searchsorted(along, crossed * spacing), len(along) - 1)]
        is_clean = (np.abs(usual.strays(match)[samples]) < usual.margin) & ~match.stint.is_blind[samples - 1]
        clean += np.bincount(crossed.astype(int) % count, is_clean, count)
        unclean += np.bincount(crossed.astype(int) % count, ~is_clean, count)
    return clean, unclean == 0


def _gate(passes: Array, is_clean: Array, usual: UsualLap) -> float:
    """The fastest and straightest place among those that are passed most often, where an error costs least time."""
    sigma = GATE_SIGMA * len(passes)
    steady_passes = scipy.ndimage.gaussian_filter1d(passes + is_clean / 2, sigma, mode="wrap")
    pace = scipy.ndimage.gaussian_filter1d(usual.pace, sigma, mode="wrap")
    bend = scipy.ndimage.gaussian_filter1d(usual.track.curvature(usual.stations), sigma, mode="wrap")
    costs = pace / pace.mean() + bend / max(bend.mean(), 1e-12)
    is_busiest = steady_passes >= steady_passes.max() - 0.1
    return float(usual.stations[np.where(is_busiest, costs, np.inf).argmin()])
