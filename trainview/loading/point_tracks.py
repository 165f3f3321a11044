"""Tracks from logs: through their points, or along their arcs."""

import numpy as np
import scipy

from trainview.analysis.course import Course, find_circuit
from trainview.arrays import Array, cross, norm
from trainview.errors import InputError
from trainview.loading.arcs import along_arcs
from trainview.loading.logs.log import Log
from trainview.loading.paths import trajectory_from_log
from trainview.loading.table_edges import edges_from_log
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import TrackOptions
from trainview.track import polyline
from trainview.track.centre_line import fit_centre_line
from trainview.track.spline import Track

GPS_NOISE_M = 1.0
MIN_SITE_NOISES = 300  # on a smaller site a receiver must be a better one, or its log is of no use
MAX_AVERAGED_LAPS = 9  # what is left of a receiver's error after so many laps is the same in all
MAX_BRIDGED_GAP = 0.1  # of the path's length: a longer gap is no tunnel, and the track ends at it
MIN_UP_LENGTH = 0.5  # of a unit up vector, and of its part that is square to the line


def track_from_log(log: Log, options: TrackOptions, course: Course | None = None) -> TrackSource:
    """The line of a log's points, once round. `course` is that of its laps, if they have been timed already."""
    if options.picture_width or options.line_width:
        raise InputError("picture_width and line_width scale pictures. Use length for a table.")
    if "x y" not in log and "curvature" not in log:
        raise InputError("it has no positions, so it is not a track. Give it with --run, beside a track.")
    if log.scale_fault and not options.length:
        raise InputError(log.scale_fault)
    points = log.stacked("x y z") if "x y" in log else along_arcs(log)
    side = np.ptp(points[:, :2], axis=0).max()
    if (options.length or options.elevation) and not side:
        raise InputError("seen from above it is one point. Leave out length and elevation.")
    is_from_receiver = log.origin and ("t" in log or "z" in log)
    accuracy = min(GPS_NOISE_M, side / MIN_SITE_NOISES) if is_from_receiver else 0
    closed = False if options.closed is None and log.is_open else options.closed
    is_logged, noise = "t" in log, 0.0
    if course is None and closed is not False and "x y" in log and side:
        path = trajectory_from_log(log)
        is_logged, noise = is_logged or bool(path.noise), path.noise
        course = find_circuit(path, is_drawn=not is_logged)
    if course:
        accuracy /= np.sqrt(min(course.laps, MAX_AVERAGED_LAPS))
        times = polyline.distances(course.points) if is_logged else None
        line = fit_centre_line(course.points, times, course.closed, accuracy, min_noise=noise / 2)
        remark = course.remark
    else:
        part, remark = _longest_part(log, points)
        line = fit_centre_line(points[part], log["t"][part] if "t x y" in log else None, closed, accuracy)
    edges = edges_from_log(log, points, line)
    track = Track.from_points(line.points, line.closed, edges, _banking(log, points, line.points))
    if options.length:
        scale = options.length / track.plan_length
        track = track.transformed(lambda points: points * scale, scale)
    return TrackSource(
        track=track,
        has_heights="z" in log,
        note="; ".join(filter(None, [log.note, *line.remarks, remark])),
        name=log.name,
        origin=log.origin,
        channels={name: column.unit for name, column in log.columns},
    )


def _longest_part(log: Log, points: Array) -> tuple[slice, str]:
    """The rows between two gaps that are too long to bridge, and a remark if that is not all of them."""
    if "t x y" not in log or not len(log.gaps):
        return slice(None), ""
    distances = polyline.distances(points[:, :2])
    resumes = np.searchsorted(log["t"], log.gaps[:, 1])
    skipped = distances[resumes] - distances[resumes - 1]
    bounds = np.r_[0, resumes[skipped > MAX_BRIDGED_GAP * (distances[-1] - skipped.sum())], len(points)]
    longest = (distances[bounds[1:] - 1] - distances[bounds[:-1]]).argmax()
    remark = f"the longest of its {len(bounds) - 1} parts is kept" if len(bounds) > 2 else ""
    return slice(bounds[longest], bounds[longest + 1]), remark


def _banking(log: Log, given: Array, points: Array) -> Array | None:
    """An up vector for each of `points`, interpolated between those of the two nearest `given` points."""
    if "z up_x up_y up_z" not in log:
        return None
    ups = log.stacked("up_x up_y up_z")
    square_parts = norm(cross(ups, polyline.tangents(given, False)))
    if min(np.median(square_parts), norm(ups).min()) < MIN_UP_LENGTH:
        raise InputError(
            "its up vectors are zero, or lie along the line. Export it again, or delete those columns."
        )
    distances, nearest = map(np.asarray, scipy.spatial.KDTree(given).query(points, 2))
    weights = distances[:, ::-1] + 1e-30
    return np.einsum("nk,nkd->nd", weights / weights.sum(axis=1, keepdims=True), ups[nearest])
