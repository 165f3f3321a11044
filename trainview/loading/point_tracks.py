"""Tracks from logs: through their points, or along their arcs."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, as_points, cross, norm, ragged
from trainview.errors import InputError
from trainview.loading.logs.log import Log
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import TrackOptions
from trainview.track import polyline
from trainview.track.centre_line import MAX_AIMED_GAP_SHARE, fit_centre_line
from trainview.track.spline import Track

GPS_NOISE_M = 1.0
MIN_SITE_NOISES = 300  # on a smaller site a receiver must be a better one, or its log is of no use
ARC_STEP_RAD = np.radians(4)
MIN_LINE_POINTS = 200  # along arcs, so that straights have some too
MAX_ARC_POINTS = 1_000_000
MIN_UP_LENGTH = 0.5  # of a unit up vector, and of its part that is square to the line


def track_from_log(log: Log, options: TrackOptions) -> TrackSource:
    if options.picture_width or options.line_width:
        raise InputError("picture_width and line_width scale pictures. Use length for a table.")
    if "x y" not in log and "curvature" not in log:
        raise InputError("it has no positions, so it is not a track. Give it with --run, beside a track.")
    points = log.stacked("x y z") if "x y" in log else along_arcs(log)
    side = np.ptp(points[:, :2], axis=0).max()
    if (options.length or options.elevation) and not side:
        raise InputError("seen from above it is one point. Leave out length and elevation.")
    is_from_receiver = log.origin and ("t" in log or "z" in log)
    accuracy = min(GPS_NOISE_M, side / MIN_SITE_NOISES) if is_from_receiver else 0
    closed = False if options.closed is None and log.is_open else options.closed
    line = fit_centre_line(points, log["t"] if "t x y" in log else None, closed, accuracy)
    track = Track.from_points(line.points, line.closed, _width(log), _banking(log, points, line.points))
    if options.length:
        scale = options.length / track.plan_length
        track = track.transformed(lambda points: points * scale, scale)
    return TrackSource(
        track=track,
        has_heights="z" in log,
        note="; ".join([log.note, *line.remarks]),
        name=log.name,
        origin=log.origin,
        channels={name: column.unit for name, column in log.columns},
    )


def along_arcs(log: Log) -> Array:
    """Points (N, 2) along a list of arcs that sets out east from the origin. If it all but closes, it is made to."""
    lengths = log["length"] if "length" in log else np.diff(log["distance"])
    curvatures = log["curvature"][: len(lengths)]
    total = lengths.sum()
    counts: Array = np.ceil(
        np.abs(lengths * curvatures) / ARC_STEP_RAD + MIN_LINE_POINTS * lengths / max(total, 1e-30)
    )
    if lengths.min() < 0 or not 0 < counts.sum() < MAX_ARC_POINTS:
        raise InputError(
            "its lengths are negative, or it winds too far. Give metres, and curvatures in rad/m."
        )
    arc, _ = ragged(counts.astype(int))
    steps: Array = lengths[arc] / counts[arc]
    turns = steps * curvatures[arc]
    chords = steps * np.sinc(turns / (2 * np.pi)) * np.exp(1j * (np.cumsum(turns) - turns / 2))
    points = np.r_[0, np.cumsum(chords)]
    gap = points[-1]
    faces_start = np.cos(turns.sum()) > 0.9
    is_beside_start = abs(gap.imag) > abs(gap.real) / 4  # a gap straight ahead is a robot's stop at its goal
    if faces_start and is_beside_start and abs(gap) < MAX_AIMED_GAP_SHARE / 3 * total:
        points -= gap * np.r_[0, np.cumsum(steps)] / total
    return as_points(points)


def _width(log: Log) -> float | None:
    if "width" not in log and "left right" not in log:
        return None
    width = float(np.median(log["width"] if "width" in log else log["left"] + log["right"]))
    return width if width > 0 else None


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
    distances, nearest = map(np.asarray, KDTree(given).query(points, 2))
    weights = distances[:, ::-1] + 1e-30
    return np.einsum("nk,nkd->nd", weights / weights.sum(axis=1, keepdims=True), ups[nearest])
