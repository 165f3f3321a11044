"""A course and the runs on it, brought into line with each other."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.analysis.registration import register_course
from trainview.arrays import Array, norm
from trainview.colours import parse_colour
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.loading.track_source import TrackSource
from trainview.motion.runs import Run
from trainview.options.tracks import LineSpec
from trainview.scene.replays import MAX_SAMPLES, Replay, along_track, reference_of
from trainview.track.car import default_length
from trainview.track.centre_line import fit_centre_line
from trainview.track.spline import Track

ASTRAY = 0.05  # of the course's extent: a run that is mostly further off than this is on another course
WIDTHS = (1.2, 4.0)  # car lengths: the narrowest and widest road that is laid under runs


def lined_up(draft: TrackSource, run: Run, keep_start: bool) -> TrackSource:
    """The course as the run found it: in its place if it is a drawing, in its direction, and with its heights."""
    run = run.thinned(MAX_SAMPLES)
    if draft.is_drawing and not (run.road and _apart(draft.track, run).max() < run.road.width):
        lap = fit_centre_line(run.points[:, :2], run.times, None)
        fit = register_course(draft.track, lap.points, lap.closed)
        note = f"{draft.note.partition(',')[0]}, and fitted to {run.name} within {metres(fit.error)}"
        draft = replace(draft.transformed(fit.factor, fit.shift), note=note)
    along = along_track(draft.track, run)
    if along[-1] < along[0]:
        draft, along = draft.reversed(), draft.track.length - along
    if (
        run.points.shape[1] == 3
        and (run.road or not draft.has_heights)
        and np.ptp(along) > 0.9 * draft.track.length
    ):
        draft = replace(draft, track=_draped(draft.track, along, run.points[:, 2]), has_heights=True)
    if draft.track.closed and not (draft.has_start or keep_start):
        draft = draft.starting_at(along_track(draft.track, run)[0])
    return replace(draft, is_drawing=False)


def require_on(track: Track, run: Run) -> None:
    apart = float(np.median(_apart(track, run)))
    if apart > max(ASTRAY * np.hypot(*np.ptp(track.points[:, :2], axis=0)), track.width or 0):
        raise InputError(
            f"it lies {metres(apart)} from the track. Check that both have the same units and origin, "
            "or leave the track out."
        )
    along = along_track(track, run.thinned(5000))
    if along[-1] - along[0] < -0.1 * track.length:
        raise InputError("it goes round the other way from the first run. Replay it by itself.")


def under_runs(spec: LineSpec, draft: TrackSource, runs: Sequence[Run]) -> tuple[LineSpec, TrackSource]:
    """The line as a road with no invented heights: the one that they were driven on, or one that holds them."""
    road = next((run.road for run in runs if run.road), None)
    size = spec.car_length or (road.car_length if road else default_length(draft.track))
    width = road.width if road else draft.track.width or _width_for(draft.track, runs, size)
    elevation = spec.elevation or (None if draft.has_heights else "flat")
    return (
        replace(spec, car_length=size, elevation=elevation, road=spec.road or bool(road)),
        replace(draft, track=replace(draft.track, width=width)),
    )


def _width_for(track: Track, runs: Sequence[Run], car_length: float) -> float:
    widest = max(np.percentile(_apart(track, run), 95) for run in runs)
    return float(np.clip(2 * widest / car_length + 0.7, *WIDTHS) * car_length)


def replays(
    runs: Sequence[Run], colours: Iterator[str], track: Track, car_length: float
) -> tuple[Replay, ...]:
    """Each is measured against the reference, and that against the next."""
    field = tuple(Replay(run, track, car_length, parse_colour(next(colours))) for run in runs)
    reference = reference_of(field)
    for other in reversed([replay for replay in field if replay is not reference]):
        other.rival, reference.rival = reference, other
    return field


def guide_of(runs: Sequence[Run]) -> Run:
    """The run that best knows the course: the first that goes right round, or else the longest. Counts come last."""

    def is_loop(run: Run) -> bool:
        run = run.thinned(MAX_SAMPLES)
        with suppress(InputError):
            return fit_centre_line(run.points[:, :2], run.times, None).closed
        return False

    runs = [run for run in runs if not run.dead_reckoned] or runs
    longest = next(run for run in runs if run.length > 0.9 * max(other.length for other in runs))
    return longest if longest is runs[0] else next(filter(is_loop, runs), longest)


def _apart(track: Track, run: Run) -> Array:
    run = run.thinned(5000)
    return norm(track.position(along_track(track, run))[:, :2] - run.points[:, :2])


def _draped(track: Track, along: Array, heights: Array) -> Track:
    at, lap = track.stations(track.length / 3000), track.length if track.closed else None
    first = np.r_[True, np.diff(np.maximum.accumulate(along)) > 0] & (along < along[0] + track.length)
    profile = np.interp(at, along[first], heights[first], period=lap)
    profile = gaussian_filter1d(profile, max(3000 / first.sum(), 2), mode="wrap" if lap else "nearest")
    return track.moved(lambda points: np.c_[points[:, :2], np.interp(track.nodes, at, profile, period=lap)])
