"""Step 2 of loading: bring a course and the runs on it into one frame and one direction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy

from trainview.analysis.course import course_of
from trainview.analysis.guides import Guide, find_guide
from trainview.analysis.matching import MAX_SAMPLES, along_track, extent_of
from trainview.analysis.odometry import close_loop, fit_dead_reckoned
from trainview.analysis.registration import register_course
from trainview.analysis.runs import Run
from trainview.analysis.timing import Timing, time_runs
from trainview.arrays import Array, norm
from trainview.errors import InputError, error_context, printable
from trainview.formatting import metres
from trainview.loading.point_tracks import track_from_log
from trainview.loading.resolve import ResolvedRun
from trainview.loading.runs import log_from_run, needs_course, run_from_log
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import LineSpec, RunSpec
from trainview.track.centre_line import fit_centre_line
from trainview.track.geodesy import local_metres
from trainview.track.spline import Track

MAX_DISTANCE = 0.05  # of the course's extent: a run that is nearly all further off is on another course
MAX_BACKWARD = 0.1  # of a lap: a run that ends further back than this goes the other way
NEARLY_ALL = 0.9  # of a lap
CHECK_SAMPLES = 5000  # of a run, for checks that need only its rough path
PROFILE_SAMPLES = 3000


@dataclass(frozen=True, eq=False)
class Alignment:
    """A course and its runs in one frame, with their laps."""

    course_name: str
    """The input that the course came from."""
    course: TrackSource
    runs: list[Run]
    """One for each log. A log that was asked for twice is here once."""
    timing: Timing
    requests: list[tuple[RunSpec, int]]
    """What was asked for, each with the index of its run."""


def align(spec: LineSpec, course: TrackSource | None, requested: Sequence[ResolvedRun]) -> Alignment:
    """With no course, the middle of the runs' valid laps is one. `spec` holds the course's options."""
    keys = [(id(run.recording), run.spec.name) for run in requested]
    distinct = list(dict.fromkeys(keys))
    resolved = [requested[keys.index(key)] for key in distinct]
    requests = [(run.spec, distinct.index(key)) for run, key in zip(requested, keys)]

    placed = {run: place_run(run, None) for run in resolved if not _needs_course(run)}
    name, guide_run = spec.track, None
    if course is None:
        placed = placed or {resolved[0]: place_run(resolved[0], None)}  # which says why it cannot be placed
        guide, guide_run = _guide(placed, spec.closed)
        name, track = guide_run.spec.log, guide.track
        if _is_one_lap(placed[guide_run], guide):
            placed[guide_run] = close_loop(placed[guide_run])
        start_at = _start_point(spec, placed[guide_run])
    else:
        if placed and (course.is_drawing or not all(run.dead_reckoned for run in placed.values())):
            guide, owner = _guide(placed, None)
            with error_context(name):
                course = _following(course, placed[owner], guide.track)
        track = course.track
        start_at = None if spec.start_at is None else track.position(0)[:2]

    runs = _named_apart(
        [_on(track, run, placed.get(run)) for run in resolved], [run.spec for run in resolved]
    )
    with error_context(name):
        has_start = course is not None and course.has_start
        timing = time_runs(runs, track, start_at=start_at, has_start=has_start, one_way=course is not None)
    _require_on_course(resolved, timing, guide_run)
    if course is None:
        assert guide_run
        with error_context(name):
            course = _own_course(runs[resolved.index(guide_run)], timing, spec)
    elif track.closed and not course.has_start:
        course = course.starting_at(timing.line.at)
    return Alignment(name, course, runs, timing, requests)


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


def _on(track: Track, resolved: ResolvedRun, run: Run | None) -> Run:
    """The run in the track's frame, if it has none of its own."""
    run = run or place_run(resolved, track)
    with error_context(resolved.spec.log):
        return fit_dead_reckoned(run, track) if run.dead_reckoned else run


def _guide(placed: dict[ResolvedRun, Run], closed: bool | None) -> tuple[Guide, ResolvedRun]:
    """The lap that best shows the course, and its run. Dead-reckoned runs rank last, because their paths drift."""
    ranked = [key for key, run in placed.items() if not run.dead_reckoned] or list(placed)
    paths = [close_loop(run) if run.dead_reckoned else run for run in map(placed.__getitem__, ranked)]
    with error_context(ranked[0].spec.log):
        guide = find_guide(paths, closed)
    return guide, ranked[guide.index]


def _is_one_lap(run: Run, guide: Guide) -> bool:
    """Whether a dead-reckoned run is all of its guide, and so needs no fitting to it."""
    return run.dead_reckoned and NEARLY_ALL * run.length < guide.track.length


def _start_point(spec: LineSpec, run: Run) -> Array | None:
    if spec.start_at is None:
        return None
    return local_metres(*spec.start_at, run.origin) if run.origin else np.array(spec.start_at)


def _own_course(run: Run, timing: Timing, spec: LineSpec) -> TrackSource:
    course = course_of(timing)
    source = track_from_log(log_from_run(run), spec, course)
    return replace(source, note=course.remark or f"the path of {run.name}")


def _following(course: TrackSource, run: Run, guide: Track) -> TrackSource:
    """The course as the run found it: in its place if it is a drawing, in its direction, and with its heights."""
    run = run.thinned(MAX_SAMPLES)
    if course.is_drawing and not _was_driven_on(course.track, run):
        course = _registered(course, run.name, guide)
    along = along_track(course.track, Run(times=guide.nodes, points=guide.points))
    if along[0] - along[-1] > np.ptp(along) / 2:  # a run that comes back leaves the direction as it is
        course = course.reversed()
    knows_heights = run.points.shape[1] == 3 and np.ptp(along) > NEARLY_ALL * course.track.length
    if knows_heights and (run.road or not course.has_heights):
        track = _with_heights(course.track, along_track(course.track, run), run.points[:, 2])
        course = replace(course, track=track, has_heights=True)
    return replace(course, is_drawing=False)


def _was_driven_on(track: Track, run: Run) -> bool:
    """Whether the run is a saved lap that lies on this track as it is."""
    return run.road is not None and bool(distances_from(track, run).max() < run.road.width)


def _registered(drawing: TrackSource, name: str, guide: Track) -> TrackSource:
    lap = fit_centre_line(guide.points[:, :2], guide.nodes, guide.closed)
    fit = register_course(drawing.track, lap.points, lap.closed)
    note = f"{drawing.note.partition(',')[0]}, and fitted to {name} within {metres(fit.error)}"
    return replace(drawing.transformed(fit.factor, fit.shift), note=note)


def _with_heights(track: Track, along: Array, heights: Array) -> Track:
    """The track at the smoothed heights that a run had, on its first lap, at the distances `along`."""
    stations = track.stations(track.length / PROFILE_SAMPLES)
    period = track.length if track.closed else None
    advances = np.r_[True, np.diff(np.maximum.accumulate(along)) > 0]
    first_lap = advances & (along < along[0] + track.length)
    profile = np.interp(stations, along[first_lap], heights[first_lap], period=period)
    sigma = max(PROFILE_SAMPLES / first_lap.sum(), 2)
    profile = scipy.ndimage.gaussian_filter1d(profile, sigma, mode="wrap" if track.closed else "nearest")
    node_heights = np.interp(track.nodes, stations, profile, period=period)
    return track.transformed(lambda points: np.c_[points[:, :2], node_heights])


def _require_on_course(runs: Sequence[ResolvedRun], timing: Timing, guide: ResolvedRun | None) -> None:
    track = timing.track
    max_distance = max(MAX_DISTANCE * extent_of(track), track.width or 0)
    directions = []
    for run, timed in zip(runs, timing.runs):
        with error_context(run.spec.log):
            if run is not guide and timed.distance_off > max_distance:
                if guide:
                    raise InputError(
                        f"it lies {metres(timed.distance_off)} from {guide.spec.log}. "
                        "Give logs of one course, with the same units and origin."
                    )
                raise InputError(
                    f"it lies {metres(timed.distance_off)} from the track. Check that both have the same units "
                    "and origin, or leave the track out."
                )
            directions.append(timed.progress < -MAX_BACKWARD * track.length)
            if directions[-1] != directions[0]:
                raise InputError("it goes round the other way from the first run. Replay it by itself.")
    if directions[0]:
        raise InputError(
            f"{runs[0].spec.log}: it goes the other way from the track. Add --reverse, or leave it out."
        )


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
