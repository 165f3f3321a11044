"""Step 2 of loading: bring a course and the runs on it into one frame and one direction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.analysis.matching import MAX_SAMPLES, along_track
from trainview.analysis.odometry import close_loop, fit_dead_reckoned
from trainview.analysis.registration import register_course
from trainview.arrays import Array, norm
from trainview.errors import InputError, error_context, printable
from trainview.formatting import metres
from trainview.loading.point_tracks import track_from_log
from trainview.loading.resolve import ResolvedRun
from trainview.loading.runs import log_from_run, needs_course, run_from_log
from trainview.loading.track_source import TrackSource
from trainview.motion.runs import Run
from trainview.options.tracks import LineSpec, RunSpec
from trainview.track.centre_line import fit_centre_line
from trainview.track.spline import Track

MAX_DISTANCE = 0.05  # of the course's extent: a run that is mostly further off than this is on another course
MAX_BACKWARD = 0.1  # of a lap: a run that ends further back than this goes the other way
NEARLY_ALL = 0.9  # of a lap, or of the longest run
CHECK_SAMPLES = 5000  # of a run, for checks that need only its rough path
PROFILE_SAMPLES = 3000


@dataclass(frozen=True, eq=False)
class Alignment:
    """A course and its runs, in one frame."""

    course_name: str
    """The input that the course came from."""
    course: TrackSource
    runs: list[Run]


def align(spec: LineSpec, course: TrackSource | None, runs: Sequence[ResolvedRun]) -> Alignment:
    """With no course, the run that best knows its way gives one. `spec` holds the course's options."""
    placed = {run: place_run(run, None) for run in runs if not _needs_course(run)}
    name = spec.track
    if course is None:
        guide = _guide(placed) if placed else runs[0]
        path = placed.get(guide) or place_run(guide, None)
        placed[guide] = close_loop(path) if path.dead_reckoned else path
        name = guide.spec.log
        with error_context(name):
            course = track_from_log(log_from_run(placed[guide]), spec)
            course = replace(course, note=f"the path of {path.name}").oriented(spec)
    elif placed:
        path = placed[_guide(placed)]
        if course.is_drawing or not path.dead_reckoned:
            with error_context(name):
                course = _following(course, path, keep_start=spec.start_at is not None)
    aligned = []
    for resolved in runs:
        run = placed.get(resolved) or place_run(resolved, course.track)
        with error_context(resolved.spec.log):
            run = fit_dead_reckoned(run, course.track) if run.dead_reckoned else run
            _require_on(course.track, run)
        aligned.append(run)
    return Alignment(name, course, _named_apart(aligned, [run.spec for run in runs]))


def place_run(resolved: ResolvedRun, course: Track | None) -> Run:
    """The run with its name. A log of distances alone is placed along `course`."""
    spec, recording = resolved.spec, resolved.recording
    if isinstance(recording, Run):
        return replace(recording, name=spec.name or recording.name or spec.log)
    with error_context(spec.log):
        return run_from_log(recording, spec.name or printable(Path(spec.log).stem), course)


def distances_from(track: Track, run: Run) -> Array:
    """How far a sample of the run's points lie from the track, seen from above."""
    run = run.thinned(CHECK_SAMPLES)
    return norm(track.position(along_track(track, run))[:, :2] - run.points[:, :2])


def _needs_course(run: ResolvedRun) -> bool:
    return not isinstance(run.recording, Run) and needs_course(run.recording)


def _guide(placed: dict[ResolvedRun, Run]) -> ResolvedRun:
    """The run that best knows the course: the first that goes right round, or else the longest.

    Dead-reckoned runs rank last, because their paths drift.
    """
    ranked = [key for key, run in placed.items() if not run.dead_reckoned] or list(placed)
    max_length = max(placed[key].length for key in ranked)
    longest = next(key for key in ranked if placed[key].length > NEARLY_ALL * max_length)
    if longest is ranked[0]:
        return longest
    return next((key for key in ranked if _is_loop(placed[key])), longest)


def _is_loop(run: Run) -> bool:
    run = run.thinned(MAX_SAMPLES)
    try:
        return fit_centre_line(run.points[:, :2], run.times, None).closed
    except InputError:
        return False


def _following(course: TrackSource, run: Run, keep_start: bool) -> TrackSource:
    """The course as the run found it: in its place if it is a drawing, in its direction, and with its heights."""
    run = run.thinned(MAX_SAMPLES)
    if course.is_drawing and not _was_driven_on(course.track, run):
        course = _registered(course, run)
    along = along_track(course.track, run)
    if along[-1] < along[0]:
        along = course.track.length - along
        course = course.reversed()
    knows_heights = run.points.shape[1] == 3 and np.ptp(along) > NEARLY_ALL * course.track.length
    if knows_heights and (run.road or not course.has_heights):
        course = replace(course, track=_with_heights(course.track, along, run.points[:, 2]), has_heights=True)
    if course.track.closed and not (course.has_start or keep_start):
        course = course.starting_at(along_track(course.track, run)[0])
    return replace(course, is_drawing=False)


def _was_driven_on(track: Track, run: Run) -> bool:
    """Whether the run is a saved lap that lies on this track as it is."""
    return run.road is not None and bool(distances_from(track, run).max() < run.road.width)


def _registered(drawing: TrackSource, run: Run) -> TrackSource:
    lap = fit_centre_line(run.points[:, :2], run.times, None)
    fit = register_course(drawing.track, lap.points, lap.closed)
    note = f"{drawing.note.partition(',')[0]}, and fitted to {run.name} within {metres(fit.error)}"
    return replace(drawing.transformed(fit.factor, fit.shift), note=note)


def _with_heights(track: Track, along: Array, heights: Array) -> Track:
    """The track at the smoothed heights that a run had, on its first lap, at the distances `along`."""
    stations = track.stations(track.length / PROFILE_SAMPLES)
    period = track.length if track.closed else None
    advances = np.r_[True, np.diff(np.maximum.accumulate(along)) > 0]
    first_lap = advances & (along < along[0] + track.length)
    profile = np.interp(stations, along[first_lap], heights[first_lap], period=period)
    sigma = max(PROFILE_SAMPLES / first_lap.sum(), 2)
    profile = gaussian_filter1d(profile, sigma, mode="wrap" if track.closed else "nearest")
    node_heights = np.interp(track.nodes, stations, profile, period=period)
    return track.transformed(lambda points: np.c_[points[:, :2], node_heights])


def _require_on(track: Track, run: Run) -> None:
    distance = float(np.median(distances_from(track, run)))
    extent = np.hypot(*np.ptp(track.points[:, :2], axis=0))
    if distance > max(MAX_DISTANCE * extent, track.width or 0):
        raise InputError(
            f"it lies {metres(distance)} from the track. Check that both have the same units and origin, "
            "or leave the track out."
        )
    along = along_track(track, run.thinned(CHECK_SAMPLES))
    if along[-1] - along[0] < -MAX_BACKWARD * track.length:
        raise InputError("it goes round the other way from the first run. Replay it by itself.")


def _named_apart(runs: Sequence[Run], specs: Sequence[RunSpec]) -> list[Run]:
    """Loggers give every file the same name, in a folder of its own. Such runs take their folder or a number."""
    names = [run.name for run in runs]
    with_folders = [printable(f"{Path(spec.log).parent.name}/{name}") for spec, name in zip(specs, names)]
    renamed = []
    for number, (run, with_folder) in enumerate(zip(runs, with_folders), 1):
        if names.count(run.name) > 1:
            is_unique = with_folders.count(with_folder) == 1
            run = replace(run, name=with_folder if is_unique else f"{run.name} ({number})")
        renamed.append(run)
    return renamed
